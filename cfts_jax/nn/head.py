"""The point-wise linear character decoder (section 3.2, equation 2)."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from cfts_jax.nn.convolution import Features, convolve


def gather(features: Features, points: Int[Array, "batch points xy"]) -> Float[Array, "batch 1 points channels"]:
    """The cells at those points, as one row."""
    return features[jnp.arange(len(features))[:, None], points[..., 1], points[..., 0]][:, None]


class PointwiseHead(nn.Module):
    """One linear map of each cell's features. Its outputs are float32, whatever the features are."""

    outputs: int

    @nn.compact
    def __call__(self, features: Features) -> Float[Array, "batch rows columns outputs"]:
        kernel = self.param("kernel", nn.initializers.normal(0.02), (features.shape[-1], self.outputs))
        bias = self.param("bias", nn.initializers.zeros, (self.outputs,))
        return convolve(features.astype(jnp.float32), kernel[None, None], (1, 1), "SAME") + bias
