"""The file that `medcap evaluate` writes: each case's output and scores, and no image or reference caption."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from medcap_core.errors import CorpusError
from medcap_core.files import replacing
from medcap_core.imaging.quality import Quality
from medcap_core.models.record import Epoch
from medcap_core.paths import ASSETS

FORMAT_VERSION = 1
BASELINES = {
    "blind": "No image: one fixed caption",
    "stems": "No image: the 50 commonest words",
    "neighbour": "Nearest training image",
}
FREQUENCY_BANDS = {"0": 0, "1+": 1, "5+": 5, "20+": 20, "100+": 100, "500+": 500}
"""Bands of a word's count in the training captions, each with its least."""
RARE_BELOW = 5


class CaptionScores(BaseModel):
    cider_d: float
    rouge_1: float
    rouge_l: float
    imageclef_bleu: float
    ngram_hits: list[int]
    ngram_totals: list[int]
    recalled: list[int]
    """How many of the reference's words the caption has, in each frequency band."""
    fingerprint: int
    """Equal for equal captions."""


class Decoding(BaseModel):
    text: str
    log_probability: float
    wrong: list[int]
    """The positions of words that the reference lacks."""
    modalities: list[str]
    """The CUIs of those that the text names."""


class Reference(BaseModel):
    """Facts about the reference caption, which is itself not stored."""

    length: int
    sentences: int
    marks: list[str]
    """Kinds of numbers and punctuation on which its meaning rests."""
    rare_words: dict[str, int]
    """With their training counts."""
    band_totals: list[int]


class CaseResult(BaseModel):
    id: str
    group: str
    source: str
    cuis: list[str]
    unlabelled: list[str]
    quality: Quality
    in_domain: bool
    top: dict[str, float]
    """The top ten CUIs with their probabilities, most probable first."""
    present: list[str]
    headline: str
    headline_cuis: list[str]
    decodings: dict[str, Decoding]
    neighbour_cuis: list[str]
    reference: Reference | None
    """None for a case with no caption."""
    scores: dict[str, CaptionScores]
    """By decoding and by baseline."""


class Training(BaseModel):
    """What the model learned from."""

    history: dict[str, list[Epoch]]
    concept_counts: dict[str, int]
    concepts_per_image: dict[int, int]
    commonest_words: dict[str, int]
    blind_cuis: list[str]
    """The fixed set of concepts that scores best on the training split."""


class Evaluation(BaseModel):
    format_version: Literal[1] = 1
    model: str
    checkpoint_digest: str
    corpus_digest: str
    split: str
    names: dict[str, str]
    groups: dict[str, str]
    """Both by CUI."""
    training: Training
    cases: list[CaseResult]

    def save(self, path: Path) -> None:
        with replacing(path) as partial:
            partial.write_text(self.model_dump_json(), encoding="utf-8")


def shipped_evaluation(model: str) -> Evaluation:
    path = ASSETS / "results" / f"{model}.json"
    return parse_evaluation(path.read_bytes(), path.name)


def parse_evaluation(data: bytes, name: str) -> Evaluation:
    try:
        content = json.loads(data)
        if content["format_version"] > FORMAT_VERSION:
            raise CorpusError(f"{name} was written by a newer MedCap (format {content['format_version']}). Upgrade.")
        evaluation = Evaluation.model_validate(content)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CorpusError(f"{name} is damaged, or is not a results file from `medcap evaluate --out`.") from None
    if not evaluation.cases:
        raise CorpusError(f"{name} holds no cases.")
    return evaluation
