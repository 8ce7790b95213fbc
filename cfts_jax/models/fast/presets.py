"""What `--preset` offers for this model."""

from dataclasses import replace

from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.models.fast.tasks import FastTask
from cfts_jax.text.alphabet import ASCII, EUROPEAN
from cfts_jax.training.presets import Preset, Stage

# Hard negatives are mined anew at the start of each stage but the first.
STAGES = tuple(Stage(FastTask(FastRecipe()), until, self_labelled=until > 0.2) for until in (0.2, 0.45, 0.7, 1.0))

FAST = Preset(
    "fast",
    "fast",
    EUROPEAN,
    STAGES,
    130_000,
    "muon",
    3e-3,
    0.03,
    network={"reader_widths": (32, 64, 96, 256), "line_layers": 5, "dilations": (1, 2, 4, 8)},
    accelerator_parts=4,
)

EASY = FastRecipe(
    pictures=3, side=192, page_share=0, text_heights=(12, 60), rows=12, row_width=384, print_share=0.15, hardness=0.4
)
TINY = replace(
    FAST,
    name="tiny",
    alphabet=" " + ASCII,
    stages=(Stage(FastTask(EASY)),),
    steps=1500,
    learning_rate=6e-3,
    weight_decay=0.06,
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
