"""Concept probabilities for the training images, as unsure as they will be on new ones.

The real classifier has seen these images' labels, so a decoder trained on its output would learn to trust it too far.
Small stand-ins, each kept from the images that it predicts, take its place.
"""

import zlib

import torch
from torch import Tensor, nn

from medcap_core.models.config import Schedule
from medcap_core.training.classifier import concept_outcome, start_at_base_rates
from medcap_core.training.data import TrainingData
from medcap_core.training.loop import Stage, fit

_FOLDS = 4
_SCHEDULE = Schedule(epochs=12, batch_size=128)


def out_of_fold_probabilities(data: TrainingData, views: int) -> Tensor:
    """[view, case of `data.encoded`, concept]."""
    pooled = torch.stack([data.pooled("train", view) for view in range(views)])
    inputs = (pooled - pooled[0].mean(0)) / (pooled[0].std(0) + 1e-3)
    folds = torch.tensor([zlib.crc32(case.group.encode()) % _FOLDS for case in data.encoded])
    result = torch.zeros(views, len(data.encoded), len(data.corpus.concepts))
    for fold in folds.unique().tolist():
        held = folds == fold
        stand_in = _train_stand_in(data, inputs, torch.where(~held | held.all())[0], torch.where(held)[0], fold)
        with torch.no_grad():
            result[:, held] = stand_in.cpu()(inputs[:, held]).sigmoid()
    return result


def _train_stand_in(data: TrainingData, inputs: Tensor, train: Tensor, held: Tensor, fold: int) -> nn.Module:
    present, labelled = data.labels(data.encoded)
    torch.manual_seed(data.run.seed + fold)
    dropout = data.config.classifier.dropout
    output = nn.Linear(512, present.shape[1])
    start_at_base_rates(output, present[train], labelled[train])
    network = nn.Sequential(
        nn.Dropout(dropout), nn.Linear(inputs.shape[2], 512), nn.GELU(), nn.Dropout(dropout), output
    )
    device = data.run.device
    stage = Stage(
        name=f"stand-in {fold + 1}",
        module=network,
        schedule=_SCHEDULE,
        examples=len(train),
        train=lambda batch, left: concept_outcome(
            network(inputs[left % len(inputs), train[batch]].to(device)), present[train[batch]], labelled[train[batch]]
        ),
        valid_examples=len(held),
        validate=lambda batch: concept_outcome(
            network(inputs[0, held[batch]].to(device)), present[held[batch]], labelled[held[batch]]
        ),
    )
    fit(stage, data.run, key=(data.corpus.digest, data.config.encoder, len(inputs), dropout))
    return network
