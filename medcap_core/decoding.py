"""Beam search of any widths in one pass. Argmax is width 1."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from medcap_core.text.vocabulary import END, START

State = tuple[Tensor, ...]
"""Whatever a model carries from word to word, with one row for each hypothesis."""
Step = Callable[[Tensor, State], tuple[Tensor, State]]
"""From each hypothesis's last word to the log-probabilities of its next, as [hypothesis, word]."""


@dataclass(frozen=True)
class Hypothesis:
    words: tuple[int, ...] = ()
    log_probabilities: tuple[float, ...] = ()
    total: float = 0.0
    """The sum of the model's own log-probabilities, that of the end token included."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    max_words: int = 50
    min_words: int = 1
    length_penalty: float = 0.0
    """Finished captions are ranked by total / length ** length_penalty: 0 is the plain sum."""
    banned: Sequence[int] = ()
    banned_after: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For a word, those that may not follow it."""
    repeatable: Collection[int] | None = None
    """If given, only these words may be said twice, and no pair of words may be."""
    guess_below: float = 0.0
    """Finished captions with fewer words under this probability win. A ban can force such a word on the model."""


def search(step: Step, state: State, widths: Collection[int], rules: Rules) -> dict[int, Hypothesis]:
    """The best caption at each width, starting from a one-row `state`.

    A finished hypothesis keeps its place, so a beam narrows until none is open. The beams do not affect each other,
    but a prefix that several of them hold is computed once.
    """
    beams = {width: [Hypothesis()] for width in widths}
    finished: dict[int, list[Hypothesis]] = {width: [] for width in widths}
    rows: dict[tuple[int, ...], int] = {(): 0}
    banned = np.array(rules.banned, dtype=np.intp)
    while rows:
        last_words = torch.tensor([words[-1] if words else START for words in rows], device=state[0].device)
        scores, state = step(last_words, state)
        best = _allowed(scores.cpu(), list(rows), rules, banned).topk(min(max(widths), scores.shape[1]))
        options = [
            list(zip(*pair, strict=True)) for pair in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]
        for width, beam in beams.items():
            longer = _extend(beam, [options[rows[h.words]] for h in beam], width - len(finished[width]))
            finished[width] += [h for h in longer if h.words[-1] == END]
            beams[width] = [h for h in longer if h.words[-1] != END]
        parents = {h.words: rows[h.words[:-1]] for beam in beams.values() for h in beam}
        state = tuple(part[list(parents.values())] for part in state)
        rows = {words: row for row, words in enumerate(parents)}
    return {width: max(done, key=lambda h: _merit(h, rules)) for width, done in finished.items()}


def _merit(caption: Hypothesis, rules: Rules) -> tuple[int, float]:
    guesses = sum(math.exp(score) < rules.guess_below for score in caption.log_probabilities[:-1])
    return -guesses, caption.total / len(caption.words) ** rules.length_penalty


def _extend(beam: list[Hypothesis], options: list[list[tuple[float, int]]], places: int) -> list[Hypothesis]:
    candidates = [
        (h.total + score, score, word, h)
        for h, choices in zip(beam, options, strict=True)
        for score, word in choices[:places]
        if score > -torch.inf
    ]
    candidates.sort(key=lambda candidate: -candidate[0])
    return [
        Hypothesis((*h.words, word), (*h.log_probabilities, score), total)
        for total, score, word, h in candidates[:places]
    ]


def _allowed(scores: Tensor, prefixes: list[tuple[int, ...]], rules: Rules, banned: NDArray[np.intp]) -> Tensor:
    own = scores.numpy()
    allowed = own.copy()
    length = len(prefixes[0])
    allowed[:, slice(None) if length >= rules.max_words else banned] = -np.inf
    if length < rules.min_words:
        allowed[:, END] = -np.inf
    for row, words in enumerate(prefixes if length else ()):
        allowed[row, [*rules.banned_after.get(words[-1], ()), *_repeats(words, rules.repeatable)]] = -np.inf
    cornered = allowed.max(axis=1) == -np.inf
    allowed[cornered, END] = own[cornered, END]
    return torch.from_numpy(allowed)


def _repeats(words: tuple[int, ...], repeatable: Collection[int] | None) -> Iterator[int]:
    if repeatable is not None:
        yield words[-1]
        yield from (word for word in words if word not in repeatable)
        yield from (second for first, second in pairwise(words) if first == words[-1])
