"""Keeping the hosts of a run in step."""

from collections.abc import Callable
from itertools import count

import jax
import numpy as np
import orbax.checkpoint as ocp
from jax.experimental import multihost_utils

PATIENCE_MS = 7 * 24 * 3600 * 1000
_WAITS = count()


def first_host_alone(name: str, work: Callable[[], object]) -> None:
    """The others wait at the coordinator, for as long as it takes. The devices' own barriers give up within minutes."""
    if jax.process_index() == 0:
        work()
    ocp.multihost.get_barrier_sync_fn()(key=f"{name} {next(_WAITS)}", timeout_ms=PATIENCE_MS)


def as_on_first_host(*values: float) -> list[float]:
    if jax.process_count() == 1:
        return list(values)
    return multihost_utils.broadcast_one_to_all(np.array(values, np.float32)).tolist()
