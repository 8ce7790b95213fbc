"""The two networks of `fast`: a finder for whole pictures and a reader for straightened strips."""

from itertools import cycle, islice

import flax.linen as nn
from jaxtyping import Array, Float

from cfts_jax.models.fast.layout import FINDER_CHANNELS, READER_CLASSES
from cfts_jax.nn.head import PointwiseHead
from cfts_jax.nn.layers import ConvUnit, Features
from cfts_jax.nn.pelee import DenseBlock
from cfts_jax.nn.unet import UNetDecoder


class Finder(nn.Module):
    """A slim Pelee U-Net. `layout` names its output channels."""

    widths: tuple[int, ...]
    dense_layers: tuple[int, ...]
    growth: int
    decoder_widths: tuple[int, ...]

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Float[Array, "batch rows columns maps"]:
        stages: list[Features] = []
        for width, layers in zip(self.widths, self.dense_layers, strict=True):
            kernel, strides = ((3, 3), (2, 2)) if stages else ((4, 4), (4, 4))
            x = ConvUnit(width, kernel, strides)(x, train)
            # On large maps a dense layer's narrow convolutions and copies cost more than its arithmetic.
            if layers:
                x = DenseBlock(layers, self.growth, self.growth // 2)(x, train)
                x = ConvUnit(width, (1, 1))(x, train)
            else:
                x = ConvUnit(width, residual=True)(x, train)
            stages.append(x)
        x = UNetDecoder(self.decoder_widths)(stages, train)
        return PointwiseHead(FINDER_CHANNELS, name="head")(x)


class Reader(nn.Module):
    """Gives the outputs that `layout` names, for every fourth column of a strip."""

    classes: int
    widths: tuple[int, ...]
    line_layers: int
    dilations: tuple[int, ...]

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Float[Array, "batch 1 frames outputs"]:
        stem, fine, coarse, line = self.widths
        x = ConvUnit(stem, (4, 4), (2, 2))(x, train)
        x = ConvUnit(fine, strides=(2, 2))(x, train)
        x = ConvUnit(fine, residual=True)(x, train)
        x = ConvUnit(coarse, strides=(2, 1))(x, train)
        x = ConvUnit(coarse, residual=True)(x, train)
        x = ConvUnit(line, (x.shape[1], 1), (x.shape[1], 1))(x, train)
        for dilation in islice(cycle(self.dilations), self.line_layers):
            x = ConvUnit(line, (1, 3), residual=True, dilation=dilation)(x, train)
        # A strip has a character every few frames, so a gather would save next to nothing.
        return PointwiseHead(READER_CLASSES.start + self.classes, name="head")(x)


class FastNetwork(nn.Module):
    classes: int
    finder_widths: tuple[int, ...] = (32, 64, 96, 128)
    dense_layers: tuple[int, ...] = (0, 0, 2, 3)
    growth: int = 64
    decoder_widths: tuple[int, ...] = (96, 32, 32)
    reader_widths: tuple[int, ...] = (32, 64, 96, 192)
    line_layers: int = 4
    dilations: tuple[int, ...] = (1,)  # of the line layers, in turn

    def setup(self) -> None:
        self.finder = Finder(self.finder_widths, self.dense_layers, self.growth, self.decoder_widths)
        self.reader = Reader(self.classes, self.reader_widths, self.line_layers, self.dilations)

    def find(self, pictures: Features, train: bool = False) -> Features:
        return self.finder(pictures, train)

    def read(self, strips: Features, train: bool = False) -> Features:
        return self.reader(strips, train)

    def __call__(self, pictures: Features, strips: Features, train: bool = False) -> tuple[Features, Features]:
        return self.find(pictures, train), self.read(strips, train)
