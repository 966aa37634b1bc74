"""Files in reading order: grouped into series, and sorted by position along each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from pydicom import Dataset

from medcap_core.errors import ImageError
from medcap_core.imaging.dicom import DicomScan
from medcap_core.imaging.dicom_display import frame_attributes, numbers
from medcap_core.imaging.dicom_reading import damage_as_error
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.scan import Header
from medcap_core.imaging.sources import Source


@dataclass(frozen=True, eq=False)
class Entry:
    source: Source
    header: Header | None = None
    error: str | None = None
    series: int | None = None
    """Counted from 1 in this list, for DICOM."""


@dataclass(frozen=True)
class _Place:
    series: tuple[str, float, str]
    orientation: tuple[float, ...]
    position: float | None
    instance: float


def arrange(sources: Iterable[Source]) -> list[Entry]:
    """DICOM series first, then other images, then files that cannot be read. Only headers are parsed."""
    series: defaultdict[tuple[str, float, str], list[tuple[_Place, Entry]]] = defaultdict(list)
    others, failures = [], []
    for source in sorted(sources, key=lambda source: _natural(source.name)):
        try:
            scan = open_scan(source.read())
            if isinstance(scan, DicomScan):
                with damage_as_error():
                    place = _place(scan.attributes)
                series[place.series].append((place, Entry(source, scan.header)))
            else:
                others.append(Entry(source, scan.header))
        except ImageError as error:
            failures.append(Entry(source, error=str(error)))
    ordered = [replace(e, series=n) for n, key in enumerate(sorted(series), 1) for e in _along_series(series[key])]
    return ordered + others + failures


def _along_series(images: list[tuple[_Place, Entry]]) -> list[Entry]:
    """By position where the images are parallel slices, and otherwise by instance number."""
    is_stack = len({place.orientation for place, _ in images}) == 1 and all(p.position is not None for p, _ in images)
    images.sort(key=lambda image: (image[0].position if is_stack else 0, image[0].instance))
    return [entry for _, entry in images]


def _place(dataset: Dataset) -> _Place:
    axes = numbers(frame_attributes(dataset, 0, "PlaneOrientationSequence"), "ImageOrientationPatient")
    origin = numbers(frame_attributes(dataset, 0, "PlanePositionSequence"), "ImagePositionPatient")
    normal = np.cross(axes[:3], axes[3:]) if len(axes) == 6 else None
    return _Place(
        series=(
            str(dataset.get("StudyInstanceUID")),
            next(iter(numbers(dataset, "SeriesNumber")), 0),
            str(dataset.get("SeriesInstanceUID")),
        ),
        orientation=tuple(round(value, 2) for value in axes),
        position=float(normal @ origin) if normal is not None and len(origin) == 3 else None,
        instance=next(iter(numbers(dataset, "InstanceNumber")), 0),
    )


def _natural(name: str) -> str:
    """IM2 sorts before IM10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower())
