"""What `--preset` chooses, and how `--set` changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from cfts_jax.alphabet import ASCII, CASELESS, WESTERN
from cfts_jax.data.recipes import DetectorRecipe, FastRecipe, PaperRecipe, WordRecipe
from cfts_jax.errors import InputError
from cfts_jax.settings import has_setting, with_changes
from cfts_jax.training.tasks import DetectorTask, FastTask, PaperTask, RecogniserTask, Relabelling, Task


@dataclass(frozen=True)
class Stage:
    task: Task
    until: float = 1.0  # the share of the run at which it ends
    self_labelled: bool = False  # whether it begins by relabelling the real words
    # On the "steps" schedule: its share of the learning rate, and the shares of the stage at which that falls tenfold.
    rate: float = 1.0
    drops: tuple[float, ...] = ()


@dataclass(frozen=True)
class Preset:
    name: str
    architecture: str
    alphabet: str
    stages: tuple[Stage, ...]
    steps: int
    optimiser: Literal["adam", "muon", "sgd"]
    learning_rate: float
    weight_decay: float = 0.0
    self_labelling: bool = True
    network: dict[str, Any] = field(default_factory=dict)
    decoding: dict[str, Any] = field(default_factory=dict)
    on_cpu: dict[str, Any] = field(default_factory=dict)  # changes that apply where there is no accelerator
    accelerator_parts: int = 1  # batches of the recipe that each GPU or TPU core takes in a step
    schedule: Literal["linear", "steps"] = "linear"


def _two_stages(task: PaperTask) -> tuple[Stage, ...]:
    return Stage(task, 0.6), Stage(task, 0.8, self_labelled=True), Stage(task, 1.0, self_labelled=True)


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

# Table II, with its lengths for ICDAR 2015 (80,000, 12,000 and 18,000 steps), and then CRNN.
PELEE_TEXT = Preset(
    "pelee-text",
    "pelee-text",
    CASELESS,
    (
        Stage(DetectorTask(DetectorRecipe(real_share=0.0), 3, 0.8), 0.4, drops=(60 / 80,)),
        Stage(DetectorTask(DetectorRecipe(), 3, 0.2), 0.46, drops=(4 / 12, 8 / 12)),
        Stage(DetectorTask(DetectorRecipe(pictures=10, side=768), 6, 1.0), 0.55, rate=0.1, drops=(10 / 18,)),
        Stage(RecogniserTask(WordRecipe()), rate=4.0, drops=(0.6, 0.85)),
    ),
    200_000,
    "sgd",
    5e-3,
    5e-4,
    schedule="steps",
    on_cpu={
        "stages.0.task.recipe.pictures": 4,
        "stages.1.task.recipe.pictures": 4,
        "stages.2.task.recipe.pictures": 1,
        "task.recipe.words": 48,
    },
)

PRESETS = {preset.name: preset for preset in (PAPER, FAST, TINY, PELEE_TEXT)}


def customised(preset: Preset, changes: Mapping[str, Any]) -> Preset:
    """Names are the preset's own fields, or begin with `network.`, `decoding.` or `stages.NUMBER.`.

    One that begins with `task.` changes every stage that has it.
    """
    for name, value in changes.items():
        if name.startswith("task."):
            stages = [index for index, stage in enumerate(preset.stages) if has_setting(stage, name)] or [0]
            preset = with_changes(preset, {f"stages.{index}.{name}": value for index in stages})
        else:
            preset = with_changes(preset, {name: value})
    if max(stage.until for stage in preset.stages) != 1:
        raise InputError("the last stage must end with the run, at until=1")
    if any(stage.self_labelled and not isinstance(stage.task, Relabelling) for stage in preset.stages):
        raise InputError(f"{preset.name} has no self-labelling")
    return preset
