"""Model folders: weights, with the config and alphabet that give them meaning."""

import io
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tokenize import TokenError

import numpy as np

from cfts_jax.errors import JSON_ERRORS, ZIP_ERRORS, InputError, blame
from cfts_jax.files import replacing

FORMAT_VERSION = 2
DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "weights.npz"
WORKDIR_MODEL = "model"
SHIPPED = Path(__file__).absolute().parent.parent / "weights"


@dataclass(frozen=True)
class Description:
    preset: str
    architecture: str
    alphabet: str
    network: dict[str, object]
    decoding: dict[str, object]

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, dict if name in ("network", "decoding") else str):
                raise TypeError(f"{name} cannot be {value!r}")
        if not self.alphabet or len(set(self.alphabet)) < len(self.alphabet):
            raise ValueError("the alphabet is empty, or has a character twice")


@dataclass(frozen=True)
class Model:
    """A pickled one works on another machine: a shipped model goes by its name, and any other takes its files along."""

    folder: Path
    description: Description
    carried: Mapping[str, bytes] | None = field(default=None, repr=False)  # the files, in place of the folder's

    def has(self, file: Path) -> bool:
        return file.exists() if self.carried is None else file.name in self.carried

    def read(self, file: Path) -> bytes:
        if self.carried is not None and file.name in self.carried:
            return self.carried[file.name]
        with blame(file):
            return file.read_bytes()

    def weights(self) -> dict[str, np.ndarray]:
        content = io.BytesIO(self.read(file := self.folder / WEIGHTS_FILE))
        with blame(file, *ZIP_ERRORS, SyntaxError, TokenError), np.load(content, allow_pickle=False) as arrays:
            return dict(arrays)

    def __reduce__(self) -> tuple[Callable[..., "Model"], tuple[object, ...]]:
        if self.folder.parent == SHIPPED:
            return _shipped, (self.folder.name, self.description)
        files = [*self.folder.glob("*.onnx"), *self.folder.glob(WEIGHTS_FILE)]
        return Model, (self.folder, self.description, self.carried or {file.name: self.read(file) for file in files})


def _shipped(name: str, description: Description) -> Model:
    return Model(SHIPPED / name, description)


def load_model(folder: Path) -> Model:
    file = folder / DESCRIPTION_FILE
    with blame(f"{file}: not a model's description", *JSON_ERRORS):
        fields = json.loads(file.read_bytes())
        if (version := fields.pop("format_version")) not in (1, FORMAT_VERSION):
            raise InputError(f"{file}: model format {version} needs a newer cfts-jax")
        description = Description(**fields)
    if version == 1 and "halve_above" in description.decoding:
        description.decoding["glance_above"] = description.decoding.pop("halve_above")
    return Model(folder.absolute(), description)


def save_model(folder: Path, description: Description, weights: Mapping[str, np.ndarray]) -> Model:
    for stale in folder.glob("*.onnx"):
        stale.unlink()  # exported from the weights that are being replaced
    with replacing(folder / WEIGHTS_FILE) as draft, draft.open("wb") as file:
        np.savez(file, **weights)  # type: ignore[arg-type]  # no weight is named allow_pickle
    with replacing(folder / DESCRIPTION_FILE) as draft:
        fields = {"format_version": FORMAT_VERSION, **asdict(description)}
        draft.write_text(json.dumps(fields, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return Model(folder, description)
