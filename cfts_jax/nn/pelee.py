"""PeleeNet (Wang et al. 2018) and its cross-stage-partial form (section 3.3)."""

import flax.linen as nn
import jax.numpy as jnp

from cfts_jax.nn.layers import ConvUnit, Features


class Stem(nn.Module):
    """Goes to stride 4 by pooling and by convolution at once."""

    width: int = 32

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Features:
        x = ConvUnit(self.width, strides=(2, 2))(x, train)
        pooled = nn.max_pool(x, (2, 2), (2, 2))
        convolved = ConvUnit(self.width // 2, (1, 1))(x, train)
        convolved = ConvUnit(self.width, strides=(2, 2))(convolved, train)
        return ConvUnit(self.width, (1, 1))(jnp.concatenate([pooled, convolved], -1), train)


class TwoWayDenseLayer(nn.Module):
    """Appends `growth` channels: half see 3 x 3 cells, half see 5 x 5."""

    growth: int
    bottleneck: int

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Features:
        near = ConvUnit(self.bottleneck, (1, 1))(x, train)
        near = ConvUnit(self.growth // 2)(near, train)
        far = ConvUnit(self.bottleneck, (1, 1))(x, train)
        far = ConvUnit(self.growth // 2)(far, train)
        far = ConvUnit(self.growth // 2)(far, train)
        return jnp.concatenate([x, near, far], -1)


class DenseBlock(nn.Module):
    layers: int
    growth: int
    bottleneck: int

    @nn.compact
    def __call__(self, x: Features, train: bool) -> Features:
        for _ in range(self.layers):
            channels = x.shape[-1]
            bottleneck = self.bottleneck if self.bottleneck <= channels / 2 else channels // 8 * 4
            x = TwoWayDenseLayer(self.growth, bottleneck)(x, train)
        return x


class PeleeNet(nn.Module):
    """Returns the features of each stage, at strides 4, 8, 16 and so on."""

    layers: tuple[int, ...] = (3, 4, 8, 6)
    bottlenecks: tuple[int, ...] = (16, 32, 64, 64)
    growth: int = 32
    cross_stage: bool = False

    @nn.compact
    def __call__(self, x: Features, train: bool) -> list[Features]:
        x = Stem()(x, train)
        stages: list[Features] = []
        for layers, bottleneck in zip(self.layers, self.bottlenecks, strict=True):
            if stages:
                x = nn.avg_pool(x, (2, 2), (2, 2))
            block = DenseBlock(layers, self.growth, bottleneck)
            if self.cross_stage:
                dense, bypass = jnp.split(x, 2, -1)
                dense = block(dense, train)
                x = jnp.concatenate([bypass, ConvUnit(dense.shape[-1], (1, 1))(dense, train)], -1)
            else:
                x = block(x, train)
            x = ConvUnit(x.shape[-1], (1, 1))(x, train)
            stages.append(x)
        return stages
