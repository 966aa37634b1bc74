"""Splits: read from names, or made so that no patient or article crosses them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from medcap_core.corpus.cases import Case
from medcap_core.errors import CorpusError

_WORDS = {"train": "train(?:ing)?", "valid": "val(?:id|idation)?|dev", "test": "test(?:ing)?"}
_HELD_OUT_SHARE = 0.1


def split_named(text: str) -> str:
    """The split that a name such as "Validation_Set_Concepts.csv" speaks of, if it speaks of one alone."""
    named = [split for split, words in _WORDS.items() if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text.lower())]
    return named[0] if len(named) == 1 else ""


def fill_splits(cases: Sequence[Case]) -> list[Case]:
    """With no splits given, a tenth of the groups go to each of valid and test. A missing valid is cut from train."""
    given = {case.split for case in cases}
    wanted = ["valid"] * ("valid" not in given) + ["test"] * (given == {""})
    fixed = {case.group: case.split for case in cases if case.split}
    cases = [replace(case, split=case.split or fixed.get(case.group, "train")) for case in cases]
    groups = sorted(
        {case.group for case in cases if case.split == "train"}, key=lambda g: hashlib.sha256(g.encode()).digest()
    )
    if not groups:
        return cases
    if len(groups) <= len(wanted):
        raise CorpusError(f"{len(groups)} patients or groups are too few to split. Add cases, or a 'split' column.")
    size = max(1, round(_HELD_OUT_SHARE * len(groups)))
    moved = {group: split for i, split in enumerate(wanted) for group in groups[i * size : (i + 1) * size]}
    return [replace(case, split=moved.get(case.group, "train")) if case.split == "train" else case for case in cases]
