"""Context-Free TextSpotter's network (figure 3)."""

from typing import Literal

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from cfts_jax.nn.head import PointwiseHead, gather
from cfts_jax.nn.layers import ConvUnit, Features
from cfts_jax.nn.pelee import PeleeNet
from cfts_jax.nn.unet import UNetDecoder


class PaperNetwork(nn.Module):
    classes: int
    backbone: Literal["csp_peleenet", "peleenet"] = "csp_peleenet"
    dense_layers: tuple[int, ...] = (3, 4, 8, 6)
    bottlenecks: tuple[int, ...] = (16, 32, 64, 64)
    decoder_widths: tuple[int, ...] = (192, 128, 96)
    feature_channels: int = 256

    def setup(self) -> None:
        cross_stage = {"csp_peleenet": True, "peleenet": False}[self.backbone]
        self.encoder = PeleeNet(self.dense_layers, self.bottlenecks, cross_stage=cross_stage)
        self.decoder = UNetDecoder(self.decoder_widths)
        self.map_features, self.map_head = ConvUnit(32), PointwiseHead(2)
        self.character_features, self.head = ConvUnit(self.feature_channels, (1, 1)), PointwiseHead(self.classes)

    def _maps_and_trunk(self, pictures: Features, train: bool) -> tuple[Features, Features]:
        x = self.decoder(self.encoder(pictures, train), train)
        return self.map_head(self.map_features(x, train)), x

    def spot(self, pictures: Features) -> Features:
        """Region, affinity and then the character features, at stride 4."""
        maps, x = self._maps_and_trunk(pictures, train=False)
        return jnp.concatenate([maps, self.character_features(x, train=False)], -1)

    def classify(self, gathered: Float[Array, "batch 1 points channels"]) -> Float[Array, "batch 1 points classes"]:
        """The head alone, on the features that a caller has gathered from `spot`."""
        return self.head(gathered)

    def __call__(
        self, pictures: Features, points: Int[Array, "batch points xy"], train: bool = False
    ) -> tuple[Float[Array, "batch rows columns 2"], Float[Array, "batch points classes"]]:
        maps, x = self._maps_and_trunk(pictures, train)
        # The features are point-wise too, so training makes them only where they are classified.
        return maps, self.head(self.character_features(gather(x, points), train))[:, 0]
