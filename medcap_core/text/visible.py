"""Cutting a caption back to what one picture can tell: no measurement, age, time span or figure mark."""

import re

_NUMBER = r"(?:\d+(?:[.,]\d+)?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|several)"
_TIME = r"(?:years?|yrs?|months?|weeks?|days?|hours?|hrs?|h|minutes?|min|seconds?)"
_SIZE = rf"(?:about |approximately |~)?{_NUMBER}(?: ?(?:[cm]m)? ?(?:[x\u00d7*]|by) ?{_NUMBER})*[ -]?[cm]m\b"
_MARK = r"(?:arrows?|arrowheads?|arrow heads?|asterisks?|stars?|circles?)"
_LOOK = r"(?:white|black|red|yellow|blue|green|orange|long|short|thin|thick|small|large|open|solid|curved|straight)"
_AGE = rf"(?:{_NUMBER}|[a-z]+ty(?:[ -][a-z]+)?)[ -]{_TIME}[ -]old"
_PERSON = r"(?:(?:fe)?male patient|(?:fe)?male|(?:wo)?man|boy|girl|patient|child|infant|lady)"

_ASIDES = re.compile(
    "|".join(
        (
            r"\([^()]*\)|\[[^\]]*\]",
            r"^\W*(?:fig(?:ure)?|case|panel|image)\.? ?\d+[a-z]?\b\W*",
            rf"\b(?:(?:of|in|from) )?(?:an? |the |this )?{_AGE}(?: {_PERSON})?\b",
            rf"\b(?:(?:measuring|measures|of|sized?) )?{_SIZE}(?: in (?:size|diameter|length))?",
            rf"\b(?:(?:marked|indicated|shown|denoted|highlighted) )?(?:by|with) (?:the |an? )?(?:{_LOOK} )*{_MARK}\b",
        )
    ),
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[\w)]{2})\s*[.;](?:\s+|(?=[A-Z][a-z]))")
_UNSEEN_WORD = re.compile(
    rf"\d+(?:\.\d+)*(?:[cm]m|st|nd|rd|th|[xyh])?|[cm]m|ml|cc|hu|degrees?|(?:centi|milli)met\w+|measur\w+|{_TIME}|old|aged?"
    rf"|yo|{_MARK}|arrowed|circled|dotted|dashed|figs?|figures?|panels?|insets?"
)


def tells_the_unseen(word: str) -> bool:
    """True of "3cm", "45-year-old" and "arrow", and not of "t1", "c5" or "l4-5"."""
    first, *rest = word.split("-")
    return bool(_UNSEEN_WORD.fullmatch(first)) or any(_UNSEEN_WORD.fullmatch(p) and not p.isdigit() for p in rest)


def visible_sentence(caption: str) -> str:
    """The first full sentence without its asides: "A 3 cm cyst (arrow). It grew." gives "A cyst"."""
    sentences = _SENTENCE_END.split(_ASIDES.sub(" ", caption))
    # A title such as "Chest CT." is read together with the sentence that follows it.
    count = 1 if len(sentences[0].split()) > 3 else 2
    return " ".join(" ".join(sentences[:count]).split())
