"""Turning a classifier's logits into probabilities and decisions, on the validation split."""

import numpy as np
import torch
from torch import Tensor, nn

from medcap_core.evaluation.concept_scores import concept_f1
from medcap_core.models.record import Calibration
from medcap_core.text.concepts import ConceptTable

_THRESHOLDS = np.arange(25, 51, 5) / 100
_USUAL_THRESHOLD = 0.35


def calibrate(logits: Tensor, present: Tensor, labelled: Tensor, concepts: ConceptTable) -> Calibration:
    """One Platt scaling and one threshold for each group: most single concepts are too rare to have their own."""
    groups = [concepts.positions(group) for group in concepts.groups]
    scales, shifts = torch.ones(len(concepts)), torch.zeros(len(concepts))
    for columns in groups:
        known = labelled[:, columns]
        scales[columns], shifts[columns] = _platt(logits[:, columns][known], present[:, columns][known].float())
    probabilities = (scales * logits + shifts).sigmoid().numpy()
    thresholds = np.full(len(concepts), _USUAL_THRESHOLD)
    for columns in groups:
        scores = []
        for candidate in _THRESHOLDS:
            thresholds[columns] = candidate
            scores.append(concept_f1(probabilities >= thresholds, present.numpy(), labelled.numpy()).mean())
        # Neighbours share a vote, so that a lucky spike on a small split does not win.
        smoothed = np.convolve(np.pad(scores, 1, mode="edge"), [1, 1, 1], mode="valid")
        thresholds[columns] = _THRESHOLDS[smoothed.argmax()]
    return Calibration(scales=scales.tolist(), shifts=shifts.tolist(), thresholds=thresholds.tolist())


def _platt(logits: Tensor, present: Tensor) -> tuple[float, float]:
    change = torch.zeros(2, requires_grad=True)
    optimiser = torch.optim.LBFGS([change], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        scaled = change[0].exp() * logits + change[1]
        # The prior keeps a group with few examples near no change at all.
        value = nn.functional.binary_cross_entropy_with_logits(scaled, present, reduction="sum") + change.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return change[0].exp().item(), change[1].item()
