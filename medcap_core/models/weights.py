"""Finding a frozen encoder's weights: in the user's folder, in the hub's cache, or by one download."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tqdm import tqdm

from medcap_core.errors import ModelError
from medcap_core.models.config import EncoderConfig

FOLDER_VARIABLE = "MEDCAP_ENCODERS"
_FILE = "model.safetensors"

OnProgress = Callable[[int, int], None]
"""Called with the bytes downloaded so far and the total."""


def encoder_weights(config: EncoderConfig, on_progress: OnProgress | None = None) -> Path:
    """The verified weights file. The network is asked only when there is no copy on disk."""
    path = local_weights(config) or _download(config, on_progress)
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != config.sha256:
            raise ModelError(
                f"{path} is not the {config.hub_name} that this model was trained on (its SHA-256 differs). "
                "Delete it and try again."
            )
    return path


def local_weights(config: EncoderConfig) -> Path | None:
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder) / config.hub_name / _FILE
        if path.is_file():
            return path
    cached = try_to_load_from_cache(config.hub_name, _FILE)
    return Path(cached) if isinstance(cached, str) else None


def _download(config: EncoderConfig, on_progress: OnProgress | None) -> Path:
    bar = _reporting_bar(on_progress) if on_progress else None
    try:
        return Path(hf_hub_download(config.hub_name, _FILE, tqdm_class=bar))
    except Exception as error:  # The hub client lets its HTTP and transfer libraries' own errors through.
        raise ModelError(
            f"The encoder {config.hub_name} could not be downloaded. Check the connection to huggingface.co and "
            f"try again, or save its {_FILE} as FOLDER/{config.hub_name}/{_FILE} and set {FOLDER_VARIABLE}=FOLDER."
        ) from error


def _reporting_bar(on_progress: OnProgress) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_progress(int(self.n), int(self.total or 0))

    return Bar
