"""Running Flax weights as they are, on whatever device JAX finds."""

from functools import cache
from typing import Any

import jax
import numpy as np

from cfts_jax.errors import blame
from cfts_jax.nn.layers import normalise
from cfts_jax.nn.registry import build_network, from_arrays
from cfts_jax.runtime.models import Model


@cache
def compiled(network: Any, method: str) -> Any:
    """Cached apart from the weights, so that each validation of a run reuses the first one's compilations."""
    return jax.jit(lambda variables, inputs: network.apply(variables, normalise(inputs), method=method))


class JaxBackend:
    size_step = 256

    def __init__(self, model: Model, platform: str | None = None) -> None:
        with blame(f"device {platform}", RuntimeError):
            device = jax.local_devices(backend=platform)[0]
        description = model.description
        self.network = build_network(description.architecture, description.network, description.alphabet)
        self.variables = jax.device_put(from_arrays(model.weights()), device)

    def run(self, network: str, inputs: np.ndarray) -> Any:
        """The outputs stay on the device, so that a caller can fetch only the cells it needs."""
        return compiled(self.network, network)(self.variables, inputs)
