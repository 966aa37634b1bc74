"""A named configuration with the user's changes."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from medcap_core.errors import ModelError
from medcap_core.models.catalogue import checkpoint_folder
from medcap_core.models.checkpoint import read_record
from medcap_core.models.config import CONFIGS, ModelConfig


def configure(model: str, file: Path | None = None, changes: Iterable[str] = ()) -> ModelConfig:
    """`changes` such as "decoder.schedule.epochs=5" win over the TOML `file`. The value "none" turns a stage off."""
    base = CONFIGS.get(model) or read_record(checkpoint_folder(model)).config
    layers = [_read(file)] if file else []
    for change in changes:
        key, equals, value = change.partition("=")
        if not equals:
            raise ModelError(f"'{change}' is not a setting. Write KEY=VALUE, such as decoder.schedule.epochs=5.")
        *parents, name = key.strip().split(".")
        layers.append(reduce(lambda inner, parent: {parent: inner}, reversed(parents), {name: value.strip()}))
    try:
        return ModelConfig.model_validate(reduce(_merge, layers, base.model_dump()))
    except ValidationError as error:
        first = error.errors()[0]
        raise ModelError(f"The setting {'.'.join(map(str, first['loc']))} is wrong: {first['msg']}.") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ModelError(f"{file} is not a TOML file in UTF-8: {error}.") from None


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merge(base[key], value)
        else:
            merged[key] = None if value == "none" and not isinstance(base.get(key), str) else value
    return merged
