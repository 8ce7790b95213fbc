"""A recipe makes a batch from a seed and a step alone, so any worker can make it and a resumed run repeats nothing."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cfts_jax.data.chance import Chance
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.craft_targets import craft_targets
from cfts_jax.data.cropping import stored_view, synthetic_view
from cfts_jax.data.finder_batches import mosaic
from cfts_jax.data.reader_batches import draw_strips, strip_rows

Batch = dict[str, np.ndarray]


class Recipe(Protocol):
    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch: ...


def make_batch(recipe: Recipe, corpus: Corpus, alphabet: str, seed: int, step: int, index: int) -> Batch:
    """The part of a step's batch that goes to device number `index`."""
    return recipe.batch(corpus, alphabet, Chance(f"{seed} {step} {index}"))


def stack(examples: list[Batch]) -> Batch:
    return {name: np.stack([example[name] for example in examples]) for name in examples[0]}


@dataclass(frozen=True)
class FastRecipe:
    """Mosaics for the finder, and rows of strips for the reader."""

    pictures: int = 6
    side: int = 320
    real_picture_share: float = 0.78
    text_heights: tuple[float, float] = (8, 110)
    rows: int = 30
    row_width: int = 384
    real_strip_share: float = 0.5
    hardness: float = 1.0

    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch:
        mosaics = [
            mosaic(chance, corpus, alphabet, self.side, self.real_picture_share, self.text_heights)
            for _ in range(self.pictures)
        ]
        strips = draw_strips(chance, corpus, alphabet, self.real_strip_share, self.hardness)
        return stack(mosaics) | strip_rows(strips, alphabet, self.rows, self.row_width)


@dataclass(frozen=True)
class PaperRecipe:
    """Section 4's batch. Synthetic crops come from SynthText where the data has it, else from our synthesiser."""

    real: int = 3
    synthetic: int = 2
    side: int = 960
    zoom: float = 2.25  # ICDAR 2015 is read at 2880 pixels
    text_heights: tuple[float, float] = (18, 220)
    most_points: int = 1024

    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch:
        crops, size = [], (self.side, self.side)
        for index in range(self.real + self.synthetic):
            shelf = corpus.real if index < self.real and corpus.real else corpus.synthetic
            example = shelf.pick(chance) if shelf else None
            if example:
                sample = stored_view(chance, example, size, self.text_heights, self.zoom)
            else:
                sample = synthetic_view(chance, corpus, alphabet, size, self.text_heights)
            targets = craft_targets(sample, alphabet, self.most_points, not example or example.source.has_case)
            crops.append({"pictures": sample.image, **targets})
        return stack(crops)
