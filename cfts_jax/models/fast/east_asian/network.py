"""The second reader: the first one's trunk, and the paper's point-wise head for thousands of classes (section 3.2)."""

from collections.abc import Callable
from functools import partial
from typing import cast

import flax.linen as nn
from jaxtyping import Array, Float

from cfts_jax.models.fast.network import Reader
from cfts_jax.nn.head import PointwiseHead
from cfts_jax.nn.layers import Features
from cfts_jax.text.east_asian import FRAME_ALPHABET

Frames = Float[Array, "rows 1 frames outputs"]
Classifier = Callable[[Float[Array, "rows 1 points features"]], Float[Array, "rows 1 points classes"]]


class EastAsianNetwork(nn.Module):
    classes: int
    frame_classes: int = len(FRAME_ALPHABET)
    features: int = 128
    widths: tuple[int, ...] = (32, 64, 128, 320)
    line_layers: int = 5
    dilations: tuple[int, ...] = (1, 2, 4, 8)

    def setup(self) -> None:
        self.reader = Reader(self.frame_classes + self.features, self.widths, self.line_layers, self.dilations)
        self.head = PointwiseHead(self.classes)

    def read(self, strips: Features, train: bool = False) -> Frames:
        return self.reader(strips, train)

    def classify(self, gathered: Float[Array, "rows 1 points features"]) -> Float[Array, "rows 1 points classes"]:
        return self.head(gathered)

    def __call__(self, strips: Features, train: bool = False) -> tuple[Frames, Classifier]:
        """The head is handed over as a function, since only the loss can tell where to gather."""
        frames = self.read(strips, train)
        if self.is_initializing():
            self.classify(frames[:1, :, :1, -self.features :])
        return frames, cast(Classifier, partial(PointwiseHead(self.classes, parent=None).apply, self.head.variables))
