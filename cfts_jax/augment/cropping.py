"""Random views of stored samples, and of synthetic ones."""

import math
from functools import partial

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label, Sample
from cfts_jax.augment.degrading import degrade, recolour
from cfts_jax.data.corpus import Corpus, Example
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.blocks import shifted
from cfts_jax.synth.pages import draw_page
from cfts_jax.synth.scenes import draw_scene

Size = tuple[int, int]  # height, width
Range = tuple[float, float]


def stored_view(
    rng: RandomGenerator, example: Example, size: Size, text_heights: Range, zoom: float = 1.0, aspect: float = 1.0
) -> Sample:
    """A turned, scaled and recoloured crop, usually around a word.

    `zoom` is the usual scale, and `aspect` how much more the height is usually scaled than the width.
    """
    height, width = size
    image, labels = example.sample.image, example.sample.labels
    scale = zoom * rng.log_uniform(0.65, 1.5)
    if example.hard_negatives and rng.happens(0.3):
        focus = rng.choice(example.hard_negatives).polygon.mean(0)
    elif example.outlined and rng.happens(0.83):
        polygon = labels[example.pick_word(rng, example.outlined)].polygon
        text_height = max(geometry.height_of(geometry.rails_of(polygon)), 2)
        if rng.happens(0.3) or not text_heights[0] < scale * text_height < text_heights[1]:
            wanted = min(rng.log_uniform(*text_heights), 0.7 * min(size))
            scale = min(max(wanted / text_height, 0.15), 3 * zoom)
        focus = polygon.mean(0)
    else:
        focus = np.array([rng.uniform(0, image.shape[1]), rng.uniform(0, image.shape[0])])
    angle = rng.text_angle() if rng.happens(0.6) else 0.0
    cos, sin, stretch = math.cos(angle), math.sin(angle), rng.log_uniform(0.87, 1.15) / aspect**0.5
    linear = scale * np.array([[cos, -sin], [sin, cos]]) @ np.array([[stretch, rng.gauss(0, 0.04)], [0, 1 / stretch]])
    place = np.array([rng.uniform(0.2, 0.8) * width, rng.uniform(0.15, 0.85) * height])
    matrix = np.column_stack([linear, place - linear @ focus])

    fineness = 2 if scale < 0.6 else 1
    view = cv2.warpAffine(
        image,
        geometry.on_pixel_centres(matrix * fineness),
        (width * fineness, height * fineness),
        borderMode=cv2.BORDER_REPLICATE,
    )
    view = recolour(rng, cv2.resize(view, (width, height), interpolation=cv2.INTER_AREA))
    if rng.happens(0.25):
        view = degrade(rng, view, 0.9)

    seen = geometry.transform(cv2.invertAffineTransform(matrix), geometry.box_polygon(0, 0, width, height))
    return Sample(view, [label.moved(partial(geometry.transform, matrix)) for label in example.labels_near(seen)])


def plain_view(rng: RandomGenerator, example: Example, size: Size) -> Sample:
    """A recoloured crop that keeps its pixels, as crisp as a screen drew them."""
    image = example.sample.image
    top, left = (rng.randint(0, max(side - wanted, 0)) for side, wanted in zip(image.shape, size, strict=False))
    piece = image[top : top + size[0], left : left + size[1]]
    view = cv2.copyMakeBorder(piece, 0, size[0] - piece.shape[0], 0, size[1] - piece.shape[1], cv2.BORDER_REPLICATE)
    seen = geometry.box_polygon(left, top, left + size[1], top + size[0])
    return Sample(recolour(rng, view), shifted(example.labels_near(seen), -left, -top))


def synthetic_view(rng: RandomGenerator, corpus: Corpus, alphabet: str, size: Size, text_heights: Range) -> Sample:
    heights = (text_heights[0], min(text_heights[1], 0.8 * size[0]))
    scene = draw_scene(rng, corpus.assets, alphabet, size, heights)
    return Sample(degrade(rng, scene.image, text_heights[0] / 8), scene.labels)


def page_view(rng: RandomGenerator, corpus: Corpus, alphabet: str, size: Size) -> Sample:
    """A synthetic screen or page: as it was drawn, at half the size, or turned and scanned."""
    kind, page = rng.random(), draw_page(rng, corpus.assets.writer(alphabet), size)
    if kind < 0.5:
        return page
    angle = rng.gauss(0, 0.02) if kind < 0.9 else rng.choice((1, 2, 3)) * math.pi / 2 + rng.gauss(0, 0.1)
    scale = rng.uniform(0.3, 0.6) if kind < 0.65 else 1
    matrix = cv2.getRotationMatrix2D((size[1] / 2, size[0] / 2), math.degrees(angle), scale)
    soft = cv2.GaussianBlur(page.image, (0, 0), 0.35 / scale) if scale < 1 else page.image
    paper = np.median(page.image[::8, ::8], (0, 1)).tolist()
    view = cv2.warpAffine(soft, geometry.on_pixel_centres(matrix), size[::-1], borderValue=paper)
    labels = [label.moved(partial(geometry.transform, matrix)) for label in _within(page)]
    return Sample(degrade(rng, view, 0.9 * scale), labels)


def _within(page: Sample) -> list[Label]:
    """The labels of a page's level words, cut off at its edges."""
    cut = [Label(label.text, label.polygon.clip(0, page.image.shape[1::-1])) for label in page.labels]
    return [label for label in cut if np.ptp(label.polygon, 0).min() > 1]
