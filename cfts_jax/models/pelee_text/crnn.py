"""CRNN (Shi, Bai and Yao 2017), which reads Pelee-Text's boxes."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from cfts_jax.nn.head import PointwiseHead
from cfts_jax.nn.layers import Convolution, ConvUnit, Features

Frames = Float[Array, "batch 1 frames channels"]
Hidden = Float[Array, "directions batch width"]


class BidirectionalLstm(nn.Module):
    """Both directions share one scan, and all frames' inputs are projected before it."""

    width: int

    @nn.compact
    def __call__(self, x: Frames, train: bool) -> Frames:
        initialiser = nn.initializers.lecun_normal(batch_axis=0)
        recurrent = self.param("recurrent", initialiser, (2, self.width, 4 * self.width))
        forward, backward = jnp.split(Convolution(8 * self.width, (1, 1))(x)[:, 0].swapaxes(0, 1), 2, -1)

        def advance(state: tuple[Hidden, Hidden], projected: Array) -> tuple[tuple[Hidden, Hidden], Hidden]:
            cell, hidden = state
            enter, forget, candidate, leave = jnp.split(projected + hidden @ recurrent, 4, -1)
            cell = nn.sigmoid(forget) * cell + nn.sigmoid(enter) * nn.tanh(candidate)
            hidden = nn.sigmoid(leave) * nn.tanh(cell)
            return (cell, hidden), hidden

        nothing = jnp.zeros((2, len(x), self.width))
        # The ONNX converter cannot follow a loop's outputs.
        _, hidden = jax.lax.scan(advance, (nothing, nothing), jnp.stack([forward, backward[::-1]], 1), unroll=not train)
        return jnp.concatenate([hidden[:, 0], hidden[::-1, 1]], -1).swapaxes(0, 1)[:, None].astype(x.dtype)


class Crnn(nn.Module):
    """Gives the logits of the blank and of each class, for the frames of `ctc`."""

    classes: int
    widths: tuple[int, ...] = (64, 128, 256, 512)
    lstm_width: int = 256

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Float[Array, "batch 1 frames logits"]:
        for width in self.widths[:2]:
            x = nn.max_pool(nn.relu(Convolution(width)(x)), (2, 2), (2, 2))
        for width in self.widths[2:]:
            x = nn.relu(Convolution(width)(ConvUnit(width)(x, train)))
            # After a ReLU, zeros pad a maximum as well as minus infinity does.
            x = nn.max_pool(jnp.pad(x, ((0, 0), (0, 0), (1, 1), (0, 0))), (2, 2), (2, 1))
        x = ConvUnit(self.widths[-1], (2, 2), padding="VALID")(x, train)
        x = Convolution(self.lstm_width, (1, 1))(BidirectionalLstm(self.lstm_width)(x, train))
        return PointwiseHead(1 + self.classes, name="head")(BidirectionalLstm(self.lstm_width)(x, train))
