"""A result as a DICOM Structured Report (TID 1500), which joins the source image's study."""

from io import BytesIO

import highdicom as hd
from pydicom import Dataset, config
from pydicom.datadict import dictionary_VR
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code
from pydicom.uid import SecondaryCaptureImageStorage, generate_uid
from pydicom.valuerep import validate_value

from medcap_core import __version__
from medcap_core.export.records import Outcome
from medcap_core.imaging.dicom import DicomScan
from medcap_core.imaging.dicom_reading import damage_as_error
from medcap_core.result import NOTICE, ConceptScore, Result

_PATIENT_AND_STUDY = (
    *("PatientName", "PatientID", "PatientBirthDate", "PatientSex"),
    *("StudyID", "StudyDate", "StudyTime", "AccessionNumber", "ReferringPhysicianName"),
)
_UIDS = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID")
_DEVICE_UID = generate_uid(entropy_srcs=["MedCap"])
_MEANING_LENGTH = 64
_PERCENT = Code("%", "UCUM", "percent")


@damage_as_error()
def structured_report(scan: DicomScan, outcome: Outcome, result: Result) -> bytes:
    source = _source(scan.attributes)
    sop_class = str(scan.attributes.get("SOPClassUID") or SecondaryCaptureImageStorage)
    # A plain secondary capture may not have frames, though some do.
    frames = [outcome.frame] if scan.header.frames > 1 and sop_class != SecondaryCaptureImageStorage else None
    algorithm = hd.sr.AlgorithmIdentification(name="MedCap", version=__version__, parameters=[f"model={result.model}"])
    group = hd.sr.MeasurementsAndQualitativeEvaluations(
        tracking_identifier=hd.sr.TrackingIdentifier(uid=generate_uid(), identifier="MedCap result"),
        algorithm_id=algorithm,
        measurements=[_probability(score) for score in result.concepts if result.in_domain],
        source_images=[hd.sr.SourceImageForMeasurementGroup(sop_class, source.SOPInstanceUID, frames)],
    )
    notes = [
        (codes.DCM.Impression, outcome.caption),
        *((codes.DCM.Comment, text) for text in _comments(outcome, result)),
    ]
    group[0].ContentSequence.extend(
        hd.sr.TextContentItem(name, " ".join(text.split()), hd.sr.RelationshipTypeValues.CONTAINS)
        for name, text in notes
        if text
    )
    device = hd.sr.DeviceObserverIdentifyingAttributes(uid=_DEVICE_UID, name="MedCap")
    content = hd.sr.MeasurementReport(
        observation_context=hd.sr.ObservationContext(
            observer_device_context=hd.sr.ObserverContext(codes.DCM.Device, device)
        ),
        procedure_reported=codes.SCT.ImagingProcedure,
        imaging_measurements=[group],
    )
    report = hd.sr.ComprehensiveSR(
        evidence=[source],
        content=content,
        series_instance_uid=generate_uid(),
        series_number=9000,
        sop_instance_uid=generate_uid(),
        instance_number=1,
        manufacturer="MedCap",
        is_verified=False,
        series_description="MedCap: unverified research result",
        specific_character_set="ISO_IR 192",
    )
    evidence = report.CurrentRequestedProcedureEvidenceSequence[0].ReferencedSeriesSequence[0].ReferencedSOPSequence[0]
    evidence.ReferencedSOPClassUID = sop_class
    file = BytesIO()
    report.save_as(file, enforce_file_format=True)
    return file.getvalue()


def _comments(outcome: Outcome, result: Result) -> list[str]:
    comments = [f"{NOTICE} Each percentage is a model's probability, not a finding.", *result.warnings]
    if outcome.frame > 1:
        comments.append(f"This describes frame {outcome.frame}.")
    if outcome.edited_caption:
        comments.append("The user edited the caption.")
    if result.corrections:
        comments.append(f"The user set these concepts: {', '.join(result.corrections)}.")
    return comments


def _probability(score: ConceptScore) -> hd.sr.Measurement:
    name = score.name.replace("\\", "/")
    if len(name.encode()) > _MEANING_LENGTH:
        name = name.encode()[: _MEANING_LENGTH - 3].decode(errors="ignore") + "..."
    return hd.sr.Measurement(
        name=Code(score.cui, "UMLS", name),
        value=round(100 * score.probability, 1),
        unit=_PERCENT,
        derivation=codes.DCM.Probability,
    )


def _source(image: Dataset) -> Dataset:
    """The image's identity. What de-identification removed or spoiled is left empty, and a missing UID is made up."""
    source = Dataset()
    for keyword in _PATIENT_AND_STUDY:
        setattr(source, keyword, _valid_value(image, keyword))
    if source.PatientSex not in ("M", "F", "O"):
        source.PatientSex = ""
    if issuer := _valid_value(image, "IssuerOfPatientID"):
        source.IssuerOfPatientID = issuer
    for keyword in _UIDS:
        setattr(source, keyword, str(image.get(keyword) or generate_uid()))
    source.SOPClassUID = (
        SecondaryCaptureImageStorage  # A stand-in, since highdicom refuses retired and private classes.
    )
    return source


def _valid_value(image: Dataset, keyword: str) -> str:
    value, representation = str(image.get(keyword) or ""), dictionary_VR(keyword)
    if representation in ("DA", "TM"):  # Before 1993 these were written 1992.04.24 and 14:04:38.
        value = value.replace("." if representation == "DA" else ":", "")
    try:
        validate_value(representation, value, config.RAISE)
    except ValueError:
        return ""
    return value
