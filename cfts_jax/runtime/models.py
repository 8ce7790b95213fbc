"""Model folders: weights, with the config and alphabet that give them meaning."""

import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cfts_jax.errors import InputError, blame
from cfts_jax.files import replacing

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "weights"
DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.npz"
WORKDIR_MODEL = "model"

ModelName = str | os.PathLike[str]


@dataclass(frozen=True)
class Description:
    preset: str
    architecture: str
    alphabet: str
    network: dict[str, Any]
    decoding: dict[str, Any]


@dataclass(frozen=True)
class Model:
    folder: Path
    description: Description

    def weights(self) -> dict[str, np.ndarray]:
        file = self.folder / WEIGHTS_FILE
        with blame(file, ValueError, EOFError, zipfile.BadZipFile), np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)


def open_model(name: ModelName) -> Model:
    """Takes a shipped model's name, a model folder or a work directory. `./fast` is a folder, `fast` a name."""
    shipped = {folder.parent.name: folder.parent for folder in SHIPPED.glob(f"*/{DESCRIPTION_FILE}")}
    places = [shipped[name]] if isinstance(name, str) and name in shipped else [Path(name), Path(name, WORKDIR_MODEL)]
    for folder in places:
        if (file := folder / DESCRIPTION_FILE).is_file():
            with blame(f"{file}: not a model's description", ValueError, KeyError, TypeError, AttributeError):
                fields = json.loads(file.read_bytes())
                if (version := fields.pop("format_version")) != FORMAT_VERSION:
                    raise InputError(f"{file}: model format {version} needs a newer cfts-jax")
                return Model(folder, Description(**fields))
    if name == "pelee-text":
        raise InputError(
            "pelee-text: its weights are too large to ship. Make them with `cfts train --preset pelee-text "
            "--workdir DIR --data FOLDER` (see docs/pelee-text.md), and give DIR as the model"
        )
    raise InputError(f"{name}: not a model folder, a work directory with a save, or one of: {', '.join(shipped)}")


def save_model(folder: Path, description: Description, weights: Mapping[str, Any]) -> Model:
    for stale in folder.glob("*.onnx"):
        stale.unlink()  # exported from the weights that are being replaced
    with replacing(folder / WEIGHTS_FILE) as draft, draft.open("wb") as file:
        np.savez(file, **weights)
    with replacing(folder / DESCRIPTION_FILE) as draft:
        fields = {"format_version": FORMAT_VERSION, **asdict(description)}
        draft.write_text(json.dumps(fields, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return Model(folder, description)
