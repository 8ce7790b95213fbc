"""What `--preset` offers for this model."""

from dataclasses import replace

from cfts_jax.models.paper.recipe import PaperRecipe
from cfts_jax.models.paper.task import PaperTask
from cfts_jax.text.alphabet import ASCII
from cfts_jax.training.presets import Preset, Stage


def _two_stages(task: PaperTask) -> tuple[Stage, ...]:
    return Stage(task, 0.6), Stage(task, 0.8, self_labelled=True), Stage(task, 1.0, self_labelled=True)


# On a CPU, five crops of 960 pixels take 22 GB, and mosaics of smaller text show more characters in the same time.
PAPER = Preset(
    "paper",
    "paper",
    ASCII,
    _two_stages(PaperTask(PaperRecipe())),
    100_000,
    "adam",
    1e-3,
    on_cpu={
        "task.recipe.side": 384,
        "task.recipe.mosaic_share": 1.0,
        "task.recipe.zoom": 1.6,
        "task.recipe.text_heights": [15, 80],
        "task.recipe.most_points": 256,
    },
)

# These depart from the paper in their optimiser and their batch, three small mosaics, to learn more on a CPU.
_SMALL_TEXT = PaperRecipe(
    real=2, synthetic=1, side=384, zoom=1.6, text_heights=(15, 80), most_points=256, mosaic_share=1.0
)
_LARGER_TEXT = replace(_SMALL_TEXT, zoom=1.9, text_heights=(15, 110))

PAPER_CPU = Preset(
    "paper-cpu",
    "paper",
    ASCII,
    (Stage(PaperTask(_SMALL_TEXT), 6 / 7), Stage(PaperTask(_LARGER_TEXT), self_labelled=True)),
    7000,
    "muon",
    3e-3,
    0.05,
)

PRESETS = (PAPER, PAPER_CPU)
