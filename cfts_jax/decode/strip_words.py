"""The second look's decoding: from the reader's frames to words."""

from dataclasses import dataclass

import numpy as np

from cfts_jax.arrays import Bands, Probabilities, Vector
from cfts_jax.decode import bands, layout
from cfts_jax.decode.lookalikes import settled
from cfts_jax.decode.reading import Reading, shape_confidence, sigmoid, softmax
from cfts_jax.decode.row import Row

_LINE = np.vander(bands.STEPS, 2)
STRAIGHTEN = _LINE @ np.linalg.pinv(_LINE)  # takes values at a band's rungs to the nearest straight line
FIT_REACH = 5  # frames on each side over which the reader's fit is averaged


@dataclass(frozen=True, eq=False)
class Characters:
    frames: Vector  # where each stands in the row
    probabilities: Probabilities
    confidences: Vector
    after_space: np.ndarray
    doubts: Vector  # for each frame, the chance that it holds a character that was not spotted


def spot_characters(
    outputs: np.ndarray, in_strip: np.ndarray, alphabet: str, thresholds: tuple[float, float]
) -> Characters:
    """`thresholds` are the probabilities at which a character and a space are taken to be there."""
    region = sigmoid(outputs[:, layout.READER_REGION]) * in_strip
    candidates = np.flatnonzero(region > 0.03)
    probabilities = softmax(outputs[candidates, layout.READER_CLASSES])
    space, spaces = alphabet.index(" "), np.zeros_like(region)
    spaces[candidates] = region[candidates] * probabilities[:, space]
    probabilities[:, space] = 0
    region -= spaces

    padded = np.concatenate([[0], region, [0]])
    before, after = padded[:-2], padded[2:]
    # A peak is a character. So is any sure frame, since narrow letters can sit on neighbouring frames.
    peaks = (region >= before) & (region > after) & (region + np.maximum(before, after) > thresholds[0])
    spotted = (peaks | (region > 0.5))[candidates]
    frames, probabilities = candidates[spotted], probabilities[spotted]
    classes, weights = probabilities.argmax(1), region[frames]
    starts = np.flatnonzero((np.diff(frames, prepend=-2) > 1) | (np.diff(classes, prepend=-1) != 0))
    # Neighbouring frames of one class are one character; the surest speaks for it.
    groups = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(frames)))
    surest = np.lexsort((-weights, groups))[starts]
    frames, probabilities = frames[surest], probabilities[surest]
    probabilities /= probabilities.sum(1, keepdims=True) + 1e-12

    mass = before[frames] + region[frames] + after[frames]
    centres = frames + 0.5 + (after[frames] - before[frames]) / mass
    doubts = padded.copy()
    doubts[np.concatenate([frames, frames + 1, frames + 2, candidates[spotted] + 1])] = 0
    gaps = np.diff(spaces.cumsum()[frames], prepend=0)
    after_space = gaps > thresholds[1]
    presence = (1 - (1 - before[frames]) * (1 - region[frames]) * (1 - after[frames])) * np.where(
        after_space, 1, 1 - gaps
    )
    return Characters(
        centres, probabilities, presence * shape_confidence(probabilities, alphabet), after_space, doubts[1:-1]
    )


class RowWords:
    """The words of a row, as arrays with an entry for each word."""

    def __init__(self, row: Row, outputs: np.ndarray, alphabet: str, thresholds: tuple[float, float]) -> None:
        self._alphabet = alphabet
        flipped = sigmoid(outputs[:, layout.READER_UPSIDE_DOWN]) * row.in_strip
        self.upside_down = np.add.reduceat(flipped, row.first_frames) / row.frame_counts  # for each strip
        self._characters = found = spot_characters(outputs, row.in_strip, alphabet, thresholds)
        owners = row.owners[found.frames.astype(int)]
        bounds = np.flatnonzero(np.append((np.diff(owners, prepend=-1) != 0) | found.after_space, True))
        self._starts, self._ends = bounds[:-1], bounds[1:]
        self.strips, self.counts = owners[self._starts], self._ends - self._starts
        self._points = bands.rungs_at(row.bands, owners, row.shares(owners, found.frames)).mean(0)

        left, right = self._edges(row, found.frames)
        log_sure = np.concatenate([[0], np.log(found.confidences.clip(1e-6)).cumsum()])
        log_clear = np.concatenate([[0], np.log1p(-found.doubts).cumsum()])
        first, last = (np.rint(edge).astype(int).clip(0, len(found.doubts)) for edge in (left, right))
        self.scores = np.exp(
            (log_sure[self._ends] - log_sure[self._starts] + log_clear[last] - log_clear[first]).clip(max=0)
        )
        self.bands = self._fitted(row, outputs, left[:, None] + bands.STEPS * (right - left)[:, None])

    def _edges(self, row: Row, frames: Vector) -> tuple[Vector, Vector]:
        """Where words start and end: at the band's ends or midway to a neighbour, if the characters allow."""
        first, last = frames[self._starts], frames[self._ends - 1]
        usual = 0.6 * layout.STRIP_TEXT_HEIGHT / layout.FRAME
        pitch = np.where(self.counts > 1, (last - first) / np.maximum(self.counts - 1, 1), usual)
        joined = np.append(self.strips[1:] == self.strips[:-1], False)[: len(first)]
        half_gaps = (np.roll(first, -1) - last) / 2
        inner = np.minimum(np.stack([np.roll(half_gaps, 1), half_gaps]), 0.7 * pitch)
        outer = np.stack([first - row.frames(self.strips, 0), row.frames(self.strips, 1) - last])
        before, after = np.where([np.roll(joined, 1), joined], inner, outer).clip(0.5 * pitch, 1.3 * pitch)
        return first - before, last + after

    def _fitted(self, row: Row, outputs: np.ndarray, frames: np.ndarray) -> Bands:
        """Bands with rungs at those frames, moved, scaled and slanted to where the reader saw the text."""
        strips = self.strips[:, None]
        top, bottom = bands.rungs_at(row.bands, strips, row.shares(strips, frames))
        lowest, highest = row.first_frames[strips], (row.first_frames + row.frame_counts)[strips]
        middle = frames.astype(int).clip(lowest, highest - 1)
        low, high = np.maximum(middle - FIT_REACH, lowest), np.minimum(middle + FIT_REACH + 1, highest)
        totals = np.concatenate([np.zeros((1, 3)), outputs[:, layout.READER_FIT].cumsum(0, float)])
        fits = STRAIGHTEN @ ((totals[high] - totals[low]) / (high - low)[..., None])
        shifts, log_scales, slants = np.split(fits.clip(-1, 1), 3, -1)
        rungs = bottom - top
        centres = top + rungs * (0.5 + shifts)
        halves = (rungs + slants * row.heights[strips, None] * bands.directions(centres)) * np.exp(log_scales) / 2
        return np.stack([centres - halves, centres + halves], 1).astype(np.float32)

    def reading(self, index: int, score: float) -> Reading:
        characters = slice(self._starts[index], self._ends[index])
        text, probabilities = settled(self._characters.probabilities[characters], self._alphabet)
        return Reading(text, score, self.bands[index], self._points[characters], probabilities)
