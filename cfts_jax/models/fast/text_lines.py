"""The finder's decoding: from region, affinity and shape maps to a band along each text line.

All components are fitted at once, as arrays over their cells. Points are complex numbers, x + iy.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax.activations import logit, sigmoid
from cfts_jax.arrays import Bands, Vector
from cfts_jax.models.fast import bands, layout
from cfts_jax.models.fast.arcs import Arc

LEAST_AREA = 4  # in map cells
ENOUGH_CELLS, WIDEST_STRIDE = 150, 7  # a large component is fitted to a sample of its cells
LEAST_WEIGHT = 0.01  # of a cell that only the affinity map marks
LOG_HEIGHTS = (-2, 3)  # the bounds on a line's height, about the usual one
MOST_TAPER = 0.5  # of the log height, along a line
STRAIGHT = 0.9  # the length of a line's mean direction vector, under which it is fitted as an arc
SLENDERNESS_FOR_TERM = np.array([0, 0, 2.5, 6, 12])  # how long a line must be for each power of its centre line
# Ridge penalties on those powers: one that rules a power out, one that fades as a line gets longer, and the least.
FORBIDDING, FOR_SHORT_LINES, LEAST_PENALTY = 1e3, 0.3, 1e-5


@dataclass(frozen=True, eq=False)
class TextLines:
    """Each is one or more words. Which way up they are is for the reader to say."""

    bands: Bands
    scores: Vector

    def __getitem__(self, chosen: np.ndarray) -> "TextLines":
        return TextLines(self.bands[chosen], self.scores[chosen])

    def scaled(self, factors: np.ndarray) -> "TextLines":
        return TextLines(self.bands * factors.astype(np.float32), self.scores)

    @staticmethod
    def joined(groups: list["TextLines"]) -> "TextLines":
        all_bands = np.concatenate([np.zeros((0, 2, bands.RUNGS, 2), np.float32), *(each.bands for each in groups)])
        return TextLines(all_bands, np.concatenate([[], *(each.scores for each in groups)]))


def find_text_lines(
    outputs: np.ndarray, region_threshold: float, affinity_threshold: float, least_score: float
) -> TextLines:
    """`outputs` is the finder's (rows, columns, channels). Bands are in the pixels of its input."""
    runs = _Runs(_mask(outputs, region_threshold, affinity_threshold))
    if not len(runs.areas):
        return TextLines.joined([])
    cells = _MarkedCells(outputs, *runs.sampled())
    # Weighted toward the surest cells, or a small line would score low for being mostly edge.
    lines = TextLines(_fit_bands(cells), cells.mean(cells.region**4) / cells.mean(cells.region**3))
    return lines[lines.scores >= least_score]


def _mask(outputs: np.ndarray, region_threshold: float, affinity_threshold: float) -> np.ndarray:
    """With a blank cell after each row, so that no run goes on into the next."""
    rows, columns, _ = outputs.shape
    above = outputs > logit(region_threshold)
    linked = outputs > logit(affinity_threshold)
    # A cell's four booleans are one 32-bit word, and its upper and lower pairs are 16-bit words.
    cells = above[..., layout.REGION].view(np.uint32) | linked[..., layout.AFFINITY].view(np.uint32)
    mask = np.zeros((rows, 2, columns + 1), np.uint16)
    mask[:, 0, :-1], mask[:, 1, :-1] = cells.view(np.uint16)[..., 0], cells.view(np.uint16)[..., 1]
    return mask.view(bool).reshape(2 * rows, -1)


class _Runs:
    """The marked stretches of a map's rows, in the order of their 4-connected components."""

    def __init__(self, mask: np.ndarray) -> None:
        self._width = mask.shape[1]
        starts, ends = np.flatnonzero(np.diff(mask.ravel(), prepend=False)).reshape(-1, 2).T
        owners = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1].ravel()[starts].astype(int)
        areas = np.bincount(owners, ends - starts).astype(int)
        order = np.argsort(owners, kind="stable")
        order = order[areas[owners[order]] >= LEAST_AREA]
        self._starts, self._lengths = starts[order], (ends - starts)[order]
        self._owners, self.areas = np.unique(owners[order], return_inverse=True)[1], areas[areas >= LEAST_AREA]

    def sampled(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, columns and components of cells spread evenly over each run, with both its ends among them."""
        strides = (self.areas // ENOUGH_CELLS).clip(1, WIDEST_STRIDE)[self._owners]
        counts = -((1 - self._lengths) // strides) + 1
        runs = np.repeat(np.arange(len(counts)), counts)
        steps = np.arange(len(runs)) - (counts.cumsum() - counts)[runs]
        places = self._starts[runs] + np.minimum(steps * strides[runs], self._lengths[runs] - 1)
        rows, columns = np.divmod(places, self._width)
        return rows, columns, self._owners[runs]


class _MarkedCells:
    """Cells of every component, end to end, with what the finder says at each."""

    def __init__(self, outputs: np.ndarray, rows: np.ndarray, columns: np.ndarray, owners: np.ndarray) -> None:
        values = outputs[rows >> 1, columns >> 1]
        quarter = 2 * (rows & 1) + (columns & 1)
        self.region = sigmoid(values[np.arange(len(rows)), layout.REGION.start + quarter])
        self.log_heights, self.cos, self.sin = values[:, layout.SHAPE].T
        self.points = (columns + 0.5 + 1j * (rows + 0.5)) * layout.MAP_STRIDE

        self.owners, self.counts = owners, np.bincount(owners)
        self.starts = self.counts.cumsum() - self.counts
        weights = self.region + LEAST_WEIGHT
        self.weights = weights / np.add.reduceat(weights, self.starts)[self.owners]

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each component, weighted by the region."""
        return np.add.reduceat(values * self.weights, self.starts, -1)

    def of(self, component: int) -> slice:
        return slice(self.starts[component], self.starts[component] + self.counts[component])


def _fit_bands(cells: _MarkedCells) -> Bands:
    log_height = cells.mean(cells.log_heights).clip(*LOG_HEIGHTS)
    height = layout.USUAL_HEIGHT * np.exp(log_height)
    doubled_direction = cells.mean(cells.cos) + 1j * cells.mean(cells.sin)
    centre, heading = cells.mean(cells.points), np.exp(0.5j * np.angle(doubled_direction))

    # In each line's own frame, the real axis goes along it and the imaginary axis across.
    local = (cells.points - centre[cells.owners]) * heading.conj()[cells.owners]
    arcs = _find_arcs(cells, local, abs(doubled_direction), height)
    for index, arc in arcs.items():
        local[cells.of(index)] = arc.unroll(local[cells.of(index)])

    start, length = _extents(cells, local.real, height)
    along = (local.real - start[cells.owners]) * (2 / length)[cells.owners] - 1
    offsets, log_heights = _polynomials(cells, along, np.stack([local.imag, cells.log_heights]), length / height)

    middles = start[:, None] + bands.STEPS * length[:, None] + 1j * offsets
    for index, arc in arcs.items():
        middles[index] = arc.roll(middles[index])
    taper = (log_heights - log_height[:, None]).clip(-MOST_TAPER, MOST_TAPER)
    return _bands_around(centre[:, None] + heading[:, None] * middles, height[:, None] * np.exp(taper))


def _find_arcs(cells: _MarkedCells, local: np.ndarray, straightness: Vector, height: Vector) -> dict[int, Arc]:
    """By component, for the long ones whose cells disagree on the direction."""
    curved = np.flatnonzero((straightness < STRAIGHT) & (cells.mean(local.real**2) > height**2)).tolist()
    arcs = {
        index: Arc.through(local[cells.of(index)], cells.weights[cells.of(index)], height[index]) for index in curved
    }
    return {index: arc for index, arc in arcs.items() if arc}


def _extents(cells: _MarkedCells, distances: Vector, height: Vector) -> tuple[Vector, Vector]:
    """Each line's start and length, with the ends that its region leaves out."""
    reach = layout.MAP_STRIDE / 2 + layout.CORE_INSET * height
    start = np.minimum.reduceat(distances, cells.starts) - reach
    return start, np.maximum.reduceat(distances, cells.starts) + reach - start


def _polynomials(cells: _MarkedCells, along: Vector, values: np.ndarray, slenderness: Vector) -> np.ndarray:
    """Each row of values fitted along each line, which runs from -1 to 1, and taken at its rungs."""
    terms = np.arange(len(SLENDERNESS_FOR_TERM))
    powers = np.ones((2 * len(terms) - 1, len(along)))
    for power in range(1, len(powers)):
        np.multiply(powers[power - 1], along, out=powers[power])
    moments = cells.mean(powers).T[:, terms[:, None] + terms]
    sums = cells.mean(powers[: len(terms), None] * values).transpose(2, 0, 1)
    # A short line's outline says little about its slope, so the fit is drawn toward the predicted direction.
    fading = FOR_SHORT_LINES / slenderness[:, None] ** 3 + LEAST_PENALTY
    penalties = np.where(slenderness[:, None] < SLENDERNESS_FOR_TERM, FORBIDDING, fading) * (terms > 0)
    fitted = np.linalg.solve(moments + penalties[:, None] * np.eye(len(terms)), sums)
    return ((2 * bands.STEPS[:, None] - 1) ** terms @ fitted).transpose(2, 0, 1)


def _bands_around(middles: np.ndarray, heights: np.ndarray) -> Bands:
    """Rungs of those heights, square to each centre line. The bands run rightward."""
    centres = np.stack([middles.real, middles.imag], -1)
    halves = bands.directions(centres)[..., ::-1] * (-0.5, 0.5) * heights[..., None]
    fitted = np.stack([centres - halves, centres + halves], 1).astype(np.float32)
    leftward = centres[:, -1, 0] < centres[:, 0, 0]
    fitted[leftward] = bands.turned_over(fitted[leftward])
    return fitted
