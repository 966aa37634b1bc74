"""Scores of predicted concepts. Every matrix is [case, concept]."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]


def concept_f1(predicted: Flags, present: Flags, labelled: Flags) -> NDArray[np.float64]:
    """ImageCLEF's F1 for each case. Predictions in a group that is not labelled count neither way."""
    judged = predicted & labelled
    sizes = judged.sum(1) + present.sum(1)
    return np.where(sizes > 0, 2 * (judged & present).sum(1) / np.maximum(sizes, 1), 1.0)
