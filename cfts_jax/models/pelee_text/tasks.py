"""Training the detector and CRNN, each in stages of its own."""

from dataclasses import dataclass

from jaxtyping import Array

from cfts_jax.models.pelee_text.loss import box_losses, word_loss
from cfts_jax.models.pelee_text.recipes import DetectorRecipe, WordRecipe
from cfts_jax.training.tasks import Losses, Task


@dataclass(frozen=True)
class DetectorTask(Task):
    subnetwork = "detector"
    recipe: DetectorRecipe
    negative_ratio: float
    alpha: float

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["pictures"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return box_losses(outputs[:, 0], batch, self.negative_ratio, self.alpha)


@dataclass(frozen=True)
class RecogniserTask(Task):
    subnetwork = "recogniser"
    recipe: WordRecipe

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["words"],)

    def losses(self, outputs: Array, batch: dict[str, Array], alphabet: str) -> Losses:
        return {"characters": word_loss(outputs[:, 0], batch)}
