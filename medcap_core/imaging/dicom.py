"""DICOM files."""

from functools import cached_property

from pydicom import Dataset

from medcap_core.errors import ImageError
from medcap_core.imaging.dicom_display import describe_frame, numbers
from medcap_core.imaging.dicom_pixels import CUT_SHORT, check_pixel_data, stored_values
from medcap_core.imaging.dicom_reading import damage_as_error, read_image_dataset
from medcap_core.imaging.scan import Frame, Header, Scan


class DicomScan(Scan):
    def __init__(self, data: bytes) -> None:
        self._data = data
        with damage_as_error():
            self.attributes = read_image_dataset(data, pixels=False)
            """Everything but the pixels, the patient's identity included."""
            self.header = Header(
                "DICOM",
                self.attributes.Columns,
                self.attributes.Rows,
                frames=max(1, int(next(iter(numbers(self.attributes, "NumberOfFrames")), 1))),
                modality=str(self.attributes.get("Modality") or ""),
                body_part=_body_part(self.attributes),
            )

    @cached_property
    def _dataset(self) -> Dataset:
        try:
            dataset = read_image_dataset(self._data, pixels=True)
        except ImageError:  # The header was whole, and pydicom returns nothing when the file ends within the pixels.
            raise ImageError(CUT_SHORT) from None
        dataset.NumberOfFrames = self.header.frames
        for keyword, usual in (
            ("SamplesPerPixel", 1),
            ("PlanarConfiguration", 0),
            ("BitsStored", dataset.BitsAllocated),
        ):
            if dataset.get(keyword) is None:
                setattr(dataset, keyword, usual)
        check_pixel_data(dataset)
        return dataset

    def _decode(self, index: int) -> Frame:
        with damage_as_error():
            return describe_frame(self._dataset, index, stored_values(self._dataset, index))


def _body_part(dataset: Dataset) -> str:
    coded = (item.get("CodeMeaning") for item in dataset.get("AnatomicRegionSequence") or [])
    return str(dataset.get("BodyPartExamined") or next(coded, "") or "")
