from collections import Counter

import numpy as np
import pytest

from medcap_core.cli import main
from medcap_core.corpus import download
from medcap_core.corpus.cases import Corpus
from medcap_core.corpus.manifest import image_origins
from medcap_core.errors import CorpusError
from tests.making import shown
from tests.serving import serve


@pytest.fixture
def upstream(shared, monkeypatch):
    """Counts requests. A path's entry in `faults` spoils its next replies."""
    asked, faults = Counter(), {}

    def answer(path):
        asked[path] += 1
        file = shared / "corpus/upstream" / path.lstrip("/")
        if not file.is_file():
            return None
        data = file.read_bytes()
        fault = faults[file.name].pop() if faults.get(file.name) else None
        body = {None: data, "cut": data[:1000], "corrupt": data[::-1]}[fault]
        return body, {"Content-Length": len(data)}

    with serve(answer) as url:
        monkeypatch.setenv("MEDCAP_MIRROR", url)
        yield asked, faults


def test_the_corpus_is_rebuilt_despite_faults_and_resumes(upstream, corpus, tmp_path, monkeypatch, capsys):
    asked, faults = upstream
    served = {path.name for path in (corpus.folder / "upstream").rglob("*")}
    origins = {name: origin for name, origin in image_origins().items() if origin.url.rpartition("/")[2] in served}
    missing_images = download.missing_images
    monkeypatch.setattr(
        "medcap_core.commands.corpus.missing_images",
        lambda *arguments: {
            path: origin for path, origin in missing_images(*arguments).items() if path.stem in origins
        },
    )
    faults |= {"Descriptions.json": ["cut"], "synpic31308.jpg": ["cut", "corrupt"], "synpic37194.jpg": ["corrupt"] * 3}
    assert main(["corpus", "download", str(tmp_path)]) == 1
    assert "synpic37194.jpg sent a file with the wrong checksum" in capsys.readouterr().err
    assert len(list((tmp_path / "images").iterdir())) == 11
    asked.clear()
    assert main(["corpus", "download", str(tmp_path)]) == 0
    assert asked.total() == 1
    rebuilt = Corpus(tmp_path)
    assert rebuilt.digest == corpus.digest
    assert rebuilt.text_only == corpus.text_only
    for name in origins:
        ours, theirs = (np.atleast_3d(shown(folder / f"images/{name}.jpg")) for folder in (tmp_path, corpus.folder))
        assert np.abs(ours - theirs).mean() < 1


def test_one_split_can_be_fetched(tmp_path):
    assert [len(download.missing_images(tmp_path, split)) for split in ("test", None)] == [913, 9301]


def test_no_server_and_another_corpus_are_clear_errors(tmp_path, tiny_corpus, monkeypatch):
    with serve(lambda path: None) as url:
        monkeypatch.setenv("MEDCAP_MIRROR", url)
        with pytest.raises(CorpusError, match="answered 404"):
            download.download_tables(tmp_path)
        with pytest.raises(CorpusError, match="another corpus"):
            download.download_tables(tiny_corpus)
    assert not list(tmp_path.iterdir())
