"""The default model: a finder of text lines, and a reader of their straightened strips."""

from typing import TYPE_CHECKING

from cfts_jax.models.architecture import Architecture, ExportProfile
from cfts_jax.models.fast.engine import Settings
from cfts_jax.models.fast.layout import READER_CLASSES

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.training.presets import Preset


def _network(classes: int) -> "nn.Module":
    from cfts_jax.models.fast.network import FastNetwork

    return FastNetwork(classes)


def _presets() -> tuple["Preset", ...]:
    from cfts_jax.models.fast.presets import PRESETS

    return PRESETS


ARCHITECTURE = Architecture(
    networks=("find", "read"),
    other_outputs=READER_CLASSES.start,
    decoding=Settings(),
    network=_network,
    presets=_presets,
    # The finder's logits mean nothing more past 4, and its shape channels need the resolution.
    export=ExportProfile(("int8", "float"), row_networks=("read",), int8_ranges={"find": 4.0}, int8_litert=True),
)
