"""Several small views in one picture, so that few pixels go to easy background."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cfts_jax.randomness import RandomGenerator

GRID = 4  # tiles meet on the cells of every network's maps
LEAST_HEIGHT, LEAST_WIDTH = 100, 160  # of a usual tile


class Tile(NamedTuple):
    top: int
    left: int
    size: tuple[int, int]  # height, width


def tiles(rng: RandomGenerator, side: int, mosaic_share: float = 1.0) -> list[Tile]:
    """They fill a square, row by row. If it is not to be a mosaic, there is one."""
    if not rng.happens(mosaic_share):
        return [Tile(0, 0, (side, side))]

    def spans(count: int) -> list[tuple[int, int]]:
        inner = [round((k + rng.uniform(-0.25, 0.25)) * side / count / GRID) * GRID for k in range(1, count)]
        return list(pairwise([0, *inner, side]))

    most_rows, most_columns = max(1, side // LEAST_HEIGHT), max(1, side // LEAST_WIDTH)
    return [
        Tile(top, left, (bottom - top, right - left))
        for top, bottom in spans(rng.randint(max(most_rows - 1, min(2, most_rows)), most_rows))
        for left, right in spans(max(1, most_columns - rng.choice((1, 0, 0))))
    ]


def joined(layout: Sequence[Tile], views: Sequence[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """The tiles' pictures, and their maps at any stride, each as one."""
    rows: dict[int, list[Mapping[str, np.ndarray]]] = {}
    for tile, view in zip(layout, views, strict=True):
        rows.setdefault(tile.top, []).append(view)
    return {
        name: np.concatenate([np.concatenate([view[name] for view in row], 1) for row in rows.values()])
        for name in views[0]
    }
