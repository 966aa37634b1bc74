"""Self-critical training: the LSTM samples captions, and moves towards those that score above its others."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from medcap_core.models.config import Reinforcement
from medcap_core.models.model import Model
from medcap_core.text.vocabulary import END, NEVER_SAID, PAD, START
from medcap_core.training.decoder import Examples, next_word_logits, next_word_stage
from medcap_core.training.loop import Outcome, Stage
from medcap_core.training.reward import Reward

_SAMPLES = 5
_TEMPERATURE = 0.7


def self_critical_stage(
    model: Model, settings: Reinforcement, reward: Reward, train: Examples, valid: Examples
) -> Stage:
    """Next-word training goes on beside it, which keeps the captions grammatical and gives the recorded figures."""
    likelihood = next_word_stage("self-critical", model.decoder, settings, train, valid)

    def step(batch: Tensor, epochs_left: int) -> Outcome:
        outcome = likelihood.train(batch, epochs_left)
        context = train.context(model.decoder, batch, epochs_left).repeat_interleave(_SAMPLES, dim=0)
        # cuDNN goes back through an LSTM only in training mode, so dropout alone is turned off.
        model.decoder.dropout.eval()
        words = _sample(model, context)
        logits, wanted = next_word_logits(model.decoder, context, words)
        # As in sampling. Otherwise probability drains into the unknown word, where the reward never sees it.
        logits[:, NEVER_SAID] = -torch.inf
        model.decoder.dropout.train()
        groups = zip(words.split(_SAMPLES), batch.tolist(), strict=True)
        rewards = torch.tensor([reward(samples.tolist(), example) for samples, example in groups], device=words.device)
        advantage = (rewards - rewards.mean(1, keepdim=True)).flatten()
        surprise = nn.functional.cross_entropy(logits / _TEMPERATURE, wanted, reduction="none")
        policy = (surprise * advantage[torch.where(words[:, 1:] != PAD)[0]]).sum() / _SAMPLES
        return replace(outcome, loss=outcome.loss + settings.reward_weight * (policy - policy.detach()))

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
        scores[:, NEVER_SAID] = -torch.inf
        # Several times as fast as torch.multinomial.
        cumulative = (scores / _TEMPERATURE).softmax(1).cumsum(1)
        draws = (1 - torch.rand_like(cumulative[:, :1])) * cumulative[:, -1:]
        words[rows, position] = chosen = torch.searchsorted(cumulative, draws).squeeze(1)
        rows, state = rows[chosen != END], tuple(part[chosen != END] for part in state)
        if not len(rows):
            break
    return words[:, : position + 1]
