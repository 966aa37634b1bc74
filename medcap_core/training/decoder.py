"""Training the LSTM to predict each next word (the paper's Table 2, every prefix of a caption at once)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from medcap_core.corpus.cases import Case
from medcap_core.models.config import Schedule
from medcap_core.models.decoder import Decoder
from medcap_core.models.model import Model
from medcap_core.text.semantic import ten_concepts
from medcap_core.text.vocabulary import END, PAD, START
from medcap_core.training.language import training_sentences
from medcap_core.training.loop import Outcome, Stage


@dataclass(frozen=True)
class Examples:
    references: list[str]
    words: list[Tensor]
    """From <start> to <end>."""
    images: Tensor
    """[view, image, channel]."""
    image_rows: Tensor
    """[view, example]: its image, or -1 for a caption that has none."""
    concepts: Tensor
    """[view, example, ...], as the decoder takes them."""

    def __len__(self) -> int:
        return len(self.words)

    def context(self, decoder: Decoder, batch: Tensor, view: int) -> Tensor:
        device, rows = decoder.image_mean.device, self.image_rows[view % len(self.image_rows), batch]
        images = self.images[view % len(self.images), rows].to(device)
        images = torch.where((rows < 0).unsqueeze(1).to(device), decoder.image_mean, images)
        return decoder.context(images, self.concepts[view % len(self.concepts), batch].to(device))


def make_examples(model: Model, cases: Sequence[Case], images: Tensor, concepts: Tensor) -> Examples:
    """The captioned ones among `cases`. `concepts` has a row for every case, and `images` for the first ones."""
    sentences = training_sentences(cases, model.record.config.text)
    rows = torch.tensor([row for row, words in enumerate(sentences) if words], dtype=torch.long)
    return Examples(
        references=[cases[row].caption for row in rows.tolist()],
        words=[torch.tensor([START, *model.vocabulary.encode(words), END]) for words in sentences if words],
        images=images,
        image_rows=rows.where(rows < images.shape[1], -1).unsqueeze(0),
        concepts=concepts[:, rows],
    )


def true_concepts(decoder: Decoder, present: Tensor, frequency: Tensor) -> Tensor:
    """Labels as the decoder's input. Commonest first, which is how a classifier tends to rank them."""
    if decoder.config.concepts != "words":
        return present.float()
    order = frequency.argsort(descending=True, stable=True)
    return torch.tensor([ten_concepts(order[row[order]].tolist()) for row in present])


def next_word_logits(decoder: Decoder, context: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
    """For padded [caption, position]: the logits at every prefix, and the word that really follows each."""
    words = words.to(context.device)
    given, wanted = words[:, :-1].masked_fill(words[:, :-1] == END, PAD), words[:, 1:]
    return decoder(context, given).float(), wanted[wanted != PAD]


def next_word_stage(name: str, decoder: Decoder, schedule: Schedule, train: Examples, valid: Examples) -> Stage:
    def judge(examples: Examples, batch: Tensor, view: int) -> Outcome:
        words = nn.utils.rnn.pad_sequence([examples.words[i] for i in batch.tolist()], True, PAD)
        logits, wanted = next_word_logits(decoder, examples.context(decoder, batch, view), words)
        loss = nn.functional.cross_entropy(logits, wanted, reduction="sum")
        return Outcome(loss, (logits.argmax(1) == wanted).sum().item(), len(wanted))

    return Stage(
        name=name,
        module=decoder,
        schedule=schedule,
        examples=len(train),
        train=lambda batch, epochs_left: judge(train, batch, epochs_left),
        valid_examples=len(valid),
        validate=lambda batch: judge(valid, batch, 0),
        lengths=torch.tensor([len(words) for words in train.words]),
    )
