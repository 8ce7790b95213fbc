"""The first look's decoding: from region, affinity and shape maps to a band along each run of text."""

from dataclasses import dataclass

import numpy as np

from cfts_jax.arrays import Bands, Vector
from cfts_jax.decode import bands, layout
from cfts_jax.decode.components import Cells, components
from cfts_jax.decode.reading import logit, sigmoid

LEAST_AREA = 4  # in map cells
STRAIGHT = 0.9  # the length of a run's mean direction vector, under which it is fitted as an arc
SLENDERNESS_FOR_TERM = np.array([0, 0, 2.5, 6, 12])  # how long a run must be for each power of its centre line


@dataclass(frozen=True, eq=False)
class Runs:
    """Each is one or more words on a line. Which way up they are is for the reader to say."""

    bands: Bands
    scores: Vector

    def __getitem__(self, chosen: np.ndarray) -> "Runs":
        return Runs(self.bands[chosen], self.scores[chosen])

    @staticmethod
    def joined(parts: list["Runs"]) -> "Runs":
        all_bands = np.concatenate([np.zeros((0, 2, bands.RUNGS, 2), np.float32), *(part.bands for part in parts)])
        return Runs(all_bands, np.concatenate([[], *(part.scores for part in parts)]))


def find_runs(outputs: np.ndarray, region_threshold: float, affinity_threshold: float, least_score: float) -> Runs:
    """`outputs` is the finder's (rows, columns, channels). Bands are in the pixels of its input."""
    found = components(_mask(outputs, region_threshold, affinity_threshold), LEAST_AREA)
    runs = _fit(outputs, found) if found else Runs.joined([])
    return runs[runs.scores >= least_score]


def _mask(outputs: np.ndarray, region_threshold: float, affinity_threshold: float) -> np.ndarray:
    rows, columns, _ = outputs.shape
    above = outputs > logit(region_threshold)
    linked = outputs > logit(affinity_threshold)
    # A cell's four booleans are one 32-bit word, and its upper and lower pairs are 16-bit words.
    cells = above[..., layout.REGION].view(np.uint32) | linked[..., layout.AFFINITY].view(np.uint32)
    mask = np.empty((rows, 2, columns), np.uint16)
    mask[:, 0], mask[:, 1] = cells.view(np.uint16)[..., 0], cells.view(np.uint16)[..., 1]
    return mask.view(bool).reshape(2 * rows, 2 * columns)


class _Groups:
    """Weighted means over the cells of each component."""

    def __init__(self, sizes: list[int], weights: Vector) -> None:
        self.starts, self.owners = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        self.weights = weights / np.add.reduceat(weights, self.starts)[self.owners]

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values * self.weights, self.starts, -1)


def _fit(outputs: np.ndarray, found: list[Cells]) -> Runs:
    """Fits a centre line and heights to each component."""
    rows, columns = (np.concatenate(axis) for axis in zip(*found, strict=True))
    values = outputs[rows >> 1, columns >> 1]
    region = sigmoid(values[np.arange(len(rows)), layout.REGION.start + 2 * (rows & 1) + (columns & 1)])
    log_heights, cos, sin = values[:, layout.SHAPE].T
    groups = _Groups([len(rows) for rows, _ in found], region + 0.01)
    owners, log_height = groups.owners, groups.mean(log_heights).clip(-2, 3)
    height, doubled = layout.USUAL_HEIGHT * np.exp(log_height), groups.mean(cos) + 1j * groups.mean(sin)
    points = (columns + 0.5 + 1j * (rows + 0.5)) * layout.MAP_STRIDE
    centre, heading = groups.mean(points), np.exp(0.5j * np.angle(doubled))

    # In each run's own frame, real parts go along it and imaginary parts across.
    local = (points - centre[owners]) * heading.conj()[owners]
    arcs = {}
    for index in np.flatnonzero((abs(doubled) < STRAIGHT) & (groups.mean(local.real**2) > height**2)):
        cells = slice(groups.starts[index], groups.starts[index] + len(found[index][0]))
        if arc := _Arc.through(local[cells], groups.weights[cells], height[index]):
            arcs[index], local[cells] = arc, arc.unroll(local[cells])
    reach = layout.MAP_STRIDE / 2 + layout.CORE_INSET * height
    start = np.minimum.reduceat(local.real, groups.starts) - reach
    length = np.maximum.reduceat(local.real, groups.starts) + reach - start
    along = (local.real - start[owners]) * (2 / length)[owners] - 1
    lines = _polynomials(groups, along, np.stack([local.imag, log_heights]), length / height)

    centres = start[:, None] + bands.STEPS * length[:, None] + 1j * lines[0]
    for index, arc in arcs.items():
        centres[index] = arc.roll(centres[index])
    centres = centre[:, None] + heading[:, None] * centres
    centres = np.stack([centres.real, centres.imag], -1)
    heights = height[:, None] * np.exp((lines[1] - log_height[:, None]).clip(-0.5, 0.5))
    halves = bands.directions(centres)[..., ::-1] * (-0.5, 0.5) * heights[..., None]
    fitted = np.stack([centres - halves, centres + halves], 1).astype(np.float32)
    leftward = centres[:, -1, 0] < centres[:, 0, 0]
    fitted[leftward] = bands.turned_over(fitted[leftward])
    # Weighted toward the surest cells, or a small run would score low for being mostly edge.
    return Runs(fitted, groups.mean(region**4) / groups.mean(region**3))


def _polynomials(groups: _Groups, along: Vector, values: np.ndarray, slenderness: Vector) -> np.ndarray:
    """Each row of values fitted along each run and taken at its rungs."""
    terms = np.arange(len(SLENDERNESS_FOR_TERM))
    powers = np.ones((2 * len(terms) - 1, len(along)))
    for power in range(1, len(powers)):
        np.multiply(powers[power - 1], along, out=powers[power])
    moments = groups.mean(powers).T[:, terms[:, None] + terms]
    sums = groups.mean(powers[: len(terms), None] * values).transpose(2, 0, 1)
    # A short run's outline says little about its slope, so the fit is drawn toward the predicted direction.
    restraint = np.where(slenderness[:, None] < SLENDERNESS_FOR_TERM, 1e3, 0.3 / slenderness[:, None] ** 3 + 1e-5)
    fitted = np.linalg.solve(moments + (restraint * (terms > 0))[:, None] * np.eye(len(terms)), sums)
    return ((2 * bands.STEPS[:, None] - 1) ** terms @ fitted).transpose(2, 0, 1)


@dataclass(frozen=True)
class _Arc:
    """Polar coordinates, with points as complex numbers."""

    centre: complex
    middle: complex  # from the centre to the middle of the arc

    @staticmethod
    def through(points: np.ndarray, weights: Vector, height: float) -> "_Arc | None":
        """The best circle, if that is a plausible path for a line of text."""
        basis = np.stack([2 * points.real, 2 * points.imag, np.ones(len(points))])
        x, y, _ = np.linalg.solve(basis * weights @ basis.T + 1e-6 * np.eye(3), basis * weights @ abs(points) ** 2)
        offsets = points - complex(x, y)
        radius = float(weights @ abs(offsets))
        if radius < height or np.hypot(x, y) > 2 * radius or abs(offsets).std() > 0.45 * height:
            return None
        # The cut in the angle goes through the widest opening of the ring.
        angles = np.sort(np.angle(offsets))
        openings = np.diff(angles, append=angles[0] + 2 * np.pi)
        return _Arc(complex(x, y), -radius * np.exp(1j * (angles[openings.argmax()] + openings.max() / 2)))

    def unroll(self, points: np.ndarray) -> np.ndarray:
        relative = (points - self.centre) / self.middle
        return abs(self.middle) * (np.angle(relative) + 1j * (abs(relative) - 1))

    def roll(self, unrolled: np.ndarray) -> np.ndarray:
        relative = unrolled / abs(self.middle)
        return self.centre + self.middle * (1 + relative.imag) * np.exp(1j * relative.real)
