"""A corpus as the arrays that training reads."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor

from medcap_core.corpus.cases import Case, Corpus, label_matrices
from medcap_core.models.classifiers import pool
from medcap_core.models.config import ModelConfig
from medcap_core.models.encoders import Encoder
from medcap_core.models.weights import encoder_weights
from medcap_core.training.features import Rows, cached_rows
from medcap_core.training.run import Run


class TrainingData:
    def __init__(self, corpus: Corpus, config: ModelConfig, run: Run) -> None:
        self.corpus, self.config, self.run = corpus, config, run
        self.train, self.valid = corpus.split("train"), corpus.split("valid")
        self.encoded = self.train if config.classifier.kind == "transformer" else [c for c in self.train if c.caption]
        """The training cases that need the encoder."""
        self._pooled: dict[tuple[str, int], Tensor] = {}

    @cached_property
    def weights(self) -> Path:
        return encoder_weights(self.config.encoder)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.config.encoder, self.weights).to(self.run.device)

    def labels(self, cases: Sequence[Case]) -> tuple[Tensor, Tensor]:
        present, labelled = label_matrices(cases, self.corpus.concepts)
        return torch.from_numpy(present), torch.from_numpy(labelled)

    @torch.no_grad()
    def encode(self, pixels: Tensor) -> Tensor:
        with self.run.arithmetic():
            return self._encoder(pixels.to(self.run.device)).half()

    def features(self, cases: Sequence[Case], view: int | None = None) -> Rows:
        encoder = self.config.encoder
        name = f"{encoder.sha256}/{encoder.blocks}/{self.run.precision}"
        return cached_rows(cases, self.encode, name=name, size=encoder.size, view=view, run=self.run)

    def classifier_inputs(self, cases: Sequence[Case], view: int | None = None) -> Rows:
        if self.config.classifier.kind == "transformer":
            return self.features(cases, view)
        return cached_rows(cases, torch.clone, name="pixels", size=self.config.classifier.size, view=view, run=self.run)

    def pooled(self, split: str, view: int = 0) -> Tensor:
        """One vector for each case of `valid`, or of `encoded` for "train"."""
        if (split, view) not in self._pooled:
            rows = self.features(self.valid) if split == "valid" else self.features(self.encoded, view)
            self._pooled[split, view] = torch.cat([pool(rows[batch]) for batch in torch.arange(len(rows)).split(64)])
        return self._pooled[split, view]
