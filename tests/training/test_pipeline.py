import json
import subprocess
import sys

import pytest
from safetensors.torch import load_file

from medcap_core.captioner import Captioner
from medcap_core.cli import main
from medcap_core.models.checkpoint import read_record
from medcap_core.models.config import DINOV2
from medcap_core.training import loop
from scripts.browsing import free_port
from tests.making import ROOT, SHAPES, TINY, encoded, shape


def train(corpus, out, *more):
    return main(["train", str(corpus), "--out", str(out), *TINY, *more])


def test_a_tiny_model_learns_its_own_concepts_and_captions(tiny_model):
    captioner = Captioner(tiny_model, exact=True)
    for cui, kind in SHAPES.items():
        result = captioner.caption(encoded(shape(kind, 999)))
        assert [score.cui for score in result.concepts if score.present] == [cui]
        assert result.captions["beam5"].text == f"a bright {kind} on dark film"
    assert list(captioner.model.record.history) == [
        "classifier",
        "classifier's twin",
        "pre-training",
        "decoder",
        "self-critical",
    ]
    assert sorted(path.name for path in tiny_model.parent.iterdir()) == ["corpus", tiny_model.name]


@pytest.mark.parametrize(
    ("model", "captions", "start"), [("paper", "literal", "bright "), ("paper-no-concepts", "plain", "a bright ")]
)
def test_the_papers_parts_train_too(tiny_corpus, tmp_path, model, captions, start):
    settings = tmp_path / "settings.toml"
    settings.write_text(
        f"text.captions = '{captions}'\nclassifier = {{views = 2, schedule.epochs = 2}}\n"
        f"encoder = {{hub_name = '{DINOV2.hub_name}', sha256 = '{DINOV2.sha256}', blocks = 2, size = 56}}\n"
        "decoder.schedule = {epochs = 8, batch_size = 4}"
    )
    assert (
        main(["train", str(tiny_corpus), "--model", model, "--settings", str(settings), "--out", str(tmp_path / "m")])
        == 0
    )
    assert (
        Captioner(tmp_path / "m", exact=True)
        .caption(encoded(shape("disc", 999)))
        .captions["beam3"]
        .text.startswith(start)
    )


def test_an_interrupted_run_resumes_to_the_same_weights(tiny_corpus, tiny_model, tmp_path, monkeypatch):
    train_epoch, epochs = loop._train_epoch, []

    def interrupted(stage, run, optimiser, epoch):
        epochs.append((stage.name, epoch))
        if epochs[-1] in {("classifier", 2), ("pre-training", 7)} and epochs.count(epochs[-1]) == 1:
            raise KeyboardInterrupt
        return train_epoch(stage, run, optimiser, epoch)

    monkeypatch.setattr(loop, "_train_epoch", interrupted)
    assert [train(tiny_corpus, tmp_path / "m") for _ in range(3)] == [130, 130, 0]
    assert len(epochs) == len(set(epochs)) + 2
    assert read_record(tmp_path / "m") == read_record(tiny_model)


def test_a_finished_checkpoint_is_not_overwritten(tiny_corpus, tiny_model, capsys):
    assert train(tiny_corpus, tiny_model) == 1
    assert "--overwrite" in capsys.readouterr().err


@pytest.mark.parametrize("setting", ["decoder.epochs=3", "seed=many", "seed", "encoder.blocks=none"])
def test_a_wrong_setting_is_named(tiny_corpus, tmp_path, capsys, setting):
    assert train(tiny_corpus, tmp_path / "m", f"--set={setting}") == 1
    assert setting.partition("=")[0] in capsys.readouterr().err


def test_two_processes_match_one(tiny_corpus, tmp_path, monkeypatch):
    # Each process draws its own random masks and samples, so those are off.
    plain = ("classifier.dropout=0", "classifier.kept_patches=1", "classifier.mixing=0", "decoder.image_dropout=0")
    steady = ("decoder.reinforcement=none", "decoder.pretraining.epochs=3", "decoder.pretraining.learning_rate=0.002")
    settings = [f"--set={setting}" for setting in (*plain, *steady)]
    assert train(tiny_corpus, tmp_path / "one", *settings) == 0
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    command = [*torchrun, "-m", "medcap_core", "train", tiny_corpus, "--out", tmp_path / "two", *TINY, *settings]
    subprocess.run(command, cwd=ROOT, check=True, timeout=600)
    one, two = (load_file(tmp_path / name / "weights.safetensors") for name in ("one", "two"))
    # Adam takes a whole step on a gradient that is only rounding error, so a few single weights stray.
    for name in (name for name in one if name.startswith(("classifier.", "decoder."))):
        assert (one[name].float() - two[name].float()).abs().mean() < 1e-4, name
    losses = [
        [e.loss for epochs in read_record(tmp_path / name).history.values() for e in epochs] for name in ("one", "two")
    ]
    assert losses[0] == pytest.approx(losses[1], rel=1e-2)


def test_evaluate_writes_results_and_a_submission(tiny_corpus, tiny_model, tmp_path, capsys):
    command = ["evaluate", str(tiny_corpus), "--model", str(tiny_model), "--exact"]
    assert main([*command, "--json", "--submission", str(tmp_path)]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["concept_f1"], scores["rouge_1"]) == (1, 1)
    assert (tmp_path / "concepts.csv").read_bytes().startswith(b"ID,CUIs\n32,C9000001\n33,C9000002\n")
    assert (tmp_path / "captions.csv").read_bytes().startswith(b"ID,Caption\n32,a bright disc on dark film\n")
    assert main(command) == 0
    assert "too few to tell" in capsys.readouterr().out
