"""The trained parts of a captioning model, without its frozen encoder."""

from collections.abc import Collection

import torch
from torch import Tensor, nn

from medcap_core.decoding import Hypothesis, search
from medcap_core.models.classifiers import SmallVgg, TunedBlocks
from medcap_core.models.decoder import Decoder
from medcap_core.models.guard import DomainGuard
from medcap_core.models.neighbours import Neighbours
from medcap_core.models.record import Record
from medcap_core.models.steering import Steering
from medcap_core.text.concepts import ConceptTable
from medcap_core.text.vocabulary import Vocabulary


class Model(nn.Module):
    def __init__(self, record: Record) -> None:
        super().__init__()
        config, shape = record.config, record.shape
        self.record = record
        self.concepts = ConceptTable(record.concepts)
        self.vocabulary = Vocabulary(record.vocabulary)
        self.classifier: SmallVgg | TunedBlocks = (
            SmallVgg(config.classifier, len(self.concepts))
            if config.classifier.kind == "small-vgg"
            else TunedBlocks(config.classifier, len(self.concepts), channels=shape.channels, depth=shape.tuned_blocks)
        )
        self.decoder = Decoder(config.decoder, self.vocabulary, self.concepts, shape.image_width)
        self.guard = DomainGuard(shape.image_width)
        self.neighbours = Neighbours(record.captioned_cases, self.guard.axes.shape[1])
        self._steering = Steering(record, self.vocabulary, self.concepts)

    def probabilities(self, logits: Tensor) -> Tensor:
        calibration = self.record.calibration
        return (logits * torch.tensor(calibration.scales) + torch.tensor(calibration.shifts)).sigmoid()

    def nearest(self, image: Tensor, count: int) -> list[tuple[str, float]]:
        """The ids of the captioned training cases nearest to one image's pooled features, with their similarity."""
        return self.neighbours(self.guard.project(image), count)

    @torch.inference_mode()
    def write(self, image: Tensor, probabilities: Tensor, widths: Collection[int]) -> dict[int, Hypothesis]:
        """One image's best caption at each beam width, from its pooled features and its concept probabilities."""
        context = self.decoder.context(image.unsqueeze(0), self.decoder.concept_input(probabilities.unsqueeze(0)))
        return search(*self.decoder.begin(context), widths, self._steering.rules(probabilities))
