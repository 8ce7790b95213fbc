"""The second reader, for Chinese, Japanese and Korean. It reads the lines that `fast` finds and hands over."""

from typing import TYPE_CHECKING

from cfts_jax.models.architecture import Architecture, ExportProfile
from cfts_jax.models.fast.east_asian.engine import Settings

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.training.presets import Preset


def _network(classes: int) -> "nn.Module":
    from cfts_jax.models.fast.east_asian.network import EastAsianNetwork

    return EastAsianNetwork(classes)


def _presets() -> tuple["Preset", ...]:
    from cfts_jax.models.fast.east_asian.presets import PRESETS

    return PRESETS


ARCHITECTURE = Architecture(
    networks=("read", "classify"),
    other_outputs=0,
    decoding=Settings(),
    network=_network,
    presets=_presets,
    export=ExportProfile(("int8", "float"), row_networks=("read", "classify"), int8_heads=("classify",)),
)
