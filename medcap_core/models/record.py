"""model.json: everything in a checkpoint but the weights."""

from typing import Literal

from pydantic import BaseModel

from medcap_core.models.config import ModelConfig
from medcap_core.text.concepts import Concept


class Epoch(BaseModel):
    """A classifier's loss is per image and its accuracy is concept F1 at 0.5. A decoder's are both per word."""

    loss: float
    accuracy: float
    valid_loss: float
    valid_accuracy: float

    def summary(self) -> str:
        return (
            f"loss {self.loss:.3f}, accuracy {self.accuracy:.3f}; "
            f"on valid, loss {self.valid_loss:.3f}, accuracy {self.valid_accuracy:.3f}"
        )


class Calibration(BaseModel):
    """For each concept: probability = sigmoid(scale * logit + shift), and present from the threshold up."""

    scales: list[float]
    shifts: list[float]
    thresholds: list[float]


class Shape(BaseModel):
    """Sizes that follow from the encoder, kept so that a checkpoint loads without it."""

    channels: int
    image_width: int
    tuned_blocks: int


class Record(BaseModel):
    format_version: Literal[1] = 1
    config: ModelConfig
    shape: Shape
    vocabulary: list[str]
    concepts: list[Concept]
    terms: dict[str, list[str]]
    """For guided search: words and word pairs with the CUIs that they presuppose."""
    calibration: Calibration
    history: dict[str, list[Epoch]]
    """By stage."""
    captioned_cases: list[str]
    """The ids of the training cases in the index of neighbours."""
    corpus_digest: str
    weights_sha256: str = ""
