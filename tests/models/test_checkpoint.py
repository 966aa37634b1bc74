import json
import shutil

import pytest
import torch

from medcap_core.errors import ModelError
from medcap_core.models.catalogue import SHIPPED, checkpoint_folder
from medcap_core.models.checkpoint import load_checkpoint, save_checkpoint
from medcap_core.models.config import CONFIGS, DINOV2
from medcap_core.models.encoders import pretrained
from medcap_core.models.transformer import Block
from medcap_core.models.weights import encoder_weights
from medcap_core.text.vocabulary import START


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_checkpoints_are_their_named_configurations_and_survive_saving(name, tmp_path):
    model = load_checkpoint(checkpoint_folder(name))
    assert model.record.config == CONFIGS[name]
    assert all(
        epochs[-1].loss < epochs[0].loss for stage, epochs in model.record.history.items() if stage != "self-critical"
    )
    save_checkpoint(model, tmp_path)
    assert load_checkpoint(tmp_path).record == model.record


@pytest.mark.parametrize("name", SHIPPED)
def test_a_word_at_a_time_equals_the_whole_caption_at_once(name):
    model = load_checkpoint(checkpoint_folder(name))
    decoder, words = model.decoder, torch.tensor([[START, 40, 900, 41]])
    torch.manual_seed(0)
    context = decoder.context(decoder.image_mean[None] + 1, decoder.concept_input(torch.rand(1, len(model.concepts))))
    step, state = decoder.begin(context)
    for word, expected in zip(words.T, decoder(context, words).log_softmax(1), strict=True):
        scores, state = step(word, state)
        torch.testing.assert_close(scores[0], expected, atol=1e-3, rtol=1e-4)


def test_the_block_computes_what_timms_does():
    theirs, ours = pretrained(DINOV2, encoder_weights(DINOV2)).blocks[10], Block(384)
    ours.load_state_dict(theirs.state_dict())
    tokens = torch.randn(2, 9, 384)
    torch.testing.assert_close(ours(tokens), theirs(tokens), atol=1e-4, rtol=1e-4)


def rewrite(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("file", "spoil", "cause"),
    [
        ("weights.safetensors", lambda data: data[:-1], "weights.safetensors is damaged"),
        ("model.json", lambda data: data[:99], "model.json is damaged"),
        ("model.json", rewrite(format_version=2), "newer MedCap"),
        ("model.json", rewrite(history=3), "damaged: history"),
        ("model.json", rewrite(vocabulary=["one"]), "does not describe the weights"),
        (
            "model.json",
            rewrite(calibration={"scales": [], "shifts": [], "thresholds": []}),
            "does not describe the weights",
        ),
    ],
)
def test_a_spoiled_checkpoint_is_refused_by_name(tmp_path, file, spoil, cause):
    folder = shutil.copytree(checkpoint_folder("default"), tmp_path / "copy")
    (folder / file).write_bytes(spoil((folder / file).read_bytes()))
    with pytest.raises(ModelError, match=cause):
        load_checkpoint(folder)
