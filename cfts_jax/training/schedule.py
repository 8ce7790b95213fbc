"""Where a run is: its progress, its stage, and its share of the peak learning rate."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from cfts_jax.training.presets import Preset, Stage

WARM_UP_STEPS = 100
DECAY_SHARE = 0.7


@dataclass
class Position:
    step: int = 0
    seconds: float = 0.0  # spent on steps, over all the pieces of the run
    furthest_stage: int = 0
    warm_up_from: int = 0  # the step at which the run began, or last changed its length or data
    usual_gradient_norm: float = 0.0
    skipped_steps: int = 0


class Course(Protocol):
    def progress(self, position: Position) -> float: ...

    def stage(self, position: Position) -> int | None:
        """Its number, or None at the end."""

    def rate(self, position: Position) -> float: ...


@dataclass(frozen=True)
class Schedule:
    preset: Preset
    minutes: float | None = None

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        return self.preset.trained_stages()

    def progress(self, position: Position) -> float:
        return position.seconds / 60 / self.minutes if self.minutes else position.step / self.preset.steps

    def stage(self, position: Position) -> int | None:
        """A run that was lengthened falls back in progress, but takes no subnetwork back to an earlier stage."""
        progress = self.progress(position)
        if progress >= 1:
            return None
        due = next(number for number, stage in enumerate(self.stages) if progress < stage.until)
        reached = [number for number in self._alike(due) if due <= number <= max(due, position.furthest_stage)]
        return max(reached, key=lambda number: self.stages[number].until)

    def rate(self, position: Position) -> float:
        if (number := self.stage(position)) is None:
            return 0.0
        stage, progress = self.stages[number], self.progress(position)
        warm_up = min((position.step - position.warm_up_from + 1) / WARM_UP_STEPS, 1.0)
        if self.preset.schedule == "steps":
            gone = self._share_of([number], progress)
            return warm_up * stage.rate * 0.1 ** sum(gone >= drop for drop in stage.drops)
        # A plateau, then a straight line to zero, over all the stages that train the same subnetwork.
        descent = max(1 - self._share_of(self._alike(number), progress), 0) / DECAY_SHARE
        return min(warm_up, descent) * self.preset.rates.get(stage.task.subnetwork, 1)

    def _alike(self, number: int) -> list[int]:
        subnetwork = self.stages[number].task.subnetwork
        return [other for other, stage in enumerate(self.stages) if stage.task.subnetwork == subnetwork]

    def _share_of(self, numbers: list[int], progress: float) -> float:
        start = max((stage.until for stage in self.stages[: numbers[0]]), default=0.0)
        return (progress - start) / (max(self.stages[number].until for number in numbers) - start)


@dataclass(frozen=True)
class CoolDown:
    """Stays in the stage that a run has reached, and takes its rate straight to zero."""

    schedule: Schedule
    start: Position
    steps: int

    def progress(self, position: Position) -> float:
        return (position.step - self.start.step) / self.steps

    def stage(self, position: Position) -> int | None:
        return self.schedule.stage(self.start) if self.progress(position) < 1 else None

    def rate(self, position: Position) -> float:
        return self.schedule.rate(self.start) * (1 - self.progress(position))
