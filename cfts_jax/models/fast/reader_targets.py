"""What the reader trains on: strips laid end to end in rows, and the characters that each row holds."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from cfts_jax.arrays import PIXEL_ZERO
from cfts_jax.augment import strip_views
from cfts_jax.augment.cutting import Strip
from cfts_jax.data.corpus import Corpus
from cfts_jax.models.fast.layout import STRIP_GAP
from cfts_jax.randomness import RandomGenerator
from cfts_jax.strips import FRAME, STRIP_HEIGHT, standardise

BLANK_SHARE = 0.1
UPSIDE_DOWN_SHARE = 0.05
MISFITS = 3  # strips that fit no row before a batch counts as full


class Frame(IntEnum):
    """What the truth says of a frame."""

    GAP = 0
    UPRIGHT = 1
    UNPUNCTUATED = 2  # upright, but the transcription leaves out spaces and punctuation
    UPSIDE_DOWN = 3


def draw_strips(
    rng: RandomGenerator, corpus: Corpus, alphabet: str, real_share: float, hardness: float
) -> Iterator[Strip]:
    known = set(alphabet)
    while True:
        if rng.happens(BLANK_SHARE):
            yield strip_views.blank_strip(rng, corpus)
            continue
        strip = strip_views.text_strip(rng, corpus, alphabet, real_share, hardness)
        if known.issuperset(strip.text):
            yield strip_views.turned_over(strip) if rng.happens(UPSIDE_DOWN_SHARE) else strip


def strip_rows(strips: Iterator[Strip], alphabet: str, rows: int, width: int) -> dict[str, np.ndarray]:
    """`classes` has two classes for each character: its two cases, where the source does not record which."""
    most_characters = width // FRAME // 2
    classes = {character: index for index, character in enumerate(alphabet)}
    batch: dict[str, np.ndarray] = {
        "strips": np.full((rows, STRIP_HEIGHT, width, 1), PIXEL_ZERO, np.uint8),
        "frames": np.zeros((rows, width // FRAME), np.uint8),
        "fits": np.zeros((rows, width // FRAME, 4), np.float32),  # the last value says whether the fit is known
        "classes": np.zeros((rows, most_characters, 2), np.int32),
        "windows": np.zeros((rows, most_characters, 2), np.int32),
        "lengths": np.zeros(rows, np.int32),
    }
    used, misfits = np.zeros(rows, int), 0
    while misfits < MISFITS:
        strip = next(strips)
        columns, count = strip.pixels.shape[1], len(strip.text)
        fits = (used + columns <= width) & (batch["lengths"] + count <= most_characters)
        if not fits.any():
            misfits += used.min() > 0 and columns <= width // 2
            continue
        row = np.where(fits, used, -1).argmax()
        first, last = used[row] // FRAME, (used[row] + columns) // FRAME - 1
        batch["strips"][row, :, used[row] : used[row] + columns, 0] = standardise(np.ascontiguousarray(strip.pixels))
        batch["frames"][row, first : last + 1] = _frame_kind(strip)
        if strip.fit is not None:
            batch["fits"][row, first : last + 1] = np.column_stack([strip.fit, np.ones(len(strip.fit))])
        if count:
            others = strip.text if strip.source.has_case else [character.swapcase() for character in strip.text]
            place = slice(batch["lengths"][row], batch["lengths"][row] + count)
            pairs = zip(strip.text, others, strict=True)
            batch["classes"][row, place] = [(classes[one], classes.get(other, classes[one])) for one, other in pairs]
            batch["windows"][row, place] = (first + strip.windows // FRAME).clip(first, last)
        batch["lengths"][row] += count
        used[row] += columns + STRIP_GAP
    return batch


def _frame_kind(strip: Strip) -> Frame:
    if strip.upside_down:
        return Frame.UPSIDE_DOWN
    return Frame.UPRIGHT if strip.source.has_punctuation else Frame.UNPUNCTUATED
