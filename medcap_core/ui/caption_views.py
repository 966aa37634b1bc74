"""Decoded captions, side by side."""

from collections.abc import Mapping

from medcap_core.result import DECODING_LABELS, Caption, Result
from medcap_core.text.marking import absent_from, differing
from medcap_core.ui.markup import Html, join, marked, show, table, tag


def legend(*, compared: bool = True) -> None:
    show(
        "The LSTM's raw sentences often invent findings. ",
        tag("span", "Dotted", style="unsupported"),
        " words have no support from the classifier. ",
        join([tag("span", "Boxed", style="differs"), " words differ from the first caption. "]) if compared else "",
        "Under each word is its probability, in percent." if compared else "",
        style="quiet",
    )


def labelled(result: Result) -> dict[str, Caption]:
    return {DECODING_LABELS[name]: caption for name, caption in result.captions.items()}


def side_by_side(captions: Mapping[str, Caption]) -> None:
    first = next(iter(captions.values())).text.split()
    show(*(_card(name, caption, first) for name, caption in captions.items()), style="cards")


def as_lines(result: Result) -> None:
    show(table((), ((tag("small", name), with_marks(caption)) for name, caption in labelled(result).items())))


def with_marks(caption: Caption) -> Html:
    return marked(
        caption.text.split(), [i for i, word in enumerate(caption.words) if not word.supported], "unsupported"
    )


def against_reference(captions: Mapping[str, str], reference: str) -> None:
    from medcap_core.evaluation.caption_scores import overlap_scores  # Its libraries are slow to import.
    from medcap_core.evaluation.metrics import LABELS

    scores = {name: overlap_scores(text, reference) for name, text in captions.items()}
    rows = (
        (
            tag("small", name),
            marked(text.split(), absent_from(text.split(), reference), "wrong"),
            missed_words(reference, text),
            *(f"{value:.2f}" for value in scores[name].values()),
        )
        for name, text in captions.items()
    )
    show(table(("", "Caption", "Reference", *(LABELS[name] for name in next(iter(scores.values())))), rows))
    show(marking_legend(), " ImageCLEF's BLEU is generous: one right word in ten scores 0.56.", style="quiet")


def missed_words(reference: str, caption: str) -> Html:
    return marked(reference.split(), absent_from(reference.split(), caption), "missed")


def marking_legend() -> Html:
    wrong, missed = tag("span", "Wavy", style="wrong"), tag("span", "Underlined", style="missed")
    return join([wrong, " words are not in the reference. ", missed, " words were missed."])


def _card(name: str, caption: Caption, first: list[str]) -> Html:
    differs = differing([word.text for word in caption.words], first)
    words = (
        tag(
            "span",
            tag("span", word.text, style="unsupported " * (not word.supported) + "differs" * (i in differs)),
            tag("small", f"{100 * word.probability:.0f}"),
            style="word",
        )
        for i, word in enumerate(caption.words)
    )
    measures = f"log-probability {caption.log_probability:.1f} \u00b7 {len(caption.words)} words"
    return tag(
        "div",
        tag("h4", name),
        tag("div", measures, style="quiet"),
        tag("div", join(words, " "), style="words"),
        style="card",
    )
