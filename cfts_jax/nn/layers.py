"""The convolution units that every network here is built from."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike
from jaxtyping import Array

from cfts_jax.arrays import PIXEL_SCALE, PIXEL_ZERO
from cfts_jax.nn.convolution import Features, convolve


def normalise(inputs: Any, dtype: DTypeLike = jnp.float32) -> Array:
    """Bytes are pixels. Any other input is left as it is."""
    return (
        ((inputs.astype(jnp.float32) - PIXEL_ZERO) * PIXEL_SCALE).astype(dtype) if inputs.dtype == jnp.uint8 else inputs
    )


class ConvUnit(nn.Module):
    """Convolution, batch norm and ReLU. It computes in the dtype of its input."""

    width: int
    kernel: tuple[int, int] = (3, 3)
    strides: tuple[int, int] = (1, 1)
    padding: str = "SAME"
    residual: bool = False
    linear: bool = False  # without the ReLU
    dilation: int = 1  # along the width

    @nn.compact
    def __call__(self, inputs: Features, train: bool) -> Features:
        kernel = self.param("kernel", nn.initializers.lecun_normal(), (*self.kernel, inputs.shape[-1], self.width))
        x = convolve(inputs, kernel.astype(inputs.dtype), self.strides, self.padding, self.dilation)
        # A residual branch starts small, so that a deep stack starts near the identity.
        scale = nn.initializers.constant(0.3 if self.residual else 1.0)
        x = nn.BatchNorm(not train, momentum=0.95, scale_init=scale, dtype=inputs.dtype)(x)
        return x if self.linear else nn.relu(x + inputs if self.residual else x)


class Convolution(nn.Module):
    """With a bias, and nothing after it. The default `gain` on its first weights' variance suits a ReLU."""

    width: int
    kernel: tuple[int, int] = (3, 3)
    strides: tuple[int, int] = (1, 1)
    padding: str = "SAME"
    gain: float = 2.0

    @nn.compact
    def __call__(self, x: Features) -> Features:
        initialiser = nn.initializers.variance_scaling(self.gain, "fan_in", "uniform")
        kernel = self.param("kernel", initialiser, (*self.kernel, x.shape[-1], self.width))
        bias = self.param("bias", nn.initializers.zeros, (self.width,))
        return convolve(x, kernel.astype(x.dtype), self.strides, self.padding) + bias.astype(x.dtype)


def compute_dtype() -> DTypeLike:
    """The dtype to train in: bfloat16 on an accelerator; XLA gains nothing from it on a CPU."""
    return jnp.float32 if jax.default_backend() == "cpu" else jnp.bfloat16
