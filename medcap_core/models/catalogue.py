"""Finding checkpoints, without importing PyTorch."""

import hashlib
from pathlib import Path

from medcap_core.errors import ModelError
from medcap_core.paths import CHECKPOINTS

RECORD_FILE = "model.json"
WEIGHTS_FILE = "weights.safetensors"
SHIPPED = ("default", "paper", "paper-no-concepts")


def checkpoint_folder(model: str | Path) -> Path:
    folder = CHECKPOINTS / model if model in SHIPPED else Path(model)
    if not (folder / RECORD_FILE).is_file():
        raise ModelError(f"'{model}' is not {', '.join(SHIPPED)} or a folder that holds a {RECORD_FILE}.")
    return folder


def checkpoint_digest(model: str | Path) -> str:
    """Changes with any setting or weight, since the record holds the weights' own digest."""
    return hashlib.sha256((checkpoint_folder(model) / RECORD_FILE).read_bytes()).hexdigest()
