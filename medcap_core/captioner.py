"""The one inference path: the app, the command line and the library all call it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor

from medcap_core.decoding import Hypothesis
from medcap_core.errors import MedCapError
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import View, render
from medcap_core.imaging.scan import Scan
from medcap_core.models.catalogue import checkpoint_folder
from medcap_core.models.checkpoint import load_checkpoint
from medcap_core.models.classifiers import pool
from medcap_core.models.vision import Vision
from medcap_core.models.weights import OnProgress
from medcap_core.result import DECODINGS, NOT_RADIOLOGY, Caption, ConceptScore, Result, Word
from medcap_core.text.concepts import FINDINGS
from medcap_core.text.headline import headline
from medcap_core.text.modalities import HEADER_MODALITIES
from medcap_core.text.semantic import CONCEPTS_PER_IMAGE
from medcap_core.text.support import backed_concepts, is_supported

_POSSIBLE = 0.1
_MOST_POSSIBILITIES = 3
_SCANNER_LEEWAY = 1.35
"""How much further from the training images a picture may lie when its header says that a scanner made it."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the networks saw in one picture. Captions can be written from it again without the encoder."""

    classifier_input: Tensor
    pooled: Tensor
    probabilities: Tensor
    distance: float
    """From the training images: over 1 is not radiology."""


class Captioner:
    """A model ready to run. It keeps nothing about the images that it is shown, and threads may share it.

    `model` is "default", "paper", "paper-no-concepts" or a checkpoint folder. On a CPU the encoder runs in ONNX
    Runtime, and VGG-16 in int8, unless `exact` is set.
    """

    def __init__(
        self, model: str | Path = "default", *, exact: bool = False, on_download: OnProgress | None = None
    ) -> None:
        self.name = str(model)
        folder = checkpoint_folder(model)
        self.model = load_checkpoint(folder)
        self._vision = Vision(self.model, folder, exact=exact, on_download=on_download)

    def caption(self, source: Scan | bytes | str | PathLike[str], view: View | None = None) -> Result:
        """Concepts and captions for a DICOM, PNG, JPEG or TIFF file, shown as `view` says."""
        scan = source if isinstance(source, Scan) else open_scan(source)
        picture = render(scan, view)
        return self.describe(self.look(picture.image), header_modality=scan.header.modality, warnings=picture.warnings)

    @torch.no_grad()
    def look(self, picture: Image.Image) -> Evidence:
        features, classifier_input, logits = self._vision(picture)
        pooled = pool(features)
        return Evidence(
            classifier_input, pooled[0], self.model.probabilities(logits)[0], self.model.guard(pooled).item()
        )

    def describe(
        self,
        evidence: Evidence,
        *,
        corrections: Mapping[str, bool] | None = None,
        header_modality: str = "",
        warnings: Sequence[str] = (),
    ) -> Result:
        """`corrections` overrule the classifier: {"C0023884": True} says that the liver is shown."""
        corrections = dict(corrections or {})
        probabilities = self._corrected(evidence.probabilities, corrections)
        scores = self.scores(probabilities)
        captions, said = self._captions(self.model.write(evidence.pooled, probabilities, DECODINGS.values()), scores)
        in_domain = evidence.distance <= (_SCANNER_LEEWAY if header_modality in HEADER_MODALITIES else 1)
        confirmed = {cui for cui, ticked in corrections.items() if ticked}
        modality, disagreement = self._reconcile(header_modality, scores, confirmed)
        sentence = headline(scores, self.model.concepts, said=said, confirmed=confirmed, modality=modality)
        possible = [s for s in scores if s.group in FINDINGS and s.probability >= _POSSIBLE and s.cui not in confirmed]
        return Result(
            model=self.name,
            concepts=tuple(scores[:CONCEPTS_PER_IMAGE]),
            captions=captions,
            caption=sentence if in_domain else None,
            possibilities=tuple(possible[:_MOST_POSSIBILITIES]) if in_domain else (),
            in_domain=in_domain,
            warnings=(*warnings, *(disagreement if in_domain else (NOT_RADIOLOGY,))),
            corrections=corrections,
        )

    def scores(self, probabilities: Tensor) -> list[ConceptScore]:
        """Every concept, most probable first."""
        rows = zip(self.model.concepts, probabilities.tolist(), self.model.record.calibration.thresholds, strict=True)
        scores = [ConceptScore(c.cui, c.name, c.group, round(p, 4), p >= threshold) for c, p, threshold in rows]
        return sorted(scores, key=lambda score: -score.probability)

    def _corrected(self, probabilities: Tensor, corrections: Mapping[str, bool]) -> Tensor:
        corrected = probabilities.clone()
        for cui, present in corrections.items():
            if cui not in self.model.concepts.position:
                raise MedCapError(f"{cui} is not one of this model's concepts.")
            corrected[self.model.concepts.position[cui]] = float(present)
        return corrected

    def _captions(self, best: dict[int, Hypothesis], scores: list[ConceptScore]) -> tuple[dict[str, Caption], set[str]]:
        """The decodings by name, and the CUIs that any of them names."""
        concepts, backed = self.model.concepts, backed_concepts(scores)
        written: dict[tuple[int, ...], Caption] = {}
        said: set[str] = set()
        for hypothesis in {h.words: h for h in best.values()}.values():
            texts = [self.model.vocabulary.spellings[word] for word in hypothesis.words[:-1]]
            named = concepts.mentions_by_word(texts)
            said.update(*named)
            words = tuple(
                Word(text, round(math.exp(score), 4), is_supported(text, cuis, backed, concepts))
                for text, score, cuis in zip(texts, hypothesis.log_probabilities, named, strict=False)
            )
            written[hypothesis.words] = Caption(" ".join(texts), round(hypothesis.total, 3), words)
        return {name: written[best[width].words] for name, width in DECODINGS.items()}, said

    def _reconcile(self, header: str, scores: list[ConceptScore], confirmed: set[str]) -> tuple[str | None, list[str]]:
        """The modality for the headline when the header has one, and a warning if the model saw another."""
        agreeing = [cui for cui in HEADER_MODALITIES.get(header, ()) if cui in self.model.concepts.position]
        seen = next((score for score in scores if score.group == "modality"), None)
        if not agreeing or seen is None:
            return None, []
        if seen.cui in agreeing or seen.cui in confirmed:
            return seen.cui, []
        return agreeing[0], [
            f"The header says {header}, but the model sees {seen.name}. "
            "The headline follows the header; doubt the rest of this result."
        ]
