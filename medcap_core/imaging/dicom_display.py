"""What a DICOM dataset says about showing a frame: rescale, windows, palette, polarity and pixel shape."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, get_args

import numpy as np
from pydicom import Dataset
from pydicom.multival import MultiValue
from pydicom.pixels import apply_color_lut

from medcap_core.errors import ImageError
from medcap_core.imaging.scan import Frame
from medcap_core.imaging.windows import PRESETS, Array, Function, Lut, Window

_RGB_ONCE_DECODED = ("RGB", "YBR_FULL", "YBR_FULL_422", "YBR_ICT", "YBR_RCT")
_HEAD = ("HEAD", "BRAIN")
_LOSSY_PADDING_MARGIN = 64


def describe_frame(dataset: Dataset, index: int, stored: Array) -> Frame:
    photometric = dataset.PhotometricInterpretation
    if photometric in ("MONOCHROME1", "MONOCHROME2") and stored.ndim == 2:
        frame = _grey(dataset, index, stored)
    elif photometric == "PALETTE COLOR":
        frame = Frame(_apply_palette(dataset, stored))
    elif photometric in _RGB_ONCE_DECODED and stored.ndim == 3:
        frame = Frame(_to_bytes(stored, min(dataset.BitsStored, 8 * stored.itemsize)))
    else:
        raise ImageError(
            "This DICOM file's Photometric Interpretation (0028,0004) is retired or does not fit its pixels. "
            "Export it as MONOCHROME, RGB, YBR_FULL or PALETTE COLOR."
        )
    return replace(frame, pixel_aspect=_pixel_aspect(dataset, index))


def numbers(dataset: Dataset, keyword: str) -> list[float]:
    """An attribute's values: none where it is absent, empty or not a number."""
    try:
        values = [float(str(value).replace(",", ".")) for value in _values(dataset.get(keyword))]
    except ValueError:
        return []
    return values if all(map(math.isfinite, values)) else []


def frame_attributes(dataset: Dataset, index: int, macro: str) -> Dataset:
    """Where a frame's attributes are: its own functional group, the shared one, or the dataset itself."""
    own = (dataset.get("PerFrameFunctionalGroupsSequence") or [])[index : index + 1]
    for group in (*own, *(dataset.get("SharedFunctionalGroupsSequence") or [])):
        if items := group.get(macro):
            return items[0]
    return dataset


def _values(value: Any) -> list[Any]:
    return list(value) if isinstance(value, MultiValue | list) else [] if value is None else [value]


def _grey(dataset: Dataset, index: int, stored: Array) -> Frame:
    transform = frame_attributes(dataset, index, "PixelValueTransformationSequence")
    rescale = _rescale(dataset, transform)
    signed = dataset.get("PixelRepresentation") == 1
    can_be_negative = rescale(np.array([-1 if signed else 0]))[0] < 0
    voi = frame_attributes(dataset, index, "FrameVOILUTSequence")
    return Frame(
        stored,
        rescale=rescale,
        windows=(*_windows(voi), *_luts(dataset, voi, "VOILUTSequence", signed=can_be_negative)),
        clinical_window=_clinical_window(dataset, transform),
        padding=_padding(dataset, stored),
        # MONOCHROME1 and INVERSE state the same fact, so both together still invert once.
        inverted=dataset.PhotometricInterpretation == "MONOCHROME1" or dataset.get("PresentationLUTShape") == "INVERSE",
    )


def _rescale(dataset: Dataset, transform: Dataset) -> Callable[[Array], Array]:
    # On XA and XRF the modality LUT recovers beam intensity for measurement, and is not for display (C.8.7.1.1.2).
    if dataset.get("Modality") not in ("XA", "RF", "XRF"):
        for lut in _luts(dataset, transform, "ModalityLUTSequence", signed=dataset.get("PixelRepresentation") == 1):
            return lut.look_up
    slope = next(iter(numbers(transform, "RescaleSlope")), 1.0) or 1.0
    intercept = next(iter(numbers(transform, "RescaleIntercept")), 0.0)
    return lambda stored: stored * slope + intercept


def _windows(voi: Dataset) -> Iterator[Window]:
    function: Any = voi.get("VOILUTFunction")
    pairs = zip(numbers(voi, "WindowCenter"), numbers(voi, "WindowWidth"), strict=False)
    for number, (center, width) in enumerate(pairs, 1):
        if width > 0:
            yield Window(center, width, f"Stored {number}", function if function in get_args(Function) else "LINEAR")


def _luts(dataset: Dataset, holder: Dataset, keyword: str, *, signed: bool) -> Iterator[Lut]:
    for number, item in enumerate(holder.get(keyword) or [], 1):
        if item.get("LUTDescriptor") and item.get("LUTData"):
            yield replace(_lut(dataset, item.LUTDescriptor, item.LUTData, signed=signed), name=f"Stored LUT {number}")


def _lut(dataset: Dataset, descriptor: list[int], data: Any, *, signed: bool) -> Lut:
    count, first, bits = descriptor
    count = count % 2**16 or 2**16
    if signed and first >= 2**15:
        first -= 2**16
    if isinstance(data, bytes):
        words = np.frombuffer(data, "<u2" if dataset.file_meta.TransferSyntaxUID.is_little_endian else ">u2")
    else:
        words = np.array(_values(data)).astype(np.uint16)
    packed = len(words) < count and len(words) == (count + 1) // 2
    entries = words.astype("<u2").view(np.uint8 if packed else "<u2")[:count]
    # Writers often misstate the depth, in either direction.
    used = int(entries.max()).bit_length()
    return Lut(first, entries.astype(np.int64), 8 if used <= 8 else max(bits, used))


def _apply_palette(dataset: Dataset, stored: Array) -> Array:
    if "SegmentedRedPaletteColorLookupTableData" in dataset:
        return _to_bytes(apply_color_lut(stored, dataset)[..., :3], dataset.RedPaletteColorLookupTableDescriptor[2])
    luts = [
        _lut(
            dataset,
            dataset[f"{colour}PaletteColorLookupTableDescriptor"].value,
            dataset[f"{colour}PaletteColorLookupTableData"].value,
            signed=False,
        )
        for colour in ("Red", "Green", "Blue")
    ]
    bits = max(lut.bits for lut in luts)
    levels = np.arange(int(stored.max()) + 1 if stored.itemsize <= 2 else 2**16)
    return _to_bytes(np.stack([lut.look_up(levels) for lut in luts], axis=-1), bits).take(stored, axis=0, mode="clip")


def _to_bytes(values: Array, bits: int) -> Array:
    return (values >> (bits - 8) if bits >= 8 else values * (255 / (2**bits - 1))).astype(np.uint8)


def _clinical_window(dataset: Dataset, transform: Dataset) -> Window | None:
    in_hounsfield_units = (
        dataset.get("Modality") == "CT"
        and dataset.get("BitsStored", 32) > 8
        and (numbers(transform, "RescaleIntercept") or dataset.get("PixelRepresentation") == 1)
        and (transform.get("RescaleType") or "HU") == "HU"
        and "LOCALIZER" not in _values(dataset.get("ImageType"))
    )
    if not in_hounsfield_units:
        return None
    return PRESETS["brain" if str(dataset.get("BodyPartExamined")).upper() in _HEAD else "soft-tissue"]


def _padding(dataset: Dataset, stored: Array) -> tuple[float, float] | None:
    limits = numbers(dataset, "PixelPaddingValue") + numbers(dataset, "PixelPaddingRangeLimit")
    limits += numbers(dataset, "FloatPixelPaddingValue") + numbers(dataset, "FloatPixelPaddingRangeLimit")
    if not limits:
        return None
    if stored.dtype == np.int16:  # Often written as unsigned.
        limits = [limit - 2**16 if limit >= 2**15 else limit for limit in limits]
    # Lossy compression scatters a padding value that was set apart from the data.
    margin = _LOSSY_PADDING_MARGIN if dataset.get("LossyImageCompression") == "01" and min(limits) < 0 else 0
    return min(limits) - margin, max(limits) + margin


def _pixel_aspect(dataset: Dataset, index: int) -> float:
    measures = frame_attributes(dataset, index, "PixelMeasuresSequence")
    for holder, keyword in (
        (measures, "PixelSpacing"),
        (dataset, "ImagerPixelSpacing"),
        (dataset, "NominalScannedPixelSpacing"),
        (dataset, "PixelAspectRatio"),
    ):
        sides = numbers(holder, keyword)
        if len(sides) == 2 and min(sides) > 0:
            return sides[0] / sides[1]
    return 1.0
