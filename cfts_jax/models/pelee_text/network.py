"""Pelee-Text (figure 1): PeleeNet, a simplified SSD and text-box layers, with CRNN beside them."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from cfts_jax.models.pelee_text.crnn import Crnn
from cfts_jax.models.pelee_text.priors import OFFSETS, PRIORS_IN_A_CELL
from cfts_jax.nn.layers import Convolution, ConvUnit, Features
from cfts_jax.nn.pelee import PeleeNet

PriorOutputs = Float[Array, "batch 1 priors outputs"]


class ResidualBlock(nn.Module):
    width: int

    @nn.compact
    def __call__(self, inputs: Features, train: bool) -> Features:
        x = ConvUnit(self.width // 2, (1, 1))(inputs, train)
        x = ConvUnit(self.width // 2)(x, train)
        x = ConvUnit(self.width, (1, 1), linear=True)(x, train)
        return nn.relu(x + ConvUnit(self.width, (1, 1), linear=True)(inputs, train))


class Detector(nn.Module):
    """Gives the outputs that `priors` names, for each of its priors."""

    dense_layers: tuple[int, ...]
    width: int

    @nn.compact
    def __call__(self, x: Features, train: bool) -> PriorOutputs:
        maps = PeleeNet(self.dense_layers)(x, train)[2:]
        for narrow, strides, padding in ((self.width, (2, 2), "SAME"), *[(self.width // 2, (1, 1), "VALID")] * 2):
            x = nn.relu(Convolution(narrow, (1, 1))(maps[-1]))
            maps.append(nn.relu(Convolution(self.width, (3, 3), strides, padding)(x)))
        maps = [ResidualBlock(self.width)(each, train) for each in maps]
        # The finest map serves two sizes of prior, in place of SSD's map at stride 8.
        outputs = [
            Convolution(PRIORS_IN_A_CELL * OFFSETS.stop, (3, 5), gain=0.02, name=f"head{level}")(each)
            for level, each in enumerate([maps[0], *maps])
        ]
        return jnp.concatenate([each.reshape(len(x), 1, -1, OFFSETS.stop) for each in outputs], 2).astype(jnp.float32)


class PeleeTextNetwork(nn.Module):
    classes: int
    dense_layers: tuple[int, ...] = (3, 4, 8, 6)
    source_width: int = 256
    crnn_widths: tuple[int, ...] = (64, 128, 256, 512)
    lstm_width: int = 256

    def setup(self) -> None:
        self.detector = Detector(self.dense_layers, self.source_width)
        self.recogniser = Crnn(self.classes, self.crnn_widths, self.lstm_width)

    def detect(self, pictures: Features) -> PriorOutputs:
        return self.detector(pictures, train=False)

    def recognise(self, words: Features) -> Features:
        return self.recogniser(words, train=False)
