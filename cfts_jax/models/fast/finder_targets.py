"""What the finder trains on: mosaics of small views, and their region, affinity and shape targets."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, Sample
from cfts_jax.arrays import Quads, Rails
from cfts_jax.augment.cropping import Range, Size, page_view, plain_view, stored_view, synthetic_view
from cfts_jax.augment.mosaics import joined, tiles
from cfts_jax.data.corpus import Corpus, Example, neighbours
from cfts_jax.geometry import fill, fill_each
from cfts_jax.models.fast.layout import CELL, CORE_HEIGHT, CORE_INSET, MAP_STRIDE, USUAL_HEIGHT
from cfts_jax.randomness import RandomGenerator

LEAST_HEIGHT = 2.5  # smaller words are ignored; those too small to read show a glance where to look closer
SHAPE_HEIGHT = 0.6  # the middle of a word's height, over which its shape is taught
GLANCE_SHARE = 0.35  # of the turned and scaled views: those at half the size
PLAIN_SHARE, TALLEST_PRINT = 0.55, 40  # of the views of print; in pixels
MOST_EMPHASIS = 2.5


def finder_targets(sample: Sample) -> dict[str, np.ndarray]:
    """`maps` holds region and affinity, from 0 to 255; `care` is 0 where the truth is unknown."""
    height, width = sample.image.shape[:2]
    region, affinity = np.zeros((2, height, width), np.uint8)
    care = np.full((height, width), 255, np.uint8)
    words: list[Rails] = []
    for label in filter(lambda label: label.text != HARD_NEGATIVE, sample.labels):
        rails = geometry.rails_of(label.polygon)
        if label.is_to_be_found and geometry.height_of(rails) >= LEAST_HEIGHT:
            words.append(rails)
        else:
            fill(care, label.polygon, 0)

    pieces, shapes = np.zeros((height // CELL, width // CELL), np.uint16), np.zeros((1, 4), np.float32)
    if words:
        quads = _Pieces(words)
        fill_each(care, quads.across(1), 255)  # even inside an ignored region
        fill_each(region, cores := quads.cores(), 255)
        fill_each(pieces, quads.across(SHAPE_HEIGHT) / CELL, np.arange(len(cores)) + 1)
        shapes = np.concatenate([shapes, quads.shapes()])
        links = np.array(list(neighbours(dict(enumerate(words))).items()), int).reshape(-1, 2)
        ends, starts = cores[quads.lasts[links[:, 0]]], cores[quads.firsts[links[:, 1]]]
        fill_each(affinity, np.stack([ends[:, 1], starts[:, 0], starts[:, 3], ends[:, 2]], 1), 255)
    maps = cv2.merge([region, affinity, care | region | affinity])
    maps = cv2.resize(maps, (width // MAP_STRIDE, height // MAP_STRIDE), interpolation=cv2.INTER_AREA)
    table = shapes.take(pieces, 0)
    return {"maps": maps[..., :2], "care": maps[..., 2], "shapes": table[..., :3], "word_weights": table[..., 3]}


class _Pieces:
    """The stretches between the rungs of all the words. Points are complex numbers, x + iy."""

    def __init__(self, words: list[Rails]) -> None:
        counts = np.array([rails.shape[1] - 1 for rails in words])
        self.lasts = counts.cumsum() - 1
        self.firsts = self.lasts + 1 - counts
        tops, bottoms = np.concatenate(words, 1) @ np.array([1, 1j])
        starts = np.arange(counts.sum()) + np.arange(len(words)).repeat(counts)
        ends = np.stack([starts, starts + 1])
        self.centres, self.rungs = (tops + bottoms)[ends] / 2, (bottoms - tops)[ends]
        steps = self.centres[1] - self.centres[0]
        self.lengths = abs(steps).clip(1e-3)
        self.directions = steps / self.lengths
        self.heights = abs((self.rungs.mean(0) * self.directions.conj()).imag).clip(2)
        self.word_lengths = np.add.reduceat(self.lengths, self.firsts).repeat(counts)

    def across(self, share: float, centres: np.ndarray | None = None) -> Quads:
        """The middle of each, with that share of its height."""
        (start, end), (first, second) = self.centres if centres is None else centres, self.rungs * share / 2
        corners = np.stack([start - first, end - second, end + second, start + first], 1)
        return np.stack([corners.real, corners.imag], -1)

    def cores(self) -> Quads:
        insets = np.minimum(CORE_INSET * self.heights, np.minimum(0.2 * self.word_lengths, self.lengths))
        centres, steps = self.centres.copy(), insets * self.directions
        centres[0, self.firsts] += steps[self.firsts]
        centres[1, self.lasts] -= steps[self.lasts]
        return self.across(CORE_HEIGHT, centres)

    def shapes(self) -> np.ndarray:
        """The shape channels and a weight: short words have few cells, and large ones are not to rule the loss."""
        emphasis = (MOST_EMPHASIS * self.heights / self.word_lengths).clip(1, MOST_EMPHASIS)
        weights, doubled = emphasis * (USUAL_HEIGHT / self.heights).clip(0.3, 1.5), self.directions**2
        return np.stack([np.log(self.heights / USUAL_HEIGHT), doubled.real, doubled.imag, weights], 1, dtype=np.float32)


def _real_view(rng: RandomGenerator, example: Example, size: Size, text_heights: Range) -> Sample:
    if not example.source.tight:
        if rng.happens(PLAIN_SHARE):
            return plain_view(rng, example, size)
        text_heights = (text_heights[0], min(text_heights[1], TALLEST_PRINT))
    return stored_view(rng, example, size, text_heights, zoom=0.5 if rng.happens(GLANCE_SHARE) else 1)


def mosaic(
    rng: RandomGenerator,
    corpus: Corpus,
    alphabet: str,
    side: int,
    real_share: float,
    page_share: float,
    text_heights: Range,
) -> dict[str, np.ndarray]:
    def view(size: Size) -> dict[str, np.ndarray]:
        if corpus.real and rng.happens(real_share):
            sample = _real_view(rng, corpus.real.pick(rng), size, text_heights)
        elif rng.happens(page_share):
            sample = page_view(rng, corpus, alphabet, size)
        else:
            sample = synthetic_view(rng, corpus, alphabet, size, (max(text_heights[0], 7), text_heights[1]))
        return {"pictures": sample.image, **finder_targets(sample)}

    layout = tiles(rng, side)
    return joined(layout, [view(tile.size) for tile in layout])
