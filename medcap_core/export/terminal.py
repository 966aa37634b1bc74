"""A result as text for a terminal."""

from itertools import groupby

from medcap_core.result import DECODING_LABELS, Caption, Result

LEGEND = "[Bracketed] words are the LSTM's alone: the classifier does not support them."


def printable(text: str) -> str:
    """A file name must not be able to move the cursor."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def describe(file: str, result: Result) -> str:
    lines = [f"{printable(file)}  ({result.model})"]
    lines += [f"  {result.caption}"] if result.caption else []
    lines += [f"  Warning: {warning}" for warning in result.warnings]
    if result.in_domain:
        if result.possibilities:
            lines.append("  Possible: " + ", ".join(f"{s.name} {s.probability:.0%}" for s in result.possibilities))
        width = max(len(score.name) for score in result.concepts)
        lines += ["", f"  {'Concept':{width}}  CUI       Group      Probability  Present"]
        lines += [
            f"  {s.name:{width}}  {s.cui:8}  {s.group:9}  {s.probability:11.1%}  {'yes' if s.present else '-'}"
            for s in result.concepts
        ]
        lines.append("")
        lines += [
            f"  {DECODING_LABELS[name]}  {c.log_probability:6.1f}  {_marked(c)}" for name, c in result.captions.items()
        ]
    return "\n".join([*lines, ""])


def _marked(caption: Caption) -> str:
    runs = groupby(caption.words, key=lambda word: word.supported)
    return " ".join(("{}" if supported else "[{}]").format(" ".join(w.text for w in run)) for supported, run in runs)
