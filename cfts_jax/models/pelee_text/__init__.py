"""Pelee-Text (Córdova et al. 2019) with CRNN, as published."""

from typing import TYPE_CHECKING

from cfts_jax.models.architecture import Architecture, ExportProfile
from cfts_jax.models.pelee_text.engine import Settings
from cfts_jax.models.pelee_text.priors import LEAST_SIDE
from cfts_jax.models.pelee_text.published import PUBLISHED

if TYPE_CHECKING:
    import flax.linen as nn

    from cfts_jax.training.presets import Preset


def _network(classes: int) -> "nn.Module":
    from cfts_jax.models.pelee_text.network import PeleeTextNetwork

    return PeleeTextNetwork(classes)


def _presets() -> tuple["Preset", ...]:
    from cfts_jax.models.pelee_text.presets import PRESETS

    return PRESETS


ARCHITECTURE = Architecture(
    networks=("detect", "recognise"),
    other_outputs=1,  # the blank
    decoding=Settings(),
    network=_network,
    presets=_presets,
    export=ExportProfile(("float",), (768, 768), LEAST_SIDE, fixed_networks=("recognise",)),
    published=PUBLISHED,
    detects_alone=True,
)
