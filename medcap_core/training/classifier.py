"""Training a multi-label classifier."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from medcap_core.evaluation.concept_scores import concept_f1
from medcap_core.models.classifiers import SmallVgg, TunedBlocks
from medcap_core.models.encoders import pretrained
from medcap_core.text.concepts import FACETS
from medcap_core.training.data import TrainingData
from medcap_core.training.features import Rows
from medcap_core.training.loop import Outcome, Stage


def classifier_stage(classifier: SmallVgg | TunedBlocks, data: TrainingData, guesses: Tensor | None = None) -> Stage:
    """`guesses` are out-of-fold probabilities as [case, concept], which soften the labels."""
    config = data.config.classifier
    views = [data.classifier_inputs(data.train, view) for view in range(config.views)]
    valid = data.classifier_inputs(data.valid)
    train_labels, valid_labels = data.labels(data.train), data.labels(data.valid)
    start_at_base_rates(classifier.output, *train_labels)
    if guesses is not None:
        shares = torch.tensor([0 if concept.group in FACETS else config.softening for concept in data.corpus.concepts])
        train_labels = soften(*train_labels, guesses, shares)
    tuned = _take_over_blocks(classifier, data) if isinstance(classifier, TunedBlocks) else []

    def judge(inputs: Rows, labels: tuple[Tensor, Tensor], batch: Tensor) -> Outcome:
        return concept_outcome(classifier(inputs[batch].to(data.run.device)), labels[0][batch], labels[1][batch])

    def learn(batch: Tensor, epochs_left: int) -> Outcome:
        inputs = views[epochs_left % len(views)]
        if not (config.mixing and tuned):
            return judge(inputs, train_labels, batch)
        share = 0.5 + abs(torch.distributions.Beta(config.mixing, config.mixing).sample().item() - 0.5)
        logits = classifier(_mix_with_neighbour(inputs[batch].to(data.run.device), share))
        own, other = (concept_outcome(logits, *(part[b] for part in train_labels)) for b in (batch, batch.roll(1)))
        return replace(own, loss=share * own.loss + (1 - share) * other.loss)

    return Stage(
        name="classifier",
        module=classifier,
        schedule=config.schedule,
        examples=len(data.train),
        train=learn,
        valid_examples=len(valid),
        validate=lambda batch: judge(valid, valid_labels, batch),
        slow=tuned,
    )


def soften(present: Tensor, labelled: Tensor, guesses: Tensor, shares: Tensor) -> tuple[Tensor, Tensor]:
    """Targets and their weights, with each concept's share given to the guess, which alone counts where no label is.

    A caption names only some of what is shown, and a classifier that takes it at its word memorises rare concepts.
    """
    weights = (1 - shares) * labelled + shares
    return torch.lerp(present.float(), guesses, shares / weights.clamp(min=1e-6)), weights


def _mix_with_neighbour(tokens: Tensor, share: float) -> Tensor:
    """Each image keeps `share` of its patches and of its class token, and takes the rest from the one before it."""
    kept = (torch.rand(*tokens.shape[:2], 1, device=tokens.device) < share).float()
    kept[:, 0] = share
    return torch.lerp(tokens.float().roll(1, 0), tokens.float(), kept)


def concept_outcome(logits: Tensor, present: Tensor, labelled: Tensor) -> Outcome:
    logits = logits.float().cpu()
    loss = nn.functional.binary_cross_entropy_with_logits(logits, present.float(), labelled.float(), reduction="sum")
    scores = concept_f1((logits > 0).numpy(), (present > 0.5).numpy(), (labelled > 0.5).numpy())
    return Outcome(loss, float(scores.sum()), len(logits))


@torch.no_grad()
def start_at_base_rates(output: nn.Linear, present: Tensor, labelled: Tensor) -> None:
    output.bias.copy_(torch.logit((present.sum(0) + 1) / (labelled.sum(0) + 2)))


@torch.no_grad()
def predict(classifier: Callable[[Tensor], Tensor], inputs: Rows, data: TrainingData) -> Tensor:
    with data.run.arithmetic():
        logits = [
            classifier(inputs[batch].to(data.run.device)).float() for batch in torch.arange(len(inputs)).split(32)
        ]
    return torch.cat(logits).cpu()


def _take_over_blocks(classifier: TunedBlocks, data: TrainingData) -> Sequence[nn.Parameter]:
    network = pretrained(data.config.encoder, data.weights)
    classifier.blocks.load_state_dict(nn.Sequential(*network.blocks[data.config.encoder.blocks :]).state_dict())
    classifier.norm.load_state_dict(network.norm.state_dict())
    return [*classifier.blocks.parameters(), *classifier.norm.parameters()]
