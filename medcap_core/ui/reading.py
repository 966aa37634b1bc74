"""One image as a visitor has it open: how they view it, and what has been computed from that view."""

import uuid
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from medcap_core.export.records import Outcome
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import Box, Picture, View, render
from medcap_core.imaging.scan import Scan
from medcap_core.imaging.sources import Source
from medcap_core.result import ConceptScore, Result
from medcap_core.ui.components import Shown

if TYPE_CHECKING:
    from medcap_core.captioner import Captioner, Evidence
    from medcap_core.explain import Explanation


@dataclass
class Notes:
    """The visitor's own work on one frame."""

    corrections: dict[str, bool] = field(default_factory=dict)
    caption: str = ""
    reference: str = ""


class Reading:
    def __init__(self, source: Source, badge: str = "") -> None:
        self.source, self.badge = source, badge
        self.key = uuid.uuid4().hex
        """Part of the key of every widget about this image, so that no other image inherits its value."""
        self.view = View()
        self._notes: defaultdict[int, Notes] = defaultdict(Notes)
        self._evidence: dict[str, Evidence] = {}
        self._explanations: dict[tuple[str, str], Explanation] = {}
        self._results: dict[str, Result] = {}

    @cached_property
    def scan(self) -> Scan:
        return open_scan(self.source.read())

    @cached_property
    def picture(self) -> Picture:
        return render(self.scan, self.view)

    @cached_property
    def shown(self) -> Shown:
        return Shown.of(self.picture.image)

    @property
    def notes(self) -> Notes:
        return self._notes[self.view.frame]

    def look_at(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self._results.clear()
            self._forget("picture", "shown")

    def crop_within(self, box: Box) -> None:
        """`box` is in fractions of what is shown now, which may be a crop already."""
        left, top, right, bottom = self.view.crop or (0, 0, 1, 1)
        x, y = (
            [start + part * (end - start) for part in parts]
            for start, end, parts in ((left, right, box[::2]), (top, bottom, box[1::2]))
        )
        self.look_at(replace(self.view, crop=(x[0], y[0], x[1], y[1])))

    def close(self) -> None:
        """Free the pixels, and keep the results and the notes."""
        self._forget("scan", "picture", "shown")

    def evidence(self, captioner: "Captioner") -> "Evidence":
        if captioner.name not in self._evidence:
            self._evidence[captioner.name] = captioner.look(self.picture.image)
        return self._evidence[captioner.name]

    def explanation(self, captioner: "Captioner", cui: str) -> "Explanation":
        from medcap_core.explain import explain  # It imports PyTorch.

        if (captioner.name, cui) not in self._explanations:
            evidence = self.evidence(captioner)
            self._explanations[captioner.name, cui] = explain(captioner, self.picture.image, evidence, cui)
        return self._explanations[captioner.name, cui]

    def own_concepts(self, captioner: "Captioner") -> list[ConceptScore]:
        """All of them, most probable first, without the visitor's corrections."""
        return captioner.scores(self.evidence(captioner).probabilities)

    def result(self, captioner: "Captioner") -> Result:
        known = captioner.model.concepts.position
        corrections = {cui: ticked for cui, ticked in self.notes.corrections.items() if cui in known}
        result = self._results.get(captioner.name)
        if result is None or result.corrections != corrections:
            result = self._results[captioner.name] = captioner.describe(
                self.evidence(captioner),
                corrections=corrections,
                header_modality=self.scan.header.modality,
                warnings=self.picture.warnings,
            )
        return result

    def outcome(self, captioner: "Captioner") -> Outcome:
        edited = self.notes.caption or None
        return Outcome(
            file=self.source.name, result=self.result(captioner), frame=self.view.frame, edited_caption=edited
        )

    def _forget(self, *properties: str) -> None:
        self._evidence.clear()
        self._explanations.clear()
        for name in properties:
            self.__dict__.pop(name, None)
