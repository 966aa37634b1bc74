"""What a model says about one image."""

from dataclasses import asdict, dataclass
from typing import Any

NOTICE = "Research software, not for diagnosis."
NOT_RADIOLOGY = "This does not look like the radiology images that the model learned from, so it gives no headline."
DECODINGS = {"argmax": 1, "beam3": 3, "beam5": 5, "beam7": 7}
"""Each decoding's beam width."""
DECODING_LABELS = {name: f"Beam {width}" if width > 1 else "Argmax" for name, width in DECODINGS.items()}


@dataclass(frozen=True)
class ConceptScore:
    cui: str
    name: str
    group: str
    probability: float
    present: bool


@dataclass(frozen=True)
class Word:
    text: str
    probability: float
    supported: bool
    """False for a clinical term that the classifier does not back."""


@dataclass(frozen=True)
class Caption:
    text: str
    log_probability: float
    """Summed over the words and the end token."""
    words: tuple[Word, ...]


@dataclass(frozen=True, kw_only=True)
class Result:
    model: str
    concepts: tuple[ConceptScore, ...]
    """The top ten, most probable first."""
    captions: dict[str, Caption]
    caption: str | None
    """The headline: None for an image that is not radiology."""
    possibilities: tuple[ConceptScore, ...]
    """The likeliest findings and devices, which the headline does not state."""
    in_domain: bool
    warnings: tuple[str, ...]
    corrections: dict[str, bool]
    """The user's own yes or no, by CUI. These have a probability of 1 or 0."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
