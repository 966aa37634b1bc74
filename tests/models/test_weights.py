import hashlib
from functools import partial

import huggingface_hub
import pytest

from medcap_core.errors import ModelError
from medcap_core.models import weights
from medcap_core.models.config import EncoderConfig
from tests.serving import serve

DATA = b"weights" * 50_000
CONFIG = EncoderConfig(hub_name="test/encoder", sha256=hashlib.sha256(DATA).hexdigest())


@pytest.fixture
def hub(monkeypatch, tmp_path):
    files, asked = {}, []

    def answer(path):
        asked.append(path)
        return files.get(path)

    with serve(answer) as url:
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(weights, "hf_hub_download", partial(huggingface_hub.hf_hub_download, endpoint=url))
        yield files, asked


def test_one_download_with_progress_and_then_none(hub):
    files, asked = hub
    files["/test/encoder/resolve/main/model.safetensors"] = DATA, {"ETag": '"abc"', "X-Repo-Commit": "0" * 40}
    progress = []
    assert weights.encoder_weights(CONFIG, lambda *sizes: progress.append(sizes)).read_bytes() == DATA
    assert progress[-1] == (len(DATA), len(DATA))
    asked.clear()
    assert weights.encoder_weights(CONFIG).read_bytes() == DATA
    assert not asked


def test_a_failed_download_says_what_to_do(hub):
    with pytest.raises(ModelError, match=r"could not be downloaded.*MEDCAP_ENCODERS"):
        weights.encoder_weights(CONFIG)


def test_the_users_folder_is_used_and_checked(hub, monkeypatch, tmp_path):
    monkeypatch.setenv("MEDCAP_ENCODERS", str(tmp_path))
    path = tmp_path / "test/encoder/model.safetensors"
    path.parent.mkdir(parents=True)
    path.write_bytes(DATA)
    assert weights.encoder_weights(CONFIG) == path
    path.write_bytes(DATA[1:])
    with pytest.raises(ModelError, match="SHA-256 differs"):
        weights.encoder_weights(CONFIG)
    assert not hub[1]
