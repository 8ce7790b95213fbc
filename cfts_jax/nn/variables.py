"""A network's config and weights, in the plain forms that a model folder stores."""

from collections.abc import Mapping
from typing import Any

import flax.linen as nn
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

Variables = dict[str, Any]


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
