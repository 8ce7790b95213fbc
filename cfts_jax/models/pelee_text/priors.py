"""Pelee-Text's prior boxes, and quadrilaterals as offsets from them (section II-B)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cfts_jax.arrays import Boxes, Quads

RATIOS = (2, 3, 5, 1 / 2, 1 / 3, 1 / 5)
HEIGHTS_IN_A_CELL = (0.5, 1.0)  # each shape lies at the cell's centre, and again at its lower edge
PRIORS_IN_A_CELL = (2 + len(RATIOS)) * len(HEIGHTS_IN_A_CELL)

# A prior's outputs: the logits of background and text, its upright box, and its quadrilateral.
CLASSES, OFFSETS, QUAD = slice(0, 2), slice(2, 14), slice(6, 14)
PLACE_UNIT, SIZE_UNIT = 0.1, 0.2
LEAST_SIDE = 320  # of a picture, so that the last map has a cell
CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]], np.float32)


class Level(NamedTuple):
    stride: int
    trimmed: int  # cells lost on each side to unpadded convolutions
    small: float  # pixels, whatever the picture's size
    large: float


# Pelee's sizes, at its input of 304 pixels.
LEVELS = (
    Level(16, 0, 30.4, 60.8),
    Level(16, 0, 60.8, 112.5),
    Level(32, 0, 112.5, 164.2),
    Level(64, 0, 164.2, 215.8),
    Level(64, 1, 215.8, 267.5),
    Level(64, 2, 267.5, 319.2),
)


@lru_cache(8)
def prior_boxes(height: int, width: int) -> Boxes:
    """In the order of the detector's outputs: by level, row, column, place in the cell and shape."""
    levels = []
    for stride, trimmed, small, large in LEVELS:
        shapes = [(small, small), ((small * large) ** 0.5,) * 2, *((small * r**0.5, small / r**0.5) for r in RATIOS)]
        rows, columns = (np.arange(trimmed, -(-side // stride) - trimmed) for side in (height, width))
        boxes = np.empty((len(rows), len(columns), len(HEIGHTS_IN_A_CELL), len(shapes), 4), np.float32)
        boxes[..., 0] = (columns[:, None, None] + 0.5) * stride
        boxes[..., 1] = (rows[:, None, None, None] + np.array(HEIGHTS_IN_A_CELL)[:, None]) * stride
        boxes[..., 2:] = shapes
        levels.append(boxes.reshape(-1, 4))
    return np.concatenate(levels)


def enclosing_boxes(quads: Quads) -> Boxes:
    low, high = quads.min(1), quads.max(1)
    return np.concatenate([(low + high) / 2, high - low], 1)


def corners_of(boxes: Boxes) -> Quads:
    return boxes[:, None, :2] + CORNERS * boxes[:, None, 2:]


def encode(quads: Quads, priors: Boxes) -> np.ndarray:
    """Twelve offsets for each pair. A clockwise quadrilateral is started where it best fits its upright box."""
    boxes = enclosing_boxes(quads)
    starts = np.stack([np.roll(quads, -start, 1) for start in range(4)])
    misfits = np.linalg.norm(starts - corners_of(boxes), axis=3).sum(2)
    quads = starts[misfits.argmin(0), np.arange(len(quads))]
    shifts = (boxes[:, :2] - priors[:, :2]) / priors[:, 2:] / PLACE_UNIT
    growths = np.log(boxes[:, 2:] / priors[:, 2:]) / SIZE_UNIT
    corners = (quads - corners_of(priors)) / priors[:, None, 2:] / PLACE_UNIT
    return np.concatenate([shifts, growths, corners.reshape(-1, 8)], 1)


def decode(outputs: np.ndarray, priors: Boxes) -> Quads:
    return corners_of(priors) + outputs[:, QUAD].reshape(-1, 4, 2) * PLACE_UNIT * priors[:, None, 2:]
