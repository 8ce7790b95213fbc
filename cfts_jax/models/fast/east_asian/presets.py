"""What the second reader trains on, and for how long."""

from dataclasses import dataclass

from jaxtyping import Array

from cfts_jax.data.batches import Batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.models.fast.east_asian import loss
from cfts_jax.models.fast.east_asian.network import Classifier, Frames
from cfts_jax.models.fast.east_asian.strip_mix import EastAsianStripMix
from cfts_jax.models.fast.reader_targets import strip_rows
from cfts_jax.randomness import RandomGenerator
from cfts_jax.text.east_asian import standard_alphabet
from cfts_jax.training.presets import Preset, Stage
from cfts_jax.training.tasks import Losses, Task


@dataclass(frozen=True)
class EastAsianRecipe:
    rows: int = 16
    row_width: int = 768
    real_strip_share: float = 0.08
    print_share: float = 0.85  # of the synthetic strips; the rest are signs
    hardness: float = 0.9

    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch:
        strips = EastAsianStripMix(rng, corpus, alphabet, self.real_strip_share, self.print_share, self.hardness)
        return strip_rows(strips.draw, alphabet, self.rows, self.row_width)


@dataclass(frozen=True)
class EastAsianTask(Task):
    recipe: EastAsianRecipe

    def inputs(self, batch: dict[str, Array]) -> tuple[Array, ...]:
        return (batch["strips"],)

    def losses(self, outputs: tuple[Frames, Classifier], batch: dict[str, Array], alphabet: str) -> Losses:
        return loss.losses(*outputs, batch, alphabet)


TASK = EastAsianTask(EastAsianRecipe())
EAST_ASIAN = Preset(
    "east-asian", "east-asian", standard_alphabet(), (Stage(TASK),), 25_000, "muon", 3e-3, 0.03, accelerator_parts=10
)
PRESETS = (EAST_ASIAN,)
