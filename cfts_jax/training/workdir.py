"""A run's work directory: its lock, and the settings that it began with."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flax.traverse_util import flatten_dict

from cfts_jax.errors import JSON_ERRORS, InputError, blame
from cfts_jax.files import replacing
from cfts_jax.runtime.model_folders import DESCRIPTION_FILE, WEIGHTS_FILE, WORKDIR_MODEL, load_model
from cfts_jax.training.checkpoints import saved_steps

FORMAT_VERSION = 3
CONFIG_FILE = "config.json"
DATA_SETTINGS = ("data", "fonts", "backgrounds", "texts", "partial_labels")
# The run's length may change, and these last two follow from its other settings.
FREE_SETTINGS = ("preset.steps", "minutes", "alphabet", "batch_seed")

Config = dict[str, Any]


@contextmanager
def locked(workdir: Path, process: int) -> Iterator[None]:
    """The system drops the lock when the process ends, however it ends."""
    with blame(workdir):
        workdir.mkdir(parents=True, exist_ok=True)
        file = (workdir / f".lock{process}").open("w")
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{workdir}: another run is training here") from None
        yield


def begun_config(workdir: Path) -> Config | None:
    """Of the run that can be resumed here, if there is one. Refuses a folder whose model a new run would replace."""
    if not saved_steps(workdir):
        if (workdir / WORKDIR_MODEL / WEIGHTS_FILE).exists() or (workdir / DESCRIPTION_FILE).exists():
            raise InputError(
                f"{workdir}: holds a model, but no checkpoint to go on from. "
                f"Start a new work directory with --init {workdir}"
            )
        return None
    file = workdir / CONFIG_FILE
    with blame(file, *JSON_ERRORS):
        config = json.loads(file.read_bytes())
        if (version := config.pop("format_version")) not in (2, FORMAT_VERSION):
            raise InputError(f"{file}: work directory format {version} needs a newer cfts-jax")
        return {"texts": []} | (_from_version_2(config, workdir) if version == 2 else config)


def _from_version_2(config: Config, workdir: Path) -> Config:
    """Spells out what that version had no settings for."""
    model = workdir / WORKDIR_MODEL
    alphabet = load_model(model).description.alphabet if (model / DESCRIPTION_FILE).exists() else ""
    preset = config["preset"] | {"rates": {}, "continues": False, "only": ""}
    if preset["architecture"] == "fast":  # its recipe is gone, so the run goes on under today's
        del preset["stages"], preset["weight_decay"], preset["decoding"]
    return config | {"preset": preset, "partial_labels": False, "alphabet": alphabet, "batch_seed": config["seed"]}


def check_config(workdir: Path, begun: Config, config: Config, new_data: bool) -> None:
    """Refuses to continue a run under other settings than it began with."""
    before, now = flatten_dict(begun, sep="."), flatten_dict(json.loads(json.dumps(config)), sep=".")
    free = (*FREE_SETTINGS, *(DATA_SETTINGS if new_data else ()))
    unrecorded = tuple(f"preset.{name}" for name in config["preset"].keys() - begun["preset"].keys())
    now = {name: value for name, value in now.items() if not name.startswith(unrecorded)}
    if changed := [name for name in sorted(before | now) if name not in free and before.get(name) != now.get(name)]:
        changes = "; ".join(f"{name} was {before.get(name)}, is now {now.get(name)}" for name in changed)
        only_data = set(changed) <= set(DATA_SETTINGS)
        way_on = "add --new-data" if only_data else f"start a new work directory with --init {workdir}"
        raise InputError(f"{workdir}: the run here began with other settings ({changes}). Repeat them, or {way_on}")


def store_config(workdir: Path, config: Config) -> None:
    with replacing(workdir / CONFIG_FILE) as draft:
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **config}, indent=2) + "\n")
