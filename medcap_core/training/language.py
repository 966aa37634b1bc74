"""Captions as the sentences that the LSTM learns, and their vocabulary."""

from collections.abc import Iterable, Sequence

from medcap_core.corpus.cases import Case
from medcap_core.models.config import TextConfig
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.semantic import name_stems
from medcap_core.text.tokens import significant_stems, split_words, tokenize
from medcap_core.text.visible import tells_the_unseen, visible_sentence
from medcap_core.text.vocabulary import Vocabulary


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


def training_sentences(cases: Iterable[Case], config: TextConfig) -> list[list[str]]:
    """One for each case: empty where it has no caption, or repeats one and the configuration forbids that."""
    sentences, seen = [], set()
    for case in cases:
        words = caption_words(case.caption, config)
        # Only within a patient or article: different ones may well get the same short caption.
        key = (case.group, " ".join(words).lower())
        sentences.append([] if config.distinct and key in seen else words)
        seen.add(key)
    return sentences
