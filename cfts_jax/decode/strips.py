"""Straightening a run of text into the strip that the reader sees."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Grey, Rails, Rgb
from cfts_jax.decode.layout import FRAME, STRIP_HEIGHT, STRIP_STRETCH, STRIP_TEXT_HEIGHT

SIDE_MARGIN = (STRIP_HEIGHT / STRIP_TEXT_HEIGHT - 1) / 2
WIDEST = 32_000  # OpenCV's remap takes no side of 32,767 or more
CONTRAST = 48.0  # the standard deviation of every strip


def strip_width(length: float, height: float) -> int:
    """The width for a stretch of picture of that length, holding text of that height."""
    frames = round(length / max(height, 1.0) * STRIP_TEXT_HEIGHT * STRIP_STRETCH / FRAME)
    return min(max(3, frames) * FRAME, WIDEST)


def straighten(image: Rgb | Grey, rails: Rails, start: float, end: float, width: int) -> Rgb | Grey:
    """Cuts the strip between two distances along the rails."""
    return remap_along(image, rails, (start, end), SIDE_MARGIN, (STRIP_HEIGHT, width))


def remap_along(
    image: Rgb | Grey, rails: Rails, span: tuple[float, float], side_margin: float, size: tuple[int, int]
) -> Rgb | Grey:
    """A span of the rails, with so many text heights above and below, as a picture of (height, width) `size`."""
    # Large text is sampled finely and then averaged, or thin strokes would fall between samples.
    fineness = round(geometry.height_of(rails) * (1 + 2 * side_margin) / size[0])
    fineness = max(1, min(fineness, 4, WIDEST // size[1]))
    rows, columns = size[0] * fineness, size[1] * fineness
    rungs = geometry.rungs_at(rails, span[0] + (np.arange(columns) + 0.5) * ((span[1] - span[0]) / columns))
    down = (np.arange(rows, dtype=np.float32) + 0.5) * ((1 + 2 * side_margin) / rows) - side_margin
    if max(image.shape) > WIDEST:
        image, rungs = _window(image, rungs)
    grid = np.stack([1 - down, down], 1) @ (rungs.reshape(2, -1) - 0.5).astype(np.float32)
    strip = cv2.remap(image, grid.reshape(rows, columns, 2), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return strip if fineness == 1 else cv2.resize(strip, size[::-1], interpolation=cv2.INTER_AREA)


def _window(image: Rgb | Grey, rungs: Rails) -> tuple[Rgb | Grey, Rails]:
    corner = (rungs.mean((0, 1)) - WIDEST / 2).clip(0).astype(int)
    return image[corner[1] : corner[1] + WIDEST, corner[0] : corner[0] + WIDEST], rungs - corner


def standardise(strip: Grey) -> Grey:
    """Gives faint and bold strips the same mean and contrast."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(strip))
    gain = CONTRAST / (deviation + 2)
    return cv2.addWeighted(strip, gain, strip, 0, 128 - gain * mean)
