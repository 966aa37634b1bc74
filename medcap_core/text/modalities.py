"""DICOM's Modality (0008,0060) as concepts."""

_XRAY, _ANGIOGRAPHY, _MAMMOGRAPHY = "C1306645", "C0002978", "C0024671"

HEADER_MODALITIES: dict[str, tuple[str, ...]] = {
    "CT": ("C0040405",),
    "MR": ("C0024485",),
    **dict.fromkeys(("CR", "DX", "RG", "PX", "IO"), (_XRAY, _MAMMOGRAPHY)),
    "RF": (_XRAY, _ANGIOGRAPHY),
    "XA": (_ANGIOGRAPHY, _XRAY),
    "MG": (_MAMMOGRAPHY,),
    **dict.fromkeys(("US", "IVUS"), ("C0041618",)),
    **dict.fromkeys(("NM", "PT"), ("C0034606",)),
}
"""The concepts that agree with each value, the usual one first."""
