"""The reader's decoding: from the characters in a row to words, with their scores and outlines."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cfts_jax.activations import sigmoid
from cfts_jax.arrays import Bands, Probabilities, Vector
from cfts_jax.models.fast import bands, layout
from cfts_jax.models.fast.characters import Characters, spot_characters
from cfts_jax.models.fast.row import Row
from cfts_jax.strips import FRAME, STRIP_TEXT_HEIGHT
from cfts_jax.text.alphabet import UNSPELLED
from cfts_jax.text.reading import Reading, shape_confidence
from cfts_jax.text.twins import twins_of

_LINE = np.vander(bands.STEPS, 2)
STRAIGHTEN = _LINE @ np.linalg.pinv(_LINE)  # takes values at a band's rungs to the nearest straight line
FIT_REACH = 5  # frames on each side over which the reader's fit is averaged
USUAL_PITCH = 0.6 * STRIP_TEXT_HEIGHT / FRAME  # frames from one character to the next
# How far a word reaches past the centres of its outer characters, in its own pitches.
REACH_BOUNDS, REACH_INTO_A_SPACE = (0.5, 1.3), 0.7
LEAST_CONFIDENCE = 1e-6


class Spelling(NamedTuple):
    """Of a row's characters."""

    text: str
    alphabet: str
    probabilities: Probabilities
    sureness: Vector  # of each as it is spelled
    confidences: Vector  # of its shape, whatever its case or script
    starts_word: np.ndarray


# Takes the characters, which of them follow a space or begin a strip, their strips, and the frames' alphabet.
Speller = Callable[[Characters, np.ndarray, np.ndarray, str], Spelling]


def in_one_script(found: Characters, spaced: np.ndarray, strips: np.ndarray, alphabet: str) -> Spelling:
    twins, probabilities = twins_of(alphabet), found.probabilities
    classes = twins.settled(probabilities, spaced, strips)
    text, sureness = "".join([alphabet[index] for index in classes.tolist()]), twins.pooled(probabilities, classes)
    return Spelling(text, alphabet, probabilities, sureness, shape_confidence(probabilities, alphabet), spaced)


class RowWords:
    """The words of a row, as arrays with an entry for each word."""

    def __init__(
        self,
        row: Row,
        outputs: np.ndarray,
        alphabet: str,
        thresholds: tuple[float, float],
        spell: Speller = in_one_script,
    ) -> None:
        flipped = sigmoid(outputs[:, layout.READER_UPSIDE_DOWN]) * row.in_strip
        self.upside_down = np.add.reduceat(flipped, row.first_frames) / row.frame_counts  # for each strip
        self._characters = found = spot_characters(outputs, row.in_strip, alphabet, thresholds)
        owners = row.owners[found.frames.astype(int)]
        spaced = (np.diff(owners, prepend=-1) != 0) | found.after_space
        self._spelling = spelling = spell(found, spaced, owners, alphabet)
        bounds = np.flatnonzero(np.append(spelling.starts_word, True))
        self._starts, self._ends = bounds[:-1], bounds[1:]
        self.strips, self.counts = owners[self._starts], self._ends - self._starts
        self._points = bands.rungs_at(row.bands, owners, row.shares(owners, found.frames)).mean(0)
        self._attached = (~spaced[self._starts]).tolist()
        self.is_spelled = [spelling.text[start] not in UNSPELLED for start in self._starts.tolist()]

        left, right = self._edges(row, found.frames)
        self.scores = self._scores(left, right, spelling.confidences)
        self.exact_scores = self._scores(left, right, spelling.sureness)
        self.bands = self._fitted(row, outputs, left[:, None] + bands.STEPS * (right - left)[:, None])

    def _scores(self, left: Vector, right: Vector, confidences: Vector) -> Vector:
        """The chance that a word's characters are right, and that its other frames are empty."""
        found = self._characters
        # Running sums, so that each word's product is one subtraction.
        log_sure = np.concatenate([[0], np.log((found.presence * confidences).clip(LEAST_CONFIDENCE)).cumsum()])
        log_clear = np.concatenate([[0], np.log1p(-found.doubts).cumsum()])
        first, last = (np.rint(edge).astype(int).clip(0, len(found.doubts)) for edge in (left, right))
        log_scores = log_sure[self._ends] - log_sure[self._starts] + log_clear[last] - log_clear[first]
        return np.exp(log_scores.clip(max=0))

    def _edges(self, row: Row, frames: Vector) -> tuple[Vector, Vector]:
        """Where words start and end: at the band's ends or midway to a neighbour, if the characters allow."""
        first, last = frames[self._starts], frames[self._ends - 1]
        pitch = np.where(self.counts > 1, (last - first) / np.maximum(self.counts - 1, 1), USUAL_PITCH)
        followed = np.append(self.strips[1:] == self.strips[:-1], False)[: len(first)]
        half_gaps = (np.roll(first, -1) - last) / 2
        inner = np.minimum(np.stack([np.roll(half_gaps, 1), half_gaps]), REACH_INTO_A_SPACE * pitch)
        outer = np.stack([first - row.frames(self.strips, 0), row.frames(self.strips, 1) - last])
        reaches = np.where([np.roll(followed, 1), followed], inner, outer)
        before, after = reaches.clip(*(bound * pitch for bound in REACH_BOUNDS))
        return first - before, last + after

    def _fitted(self, row: Row, outputs: np.ndarray, frames: np.ndarray) -> Bands:
        """Bands with rungs at those frames, moved, scaled and slanted to where the reader saw the text."""
        strips = self.strips[:, None]
        top, bottom = bands.rungs_at(row.bands, strips, row.shares(strips, frames))
        shifts, log_scales, slants = np.split(_fits_near(row, outputs, self.strips, frames).clip(-1, 1), 3, -1)
        rungs = bottom - top
        centres = top + rungs * (0.5 + shifts)
        halves = (rungs + slants * row.heights[strips, None] * bands.directions(centres)) * np.exp(log_scales) / 2
        return np.stack([centres - halves, centres + halves], 1).astype(np.float32)

    def reading(self, index: int, score: float, exactness: float, surely_text: bool, line_height: float) -> Reading:
        characters = slice(self._starts[index], self._ends[index])
        text, alphabet, probabilities, sureness, _, _ = self._spelling
        seen = (self.bands[index], self._points[characters], probabilities[characters], sureness[characters])
        attached = self._attached[index]
        return Reading(text[characters], score, *seen, exactness, surely_text, line_height, alphabet, attached)


def _fits_near(row: Row, outputs: np.ndarray, strips: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The reader's fit, averaged about each of those frames short of the next word, and made straight along each."""
    lowest, highest = row.first_frames[strips], (row.first_frames + row.frame_counts)[strips]
    followed = np.flatnonzero(strips[1:] == strips[:-1])
    lowest[followed + 1] = highest[followed] = (frames[followed, -1] + frames[followed + 1, 0]) / 2
    lowest = lowest.clip(0, len(outputs) - 1)[:, None]
    highest = highest[:, None].clip(lowest + 1, len(outputs))
    middle = frames.astype(int).clip(lowest, highest - 1)
    low, high = np.maximum(middle - FIT_REACH, lowest), np.minimum(middle + FIT_REACH + 1, highest)
    totals = np.concatenate([np.zeros((1, 3)), outputs[:, layout.READER_FIT].cumsum(0, float)])
    return STRAIGHTEN @ ((totals[high] - totals[low]) / (high - low)[..., None])
