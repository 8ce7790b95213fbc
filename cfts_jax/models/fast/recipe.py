"""What a batch holds."""

from dataclasses import dataclass

from cfts_jax.data.batches import Batch, stack
from cfts_jax.data.corpus import Corpus
from cfts_jax.models.fast.finder_targets import mosaic
from cfts_jax.models.fast.reader_targets import strip_rows
from cfts_jax.models.fast.strip_mix import StripMix
from cfts_jax.randomness import RandomGenerator


@dataclass(frozen=True)
class FastRecipe:
    """Mosaics for the finder, and rows of strips for the reader."""

    pictures: int = 7
    side: int = 320
    real_picture_share: float = 0.74
    page_share: float = 0.45  # of the synthetic views; the rest are scenes
    text_heights: tuple[float, float] = (4, 100)
    rows: int = 15
    row_width: int = 768
    real_strip_share: float = 0.36
    print_share: float = 0.58  # of the synthetic strips; the rest are signs
    hardness: float = 1.0

    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch:
        mosaics = [
            mosaic(rng, corpus, alphabet, self.side, self.real_picture_share, self.page_share, self.text_heights)
            for _ in range(self.pictures)
        ]
        strips = StripMix(rng, corpus, alphabet, self.real_strip_share, self.print_share, self.hardness)
        rows = strip_rows(strips.draw, alphabet, self.rows, self.row_width) if self.rows else {}
        return (stack(mosaics) if mosaics else {}) | rows
