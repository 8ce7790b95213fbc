"""Cutting a strip as carelessly as a detector will, and noting where the text truly lies in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Source
from cfts_jax.arrays import Grey, Rails, Rgb
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import COMFORTABLE_PITCH, FRAME, STRIP_END_MARGIN, straighten, strip_width
from cfts_jax.wide_characters import is_wide

EXACT = Source("synthetic")
STRAIGHT_RUNGS, CURVED_RUNGS = 4, 7

# The standard deviations of a cut's errors, in text heights or as logarithms.
SHIFT, TILT, BOW = 0.04, 0.045, 0.1
SCALE, TAPER, SLANT, END = 0.085, 0.04, 0.16, 0.13
OVERSIZE = 0.03  # the mean of the scale's
FULL_BOW_LENGTH = 4  # text heights; a shorter line bows less
# The shares of cuts that are bowed, twice as far off, that follow the text's slant, and that get a false one.
BOWED, FAR_OFF, TRULY_SLANTED, FALSELY_SLANTED = 0.25, 0.15, 0.35, 0.55
MOST_SLANT = 0.8

STRETCHES = (0.88, 1.14)
REPITCHED, PITCHES = 0.5, (0.85 * COMFORTABLE_PITCH, 1.3 * COMFORTABLE_PITCH)  # as a second reading is
LEAST_FRAMES_FOR_A_CHARACTER = 1.5
WIDEST = 2048


@dataclass(frozen=True, eq=False)
class Strip:
    pixels: Grey
    text: str = ""
    spans: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))  # each character's first and last column
    slack: float = 0  # the columns beyond those in which it may be spotted
    fit: np.ndarray | None = None  # for each frame, the shift, log scale and slant of its word's own outline
    source: Source = EXACT
    upside_down: bool = False

    @property
    def windows(self) -> np.ndarray:
        return self.spans + np.array([-self.slack, self.slack])


class Word(NamedTuple):
    """Where it lies on its line's rails."""

    start: float
    end: float
    shift: float  # of its centre, downward; this and its height are shares of the line's height
    height: float


@dataclass(frozen=True, eq=False)
class Cut:
    pixels: Rgb | Grey
    start: float  # the distances along the true rails at which it starts and ends
    end: float
    fit: np.ndarray  # of the line


def cut_words(
    rng: RandomGenerator,
    image: Rgb | Grey,
    rails: Rails,
    text: str,
    spans: np.ndarray,
    words: Sequence[Word],
    slack: float,
    stretch: float = 1.0,
    sloppiness: float = 1.0,
) -> Strip:
    """`spans` has the distances along the rails at which each character starts and ends."""
    cut = cut_strip(rng, image, rails, text, stretch, sloppiness)
    scale = cut.pixels.shape[1] / (cut.end - cut.start)
    starts, ends, shifts, heights = np.array(words).T
    distances = cut.start + (np.arange(len(cut.fit)) + 0.5) * FRAME / scale
    nearest = np.searchsorted((starts[1:] + ends[:-1]) / 2, distances)
    fit = cut.fit.copy()
    fit[:, 0] += shifts[nearest] * np.exp(fit[:, 1])
    fit[:, 1] += np.log(heights[nearest])
    return Strip(cut.pixels, text, (spans - cut.start) * scale, slack, fit)


def cut_strip(
    rng: RandomGenerator, image: Rgb | Grey, rails: Rails, text: str, stretch: float = 1.0, sloppiness: float = 1.0
) -> Cut:
    length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
    count = STRAIGHT_RUNGS if rails.shape[1] == 2 else CURVED_RUNGS
    rails = geometry.rungs_at(rails, np.arange(count) * (length / (count - 1)))
    along = np.arange(count)[:, None] * (2 / (count - 1)) - 1
    rails, misfits = _disturbed(rng, rails, along, length / height, sloppiness)

    start = -height * (STRIP_END_MARGIN + _error(rng, sloppiness * END))
    end = length + height * (STRIP_END_MARGIN + _error(rng, sloppiness * END))
    width = strip_width((end - start) * stretch * rng.log_uniform(*STRETCHES), height)
    if len(text) > 2 and " " not in text and not any(map(is_wide, text)) and rng.happens(REPITCHED):
        pitch = width * length / (end - start) / len(text)
        width = round(width * min(max(pitch, PITCHES[0]), PITCHES[1]) / pitch / FRAME) * FRAME
    width = min(max(width, FRAME * round(LEAST_FRAMES_FOR_A_CHARACTER * len(text) + 2)), WIDEST)

    frames_along = 2 * (start + (np.arange(width // FRAME) + 0.5) * (end - start) * FRAME / width) / length - 1
    fit = np.stack([np.interp(frames_along, along[:, 0], each[:, 0]) for each in misfits], 1)
    return Cut(straighten(image, rails, start, end, width), start, end, fit)


def _error(rng: RandomGenerator, deviation: float) -> float:
    return deviation * max(-2, min(2, rng.gauss(0, 1)))


def _disturbed(
    rng: RandomGenerator, rails: Rails, along: np.ndarray, slenderness: float, sloppiness: float
) -> tuple[Rails, tuple[np.ndarray, ...]]:
    """Rails that are a little off, and at each rung the shift, log scale and slant that would put them right."""

    def error(deviation: float) -> float:
        return _error(rng, sloppiness * deviation)

    bow = error(BOW) * min(1, slenderness / FULL_BOW_LENGTH) if rng.happens(BOWED) else 0
    miss = 2 if rng.happens(FAR_OFF) else 1
    shifts = miss * (error(SHIFT) + error(TILT) * along) + bow * (along**2 - 0.5)
    scales = np.exp(miss * (OVERSIZE * sloppiness + error(SCALE)) + error(TAPER) * along)

    true_rungs = rails[1] - rails[0]
    centres = rails.mean(0) + true_rungs * shifts
    ahead = np.gradient(centres, axis=0)
    ahead /= geometry.norm(ahead).clip(1e-3)[:, None]
    normals = ahead[:, ::-1] * (-1, 1)
    heights = abs((true_rungs * normals).sum(1, keepdims=True)).clip(1)
    true_slants = (true_rungs * ahead).sum(1, keepdims=True) / heights
    # A first cut's rungs are square to the line, whatever the text's slant.
    slants = true_slants * rng.happens(TRULY_SLANTED) + (miss * error(SLANT) if rng.happens(FALSELY_SLANTED) else 0)

    rungs = heights * (normals + slants * ahead) * scales
    misfits = (-shifts / scales, -np.log(scales), (true_slants - slants).clip(-MOST_SLANT, MOST_SLANT))
    return np.array([centres - rungs / 2, centres + rungs / 2], np.float32), misfits
