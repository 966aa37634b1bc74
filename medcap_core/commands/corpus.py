"""medcap corpus download, and medcap corpus import"""

from collections import Counter
from pathlib import Path

from medcap_core.corpus.download import download_images, download_tables, missing_images
from medcap_core.corpus.importing import import_corpus
from medcap_core.errors import CorpusError
from medcap_core.progress import report, track


def download(*, folder: Path, split: str | None) -> None:
    download_tables(folder)
    wanted = missing_images(folder, split)
    failures = list(filter(None, track(download_images(wanted), "Downloading images", total=len(wanted))))
    for failure in failures:
        report(failure)
    print(f"Downloaded {len(wanted) - len(failures):,} images to {folder}")
    if failures:
        raise CorpusError(f"The {len(failures):,} images listed above failed. Run the command again to retry them.")


def convert(*, source: Path, out: Path, tables: list[Path], skip_bad: bool) -> None:
    corpus = import_corpus(source, out, tables=tables, skip_bad=skip_bad)
    splits = ", ".join(
        f"{count:,} {split}" for split, count in sorted(Counter(case.split for case in corpus.cases).items())
    )
    print(f"Imported {len(corpus.cases):,} cases ({splits}) with {len(corpus.concepts):,} concepts to {out}")
