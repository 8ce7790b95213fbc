"""Training the finder and the reader, together or alone."""

from dataclasses import dataclass, replace

from jaxtyping import Array

from cfts_jax.models.fast.hard_negatives import HardNegatives
from cfts_jax.models.fast.loss import finder_losses, reader_losses
from cfts_jax.models.fast.recipe import FastRecipe
from cfts_jax.runtime.model_folders import Model
from cfts_jax.training.self_labelling import Labeller
from cfts_jax.training.tasks import Losses, Task


@dataclass(frozen=True)
class _MiningTask(Task):
    recipe: FastRecipe

    def labeller(self, model: Model) -> Labeller:
        return HardNegatives(model)


class FastTask(_MiningTask):
    """Both networks in each step, so that every checkpoint is a whole model."""

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return batch["pictures"], batch["strips"]

    def losses(self, outputs: tuple[Array, Array], batch: dict[str, Array], alphabet: str) -> Losses:
        return finder_losses(outputs[0], batch) | reader_losses(outputs[1], batch, alphabet)

    def separated(self) -> tuple[Task, ...]:
        return FinderTask(replace(self.recipe, rows=0)), ReaderTask(replace(self.recipe, pictures=0))


class FinderTask(_MiningTask):
    subnetwork = "finder"

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["pictures"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return finder_losses(outputs, batch)


class ReaderTask(_MiningTask):
    subnetwork = "reader"

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["strips"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return reader_losses(outputs, batch, alphabet)
