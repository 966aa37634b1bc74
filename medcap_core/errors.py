"""Errors whose message is written for the user: interfaces show it as it is."""


class MedCapError(Exception):
    """Something the user can act on."""


class ImageError(MedCapError):
    """A file gives no picture."""


class ModelError(MedCapError):
    """A checkpoint or its encoder cannot be loaded or written."""


class CorpusError(MedCapError):
    """A corpus, or results computed on one, cannot be read."""
