"""Box assembly from the region and affinity maps (section 3.1)."""

from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Map, Rails
from cfts_jax.models.paper.components import Cells, components

STRIDE = 4
SIGMA = 0.3  # of a character's Gaussian, in its own widths and heights


@dataclass(frozen=True, eq=False)
class Box:
    rails: Rails  # in map cells, running rightward
    cells: Cells


def assemble_boxes(region: Map, affinity: Map, low_text: float, link: float, text: float) -> list[Box]:
    """Components of the two maps together, around the characters in them. One must reach the `text` threshold."""
    # A Gaussian crosses `low_text` this far out from its centre, as a share of the character's half height.
    covered = 2 * SIGMA * np.sqrt(-2 * np.log(low_text))
    boxes = []
    for rows, columns in components((region > low_text) | (affinity > link), least_area=3):
        values = region[rows, columns]
        if values.max() >= text:
            centres = np.stack([columns, rows], 1)[values > low_text].astype(np.float32) + 0.5
            boxes.append(Box(_rectangle(centres, covered), (rows, columns)))
    return boxes


def _rectangle(centres: np.ndarray, covered: float) -> Rails:
    (x, y), (width, height), degrees = cv2.minAreaRect(centres)
    width, height = width + 1, height + 1
    if max(width, height) < 1.1 * min(width, height):  # a round blob has no direction
        (x, y), (width, height), degrees = (centres.min(0) + centres.max(0)) / 2, np.ptp(centres, 0) + 1, 0
    growth = min(width, height) * (1 / covered - 1)
    quad = cv2.boxPoints(((x, y), (width + growth, height + growth), degrees))
    quad = quad if geometry.signed_area(quad) > 0 else quad[::-1]
    edges = np.roll(quad, -1, 0) - quad
    return geometry.rails_of(np.roll(quad, -int((edges[:, 0] / geometry.norm(edges)).argmax()), 0))
