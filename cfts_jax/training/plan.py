"""From what the user asked for to what will run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import jax
import numpy as np

from cfts_jax.data.pack import Pack
from cfts_jax.errors import InputError
from cfts_jax.models import registry
from cfts_jax.models.loading import build_network, open_model
from cfts_jax.nn.variables import Variables, config_of, from_arrays
from cfts_jax.runtime.model_folders import Description, Model
from cfts_jax.settings import with_changes
from cfts_jax.training.presets import Preset, customised
from cfts_jax.training.workdir import Position, has_begun, stored_config

FINE_TUNING_STEPS = 1500
FINE_TUNING_RATE = 0.25  # of the preset's


@dataclass(frozen=True)
class Request:
    """The arguments of `cfts train`."""

    workdir: Path
    preset: str | None = None
    data: Sequence[Path] = ()
    fonts: Sequence[Path] = ()
    backgrounds: Sequence[Path] = ()
    init: str | None = None
    steps: int | None = None
    minutes: float | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    parts: int | None = None
    # These may differ between the pieces of a run.
    stop_after: float | None = None
    save_every: float = 3.0
    validate_every: float = 15.0
    workers: int | None = None


@dataclass(frozen=True)
class Plan:
    request: Request
    preset: Preset
    initial: Model | None
    parts: int

    def progress(self, position: Position) -> float:
        minutes = self.request.minutes
        return position.seconds / 60 / minutes if minutes else position.step / self.preset.steps

    def network(self) -> Any:
        return build_network(self.preset.architecture, self.preset.network, self.preset.alphabet)

    def description(self) -> Description:
        preset = self.preset
        decoding = vars(with_changes(registry.architecture(preset.architecture).decoding, preset.decoding))
        return Description(preset.name, preset.architecture, preset.alphabet, config_of(self.network()), decoding)

    def config(self) -> dict[str, Any]:
        """All that must stay the same from one piece of a run to the next."""
        request, preset = self.request, asdict(self.preset)
        preset["stages"] = dict(enumerate(preset["stages"]))
        # A pack is known by its contents, wherever it lies; the pack made from folders stays in the work directory.
        data = [Pack(path).fingerprint() if path.is_file() else str(path.resolve()) for path in request.data]
        folders = {name: [str(path.resolve()) for path in getattr(request, name)] for name in ("fonts", "backgrounds")}
        run = {"minutes": request.minutes, "seed": request.seed, "parts": self.parts, "init": request.init}
        return {"preset": preset, "data": data, **folders, **run}

    def for_data(self, pack: Pack) -> "Plan":
        """Adds to the alphabet the characters of the user's own labels."""
        own = [record.number for record in pack.records if pack.sources[record.source].own]
        written = {c for number in own for label in pack.labels(number) if label.legible for c in label.text}
        if self.preset.alphabet.islower():  # a caseless model stays so
            written = {character.lower()[0] for character in written}
        alphabet = self.preset.alphabet + "".join(sorted(written - set(self.preset.alphabet) - {" "}))
        return replace(self, preset=replace(self.preset, alphabet=alphabet))


def make_plan(request: Request) -> Plan:
    stored = stored_config(request.workdir)
    initial = open_model(request.init) if request.init else None
    name = (
        request.preset
        or (stored and stored["preset"]["name"])
        or (initial and initial.description.preset)
        or registry.REFERENCE
    )
    if name not in (presets := registry.presets()):
        raise InputError(f"there is no preset {name}; there are {', '.join(presets)}")
    preset = presets[name]
    if stored and has_begun(request.workdir) and stored["preset"]["name"] == name:
        preset = replace(preset, on_cpu=stored["preset"]["on_cpu"])  # a run keeps those that it began with
    if initial:
        known = initial.description
        if known.architecture != preset.architecture:
            raise InputError(f"{request.init}: is a {known.architecture} model, so it cannot start the preset {name}")
        preset = replace(preset, alphabet=known.alphabet, network=known.network, decoding=known.decoding)
        preset = replace(
            preset, self_labelling=False, steps=FINE_TUNING_STEPS, learning_rate=FINE_TUNING_RATE * preset.learning_rate
        )
    preset = customised(preset, preset.on_cpu if jax.default_backend() == "cpu" else {})
    preset = customised(replace(preset, steps=request.steps or preset.steps), request.changes)
    devices = jax.device_count()
    parts = request.parts or devices * (1 if jax.default_backend() == "cpu" else preset.accelerator_parts)
    if parts % devices:
        raise InputError(f"--parts {parts} cannot be shared equally among {devices} devices")
    plan = Plan(request, preset, initial, parts)
    plan.description()  # refuses unknown network and decoding settings before any work is done
    return plan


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
