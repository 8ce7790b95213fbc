"""The first look's decoding: from region, affinity and shape maps to the rails of each run of text."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Points, Rails, Vector
from cfts_jax.decode import layout
from cfts_jax.decode.components import Cells, components, subcomponents
from cfts_jax.decode.reading import logit, sigmoid

LEAST_AREA = 3  # in map cells
THICKEST = 0.19  # a core's spread about its centre line, in text heights; a clean one has 0.12
STRAIGHT = 0.9  # the length of a run's mean direction vector, under which it is fitted as an arc
STRICTER = (0.6, 0.8, 0.93)  # thresholds at which a run that is too thick is tried again


@dataclass(frozen=True, eq=False)
class Run:
    """One or more words on a line. Which way up they are is for the reader to say."""

    rails: Rails
    score: float


def find_runs(outputs: np.ndarray, region_threshold: float, affinity_threshold: float, least_score: float) -> list[Run]:
    """`outputs` is the finder's (rows, columns, channels). Rails are in the pixels of its input."""
    rows, columns, _ = outputs.shape
    mask = np.empty((2 * rows, 2 * columns), bool)
    for phase in range(4):
        region, affinity = outputs[..., layout.REGION.start + phase], outputs[..., layout.AFFINITY.start + phase]
        mask[phase // 2 :: 2, phase % 2 :: 2] = (region > logit(region_threshold)) | (
            affinity > logit(affinity_threshold)
        )
    return [run for cells in components(mask, LEAST_AREA) for run in _runs_in(outputs, cells, least_score, STRICTER)]


def _runs_in(outputs: np.ndarray, cells: Cells, least_score: float, stricter: tuple[float, ...]) -> Iterator[Run]:
    rows, columns = cells
    values = outputs[rows >> 1, columns >> 1]
    region = sigmoid(values[np.arange(len(rows)), layout.REGION.start + 2 * (rows & 1) + (columns & 1)])
    score = float(region @ region / (region.sum() + 1e-6))
    if score < least_score:
        return
    points = (np.stack([columns, rows], 1) + 0.5) * layout.MAP_STRIDE
    rails, thickness = _fit(points, region + 0.01, values[:, layout.SHAPE])
    # Two lines whose cores touch make one thick component, with a weaker seam between them.
    if thickness > THICKEST and stricter and (parts := subcomponents(cells, region > stricter[0], LEAST_AREA)):
        for part in parts:
            yield from _runs_in(outputs, part, least_score, stricter[1:])
    else:
        yield Run(rails, score)


def _fit(points: Points, weights: Vector, shapes: np.ndarray) -> tuple[Rails, float]:
    """Fits a centre line and a height. Also returns the core's spread about that line, in text heights."""
    weights = weights / weights.sum()
    log_height, cos, sin = (weights @ shapes).tolist()
    height = layout.USUAL_HEIGHT * math.exp(min(log_height, 3))
    centre = weights @ points
    points = points - centre
    curved = math.hypot(cos, sin) < STRAIGHT and weights @ (points * points).sum(1) > height**2
    flattened = _unroll(points, weights, height) if curved else None
    along, aside, place = flattened or _unturn(points, math.atan2(sin, cos) / 2)

    reach = layout.MAP_STRIDE / 2 + layout.CORE_INSET * height
    start, end = along.min() - reach, along.max() + reach
    slenderness = (end - start) / height
    terms = 2 if slenderness < 2.5 else 3 if slenderness < 6 else 4 if slenderness < 12 else 6
    basis = np.vander((2 * along - start - end) / (end - start), terms, increasing=True)
    weighted = basis.T * weights
    # A short run's outline says little about its slope, so the fit is drawn toward the predicted direction.
    restraint = np.diag([1e-9] + [0.3 / slenderness**3 + 1e-5] * (terms - 1))
    fitted = np.linalg.solve(weighted @ basis + restraint, weighted @ np.stack([aside, shapes[:, 0]], 1))
    thickness = math.sqrt(weights @ (aside - basis @ fitted[:, 0]) ** 2) / height

    count = 2 if terms == 2 and not flattened else min(24, 2 + int(slenderness * (1 if flattened else 0.6)))
    steps = np.arange(count) / (count - 1)
    asides, log_heights = (np.vander(2 * steps - 1, terms, increasing=True) @ fitted).T
    centres = centre + place(start + steps * (end - start), asides)
    ahead = np.concatenate([centres[1:], centres[-1:]]) - np.concatenate([centres[:1], centres[:-1]])
    heights = layout.USUAL_HEIGHT * np.exp(log_heights.clip(log_height - 0.5, log_height + 0.5).clip(-2, 3))
    half_rungs = ahead[:, ::-1] * (-1, 1) * (heights / 2 / geometry.norm(ahead))[:, None]
    rails = np.array([centres - half_rungs, centres + half_rungs], np.float32)
    return geometry.turned_over(rails) if centres[-1, 0] < centres[0, 0] else rails, thickness


# Distances along and beside a run, and the function that takes such distances back to the picture.
Flattened = tuple[Vector, Vector, Callable[[Vector, Vector], Points]]


def _unturn(points: Points, angle: float) -> Flattened:
    axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    along, aside = axes @ points.T
    return along, aside, lambda along, aside: np.stack([along, aside], 1) @ axes


def _unroll(points: Points, weights: Vector, height: float) -> Flattened | None:
    """Polar coordinates about the best circle, if that is a plausible arc."""
    basis = np.column_stack([2 * points, np.ones(len(points))])
    weighted = basis.T * weights
    x, y, _ = np.linalg.solve(weighted @ basis + 1e-6 * np.eye(3), weighted @ (points * points).sum(1))
    offsets = points[:, 0] - x + 1j * (points[:, 1] - y)
    radius = float(weights @ abs(offsets))
    if radius < height or math.hypot(x, y) > 2 * radius or abs(offsets).std() > 0.45 * height:
        return None
    # The cut in the angle goes through the widest opening of the ring.
    angles = np.sort(np.angle(offsets))
    openings = np.diff(angles, append=angles[0] + 2 * np.pi)
    middle = -np.exp(1j * (angles[openings.argmax()] + openings.max() / 2))

    def place(along: Vector, aside: Vector) -> Points:
        placed = middle * (radius + aside) * np.exp(1j * along / radius)
        return np.stack([placed.real + x, placed.imag + y], 1)

    return np.angle(offsets / middle) * radius, abs(offsets) - radius, place
