"""Running Flax weights as they are, on whatever device JAX finds."""

from collections.abc import Mapping
from functools import cache
from typing import cast

import flax.linen as nn
import jax
import numpy as np
from flax.errors import FlaxError

from cfts_jax.errors import blame
from cfts_jax.nn.layers import normalise
from cfts_jax.nn.variables import from_arrays

MISFITS = (ValueError, TypeError, IndexError, ZeroDivisionError)


@cache
def compiled(network: nn.Module, method: str) -> jax.stages.Wrapped:
    """Cached apart from the weights, so that each validation of a run reuses the first one's compilations."""
    return jax.jit(lambda variables, inputs: network.apply(variables, normalise(inputs), method=method))


class JaxBackend:
    size_step = 256

    def __init__(self, network: nn.Module, weights: Mapping[str, np.ndarray], platform: str | None = None) -> None:
        with blame(f"device {platform}", RuntimeError):
            device = jax.local_devices(backend=platform)[0]
        self.network, self.variables = network, jax.device_put(from_arrays(weights), device)

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray:
        """The outputs stay on the device, so that a caller can fetch only the cells it needs."""
        with blame(f"the weights of {network} do not fit the model's description", FlaxError, *MISFITS):
            return cast(np.ndarray, compiled(self.network, network)(self.variables, inputs))
