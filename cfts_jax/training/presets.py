"""What `--preset` chooses, and how `--set` changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from cfts_jax.alphabet import ASCII, WESTERN
from cfts_jax.data.recipes import FastRecipe, PaperRecipe
from cfts_jax.settings import with_changes
from cfts_jax.training.tasks import FastTask, PaperTask, Task


@dataclass(frozen=True)
class Stage:
    task: Task
    until: float = 1.0  # the share of the run at which it ends
    self_labelled: bool = False  # whether it begins by relabelling the real words


@dataclass(frozen=True)
class Preset:
    name: str
    architecture: str
    alphabet: str
    stages: tuple[Stage, ...]
    steps: int
    optimiser: Literal["adam", "muon"]
    learning_rate: float
    weight_decay: float = 0.0
    self_labelling: bool = True
    network: dict[str, Any] = field(default_factory=dict)
    decoding: dict[str, Any] = field(default_factory=dict)
    on_cpu: dict[str, Any] = field(default_factory=dict)  # changes that apply where there is no accelerator
    accelerator_parts: int = 1  # batches of the recipe that each GPU or TPU core takes in a step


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

# On a CPU, five crops of 960 pixels take 22 GB.
PAPER = Preset(
    "paper",
    "paper",
    ASCII,
    _two_stages(PaperTask(PaperRecipe())),
    100_000,
    "adam",
    1e-3,
    on_cpu={"task.recipe.side": 384},
)

PRESETS = {preset.name: preset for preset in (PAPER, FAST, TINY)}


def customised(preset: Preset, changes: Mapping[str, Any]) -> Preset:
    """Names are the preset's own fields, or begin with `network.`, `decoding.`, `task.` or `task.recipe.`."""
    for_tasks = {name: value for name, value in changes.items() if name.startswith("task.")}
    preset = with_changes(preset, {name: value for name, value in changes.items() if name not in for_tasks})
    return replace(preset, stages=tuple(with_changes(stage, for_tasks) for stage in preset.stages))
