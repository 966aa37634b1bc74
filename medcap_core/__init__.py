"""Concepts and captions for radiology images. Research software, not for diagnosis."""

import os
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# ONNX Runtime and the hub client report their use to their makers unless told otherwise before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_HOMES = {
    "Captioner": "captioner",
    "MedCapError": "errors",
    "Result": "result",
    "View": "imaging.picture",
    "open_scan": "imaging.opening",
    "render": "imaging.picture",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use, so that what needs no model does not wait for PyTorch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
