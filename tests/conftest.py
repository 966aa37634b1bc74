import os
import shutil

import pytest

from medcap_core.captioner import Captioner
from medcap_core.cli import main
from medcap_core.corpus.cases import Corpus
from medcap_core.models.config import VGG16
from medcap_core.models.weights import local_weights
from scripts.browsing import chromium
from tests.making import SHARED, TINY, make_corpus


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("MEDCAP_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEDCAP_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MEDCAP_DEVICE", "cpu")
        for name in ("MEDCAP_CORPUS", "MEDCAP_MODELS", "MEDCAP_MIRROR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the third-party corpus and DICOM files in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def browser():
    if not (shutil.which("chromium") or os.environ.get("MEDCAP_CHROMIUM")):
        pytest.skip("needs chromium on the PATH, or MEDCAP_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def corpus(shared):
    return Corpus(shared / "corpus")


@pytest.fixture(scope="session")
def captioner(own_folders):
    return Captioner()


@pytest.fixture(scope="session")
def paper(own_folders):
    if not local_weights(VGG16):
        pytest.skip("needs VGG-16 (553 MB), which `medcap caption FILE --model paper` downloads")
    return Captioner("paper")


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    return make_corpus(tmp_path_factory.mktemp("tiny") / "corpus")


@pytest.fixture(scope="session")
def tiny_model(tiny_corpus, own_folders):
    out = tiny_corpus.parent / "modèle trained"
    assert main(["train", str(tiny_corpus), "--out", str(out), *TINY]) == 0
    return out
