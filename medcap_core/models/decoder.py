"""The LSTM that writes a caption from an image and its concepts (the paper's section 3.3)."""

import torch
from torch import Tensor, nn

from medcap_core.decoding import State, Step
from medcap_core.models.config import DecoderConfig
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.semantic import CONCEPTS_PER_IMAGE, WORDS_PER_CONCEPT, name_rows
from medcap_core.text.vocabulary import PAD, Vocabulary


class Decoder(nn.Module):
    """The image, the concepts and the last word, each brought to one width, enter the LSTM together at every step."""

    image_mean: Tensor
    image_std: Tensor
    names: Tensor

    def __init__(self, config: DecoderConfig, vocabulary: Vocabulary, concepts: ConceptTable, image_width: int) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.register_buffer("image_mean", torch.zeros(image_width))
        self.register_buffer("image_std", torch.ones(image_width))
        self.embedding = nn.Embedding(len(vocabulary), width, padding_idx=PAD)
        self.image = nn.Sequential(nn.Dropout(config.image_dropout), nn.Linear(image_width, width), nn.ReLU())
        if config.concepts == "words":
            self.register_buffer("names", torch.tensor(name_rows(concepts, vocabulary)), persistent=False)
            self.concepts = nn.Linear(CONCEPTS_PER_IMAGE * WORDS_PER_CONCEPT * width, width)
        elif config.concepts == "probabilities":
            self.concepts = nn.Linear(len(concepts), width)
            nn.init.normal_(self.concepts.weight, std=0.3)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = nn.LSTM((2 if config.concepts == "none" else 3) * width, config.hidden, batch_first=True)
        self.narrow = nn.Linear(config.hidden, width)
        self.output = nn.Linear(width, len(vocabulary))
        if config.tied:
            nn.init.normal_(self.embedding.weight, std=width**-0.5)
            self.output.weight = self.embedding.weight
        self._word_scale = width**0.5 if config.tied else 1.0

    def concept_input(self, probabilities: Tensor) -> Tensor:
        """What `context` takes for a classifier's [image, concept] output: its top ten, or all of it."""
        if self.config.concepts != "words":
            return probabilities
        ranked = probabilities.argsort(dim=1, descending=True, stable=True)
        return ranked[:, torch.arange(CONCEPTS_PER_IMAGE).clamp(max=ranked.shape[1] - 1)]

    def context(self, image: Tensor, concepts: Tensor) -> Tensor:
        """The inputs that stay the same from word to word, as [caption, channel]."""
        parts = [self.image((image - self.image_mean) / self.image_std)]
        if self.config.concepts == "words":
            parts.append(self.concepts(self.dropout(self.embedding(self.names[concepts])).flatten(1)).relu())
        elif self.config.concepts == "probabilities":
            parts.append(self.concepts(concepts))
        return torch.cat(parts, dim=1)

    def forward(self, context: Tensor, words: Tensor) -> Tensor:
        """Logits of the word after each of [caption, position] that is not padding, as [word in the batch, word]."""
        merged = torch.cat([self._embed(words), context.unsqueeze(1).expand(-1, words.shape[1], -1)], dim=2)
        hidden, _ = self.lstm(self.dropout(merged))
        return self._logits(hidden[words != PAD])

    def begin(self, context: Tensor) -> tuple[Step, State]:
        """The same LSTM a word at a time, with the context's share of the gates computed once."""
        input_weights, hidden_weights, input_bias, hidden_bias = self.lstm.parameters()
        word_weights, context_weights = input_weights.split([self.config.width, context.shape[1]], dim=1)
        constant = nn.functional.linear(context, context_weights, input_bias + hidden_bias)
        weights = torch.cat([word_weights, hidden_weights], dim=1).T

        def step(words: Tensor, state: State) -> tuple[Tensor, State]:
            hidden, cell, constant = state
            gates = torch.addmm(constant, torch.cat([self._embed(words), hidden], dim=1), weights)
            enter, keep, candidate, show = gates.chunk(4, dim=1)
            cell = keep.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
            hidden = show.sigmoid() * cell.tanh()
            return self._logits(hidden).float().log_softmax(1), (hidden, cell, constant)

        empty = context.new_zeros(len(context), self.config.hidden)
        return step, (empty, empty, constant)

    def _embed(self, words: Tensor) -> Tensor:
        return self.embedding(words) * self._word_scale

    def _logits(self, hidden: Tensor) -> Tensor:
        return self.output(self.narrow(self.dropout(hidden)))
