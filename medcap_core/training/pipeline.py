"""From a corpus and a configuration to a checkpoint."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from medcap_core.corpus.cases import Corpus
from medcap_core.errors import CorpusError
from medcap_core.models.checkpoint import save_checkpoint
from medcap_core.models.config import ModelConfig
from medcap_core.models.encoders import pretrained
from medcap_core.models.guard import feature_scale
from medcap_core.models.model import Model
from medcap_core.models.record import Calibration, Record, Shape
from medcap_core.text.vocabulary import SPECIALS
from medcap_core.training.borrowing import with_borrowed_images
from medcap_core.training.calibration import calibrate
from medcap_core.training.classifier import classifier_stage, predict
from medcap_core.training.data import TrainingData
from medcap_core.training.decoder import make_examples, next_word_stage, true_concepts
from medcap_core.training.language import build_vocabulary, training_sentences
from medcap_core.training.loop import Stage, fit
from medcap_core.training.out_of_fold import out_of_fold_probabilities
from medcap_core.training.reinforcement import self_critical_stage
from medcap_core.training.reward import Reward
from medcap_core.training.run import start_run
from medcap_core.training.terms import concept_terms


def train(corpus: Corpus, config: ModelConfig, out: Path, *, cache: Path) -> None:
    """Learn from the split `train` and calibrate on `valid`. Run again with the same `cache`, it resumes."""
    for split in ("train", "valid"):
        if not any(case.caption for case in corpus.split(split)):
            raise CorpusError(f"No case in the split '{split}' of {corpus.folder} has a caption.")
    with start_run(config, cache) as run:
        data = TrainingData(corpus, config, run)
        model = untrained_model(data)
        valid_probabilities = _train_classifier(model, data)
        views = torch.cat([data.pooled("train", view) for view in range(config.decoder.views)])
        model.guard.fit(views, data.pooled("valid"))
        captioned = [bool(case.caption) for case in data.encoded]
        model.neighbours.fit(model.guard.project(data.pooled("train")[captioned]))
        _train_decoder(model, data, valid_probabilities)
        if run.leads:
            save_checkpoint(model, out)


def untrained_model(data: TrainingData) -> Model:
    config, concepts = data.config, data.corpus.concepts
    cases = data.train + (data.corpus.text_only if config.decoder.pretraining else [])
    sentences = training_sentences(cases, config.text)
    vocabulary = build_vocabulary(sentences, concepts, config.text)
    frozen = config.encoder.blocks
    shape = Shape(
        channels=data.features(data.valid)[torch.tensor([0])].shape[2],
        image_width=data.pooled("valid").shape[1],
        tuned_blocks=len(pretrained(config.encoder, data.weights).blocks) - frozen if frozen else 0,
    )
    torch.manual_seed(config.seed)
    return Model(
        Record(
            config=config,
            shape=shape,
            vocabulary=list(vocabulary.spellings[len(SPECIALS) :]),
            concepts=list(concepts),
            terms=concept_terms(cases, sentences, concepts, vocabulary) if config.search.guided else {},
            calibration=Calibration(scales=[], shifts=[], thresholds=[]),
            history={},
            captioned_cases=[case.id for case in data.encoded if case.caption],
            corpus_digest=data.corpus.digest,
        )
    )


def _train_classifier(model: Model, data: TrainingData) -> Tensor:
    """Returns the calibrated probabilities of the validation cases."""
    config = data.config.classifier
    twin = copy.deepcopy(model.classifier)
    guesses = out_of_fold_probabilities(data, config.views).mean(0) if config.softening else None
    stage = classifier_stage(model.classifier, data, guesses)
    key = (data.corpus.digest, data.corpus.concepts.concepts, data.config.encoder, config)
    model.record.history[stage.name] = fit(stage, data.run, key=key)
    if config.twin:
        stage = replace(classifier_stage(twin, data), name="classifier's twin", schedule=config.twin)
        model.record.history[stage.name] = fit(stage, data.run, key=key)
        # Both start from the same pretrained weights, so their mean is a working network, and a better one.
        for own, other in zip(model.classifier.parameters(), twin.parameters(), strict=True):
            own.data.lerp_(other.data, 0.5)
    logits = predict(model.classifier, data.classifier_inputs(data.valid), data)
    model.record.calibration = calibrate(logits, *data.labels(data.valid), model.concepts)
    return model.probabilities(logits)


def _train_decoder(model: Model, data: TrainingData, valid_probabilities: Tensor) -> None:
    config = data.config
    model.decoder.image_mean, model.decoder.image_std = feature_scale(data.pooled("train"))
    layout = config.decoder.model_dump(exclude={"pretraining", "schedule", "reinforcement"})
    key: tuple[object, ...] = (data.corpus.digest, model.record.vocabulary, config.encoder, config.text, layout)
    for stage in _decoder_stages(model, data, valid_probabilities):
        model.record.history[stage.name] = fit(stage, data.run, key=key)
        key = (*key, stage.schedule, config.classifier)


def _decoder_stages(model: Model, data: TrainingData, valid_probabilities: Tensor) -> Iterator[Stage]:
    config, decoder = data.config.decoder, model.decoder
    images = torch.stack([data.pooled("train", view) for view in range(config.views)])
    valid_concepts = decoder.concept_input(valid_probabilities).unsqueeze(0)
    valid = make_examples(model, data.valid, data.pooled("valid").unsqueeze(0), valid_concepts)
    cases = data.encoded + (data.corpus.text_only if config.pretraining else [])
    present, _ = data.labels(cases)
    concepts = true_concepts(decoder, present, present.sum(0)).unsqueeze(0)
    every = make_examples(model, cases, images, concepts)
    if config.pretraining:
        yield next_word_stage("pre-training", decoder, config.pretraining, every, valid)
    if config.concepts == "probabilities":
        concepts = out_of_fold_probabilities(data, config.views)
    own = make_examples(model, data.encoded, images, concepts)
    examples = with_borrowed_images(every, concepts, seed=data.run.seed) if config.borrowing else own
    yield next_word_stage("decoder", decoder, config.schedule, examples, valid)
    if config.reinforcement:
        reward = Reward(model, own.references, every.words, config.reinforcement)
        yield self_critical_stage(model, config.reinforcement, reward, own, valid)
