"""The modalities' CUIs, and which of them each value of DICOM's Modality (0008,0060) stands for."""

CT, MRI, XRAY, ULTRASOUND = "C0040405", "C0024485", "C1306645", "C0041618"
ANGIOGRAPHY, MAMMOGRAPHY, NUCLEAR = "C0002978", "C0024671", "C0034606"

HEADER_MODALITIES: dict[str, tuple[str, ...]] = {
    "CT": (CT,),
    "MR": (MRI,),
    **dict.fromkeys(("CR", "DX", "RG", "PX", "IO"), (XRAY, MAMMOGRAPHY)),
    "RF": (XRAY, ANGIOGRAPHY),
    "XA": (ANGIOGRAPHY, XRAY),
    "MG": (MAMMOGRAPHY,),
    **dict.fromkeys(("US", "IVUS"), (ULTRASOUND,)),
    **dict.fromkeys(("NM", "PT"), (NUCLEAR,)),
}
"""The concepts that agree with each value, the usual one first."""
