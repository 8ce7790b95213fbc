"""What `--preset` offers for this model."""

from dataclasses import replace

from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.models.fast.tasks import FastTask
from cfts_jax.text.alphabet import ASCII, WESTERN
from cfts_jax.training.presets import Preset, Stage

FAST = Preset(
    "fast",
    "fast",
    WESTERN,
    (Stage(FastTask(FastRecipe()), 0.2), Stage(FastTask(FastRecipe()), self_labelled=True)),
    30_000,
    "muon",
    3e-3,
    0.06,
    accelerator_parts=4,
)

TINY = replace(
    FAST,
    name="tiny",
    alphabet=" " + ASCII,
    stages=(Stage(FastTask(FastRecipe(pictures=3, side=192, text_heights=(12, 60), rows=12, hardness=0.4))),),
    steps=1500,
    learning_rate=6e-3,
    network={
        "finder_widths": (24, 32, 48),
        "dense_layers": (0, 0, 1),
        "growth": 32,
        "decoder_widths": (32, 24),
        "reader_widths": (16, 32, 48, 96),
        "line_layers": 2,
    },
)

PRESETS = (FAST, TINY)
