"""A task is what the loop needs to know about a model: its batches, its inputs and its loss."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

from jaxtyping import Array

from cfts_jax.data.recipes import DetectorRecipe, FastRecipe, PaperRecipe, Recipe, WordRecipe
from cfts_jax.runtime.models import Model
from cfts_jax.training.character_points import CharacterPoints
from cfts_jax.training.false_alarms import FalseAlarms
from cfts_jax.training.fast_loss import Losses, finder_losses, reader_losses
from cfts_jax.training.paper_loss import detection_loss, recognition_loss
from cfts_jax.training.pelee_text_loss import box_losses, word_loss
from cfts_jax.training.self_labelling import Labeller


class Task(Hashable, Protocol):
    part: ClassVar[str]  # the member of the network that it trains; empty for the whole

    @property
    def recipe(self) -> Recipe: ...

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        """The network's arguments. Bytes among them are pixels, which the step normalises."""

    def losses(self, outputs: Any, batch: dict[str, Array], alphabet: str) -> Losses:
        """Named terms, to be summed."""


@runtime_checkable
class Relabelling(Protocol):
    def labeller(self, model: Model) -> Labeller:
        """What rewrites the real samples' labels before a self-labelled stage."""


@dataclass(frozen=True)
class FastTask:
    """Trains both looks in each step, so that every checkpoint is a whole model."""

    part: ClassVar[str] = ""
    recipe: FastRecipe

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return batch["pictures"], batch["strips"]

    def losses(self, outputs: tuple[Array, Array], batch: dict[str, Array], alphabet: str) -> Losses:
        return finder_losses(outputs[0], batch) | reader_losses(outputs[1], batch, alphabet)

    def labeller(self, model: Model) -> Labeller:
        return FalseAlarms(model)


@dataclass(frozen=True)
class PaperTask:
    part: ClassVar[str] = ""
    recipe: PaperRecipe
    alpha: float = 0.01

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return batch["pictures"], batch["points"]

    def losses(self, outputs: tuple[Array, Array], batch: dict[str, Array], alphabet: str) -> Losses:
        maps, logits = outputs
        return {"detection": detection_loss(maps, batch), "recognition": self.alpha * recognition_loss(logits, batch)}

    def labeller(self, model: Model) -> Labeller:
        return CharacterPoints(model)


@dataclass(frozen=True)
class DetectorTask:
    part: ClassVar[str] = "detector"
    recipe: DetectorRecipe
    negative_ratio: float
    alpha: float

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["pictures"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return box_losses(outputs[:, 0], batch, self.negative_ratio, self.alpha)


@dataclass(frozen=True)
class RecogniserTask:
    part: ClassVar[str] = "recogniser"
    recipe: WordRecipe

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["words"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return {"characters": word_loss(outputs[:, 0], batch)}
