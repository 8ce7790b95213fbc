"""Straightening a text line into the strip that a recogniser sees."""

from typing import Any

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import PIXEL_ZERO, Grey, Rails, Rgb

STRIP_HEIGHT = 32
STRIP_TEXT_HEIGHT = 24
STRIP_STRETCH = 1.1  # so that narrow letters get two frames each
STRIP_END_MARGIN = 0.3  # in text heights
COMFORTABLE_PITCH = 14  # strip pixels for each character
FRAME = 4  # strip pixels for each output of a recogniser
SIDE_MARGIN = (STRIP_HEIGHT / STRIP_TEXT_HEIGHT - 1) / 2
WIDEST = 32_000  # OpenCV's remap takes no side of 32,767 or more
CONTRAST = 48.0  # the standard deviation of every strip
CROP_INSET = 0.08  # of a crop's height: the margin that it is taken to have already


def rails_of_crop(image: Rgb) -> Rails:
    height, width = image.shape[:2]
    inset = min(CROP_INSET * height, 0.2 * width)
    return geometry.rails_of(geometry.box_polygon(inset, CROP_INSET * height, width - inset, (1 - CROP_INSET) * height))


def strip_width(length: Any, height: Any) -> Any:
    """The width for a stretch of picture of that length, holding text of that height. Takes arrays too."""
    frames = np.rint(length / np.maximum(height, 1) * (STRIP_TEXT_HEIGHT * STRIP_STRETCH / FRAME))
    return np.maximum(frames, 3).astype(int) * FRAME


def straighten(image: Rgb | Grey, rails: Rails, start: float, end: float, width: int) -> Rgb | Grey:
    """Cuts the strip between two distances along the rails."""
    return remap_along(image, rails, (start, end), SIDE_MARGIN, (STRIP_HEIGHT, width))


def remap_along(
    image: Rgb | Grey, rails: Rails, span: tuple[float, float], side_margin: float, size: tuple[int, int]
) -> Rgb | Grey:
    """A span of the rails, with so many text heights above and below, as a picture of (height, width) `size`."""
    # Large text is sampled finely and then averaged, or thin strokes would fall between samples.
    fineness = round(geometry.height_of(rails) * (1 + 2 * side_margin) / size[0])
    fineness = max(1, min(fineness, 4))
    rows, columns = size[0] * fineness, size[1] * fineness
    rungs = geometry.rungs_at(rails, span[0] + (np.arange(columns) + 0.5) * ((span[1] - span[0]) / columns))
    strip = sample_rungs(image, rungs, side_margin, rows)
    return strip if fineness == 1 else cv2.resize(strip, size[::-1], interpolation=cv2.INTER_AREA)


def sample_rungs(image: Rgb | Grey, rungs: Rails, side_margin: float, rows: int) -> Rgb | Grey:
    """A column of pixels along each rung."""
    count = rungs.shape[1]
    if max(image.shape) > WIDEST:
        low = (rungs.min((0, 1)) - 1000).clip(0, np.subtract(image.shape[1::-1], 1)).astype(int)
        right, bottom = np.maximum(rungs.max((0, 1)) + 1000, low + 1).astype(int)
        image, rungs = image[low[1] : bottom, low[0] : right], rungs - low
    if count > 1 and max(*image.shape, count) > WIDEST:
        return np.hstack([sample_rungs(image, half, side_margin, rows) for half in np.array_split(rungs, 2, 1)])
    down = (np.arange(rows, dtype=np.float32) + 0.5) * ((1 + 2 * side_margin) / rows) - side_margin
    top, bottom = (rungs.reshape(2, -1) - 0.5).astype(np.float32, copy=False)
    # Not a matrix product, which would wake BLAS's threads to spin on the networks' cores.
    grid = np.multiply.outer(down, bottom - top)
    grid += top
    return cv2.remap(image, grid.reshape(rows, count, 2), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def contrast_gain(deviation: Any) -> Any:
    return CONTRAST / (deviation + 2)


def standardise(strip: Grey) -> Grey:
    """Gives faint and bold strips the same mean and contrast."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(strip))
    gain = contrast_gain(deviation)
    return cv2.addWeighted(strip, gain, strip, 0, PIXEL_ZERO - gain * mean)
