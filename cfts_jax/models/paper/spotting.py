"""Character spotting on the region map: peaks, labelling, and the hybrid of the two (section 3.1)."""

from itertools import product
from typing import Literal

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Map, Points
from cfts_jax.models.paper.boxes import Box
from cfts_jax.models.paper.components import Cells, subcomponents

Mode = Literal["hybrid", "peaks", "labelling"]
_NEIGHBOURS = np.array([offset for offset in product((-1, 0, 1), repeat=2) if any(offset)])


def peaks(region: Map, cells: Cells, threshold: float) -> Points:
    """Equation 1: cells that none of their eight neighbours exceeds. Of equal neighbours, the first counts."""
    rows, columns = (axis[region[cells] > threshold] for axis in cells)
    near_rows, near_columns = rows + _NEIGHBOURS[:, :1], columns + _NEIGHBOURS[:, 1:]
    inside = (near_rows >= 0) & (near_rows < region.shape[0]) & (near_columns >= 0) & (near_columns < region.shape[1])
    around = np.where(inside, region[near_rows * inside, near_columns * inside], -np.inf)
    values = region[rows, columns]
    highest = (values > around[:4]).all(0) & (values >= around[4:]).all(0)
    return np.stack([columns, rows], 1)[highest] + 0.5


def centroids(region: Map, cells: Cells, threshold: float) -> Points:
    blobs = subcomponents(cells, region[cells] > threshold)
    return np.array([(columns.mean(), rows.mean()) for rows, columns in blobs]).reshape(-1, 2) + 0.5


def spot_characters(
    region: Map, box: Box, mode: Mode, large: float, peak_threshold: float, label_threshold: float
) -> Points:
    """A box's characters from left to right, in map cells. A box is large if its shorter side exceeds `large`."""
    shorter_side = min(geometry.height_of(box.rails), geometry.distances_along(box.rails)[-1])
    if mode == "labelling" or (mode == "hybrid" and shorter_side > large):
        points = centroids(region, box.cells, label_threshold)
    else:
        points = peaks(region, box.cells, peak_threshold)
    return points[np.argsort(points[:, 0], kind="stable")]
