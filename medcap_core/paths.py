"""Where MedCap's own files are, in a checkout and in an installed package, and where it may write."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
"""Holds app.py, pages/, assets/ and checkpoints/. The wheel carries them inside the package."""
ASSETS = ROOT / "assets"
CHECKPOINTS = ROOT / "checkpoints"


def cache_folder() -> Path:
    """For compiled networks and the public corpus. Nothing that a visitor uploads is ever put here."""
    return Path(os.environ.get("MEDCAP_CACHE") or user_cache_path("medcap"))


def child_environment() -> dict[str, str]:
    """For a Python subprocess that imports from where this one does."""
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(_PACKAGE.parent), *filter(None, sys.path)])}
