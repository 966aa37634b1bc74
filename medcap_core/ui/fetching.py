"""Downloading the public test cases behind the galleries."""

import threading
from collections.abc import Mapping

import streamlit as st

from medcap_core.corpus.cases import Case
from medcap_core.corpus.manifest import corpus_folder, image_origins
from medcap_core.errors import CorpusError
from medcap_core.evaluation.results import Evaluation
from medcap_core.ui.markup import notice, show

_POLL_SECONDS = 2


class _Download:
    """One for the whole server, since the files are public and shared."""

    def __init__(self) -> None:
        self.thread: threading.Thread | None = None
        self.done = self.total = 0
        self.error = ""

    @property
    def running(self) -> bool:
        return self.thread is not None and self.thread.is_alive()

    def start(self) -> None:
        if not self.running:
            self.done, self.total, self.error = 0, 0, ""
            self.thread = threading.Thread(target=self._run, daemon=True)
            self.thread.start()

    def _run(self) -> None:
        from medcap_core.corpus.download import download_images, download_tables, missing_images

        try:
            download_tables(corpus_folder())
            wanted = missing_images(corpus_folder(), "test")
            self.total, failures = len(wanted), []
            for failure in download_images(wanted):
                self.done += 1
                failures += [failure] if failure else []
            self.error = f"{len(failures)} images failed. The first: {failures[0]}" if failures else ""
        except (CorpusError, OSError) as error:
            self.error = str(error)


_download = _Download()


def offer_download(evaluation: Evaluation, corpus: Mapping[str, Case] | None) -> None:
    if _download.running:
        _progress([_download.done])
        return
    origins = image_origins()
    if evaluation.split != "test" or any(case.id not in origins for case in evaluation.cases):
        if corpus is None:
            show("To see the images and references, set MEDCAP_CORPUS to the corpus that was evaluated.", style="quiet")
        return
    images = ((case.id, corpus[case.id].image if corpus else None) for case in evaluation.cases)
    if size := sum(origins[name].size for name, image in images if not (image and image.exists())):
        if _download.error:
            notice(_download.error, error=True)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(f"Download the test cases ({size / 1e6:.0f} MB)", type="primary", on_click=_download.start)
            show(
                "The images and references belong to their authors, so MedCap fetches them from their sources.",
                style="quiet",
            )


@st.fragment(run_every=_POLL_SECONDS)
def _progress(drawn_at: list[int]) -> None:
    """The whole page is drawn again when images have arrived since it was."""
    done, total = _download.done, _download.total
    st.progress(done / max(1, total), f"Downloaded {done} of {total} images" if total else "Downloading the captions")
    if len(drawn_at) > 1 and (done != drawn_at[0] or not _download.running):
        st.rerun()
    drawn_at.append(done)
