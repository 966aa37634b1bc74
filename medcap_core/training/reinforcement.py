"""Self-critical training: the LSTM samples captions, and moves towards those that score above its others."""

from collections import Counter

import torch
from torch import Tensor

from medcap_core.evaluation.cider import Cider
from medcap_core.models.config import Schedule
from medcap_core.models.model import Model
from medcap_core.text.tokens import scoring_words
from medcap_core.text.vocabulary import END, PAD, START, UNKNOWN
from medcap_core.training.decoder import Examples, next_word_stage
from medcap_core.training.loop import Outcome, Stage
from dataclasses import replace

_SAMPLES = 5
_TEMPERATURE = 0.7
_LIKELIHOOD_WEIGHT = 0.02
_ROUGE = 1.0


def self_critical_stage(model: Model, schedule: Schedule, train: Examples, valid: Examples) -> Stage:
    """Next-word training goes on beside it, which keeps the captions grammatical and gives the recorded figures."""
    likelihood = next_word_stage("self-critical", model.decoder, schedule, train, valid)
    references = [scoring_words(reference) for reference in train.references]
    cider = Cider(references)
    pieces = [scoring_words(word) if number > UNKNOWN else [] for number, word in enumerate(model.vocabulary.words)]

    def rewards(samples: Tensor, reference: list[str]) -> list[float]:
        captions = [[piece for word in sample for piece in pieces[word]] for sample in samples.tolist()]
        r=Counter(reference)
        return [s+_ROUGE*2*(Counter(c)&r).total()/(len(c)+len(reference)) for s,c in zip(cider.scores(captions, reference),captions)]

    def step(batch: Tensor, epochs_left: int) -> Outcome:
        model.decoder.eval()
        context = train.context(model.decoder, batch, epochs_left).repeat_interleave(_SAMPLES, dim=0)
        words = _sample(model, context)
        groups = zip(words.split(_SAMPLES), batch.tolist(), strict=True)
        reward = torch.tensor([rewards(samples, references[i]) for samples, i in groups], device=words.device)
        advantage = (reward - reward.mean(1, keepdim=True)).flatten()
        given, wanted = words[:, :-1].masked_fill(words[:, :-1] == END, PAD), words[:, 1:]
        surprise = torch.nn.functional.cross_entropy(
            model.decoder(context, given).float() / _TEMPERATURE, wanted[wanted != PAD], reduction="none"
        )
        policy = (surprise * advantage[torch.where(wanted != PAD)[0]]).sum() / _SAMPLES
        model.decoder.train()
        outcome = likelihood.train(batch, epochs_left)
        return outcome._replace(loss=outcome.loss + (policy - policy.detach()) / _LIKELIHOOD_WEIGHT)

    return replace(likelihood, train=step)


@torch.no_grad()
def _sample(model: Model, context: Tensor) -> Tensor:
    """[caption, position], from <start> to <end> and padded."""
    step, state = model.decoder.begin(context)
    words = torch.full((len(context), model.record.config.text.max_words + 1), PAD, device=context.device)
    words[:, 0] = START
    rows = torch.arange(len(context), device=context.device)
    for position in range(1, words.shape[1]):
        scores, state = step(words[rows, position - 1], state)
        scores[:, [PAD, START, UNKNOWN]] = -torch.inf
        cumulative = (scores / _TEMPERATURE).softmax(1).cumsum(1)
        draws = (1 - torch.rand_like(cumulative[:, :1])) * cumulative[:, -1:]
        words[rows, position] = chosen = torch.searchsorted(cumulative, draws).squeeze(1)
        rows, state = rows[chosen != END], tuple(part[chosen != END] for part in state)
        if not len(rows):
            break
    return words[:, : position + 1]
