"""What a corpus's captions teach before any network is trained: the words, and the concepts that they name."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from medcap_core.models.config import TextConfig
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.semantic import name_stems
from medcap_core.text.tokens import significant_stems, split_words, tokenize
from medcap_core.text.visible import tells_the_unseen, visible_sentence
from medcap_core.text.vocabulary import SPECIALS, Vocabulary


def caption_words(caption: str, config: TextConfig) -> list[str]:
    if config.captions == "literal":
        words = significant_stems(tokenize(caption))
    elif config.captions == "visible":
        words = [word for word in split_words(visible_sentence(caption)) if not tells_the_unseen(word.lower())]
    else:
        words = split_words(caption)
    return words[: config.max_words]


def build_vocabulary(sentences: Iterable[Sequence[str]], concepts: ConceptTable, config: TextConfig) -> Vocabulary:
    """One vocabulary from the captions and the concept names (the paper's section 3.2.2)."""
    stems = [stem for concept in concepts for stem in name_stems(concept.name)] if config.captions != "visible" else []
    return Vocabulary.build(sentences, required=stems, min_count=config.min_count)


def concept_terms(
    sentences: Iterable[Sequence[str]], concepts: ConceptTable, vocabulary: Vocabulary
) -> dict[str, list[str]]:
    """The words and word pairs that name concepts, with their CUIs: "liver", "pleural effusion"."""
    known = vocabulary.words[len(SPECIALS) :]
    named = zip(known, concepts.mentions_by_word([f"{word} ;" for word in known]), strict=True)
    terms = {word: cuis for word, cuis in named if cuis}
    seen = {pair for sentence in sentences for pair in pairwise(word.lower() for word in sentence)}
    pairs = sorted(f"{a} {b}" for a, b in seen if all(w in vocabulary.number for w in (a, b)))
    for pair, cuis in zip(pairs, concepts.mentions_by_word([f"{pair} ;" for pair in pairs]), strict=True):
        if added := cuis.difference(*(terms.get(word, ()) for word in pair.split())):
            terms[pair] = added
    return {term: sorted(cuis) for term, cuis in terms.items()}
