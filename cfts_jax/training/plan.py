"""From what the user asked for to what will run."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import flax.linen as nn
import jax
import numpy as np

from cfts_jax.data.pack import SPLITS, Pack
from cfts_jax.data.sources import Folders
from cfts_jax.errors import InputError
from cfts_jax.models import registry
from cfts_jax.models.loading import build_network, open_model
from cfts_jax.nn.variables import Variables, config_of, from_arrays
from cfts_jax.runtime.model_folders import Description, Model
from cfts_jax.settings import with_changes
from cfts_jax.training.presets import Preset, customised
from cfts_jax.training.workdir import Config

FINE_TUNING_STEPS = 1500
FINE_TUNING_RATE = 0.25  # of the preset's


@dataclass(frozen=True)
class Request:
    """The arguments of `cfts train`."""

    workdir: Path
    preset: str | None = None
    folders: Folders = field(default_factory=Folders)
    init: str | None = None
    steps: int | None = None
    minutes: float | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    parts: int | None = None
    # These may differ between the pieces of a run, and so may its length.
    new_data: bool = False
    cool_down: int | None = None
    stop_after: float | None = None
    save_every: float = 3.0
    validate_every: float | None = None
    workers: int | None = None


@dataclass(frozen=True)
class Plan:
    request: Request
    preset: Preset
    initial: Model | None
    parts: int
    minutes: float | None
    batch_seed: int
    alphabet: str  # the preset's, and then what the user's labels add

    def network(self) -> nn.Module:
        return build_network(self.preset.architecture, self.preset.network, self.alphabet)

    def description(self) -> Description:
        preset = self.preset
        decoding = vars(with_changes(registry.architecture(preset.architecture).decoding, preset.decoding))
        return Description(preset.name, preset.architecture, self.alphabet, config_of(self.network()), decoding)

    def config(self) -> Config:
        request, folders, preset = self.request, self.request.folders, asdict(self.preset)
        preset["stages"] = dict(enumerate(preset["stages"]))
        # A pack is known by its contents, wherever it lies; the pack made from folders stays in the work directory.
        data = [Pack(path).fingerprint() if path.is_file() else str(path.resolve()) for path in folders.data]
        assets = {
            name: [str(path.resolve()) for path in getattr(folders, name)] for name in ("fonts", "backgrounds", "texts")
        }
        run = {"minutes": self.minutes, "seed": request.seed, "parts": self.parts, "init": request.init}
        derived = {"alphabet": self.alphabet, "batch_seed": self.batch_seed}
        return {"preset": preset, "data": data, **assets, "partial_labels": folders.partial_labels, **run, **derived}

    def for_data(self, pack: Pack) -> "Plan":
        """Adds to the alphabet the characters of the user's own labels."""
        own = [pack.numbers(source, split) for source in pack.sources if source.own for split in SPLITS]
        labels = (label for numbers in own for number in numbers for label in pack.labels(number))
        written = {character for label in labels if label.legible for character in label.text}
        if self.alphabet.islower():  # a caseless model stays so
            written = {character.lower()[0] for character in written}
        return replace(self, alphabet=self.alphabet + "".join(sorted(written - set(self.alphabet) - {" "})))


def make_plan(request: Request, begun: Config | None) -> Plan:
    """`begun` is the config of the run that is being resumed."""
    initial = open_model(request.init) if request.init else None
    preset = _choose_preset(request, begun, initial)
    devices = jax.device_count()
    parts = request.parts or devices * (1 if jax.default_backend() == "cpu" else preset.accelerator_parts)
    if parts % devices:
        raise InputError(f"--parts {parts} cannot be shared equally among {devices} devices")
    minutes = request.minutes or (begun["minutes"] if begun and not request.steps else None)
    batch_seed = begun["batch_seed"] if begun else _batch_seed(request.seed, initial)
    plan = Plan(request, preset, initial, parts, minutes, batch_seed, (begun and begun["alphabet"]) or preset.alphabet)
    # These refuse wrong settings before any work is done.
    plan.description()
    preset.trained_stages()
    return plan


def _choose_preset(request: Request, begun: Config | None, initial: Model | None) -> Preset:
    presets = registry.presets()
    inherited = begun["preset"]["name"] if begun else initial.description.preset if initial else registry.REFERENCE
    if (name := request.preset or inherited) not in presets:
        raise InputError(f"there is no preset {name}; there are {', '.join(presets)}")
    preset = presets[name]
    if preset.continues and not initial:
        raise InputError(f"the preset {name} goes on from a model: give --init")
    if initial:
        known = initial.description
        if known.architecture != preset.architecture:
            raise InputError(f"{request.init}: is a {known.architecture} model, so it cannot start the preset {name}")
        preset = replace(preset, alphabet=known.alphabet, network=known.network, decoding=known.decoding)
    if initial and not preset.continues:
        rate = FINE_TUNING_RATE * preset.learning_rate
        preset = replace(preset, self_labelling=False, steps=FINE_TUNING_STEPS, learning_rate=rate)
    if begun and name == inherited:
        # The run keeps these, whatever the preset of that name has become.
        preset = replace(preset, **{key: begun["preset"][key] for key in ("on_cpu", "steps", "alphabet", "network")})
    preset = customised(preset, preset.on_cpu if jax.default_backend() == "cpu" else {})
    return customised(replace(preset, steps=request.steps or preset.steps), request.changes)


def _batch_seed(seed: int, initial: Model | None) -> int:
    """A run that starts from a model has batches of its own, not those that the model has seen."""
    if initial is None:
        return seed
    digest = hashlib.sha256(str(seed).encode())
    for _, array in sorted(initial.weights().items()):
        digest.update(array.tobytes())
    return int.from_bytes(digest.digest()[:6])


def initial_weights(model: Model, fresh: Variables) -> Variables:
    """The model's weights. Where the alphabet has grown, the head keeps its fresh columns for the new classes."""

    def grown(path: Any, old: np.ndarray, new: np.ndarray) -> np.ndarray:
        if old.shape[:-1] != new.shape[:-1] or (old.shape != new.shape and path[-2].key != "head"):
            raise ValueError(f"{jax.tree_util.keystr(path)} has another shape")
        return np.concatenate([old, new[..., old.shape[-1] :]], -1)

    try:
        return jax.tree.map_with_path(grown, from_arrays(model.weights()), jax.device_get(fresh))
    except ValueError as error:
        raise InputError(f"{model.folder}: its weights do not fit this network") from error
