"""What the finder trains on: mosaics of small views, and their region, affinity and shape targets."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, ILLEGIBLE, Sample
from cfts_jax.arrays import Points, Rails
from cfts_jax.augment.cropping import Range, Size, stored_view, synthetic_view
from cfts_jax.augment.mosaics import joined, tiles
from cfts_jax.data.corpus import Corpus, neighbours
from cfts_jax.geometry import fill
from cfts_jax.models.fast.layout import CELL, CORE_HEIGHT, CORE_INSET, MAP_STRIDE, USUAL_HEIGHT
from cfts_jax.randomness import RandomGenerator

LEAST_HEIGHT = 5.5  # smaller words are ignored


def finder_targets(sample: Sample) -> dict[str, np.ndarray]:
    """`maps` holds region and affinity, from 0 to 255; `care` is 0 where the truth is unknown."""
    height, width = sample.image.shape[:2]
    region, affinity = np.zeros((2, height, width), np.uint8)
    care = np.full((height, width), 255, np.uint8)
    pieces = np.zeros((height // CELL, width // CELL), np.uint16)
    shapes: list[tuple[float, ...]] = [(0.0, 0.0, 0.0, 0.0)]
    words: dict[int, Rails] = {}
    cores: dict[int, Rails] = {}
    for label in sample.labels:
        if not label.legible:
            fill(care, label.polygon, 0)
    for index, label in enumerate(sample.labels):
        if label.text in (ILLEGIBLE, HARD_NEGATIVE):
            continue
        rails = geometry.rails_of(label.polygon)
        text_height, length = geometry.height_of(rails), geometry.distances_along(rails)[-1]
        if text_height < LEAST_HEIGHT:
            fill(care, label.polygon, 0)
            continue
        words[index] = rails
        fill(care, label.polygon, 255)  # even inside an ignored region
        inset = min(CORE_INSET * text_height, 0.2 * length)
        cores[index] = core = _middle(geometry.section(rails, inset, length - inset), CORE_HEIGHT)
        fill(region, geometry.polygon_of(core), 255)
        # A short word has few cells, and matters as much as a long one.
        emphasis = min(max(2.5 * text_height / max(length, 1), 1), 2.5)
        for quad in geometry.quads_of(_middle(rails, 0.6)):
            *shape, weight = _shape(quad, 0.6)
            shapes.append((*shape, emphasis * weight))
            fill(pieces, quad / CELL, len(shapes) - 1)
    for word, follower in neighbours(words).items():
        fill(affinity, geometry.polygon_of(np.stack([cores[word][:, -1], cores[follower][:, 0]], 1)), 255)
    maps = cv2.merge([region, affinity, care | region | affinity])
    maps = cv2.resize(maps, (width // MAP_STRIDE, height // MAP_STRIDE), interpolation=cv2.INTER_AREA)
    table = np.array(shapes, np.float32).take(pieces, 0)
    return {"maps": maps[..., :2], "care": maps[..., 2], "shapes": table[..., :3], "word_weights": table[..., 3]}


def _middle(rails: Rails, share: float) -> Rails:
    return geometry.across(rails, (1 - share) / 2, (1 + share) / 2)


def _shape(quad: Points, share: float) -> tuple[float, float, float, float]:
    """The shape channels for a piece of a word's middle, and a weight that keeps large words from ruling the loss."""
    a, b, c, d = (complex(x, y) for x, y in quad.tolist())
    direction = b - a + c - d or 1
    direction /= abs(direction)
    height = max(abs(((d - a + c - b) / 2 / direction).imag) / share, 2)
    doubled = direction**2
    return float(np.log(height / USUAL_HEIGHT)), doubled.real, doubled.imag, min(max(USUAL_HEIGHT / height, 0.3), 1.5)


def mosaic(
    rng: RandomGenerator, corpus: Corpus, alphabet: str, side: int, real_share: float, text_heights: Range
) -> dict[str, np.ndarray]:
    def view(size: Size) -> dict[str, np.ndarray]:
        if corpus.real and rng.happens(real_share):
            sample = stored_view(rng, corpus.real.pick(rng), size, text_heights)
        else:
            sample = synthetic_view(rng, corpus, alphabet, size, text_heights)
        return {"pictures": sample.image, **finder_targets(sample)}

    layout = tiles(rng, side)
    return joined(layout, [view(tile.size) for tile in layout])
