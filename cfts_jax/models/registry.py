"""The one list of models. A model's folder is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from cfts_jax.errors import InputError
from cfts_jax.models.architecture import Architecture

if TYPE_CHECKING:
    from cfts_jax.training.presets import Preset

PACKAGES = {
    "paper": "cfts_jax.models.paper",
    "fast": "cfts_jax.models.fast",
    "east-asian": "cfts_jax.models.fast.east_asian",
    "pelee-text": "cfts_jax.models.pelee_text",
}
REFERENCE = "paper"  # trained by default, and the one whose published figures others stand beside


def architecture(name: str) -> Architecture:
    if name not in PACKAGES:
        raise InputError(f"there is no architecture {name}; there are {', '.join(PACKAGES)}")
    return import_module(PACKAGES[name]).ARCHITECTURE


def presets() -> dict[str, "Preset"]:
    return {preset.name: preset for name in PACKAGES for preset in architecture(name).presets()}
