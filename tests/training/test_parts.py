import random

import numpy as np
import pytest
import torch
from PIL import Image

from medcap_core.models.config import Reinforcement
from medcap_core.text.concepts import Concept, ConceptTable
from medcap_core.text.vocabulary import END, START
from medcap_core.training.augment import augment
from medcap_core.training.borrowing import with_borrowed_images
from medcap_core.training.calibration import calibrate
from medcap_core.training.classifier import soften
from medcap_core.training.decoder import Examples
from medcap_core.training.reward import Reward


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


def test_softening_blends_labels_and_fills_gaps_only_where_a_concept_has_a_share():
    present, labelled = torch.tensor([[1, 1, 0, 0]]).bool(), torch.tensor([[1, 1, 0, 0]]).bool()
    targets, weights = soften(present, labelled, torch.full((1, 4), 0.5), torch.tensor([0, 0.4, 0, 0.4]))
    assert targets[0].tolist() == pytest.approx([1, 0.8, 0, 0.5])
    assert weights[0].tolist() == pytest.approx([1, 1, 0, 0.4])


def test_a_caption_without_an_image_borrows_from_those_described_alike():
    topics = [0] * 8 + [1] * 8 + [1, 0]
    examples = Examples(
        references=[""] * 18,
        words=[torch.tensor([START, 10 + topic, END]) for topic in topics],
        images=torch.zeros(3, 16, 1),
        image_rows=torch.tensor([[*range(16), -1, -1]]),
        concepts=torch.eye(2)[topics].unsqueeze(0),
    )
    probabilities = torch.rand(3, 16, 2)
    filled = with_borrowed_images(examples, probabilities, seed=0)
    for view, rows in enumerate(filled.image_rows.tolist()):
        assert rows[:16] == list(range(16))
        assert [topics[row] for row in rows[16:]] == [1, 0]
        assert torch.equal(filled.concepts[view], probabilities[view, rows])


def test_the_reward_charges_for_an_invented_finding_and_for_broken_grammar(captioner):
    model, reference = captioner.model, "ct of the liver"

    def numbers(text):
        return [START, *model.vocabulary.encode(text.split()), END]

    captions = [numbers(text) for text in (reference, "ct of the liver mass", "ct the of liver")]
    language = [torch.tensor(words) for words in captions[:2]]
    free, charged = (
        Reward(model, [reference, "chest x ray"], language, costs)(captions, 0)
        for costs in (Reinforcement(epochs=1, invention_cost=n, oddity_cost=n / 10) for n in (0, 1))
    )
    assert np.subtract(free, charged) == pytest.approx([0, 1, 0.4])
    assert free[0] == max(free)
