"""All that one visitor has brought. It lives in their session alone, and ends with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from medcap_core.errors import ImageError
from medcap_core.imaging.samples import SAMPLES, read_sample
from medcap_core.imaging.sources import Source, from_upload, is_litter
from medcap_core.imaging.study import Entry, arrange
from medcap_core.ui.reading import Reading

if TYPE_CHECKING:
    from medcap_core.evaluation.categories import CaseTable

SAMPLE = "Sample"


def sample(name: str) -> Reading:
    return Reading(Source(name, partial(read_sample, name)), SAMPLE)


@dataclass
class Visit:
    reading: Reading = field(default_factory=lambda: sample(next(iter(SAMPLES))))
    worklist: dict[Entry, Reading] = field(default_factory=dict)
    failures: dict[Entry, str] = field(default_factory=dict)
    """Worklist files whose header was sound and whose pixels were not."""
    own_results: "CaseTable | None" = None
    error: str = ""
    """Why the last file did not open."""

    def open(self, reading: Reading) -> bool:
        """A file that gives no picture leaves the open one in place."""
        try:
            _ = reading.picture
        except ImageError as error:
            self.error = f"{reading.source.name}: {error}"
            return False
        if reading is not self.reading:
            self.reading.close()
        self.reading, self.error = reading, ""
        return True

    def receive(self, files: Sequence[tuple[str, bytes]]) -> bool:
        """Open one file, or make a worklist of several. True if it made a worklist."""
        wanted = [(name, data) for name, data in files if not is_litter(name)] or files[:1]
        sources = [source for name, data in wanted for source in from_upload(name, data)]
        if len(sources) == 1:
            self.open(Reading(sources[0]))
            return False
        entries = arrange(sources)
        if all(entry.error for entry in entries) and self.worklist:
            self.error = f"None of these {len(entries)} files opens. {entries[0].source.name}: {entries[0].error}"
            return False
        self.worklist, self.failures = {entry: Reading(entry.source) for entry in entries}, {}
        self.error = ""
        if not entries[0].error:
            self.open(self.worklist[entries[0]])
        return True

    def clear(self) -> None:
        self.__dict__.update(Visit().__dict__)

    def end(self) -> None:
        """Empties the readings too, since Streamlit holds on to widgets' callbacks after their session has closed."""
        for reading in (self.reading, *self.worklist.values()):
            vars(reading).clear()
        self.clear()


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]
