"""A model is a named configuration of the same parts."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Schedule(Settings):
    """AdamW, with a short warm-up and cosine decay."""

    epochs: PositiveInt
    batch_size: PositiveInt = 64
    learning_rate: PositiveFloat = 1e-3
    weight_decay: NonNegativeFloat = 0.05


class Reinforcement(Schedule):
    reward_weight: PositiveFloat = 35
    """Against next-word loss."""
    invention_cost: NonNegativeFloat = 0.01
    """Taken from the reward for each finding, appearance or side that the reference lacks."""
    oddity_cost: NonNegativeFloat = 0.025
    """Taken for each run of three words that no training caption has."""


class EncoderConfig(Settings):
    hub_name: str
    sha256: str
    size: PositiveInt = 224
    blocks: PositiveInt | None = None
    """For a vision transformer, how many blocks stay frozen. The classifier takes over the rest."""


class ClassifierConfig(Settings):
    kind: Literal["small-vgg", "transformer"]
    """The paper's network, trained on the images, or the encoder's last blocks, fine-tuned."""
    size: int = Field(default=64, ge=32)
    """The side of the small VGG's input."""
    dropout: float = Field(default=0.3, ge=0, lt=1)
    kept_patches: float = Field(default=1.0, gt=0, le=1)
    """The share of patches that the transformer sees at each training step."""
    mixing: NonNegativeFloat = 0.0
    """If above 0, the transformer trains on pairs of images' patches, mixed in shares drawn from Beta(this, this)."""
    softening: float = Field(default=0.0, ge=0, lt=0.5)
    """The share of out-of-fold predictions in the transformer's targets, but for modality, plane and region."""
    views: PositiveInt
    """Versions of the training set, each with a different half of its images augmented. Epochs take them in turn."""
    schedule: Schedule
    twin: Schedule | None = None
    """A second transformer learns the labels unsoftened, and the two networks' weights are averaged."""


class TextConfig(Settings):
    captions: Literal["plain", "literal", "visible"] = "plain"
    """Plain English; the paper's literal reading, stems without stop words; or only what one picture can tell."""
    max_words: PositiveInt = 50
    min_count: PositiveInt = 1
    distinct: bool = False
    """Whether a caption that several images share is learned only once, so that the LSTM does not recite it."""


class DecoderConfig(Settings):
    concepts: Literal["words", "probabilities", "none"]
    """The paper's 10x9 array of name words, the classifier's whole output, or no concept input."""
    width: PositiveInt = 128
    """Of each input."""
    hidden: PositiveInt = 256
    tied: bool = False
    """Whether the output layer shares the word embeddings."""
    dropout: float = Field(default=0.3, ge=0, lt=1)
    image_dropout: float = Field(default=0.5, ge=0, lt=1)
    views: PositiveInt
    pretraining: Schedule | None = None
    """A first stage on true concepts, which also reads the corpus's captions that have no image."""
    borrowing: bool = False
    """Whether those captions stay in the next stage, with the images of training cases that are described alike."""
    schedule: Schedule
    reinforcement: Reinforcement | None = None
    """A last, self-critical stage, rewarded by CIDEr-D and ROUGE-1."""


class SearchConfig(Settings):
    length_penalty: NonNegativeFloat = 0.0
    min_words: PositiveInt = 1
    tidy: bool = False
    """Whether a caption is kept from repeating itself, from ending on a word such as "the", and from "a opacity"."""
    guided: bool = False
    """Whether words for concepts that the classifier rules out are banned."""
    least_probability: float = Field(default=0.02, ge=0, le=1)
    """Below this, anatomy or a technique is ruled out. A modality, plane or region must lead, or be present."""
    least_finding_probability: float = Field(default=0.3, ge=0, le=1)
    guess_below: float = Field(default=0.0, ge=0, le=1)
    """A word less likely than this is a guess, and a beam's finished caption with the fewest wins."""


class ModelConfig(Settings):
    name: str
    encoder: EncoderConfig
    classifier: ClassifierConfig
    text: TextConfig = TextConfig()
    decoder: DecoderConfig
    search: SearchConfig = SearchConfig()
    seed: int = 0
    precision: Literal["float32", "bfloat16"] = "float32"
    """Of the arithmetic in training. bfloat16 is twice as fast on hardware that has it, and far slower elsewhere."""

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.classifier.kind == "transformer" and self.encoder.blocks is None:
            raise ValueError("a transformer classifier needs a DINOv2 encoder and encoder.blocks")
        if self.classifier.kind != "transformer" and (self.classifier.softening or self.classifier.twin):
            raise ValueError("classifier.softening and classifier.twin need a transformer classifier")
        if self.decoder.borrowing and self.decoder.concepts != "probabilities":
            raise ValueError("decoder.borrowing needs decoder.concepts to be probabilities")
        return self


VGG16 = EncoderConfig(
    hub_name="timm/vgg16.tv_in1k", sha256="57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8"
)
DINOV2 = EncoderConfig(
    hub_name="timm/vit_small_patch14_dinov2.lvd142m",
    sha256="04d27f3400d059fc0cfd7d17dd1909a75bf3ea8fb3eeb48b97cb99e57ee20081",
    size=196,
    blocks=9,
)

_PAPER = ModelConfig(
    name="paper",
    encoder=VGG16,
    classifier=ClassifierConfig(kind="small-vgg", views=4, schedule=Schedule(epochs=8, learning_rate=2e-3)),
    decoder=DecoderConfig(concepts="words", views=1, schedule=Schedule(epochs=10, batch_size=32, learning_rate=3e-3)),
)
_PAPER_NO_CONCEPTS = _PAPER.model_copy(
    update={"name": "paper-no-concepts", "decoder": _PAPER.decoder.model_copy(update={"concepts": "none"})}
)
_DEFAULT = ModelConfig(
    name="default",
    encoder=DINOV2,
    classifier=ClassifierConfig(
        kind="transformer",
        kept_patches=0.35,
        mixing=0.4,
        softening=0.45,
        views=4,
        schedule=Schedule(epochs=11, batch_size=32),
        twin=Schedule(epochs=12, batch_size=32),
    ),
    text=TextConfig(captions="visible", max_words=30, min_count=5, distinct=True),
    decoder=DecoderConfig(
        concepts="probabilities",
        width=256,
        hidden=384,
        tied=True,
        views=4,
        pretraining=Schedule(epochs=4, learning_rate=3e-3),
        borrowing=True,
        schedule=Schedule(epochs=2, learning_rate=1.5e-3),
        reinforcement=Reinforcement(epochs=3, batch_size=32, learning_rate=1e-3),
    ),
    search=SearchConfig(
        length_penalty=1.0,
        min_words=4,
        tidy=True,
        guided=True,
        least_probability=0.04,
        least_finding_probability=0.25,
        guess_below=0.02,
    ),
)
CONFIGS = {config.name: config for config in (_DEFAULT, _PAPER, _PAPER_NO_CONCEPTS)}
