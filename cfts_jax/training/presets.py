"""What `--preset` chooses, and how `--set` changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from cfts_jax.errors import InputError
from cfts_jax.settings import has_setting, with_changes
from cfts_jax.training.tasks import Relabelling, Task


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
    rates: dict[str, float] = field(default_factory=dict)  # on the linear schedule: shares of the rate, by subnetwork
    continues: bool = False  # it is meant for --init, which so leaves its length, rate and self-labelling alone
    only: str = ""  # the one subnetwork to train

    def trained_stages(self) -> tuple[Stage, ...]:
        """With `only`, the stages that train that subnetwork, stretched over the whole run."""
        if not self.only:
            return self.stages
        kept, done, spanned = [], 0.0, 0.0
        for stage in self.stages:
            length, done = max(stage.until - done, 0), max(stage.until, done)
            for task in (task for task in stage.task.separated() if task.subnetwork == self.only):
                kept.append(replace(stage, task=task, until=(spanned := spanned + length)))
        if not spanned:
            names = sorted({task.subnetwork for stage in self.stages for task in stage.task.separated()})
            raise InputError(
                f"{self.name} cannot train only {self.only}; its subnetworks are: {', '.join(names) or 'none'}"
            )
        return tuple(replace(stage, until=stage.until / spanned) for stage in kept)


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
