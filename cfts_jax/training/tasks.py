"""A task is what the loop needs to know about a model: its batches, its inputs and its loss."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Protocol, runtime_checkable

from jaxtyping import Array, Float

from cfts_jax.data.batches import Recipe
from cfts_jax.runtime.model_folders import Model
from cfts_jax.training.self_labelling import Labeller

Losses = dict[str, Float[Array, ""]]


class Task(ABC):
    """Subclasses are frozen dataclasses, whose fields `--set task.NAME` changes."""

    subnetwork: ClassVar[str] = ""  # the member of the network that it trains; empty for the whole
    recipe: Recipe

    @abstractmethod
    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        """The network's arguments. Bytes among them are pixels, which the step normalises."""

    @abstractmethod
    def losses(self, outputs: Any, batch: dict[str, Array], alphabet: str) -> Losses:
        """Named terms, to be summed."""

    def separated(self) -> tuple["Task", ...]:
        """A task for each subnetwork that can be trained alone."""
        return (self,) if self.subnetwork else ()


@runtime_checkable
class Relabelling(Protocol):
    def labeller(self, model: Model) -> Labeller:
        """What rewrites the real samples' labels before a self-labelled stage."""
