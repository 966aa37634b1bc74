"""Pixels and encoder features of many cases, computed once and kept on disk."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from medcap_core.corpus.cases import Case
from medcap_core.corpus.pictures import case_picture
from medcap_core.files import replacing
from medcap_core.models.pixels import to_pixels
from medcap_core.progress import track
from medcap_core.training.augment import augment
from medcap_core.training.run import Run

_BATCH = 16
_AUGMENTED = 0.5


@dataclass(frozen=True)
class Rows:
    """An array on disk, in files of a few rows. Only the rows asked for are read, so memory stays flat."""

    folder: Path
    count: int

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, numbers: Tensor) -> Tensor:
        places = (divmod(number, _BATCH) for number in numbers.tolist())
        return torch.from_numpy(np.stack([np.load(self.file(part), mmap_mode="r")[row] for part, row in places]))

    def file(self, part: int) -> Path:
        return self.folder / f"{part}.npy"


def cached_rows(
    cases: Sequence[Case], transform: Callable[[Tensor], Tensor], *, name: str, size: int, view: int | None, run: Run
) -> Rows:
    """`transform` of each case's pixels. Processes share the work, and an interrupted run goes on where it stopped.

    Each numbered view augments its own half of the pictures, and `None` none. `name` must identify `transform`.
    """
    images = [(case.id, _stamp(case.image)) for case in cases]
    rows = Rows(run.cache / hashlib.sha256(repr((name, size, view, images)).encode()).hexdigest()[:24], len(cases))
    parts = range(run.rank, -(-len(cases) // _BATCH), run.processes)
    label = "Reading images" if view is None else f"Reading images, view {view + 1}"
    for part in track([p for p in parts if not rows.file(p).exists()], label, shown=run.leads):
        pixels = torch.stack([_pixels(case, size, view) for case in cases[part * _BATCH : (part + 1) * _BATCH]])
        with replacing(rows.file(part)) as partial:
            np.save(partial, transform(pixels).cpu().numpy())
    run.wait_for_all()
    return rows


def _stamp(image: Path | None) -> tuple[int, int] | None:
    return (image.stat().st_size, image.stat().st_mtime_ns) if image and image.is_file() else None


def _pixels(case: Case, size: int, view: int | None) -> Tensor:
    picture, rng = case_picture(case), random.Random(f"{case.id}/{view}")
    if view is not None and rng.random() < _AUGMENTED:
        picture = augment(picture, rng)
    return to_pixels(picture, size)
