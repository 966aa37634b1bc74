"""A checkpoint is a folder that holds model.json and weights.safetensors. Nothing in it is pickled."""

import hashlib
import json
from pathlib import Path

import safetensors.torch
from pydantic import ValidationError
from safetensors import SafetensorError

from medcap_core.errors import ModelError
from medcap_core.files import replacing
from medcap_core.models.catalogue import RECORD_FILE, WEIGHTS_FILE
from medcap_core.models.model import Model
from medcap_core.models.record import Record

FORMAT_VERSION = 1


def save_checkpoint(model: Model, folder: Path) -> None:
    """Weights are stored in half precision, and tied ones once. model.json comes last and makes it a checkpoint."""
    tensors = {name: value for name, value in model.state_dict().items() if name not in _aliases(model)}
    halved = {
        name: (t.half() if t.is_floating_point() and t.ndim > 1 else t).cpu().contiguous()
        for name, t in tensors.items()
    }
    weights = safetensors.torch.save(halved)
    record = model.record.model_copy(update={"weights_sha256": hashlib.sha256(weights).hexdigest()})
    with replacing(folder / RECORD_FILE) as record_file, replacing(folder / WEIGHTS_FILE) as weights_file:
        record_file.write_text(record.model_dump_json(), encoding="utf-8")
        weights_file.write_bytes(weights)


def load_checkpoint(folder: Path) -> Model:
    try:
        record = read_record(folder)
        weights = (folder / WEIGHTS_FILE).read_bytes()
    except OSError as error:
        raise ModelError(f"The checkpoint file {error.filename} cannot be read: {error.strerror}.") from None
    if hashlib.sha256(weights).hexdigest() != record.weights_sha256:
        raise ModelError(f"{folder / WEIGHTS_FILE} is damaged, or belongs to another {RECORD_FILE}.")
    try:
        model = Model(record)
        if {len(values) for _, values in record.calibration} != {len(record.concepts)}:
            raise ValueError
        tensors = safetensors.torch.load(weights)
        model.load_state_dict(tensors | {alias: tensors[name] for alias, name in _aliases(model).items()})
    except (RuntimeError, KeyError, ValueError, SafetensorError):
        raise ModelError(f"{folder / RECORD_FILE} does not describe the weights beside it.") from None
    return model.eval().requires_grad_(False)


def read_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise ModelError(f"{path} was written by a newer MedCap (format {content['format_version']}). Upgrade.")
        return Record.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise ModelError(f"{path} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except (ValueError, KeyError, TypeError):
        raise ModelError(f"{path} is damaged, or is not a MedCap checkpoint.") from None


def _aliases(model: Model) -> dict[str, str]:
    return {"decoder.output.weight": "decoder.embedding.weight"} if model.record.config.decoder.tied else {}
