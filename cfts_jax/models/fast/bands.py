"""Many rails in one array, each with RUNGS evenly spaced rungs, so that a whole picture is decoded at once."""

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Bands, Rails, Vector

RUNGS = 13
STEPS = np.linspace(0, 1, RUNGS, dtype=np.float32)


def band_of(rails: Rails) -> Rails:
    return geometry.rungs_at(rails, STEPS * geometry.distances_along(rails)[-1])


def lengths(bands: Bands) -> Vector:
    centres = bands[:, 0] + bands[:, 1]
    return np.maximum(geometry.norm(centres[:, 1:] - centres[:, :-1]).sum(1) / 2, 1)


def heights(bands: Bands) -> Vector:
    """Square to the line, however the rungs slant."""
    ahead, rungs = directions(bands[:, 0] + bands[:, 1]), bands[:, 1] - bands[:, 0]
    return np.maximum(abs(ahead[..., 0] * rungs[..., 1] - ahead[..., 1] * rungs[..., 0]).sum(1) / RUNGS, 1)


def directions(lines: np.ndarray) -> np.ndarray:
    """Unit vectors along (bands, rungs, xy) lines."""
    steps = np.empty_like(lines)
    steps[:, :-1] = lines[:, 1:] - lines[:, :-1]
    steps[:, -1] = 0
    steps[:, 1:] += lines[:, 1:] - lines[:, :-1]
    return steps / (geometry.norm(steps)[..., None] + 1e-6)


def rungs_at(bands: Bands, owners: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Tops and bottoms, as (2, *shares.shape, xy), at those shares of the way along, or past the ends."""
    places = shares.astype(np.float32) * (RUNGS - 1)
    pieces = np.minimum(np.maximum(places, 0), RUNGS - 2).astype(np.intp)
    # As complex numbers, each point is one element, which makes the gathers and products contiguous.
    points = np.ascontiguousarray(bands.swapaxes(0, 1), np.float32).view(np.complex64).reshape(2, -1)
    before, after = points.take(first := owners * RUNGS + pieces, 1), points.take(first + 1, 1)
    return (before + (after - before) * (places - pieces).astype(np.float32))[..., None].view(np.float32)


def turned_over(bands: Bands) -> Bands:
    return bands[:, ::-1, ::-1]
