"""The point-wise linear character decoder (section 3.2, equation 2)."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from cfts_jax.nn.convolution import Features, convolve


class PointwiseHead(nn.Module):
    """One linear map of each cell's features. Its outputs are float32, whatever the features are."""

    outputs: int

    @nn.compact
    def __call__(
        self, features: Features, points: Int[Array, "batch points xy"] | None = None
    ) -> Float[Array, "batch *cells outputs"]:
        """At the given cells alone, by a gather and a product; without points, at every cell."""
        kernel = self.param("kernel", nn.initializers.normal(0.02), (features.shape[-1], self.outputs))
        bias = self.param("bias", nn.initializers.zeros, (self.outputs,))
        if points is None:
            return convolve(features.astype(jnp.float32), kernel[None, None], (1, 1), "SAME") + bias
        batch = jnp.arange(len(features))[:, None]
        return features[batch, points[..., 1], points[..., 0]] @ kernel + bias
