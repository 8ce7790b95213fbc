"""A recipe makes a batch from a seed and a step alone, so any worker can make it and a resumed run repeats nothing."""

from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from cfts_jax.alphabet import ASCII
from cfts_jax.annotation import Sample, split_lines
from cfts_jax.data.box_targets import box_targets, within
from cfts_jax.data.chance import Chance
from cfts_jax.data.corpus import Corpus, Shelf
from cfts_jax.data.craft_targets import craft_targets, point_targets
from cfts_jax.data.cropping import Size, stored_view, synthetic_view
from cfts_jax.data.finder_batches import mosaic
from cfts_jax.data.mosaics import joined, tiles
from cfts_jax.data.reader_batches import draw_strips, strip_rows
from cfts_jax.data.word_batches import draw_words
from cfts_jax.decode.boxes import STRIDE
from cfts_jax.errors import InputError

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
    mosaic_share: float = 0.0

    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch:
        shelves = [corpus.real or corpus.synthetic] * self.real + [corpus.synthetic] * self.synthetic
        return stack([self._crop(corpus, shelf, alphabet, chance) for shelf in shelves])

    def _crop(self, corpus: Corpus, shelf: Shelf, alphabet: str, chance: Chance) -> Batch:
        layout, views = tiles(chance, self.side, self.mosaic_share), []
        for tile in layout:
            if example := shelf.pick(chance) if shelf else None:
                sample = stored_view(chance, example, tile.size, self.text_heights, self.zoom)
            else:
                sample = synthetic_view(chance, corpus, alphabet, tile.size, self.text_heights)
            targets = craft_targets(sample, alphabet, not example or example.source.has_case)
            targets["spots"][:, :2] += (tile.left // STRIDE, tile.top // STRIDE)
            views.append({"pictures": sample.image, **targets})
        spots = np.concatenate([view.pop("spots") for view in views])
        return joined(layout, views) | point_targets(spots, self.most_points)


@dataclass(frozen=True)
class DetectorRecipe:
    """Pelee-Text's squares. Synthetic ones come from SynthText where the data has it, else from our synthesiser."""

    pictures: int = 48
    side: int = 384
    real_share: float = 1.0
    reading_side: int = 768  # views are scaled about as a picture is, when it is stretched to this square
    text_heights: tuple[float, float] = (12, 160)
    mosaic_share: float = 0.0

    def __post_init__(self) -> None:
        # In a smaller square the last map is one cell, and batch norm has too little to go on.
        if self.side < 384 or self.side % 32:
            raise InputError(f"the detector's side takes multiples of 32 from 384, not {self.side}")

    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch:
        return stack([self._square(corpus, chance) for _ in range(self.pictures)])

    def _square(self, corpus: Corpus, chance: Chance) -> Batch:
        layout = tiles(chance, self.side, self.mosaic_share)
        views = [self._view(corpus, chance, tile.size) for tile in layout]
        labels = [label for tile, view in zip(layout, views, strict=True) for label in within(tile, view.labels)]
        return joined(layout, [{"pictures": view.image} for view in views]) | box_targets(labels, self.side)

    def _view(self, corpus: Corpus, chance: Chance, size: Size) -> Sample:
        shelf = corpus.real if corpus.real and chance.happens(self.real_share) else corpus.synthetic
        if not shelf:
            return synthetic_view(chance, corpus, ASCII, size, self.text_heights)
        example = shelf.pick(chance)
        height, width = example.sample.image.shape[:2]
        zoom, aspect = min(self.reading_side / (height * width) ** 0.5, 2), min(max(width / height, 0.5), 2)
        view = stored_view(chance, example, size, self.text_heights, zoom, aspect)
        return Sample(view.image, split_lines(view.labels)) if example.source.has_lines else view


@dataclass(frozen=True)
class WordRecipe:
    """Single words for CRNN."""

    words: int = 256
    real_word_share: float = 0.4
    hardness: float = 1.0

    def batch(self, corpus: Corpus, alphabet: str, chance: Chance) -> Batch:
        return stack(
            list(islice(draw_words(chance, corpus, alphabet, self.real_word_share, self.hardness), self.words))
        )
