"""Where in a picture the classifier found a concept, and a check that the map tells the truth."""

from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import numpy as np
import torch
from PIL import Image

from medcap_core.captioner import Captioner, Evidence
from medcap_core.imaging.picture import square
from medcap_core.imaging.windows import Array

_RANDOM_REGIONS = 3


@dataclass(frozen=True, eq=False)
class Explanation:
    HIDDEN_SHARE: ClassVar[float] = 0.2

    heat: Array
    """[row, column] on a coarse grid over the whole picture, from 0 to 1."""
    whole: float
    hot_hidden: float
    random_hidden: float
    """The concept's probability with nothing hidden, the hot region hidden, and as much hidden elsewhere."""

    @property
    def passed(self) -> bool:
        return self.hot_hidden < min(self.whole, self.random_hidden)

    def overlay(self, picture: Image.Image) -> Image.Image:
        strength = Image.fromarray((170 * self.heat).astype(np.uint8)).resize(picture.size, Image.Resampling.BICUBIC)
        return Image.composite(Image.new("RGB", picture.size, (255, 150, 0)), picture.convert("RGB"), strength)


def explain(captioner: Captioner, picture: Image.Image, evidence: Evidence, cui: str) -> Explanation:
    """The random regions have the hot region's size and shape, moved round the picture."""
    size, column = captioner.model.record.config.encoder.size, captioner.model.concepts.position[cui]
    with torch.enable_grad():
        effect = captioner.model.classifier.attribution(evidence.classifier_input, column).detach().clamp(min=0)
    heat = (effect / effect.max().clamp(min=1e-12)).numpy()
    pixels = np.asarray(square(picture, size))
    smooth = np.asarray(Image.fromarray(heat).resize((size, size), Image.Resampling.BICUBIC))
    hot = smooth > np.quantile(smooth, 1 - Explanation.HIDDEN_SHARE)

    def probability(hidden: Array) -> float:
        masked = np.where(hidden[..., None], pixels.mean((0, 1)).astype(np.uint8), pixels)
        return captioner.look(Image.fromarray(masked)).probabilities[column].item()

    shifts = np.random.default_rng(0).integers(size // 4, size - size // 4, (_RANDOM_REGIONS, 2))
    elsewhere = fmean(probability(np.roll(hot, shift, (0, 1))) for shift in shifts)
    return Explanation(heat, evidence.probabilities[column].item(), probability(hot), elsewhere)
