"""Context-Free TextSpotter (Yoshihashi et al. 2021), as published."""

from typing import TYPE_CHECKING

from cfts_jax.models.architecture import Architecture, ExportProfile
from cfts_jax.models.paper.engine import Settings
from cfts_jax.models.paper.published import PUBLISHED

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.training.presets import Preset


def _network(classes: int) -> "nn.Module":
    from cfts_jax.models.paper.network import PaperNetwork

    return PaperNetwork(classes)


def _presets() -> tuple["Preset", ...]:
    from cfts_jax.models.paper.presets import PRESETS

    return PRESETS


ARCHITECTURE = Architecture(
    networks=("spot", "classify"),
    other_outputs=0,
    decoding=Settings(),
    network=_network,
    presets=_presets,
    export=ExportProfile(("float", "int8"), row_networks=("classify",)),
    published=PUBLISHED,
)
