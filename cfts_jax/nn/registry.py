"""Networks by the name of their architecture, and their weights as flat arrays."""

from collections.abc import Callable, Mapping
from typing import Any

import flax.linen as nn
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from cfts_jax.nn.fast import FastNetwork
from cfts_jax.nn.paper import PaperNetwork
from cfts_jax.nn.pelee_text import PeleeTextNetwork
from cfts_jax.settings import with_changes

Variables = dict[str, Any]

NETWORKS: dict[str, Callable[[int], nn.Module]] = {
    "fast": FastNetwork,
    "paper": PaperNetwork,
    "pelee-text": PeleeTextNetwork,
}


def build_network(architecture: str, config: Mapping[str, Any], alphabet: str) -> Any:
    return with_changes(NETWORKS[architecture](len(alphabet)), config)


def config_of(network: nn.Module) -> dict[str, Any]:
    """Every field, so that a stored model does not depend on today's defaults."""
    fields = network.__dataclass_fields__.keys() - {"parent", "name", "classes"}
    return {name: getattr(network, name) for name in sorted(fields)}


def to_arrays(variables: Variables) -> dict[str, np.ndarray]:
    """Kernels go to half precision. The rest is small, and a variance can overflow it."""
    flat = flatten_dict(variables, sep="/")
    return {name: np.asarray(value, np.float16 if value.ndim > 1 else np.float32) for name, value in flat.items()}


def from_arrays(arrays: Mapping[str, np.ndarray]) -> Variables:
    return unflatten_dict({name: value.astype(np.float32) for name, value in arrays.items()}, sep="/")
