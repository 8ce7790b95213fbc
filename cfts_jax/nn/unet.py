"""The U-Net decoder (section 3.3)."""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from cfts_jax.nn.layers import ConvUnit, Features


def _repeat(x: Features, **_attributes: object) -> Features:
    return jnp.repeat(jnp.repeat(x, 2, axis=1), 2, axis=2)


@jax.custom_jvp
def upsample(x: Features) -> Features:
    """Doubles height and width. The composite exports as one resize operator with no size baked in."""
    size = 2 * np.array(x.shape[1:3], np.int64)  # before TensorFlow 2.22, the converter crashes on 32 bits
    return jax.lax.composite(_repeat, "tfl.resize_nearest_neighbor")(x, size=size, is_nchw_op=False)


upsample.defjvp(lambda primals, tangents: (_repeat(*primals), _repeat(*tangents)))


class UNetDecoder(nn.Module):
    """Merges stages from the coarsest to the finest. `widths` has one entry for each merge."""

    widths: tuple[int, ...]

    @nn.compact
    def __call__(self, stages: list[Features], train: bool) -> Features:
        *skips, x = stages
        for skip, width in zip(reversed(skips), self.widths, strict=True):
            # Projecting and adding equals a 1 x 1 convolution of the concatenation, at less cost.
            x = _project(x, width, train)
            x = ConvUnit(width)(upsample(x) + _project(skip, width, train), train)
        return x


def _project(x: Features, width: int, train: bool) -> Features:
    return x if x.shape[-1] == width else ConvUnit(width, (1, 1))(x, train)
