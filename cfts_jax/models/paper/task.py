"""Training the one network, on equation 3."""

from dataclasses import dataclass

from jaxtyping import Array

from cfts_jax.models.paper.character_points import CharacterPoints
from cfts_jax.models.paper.loss import detection_loss, recognition_loss
from cfts_jax.models.paper.recipe import PaperRecipe
from cfts_jax.runtime.model_folders import Model
from cfts_jax.training.self_labelling import Labeller
from cfts_jax.training.tasks import Losses, Task


@dataclass(frozen=True)
class PaperTask(Task):
    recipe: PaperRecipe
    alpha: float = 0.01

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return batch["pictures"], batch["points"]

    def losses(self, outputs: tuple[Array, Array], batch: dict[str, Array], alphabet: str) -> Losses:
        maps, logits = outputs
        return {"detection": detection_loss(maps, batch), "recognition": self.alpha * recognition_loss(logits, batch)}

    def labeller(self, model: Model) -> Labeller:
        return CharacterPoints(model)
