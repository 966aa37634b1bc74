import random

import numpy as np
import pytest
import torch
from PIL import Image

from medcap_core.text.concepts import Concept, ConceptTable
from medcap_core.training.augment import augment
from medcap_core.training.calibration import calibrate


def test_augmentation_varies_and_never_mirrors():
    picture = Image.fromarray(np.tile(np.repeat([40, 220], 32).astype(np.uint8), (64, 1)))
    variants = [np.asarray(augment(picture, random.Random(seed))) for seed in range(100)]
    assert len({variant.tobytes() for variant in variants}) == 100
    assert all(v[:, : v.shape[1] // 2].mean() < v[:, v.shape[1] // 2 :].mean() for v in variants)


def test_calibration_undoes_overconfidence_and_ignores_what_is_unlabelled():
    torch.manual_seed(0)
    true_logits = 2 * torch.randn(8000, 1)
    labelled = torch.rand(8000, 1) < 0.5
    present = (torch.rand(8000, 1) < true_logits.sigmoid()) & labelled
    calibration = calibrate(2 * true_logits + 1, present, labelled, ConceptTable([Concept("C1", "one")]))
    assert (calibration.scales[0], calibration.shifts[0]) == pytest.approx((0.5, -0.5), abs=0.1)
