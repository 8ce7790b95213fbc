"""Saving and restoring a run's state."""

import io
import logging
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path

import jax
import numpy as np
import orbax.checkpoint as ocp

from cfts_jax.errors import InputError, blame
from cfts_jax.training.hosts import first_host_alone
from cfts_jax.training.schedule import Position
from cfts_jax.training.step import State

WRITER_SECONDS, READER_SECONDS = 60, 1


def saved_steps(workdir: Path) -> list[int]:
    return sorted(int(folder.name) for folder in workdir.glob("checkpoints/*") if folder.name.isdigit())


class Checkpoints:
    """Orbax renames a checkpoint into place once it is whole, and only then deletes an older one."""

    def __init__(self, workdir: Path) -> None:
        self._workdir, self._folder = workdir, workdir.resolve() / "checkpoints"

    @cached_property
    def _manager(self) -> ocp.CheckpointManager:
        options = ocp.CheckpointManagerOptions(
            max_to_keep=2, enable_async_checkpointing=False, cleanup_tmp_directories=True
        )
        return ocp.CheckpointManager(self._folder, options=options)

    def save(self, state: State, position: Position) -> None:
        notes = asdict(position) | {"checksum": _checksum(state)}
        items = ocp.args.Composite(state=ocp.args.StandardSave(state), position=ocp.args.JsonSave(notes))
        with blame(f"{self._folder}: cannot save step {position.step}", ValueError), _failing_cleanly():
            self._manager.save(position.step, args=items)

    def restore(self, like: State, say: Callable[[str], None]) -> tuple[State, Position]:
        """The newest whole checkpoint, with the shapes and sharding of `like`. Damaged ones are set aside."""
        damaged: list[tuple[int, str]] = []
        for step in reversed(saved_steps(self._workdir)):
            try:
                restored = self._restore(step, like)
            except Exception as error:  # Orbax, TensorStore and JSON share no narrower base
                damaged.append((step, re.split(r"[:\n]", str(error))[0][:100] or type(error).__name__))
                continue
            for lost, cause in damaged:
                say(f"The checkpoint of step {lost:,} is damaged ({cause}), so it is set aside")
                first_host_alone(f"damaged {lost}", partial(self._set_aside, lost))
            return restored
        raise InputError(
            f"{self._folder}: every checkpoint is damaged ({damaged[0][1]}). "
            f"Start a new work directory with --init {self._workdir}"
        )

    def _restore(self, step: int, like: State) -> tuple[State, Position]:
        # Not strictly: where new data has added to the alphabet, the head gets columns of zeros.
        state = ocp.args.StandardRestore(like, strict=False)
        with (
            _without_abandoned_reads(),
            _failing_cleanly(),
            ocp.Checkpointer(ocp.CompositeCheckpointHandler()) as reader,
        ):
            restored = reader.restore(
                self._folder / str(step), ocp.args.Composite(state=state, position=ocp.args.JsonRestore())
            )
        notes, checksum = dict(restored["position"]), _checksum(restored["state"])
        if notes.pop("checksum", checksum) != checksum:  # those of format version 2 have none
            raise ValueError("its values have changed")
        position = Position(**notes)
        if position.step != step:
            raise ValueError(f"it says that it is of step {position.step}")
        return restored["state"], position

    def _set_aside(self, step: int) -> None:
        aside = Path(tempfile.mkdtemp(prefix=f"damaged_{step}_", dir=self._workdir))
        (self._folder / str(step)).replace(aside)


def _checksum(state: State) -> int:
    """Orbax keeps none of the values. A plain sum, so that columns of zeros leave it as it is."""
    return sum(int(np.frombuffer(leaf.tobytes(), np.uint32).sum()) for leaf in jax.tree.leaves(jax.device_get(state)))


@contextmanager
def _without_abandoned_reads() -> Iterator[None]:
    """When one array is damaged, Orbax drops its reads of the others, and each prints a traceback as it ends."""
    with redirect_stderr(io.StringIO()):
        try:
            yield
        except Exception:
            time.sleep(READER_SECONDS)
            raise


@contextmanager
def _failing_cleanly() -> Iterator[None]:
    """Orbax logs a traceback in each of its threads, and raises the first failure while the others still write."""
    logging.disable(logging.ERROR)
    try:
        yield
    except Exception as error:
        # Left running, they would outlive the run's lock and write under the next run's clean-up.
        for thread in threading.enumerate():
            if type(thread).__module__.startswith("orbax."):  # it gives no handle on them
                thread.join(WRITER_SECONDS)
        if code := re.search(r"os_error_code='(\d+)'", str(error)):  # TensorStore's form of an OSError
            raise OSError(int(code[1]), os.strerror(int(code[1]))) from error
        raise
    finally:
        logging.disable(logging.NOTSET)
