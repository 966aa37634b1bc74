from itertools import pairwise, product

import pytest
import torch

from medcap_core.decoding import Rules, search
from medcap_core.text.vocabulary import END, PAD, START, UNKNOWN

WORDS = (4, 5, 6)
SPECIALS = (PAD, START, UNKNOWN)


def language(seed):
    """A model whose next word depends on the whole prefix, through its carried state."""
    generator = torch.Generator().manual_seed(seed)
    embedding, mixing, output = (torch.randn(shape, generator=generator).double() for shape in ((7, 8), (8, 8), (8, 7)))

    def step(words, state):
        hidden = (embedding[words] + state[0] @ mixing).tanh()
        return (0.6 * hidden @ output).log_softmax(1), (hidden,)

    return step, (torch.zeros(1, 8).double(),)


def next_scores(seed, words):
    step, state = language(seed)
    for word in (START, *words):
        scores, state = step(torch.tensor([word]), state)
    return scores[0]


def total(seed, words):
    return sum(next_scores(seed, words[:i])[word].item() for i, word in enumerate(words))


@pytest.mark.parametrize("penalty", [0, 1])
@pytest.mark.parametrize("seed", range(6))
def test_a_wide_beam_equals_exhaustive_search(seed, penalty):
    captions = [(*words, END) for length in range(1, 5) for words in product(WORDS, repeat=length)]
    best = max(captions, key=lambda words: total(seed, words) / len(words) ** penalty)
    found = search(*language(seed), [200], Rules(max_words=4, banned=SPECIALS, length_penalty=penalty))[200]
    assert found.words == best
    assert found.total == pytest.approx(total(seed, best)) == pytest.approx(sum(found.log_probabilities))


def test_the_caption_with_fewest_guesses_wins():
    def guesses(seed, words):
        return sum(next_scores(seed, words[:i])[word].exp().item() < 0.15 for i, word in enumerate(words[:-1]))

    captions = [(*words, END) for length in (3, 4) for words in product(WORDS, repeat=length)]
    rules, changed = Rules(min_words=3, max_words=4, banned=SPECIALS, guess_below=0.15), 0
    for seed in range(6):
        best = max(captions, key=lambda words: (-guesses(seed, words), total(seed, words)))
        found = search(*language(seed), [200], rules)[200]
        assert (found.words, found.total) == (best, pytest.approx(total(seed, best)))
        changed += best != max(captions, key=lambda words: total(seed, words))
    assert changed


@pytest.mark.parametrize("seed", range(12))
def test_width_one_equals_argmax(seed):
    words = ()
    while END not in words:
        options = [END] if len(words) == 6 else [*WORDS, END] if words else WORDS
        words += (max(options, key=next_scores(seed, words).__getitem__),)
    assert search(*language(seed), [1], Rules(max_words=6, banned=SPECIALS, length_penalty=1))[1].words == words


def test_widths_together_give_what_each_gives_alone():
    rules, differed = Rules(max_words=8, min_words=4, banned=SPECIALS), 0
    for seed in range(12):
        together = search(*language(seed), [1, 3, 5, 7], rules)
        assert all(together[width].words == search(*language(seed), [width], rules)[width].words for width in together)
        differed += together[1].words != together[7].words
    assert differed


@pytest.mark.parametrize("seed", range(6))
def test_rules_are_kept(seed):
    rules = Rules(min_words=4, banned=SPECIALS, banned_after={4: [5]}, repeatable={4, 6}, length_penalty=1)
    for found in search(*language(seed), [1, 5], rules).values():
        pairs = list(pairwise(found.words))
        assert len(set(pairs)) == len(pairs)
        assert (4, 5) not in pairs
        assert found.words.count(5) <= 1
        assert found.words[-1] == END


def test_a_caption_with_no_word_left_ends():
    assert search(*language(0), [3], Rules(banned=(*SPECIALS, *WORDS)))[3].words == (END,)
