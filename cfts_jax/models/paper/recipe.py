"""What a batch holds (section 4)."""

from dataclasses import dataclass

import numpy as np

from cfts_jax.augment.cropping import stored_view, synthetic_view
from cfts_jax.augment.mosaics import joined, tiles
from cfts_jax.data.batches import Batch, stack
from cfts_jax.data.corpus import Corpus, SamplePool
from cfts_jax.models.paper.boxes import STRIDE
from cfts_jax.models.paper.targets import craft_targets, point_targets
from cfts_jax.randomness import RandomGenerator


@dataclass(frozen=True)
class PaperRecipe:
    """Section 4's batch. Synthetic crops come from SynthText where the data has it, else from our synthesiser."""

    real: int = 3
    synthetic: int = 2
    side: int = 960
    zoom: float = 2.25  # ICDAR 2015 is read at 2880 pixels
    text_heights: tuple[float, float] = (18, 220)
    most_points: int = 1024
    mosaic_share: float = 0.0

    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch:
        pools = [corpus.real or corpus.synthetic] * self.real + [corpus.synthetic] * self.synthetic
        return stack([self._crop(corpus, pool, alphabet, rng) for pool in pools])

    def _crop(self, corpus: Corpus, pool: SamplePool, alphabet: str, rng: RandomGenerator) -> Batch:
        layout, views = tiles(rng, self.side, self.mosaic_share), []
        for tile in layout:
            if example := pool.pick(rng) if pool else None:
                sample = stored_view(rng, example, tile.size, self.text_heights, self.zoom)
            else:
                sample = synthetic_view(rng, corpus, alphabet, tile.size, self.text_heights)
            targets = craft_targets(sample, alphabet, not example or example.source.has_case)
            targets["spots"][:, :2] += (tile.left // STRIDE, tile.top // STRIDE)
            views.append({"pictures": sample.image, **targets})
        spots = np.concatenate([view.pop("spots") for view in views])
        return joined(layout, views) | point_targets(spots, self.most_points)
