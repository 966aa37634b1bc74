"""Files that the tests make for themselves."""

import random
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from pydicom import Dataset, FileMetaDataset, uid

from medcap_core.corpus.cases import Case
from medcap_core.corpus.writing import write_cases, write_concepts
from medcap_core.imaging.opening import open_scan
from medcap_core.imaging.picture import View, render
from medcap_core.result import DECODINGS, Caption, ConceptScore, Result, Word
from medcap_core.text.concepts import Concept

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
RAMP = np.arange(256, dtype=np.uint8).reshape(16, 16)


def dataset(pixels, photometric="MONOCHROME2", bits=None, **attributes):
    made = Dataset()
    made.file_meta = FileMetaDataset()
    made.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    made.SOPClassUID, made.Modality = uid.SecondaryCaptureImageStorage, "OT"
    made.StudyInstanceUID, made.SeriesInstanceUID = "1.2.3", "1.2.3.4"
    made.set_pixel_data(pixels, photometric, bits or 8 * pixels.itemsize)
    made.update(attributes)
    return made


def saved(made):
    file = BytesIO()
    made.save_as(file, enforce_file_format=True)
    return file.getvalue()


def dicom(*arguments, **attributes):
    return saved(dataset(*arguments, **attributes))


def item(**attributes):
    made = Dataset()
    made.update(attributes)
    return made


def lut(first, entries, bits=16):
    made = Dataset()
    made.add_new("LUTDescriptor", "US", [len(entries), first % 2**16, bits])
    made.add_new("LUTData", "OW", np.asarray(entries, "<u2").tobytes())
    return [made]


def encoded(image, kind="PNG", **options):
    file = BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(file, kind, **options)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def shown(data, **view):
    return np.asarray(render(open_scan(data), View(**view)).image).astype(int)


def result(**changes):
    caption = Caption("CT mass", -3.0, (Word("CT", 0.9, True), Word("mass", 0.1, False)))
    fields = {
        "model": "default",
        "concepts": (ConceptScore("C0040405", "CT", "modality", 0.98, True),),
        "captions": dict.fromkeys(DECODINGS, caption),
        "caption": "CT of the head.",
        "possibilities": (),
        "in_domain": True,
        "warnings": (),
        "corrections": {},
    }
    return Result(**fields | changes)


SHAPES = {"C9000001": "disc", "C9000002": "grid"}
TINY = [
    f"--set={setting}"
    for setting in (
        *("encoder.size=56", "classifier.views=1", "classifier.schedule.epochs=4", "classifier.schedule.batch_size=4"),
        *("text.min_count=1", "decoder.views=1", "decoder.width=32", "decoder.hidden=32", "decoder.dropout=0"),
        *(
            "decoder.pretraining.epochs=15",
            "decoder.pretraining.batch_size=4",
            "decoder.pretraining.learning_rate=0.02",
        ),
        *("decoder.schedule.epochs=2", "decoder.schedule.batch_size=32", "decoder.reinforcement.epochs=1"),
        *("classifier.twin.epochs=4", "classifier.twin.batch_size=4"),
    )
]


def shape(kind, seed):
    rng = random.Random(seed)
    picture = Image.new("L", (96, 96), rng.randrange(40))
    draw = ImageDraw.Draw(picture)
    if kind == "disc":
        draw.circle((rng.randint(38, 58), rng.randint(38, 58)), rng.randint(20, 34), rng.randint(160, 255))
    else:
        for at in range(rng.randrange(8), 96, rng.randint(10, 16)):
            draw.line([(at, 0), (at, 96)], 220, 2)
            draw.line([(0, at), (96, at)], 220, 2)
    return picture


def shape_caption(kind):
    return f"A bright {kind} on dark film."


def make_corpus(folder):
    """Discs and grids, with a concept set of their own that has no groups."""
    (folder / "images").mkdir(parents=True)
    cases = []
    for number, split in enumerate(["train"] * 24 + ["valid"] * 8 + ["test"] * 8):
        cui, kind = list(SHAPES.items())[number % 2]
        image = folder / "images" / f"{number}.png"
        shape(kind, number).save(image)
        cases.append(
            Case(str(number), shape_caption(kind), frozenset([cui]), frozenset(), image, split, "", str(number))
        )
    write_cases(folder / "cases.csv", cases)
    write_concepts(folder / "concepts.csv", [Concept(cui, f"**{kind}** <b>") for cui, kind in SHAPES.items()])
    return folder
