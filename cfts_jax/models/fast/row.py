"""Strips laid end to end in one row, as in training, so that no arithmetic goes to padding."""

import cv2
import numpy as np

from cfts_jax.arrays import PIXEL_ZERO, Bands, Grey, Vector
from cfts_jax.models.fast import bands
from cfts_jax.models.fast.layout import STRIP_GAP
from cfts_jax.strips import (
    FRAME,
    SIDE_MARGIN,
    STRIP_END_MARGIN,
    STRIP_HEIGHT,
    STRIP_TEXT_HEIGHT,
    contrast_gain,
    sample_rungs,
    strip_width,
)

END_MARGIN = 0.75 * STRIP_END_MARGIN  # a little less than in training, so that fewer arrows and logos are read


class Pyramid:
    """The picture in grey at each half of its size, so that large text is cut without aliasing."""

    def __init__(self, image: np.ndarray) -> None:
        self._levels = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)]

    def level(self, index: int) -> Grey:
        while len(self._levels) <= index:
            last = self._levels[-1]
            height, width = max(1, last.shape[0] // 2), max(1, last.shape[1] // 2)
            self._levels.append(cv2.resize(last[: 2 * height, : 2 * width], (width, height)))
        return self._levels[index]


class Row:
    def __init__(self, cuts: Bands, stretches: Vector | float = 1.0) -> None:
        self.bands, self.lengths, self.heights = cuts, bands.lengths(cuts), bands.heights(cuts)
        self.margins = END_MARGIN * self.heights / self.lengths  # as shares of the length
        widths = strip_width(self.lengths * (1 + 2 * self.margins) * stretches, self.heights)
        self.frame_counts = widths // FRAME
        spans = self.frame_counts + STRIP_GAP // FRAME
        self.first_frames = spans.cumsum() - spans
        self.owners = np.repeat(np.arange(len(cuts)), spans)  # the strip of each frame, or of the gap after it
        self.in_strip = np.arange(len(self.owners)) < (self.first_frames + self.frame_counts)[self.owners]

    def shares(self, strips: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """How far along its band each place in the row is, from 0 to 1."""
        scales = (1 + 2 * self.margins) / self.frame_counts
        return (frames - self.first_frames[strips]) * scales[strips] - self.margins[strips]

    def frames(self, strips: np.ndarray, shares: np.ndarray | float) -> np.ndarray:
        scales = self.frame_counts / (1 + 2 * self.margins)
        return (shares + self.margins[strips]) * scales[strips] + self.first_frames[strips]

    def pixels(self, pyramid: Pyramid) -> Grey:
        owners, in_strip = self.owners.repeat(FRAME), self.in_strip.repeat(FRAME)
        rungs = bands.rungs_at(self.bands, owners, self.shares(owners, (np.arange(len(owners)) + 0.5) / FRAME))
        levels = np.log2(self.heights / (0.9 * STRIP_TEXT_HEIGHT)).clip(0).astype(int)
        # Each column of the row is a line of this array, so that a level's columns are whole lines to copy.
        columns = np.empty((len(owners), STRIP_HEIGHT), np.uint8)
        for level in set(levels.tolist()):
            chosen = np.flatnonzero(levels[owners] == level)
            scaled = rungs.take(chosen, 1) / 2**level
            columns[chosen] = cv2.transpose(sample_rungs(pyramid.level(level), scaled, SIDE_MARGIN, STRIP_HEIGHT))
        values = cv2.transpose(columns).astype(np.float32)
        sums = np.stack([values.sum(0), np.einsum("rc,rc->c", values, values)]) * in_strip
        mean, square = np.add.reduceat(sums, FRAME * self.first_frames, 1, float) / (
            FRAME * STRIP_HEIGHT * self.frame_counts
        )
        gains = contrast_gain(np.sqrt((square - mean**2).clip(0)))
        values -= mean.astype(np.float32)[owners]
        values *= gains.astype(np.float32)[owners] * in_strip
        return cv2.addWeighted(values, 1, values, 0, PIXEL_ZERO, dtype=cv2.CV_8U)
