"""A run's work directory: its lock, its config and its checkpoints."""

import fcntl
import json
import logging
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orbax.checkpoint as ocp
from flax.traverse_util import flatten_dict

from cfts_jax.errors import InputError, blame
from cfts_jax.files import replacing
from cfts_jax.training.step import State

FORMAT_VERSION = 2
CONFIG_FILE = "config.json"
WRITER_SECONDS = 60


@dataclass
class Position:
    step: int = 0
    seconds: float = 0.0  # spent on the run, over all its pieces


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


def stored_config(workdir: Path) -> dict[str, Any] | None:
    if not (file := workdir / CONFIG_FILE).exists():
        return None
    with blame(file, ValueError, KeyError):
        config = json.loads(file.read_bytes())
        if (version := config.pop("format_version")) not in (1, FORMAT_VERSION):
            raise InputError(f"{file}: work directory format {version} needs a newer cfts-jax")
        if version == 1:
            _migrate_from_version_1(config["preset"])
    return config


def _migrate_from_version_1(preset: dict[str, Any]) -> None:
    """Spells out what version 1 had no settings for."""
    preset["schedule"] = "linear"
    for stage in preset["stages"].values():
        stage |= {"rate": 1.0, "drops": []}
        if preset["architecture"] == "paper":
            stage["task"]["recipe"]["mosaic_share"] = 0.0


def has_begun(workdir: Path) -> bool:
    return any(folder.name.isdigit() for folder in workdir.glob("checkpoints/*"))


def check_config(workdir: Path, config: dict[str, Any]) -> None:
    """Refuses to continue a run under other settings than it began with."""
    if not has_begun(workdir) or (stored := stored_config(workdir)) is None:
        return
    before, now = flatten_dict(stored, sep="."), flatten_dict(json.loads(json.dumps(config)), sep=".")
    changes = [
        f"{name} was {before.get(name)}, is now {now.get(name)}"
        for name in sorted(before | now)
        if before.get(name) != now.get(name)
    ]
    if changes:
        raise InputError(
            f"{workdir}: the run here began with other settings ({'; '.join(changes)}). "
            f"Repeat them, or start a new work directory with --init {workdir}"
        )


def store_config(workdir: Path, config: dict[str, Any]) -> None:
    with replacing(workdir / CONFIG_FILE) as draft:
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **config}, indent=2) + "\n")


class Checkpoints:
    """Orbax renames a checkpoint into place once it is whole, and only then deletes an older one."""

    def __init__(self, workdir: Path) -> None:
        self._folder = workdir.resolve() / "checkpoints"
        options = ocp.CheckpointManagerOptions(
            max_to_keep=2, enable_async_checkpointing=False, cleanup_tmp_directories=True
        )
        self._manager = ocp.CheckpointManager(self._folder, options=options)

    def save(self, state: State, position: Position) -> None:
        items = ocp.args.Composite(state=ocp.args.StandardSave(state), position=ocp.args.JsonSave(asdict(position)))
        with blame(f"{self._folder}: cannot save step {position.step}", ValueError), _failing_cleanly():
            self._manager.save(position.step, args=items)

    def restore(self, like: State) -> tuple[State, Position] | None:
        """The newest checkpoint, with the shapes and sharding of `like`."""
        if (step := self._manager.latest_step()) is None:
            return None
        items = ocp.args.Composite(state=ocp.args.StandardRestore(like), position=ocp.args.JsonRestore())
        with blame(f"{self._folder / str(step)}: cannot restore", ValueError, KeyError):
            restored = self._manager.restore(step, args=items)
        return restored["state"], Position(**restored["position"])


@contextmanager
def _failing_cleanly() -> Iterator[None]:
    """Orbax logs a traceback in each of its threads, and raises the first failure while the others still write."""
    logger = logging.getLogger("absl")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    except ValueError as error:
        if code := re.search(r"os_error_code='(\d+)'", str(error)):  # TensorStore's form of an OSError
            raise OSError(int(code[1]), os.strerror(int(code[1]))) from error
        raise
    finally:
        # Left running, they would outlive the run's lock and write under the next run's clean-up.
        for thread in threading.enumerate():
            if type(thread).__module__.startswith("orbax."):
                thread.join(WRITER_SECONDS)
        logger.disabled = was_disabled
