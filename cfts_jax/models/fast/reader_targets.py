"""What the reader trains on: strips laid end to end in rows, and the characters that each row holds."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cfts_jax.arrays import PIXEL_ZERO
from cfts_jax.augment.cutting import Strip
from cfts_jax.models.fast.layout import STRIP_GAP
from cfts_jax.strips import FRAME, STRIP_HEIGHT, standardise
from cfts_jax.text.alphabet import EAST_ASIAN, OTHER_SCRIPT, UNKNOWN, UNSPELLED
from cfts_jax.text.scripts import stand_in

LEAST_ROOM = 56  # pixels
MISFITS = 5  # strips that fit no row before a batch counts as full
MOST_REFUSED = 1000  # strips that cannot be taught


class Frame(IntEnum):
    """What the truth says of a frame."""

    GAP = 0
    UPRIGHT = 1
    UNPUNCTUATED = 2  # upright, but the transcription leaves out spaces and punctuation
    UPSIDE_DOWN = 3
    EAST_ASIAN = 4
    OTHER_SCRIPT = 5


UNSPELLED_FRAMES = {EAST_ASIAN: Frame.EAST_ASIAN, OTHER_SCRIPT: Frame.OTHER_SCRIPT}


class Transcript(NamedTuple):
    frames: np.ndarray
    classes: list[tuple[int, int]]  # two for each character: its two cases, where the source does not record which
    windows: np.ndarray  # the first and last frame at which each may be spotted


def strip_rows(draw: Callable[[int], Strip], alphabet: str, rows: int, width: int) -> dict[str, np.ndarray]:
    """`draw` gives a strip for a room of so many columns."""
    most_characters = width // FRAME // 2
    batch: dict[str, np.ndarray] = {
        "strips": np.full((rows, STRIP_HEIGHT, width, 1), PIXEL_ZERO, np.uint8),
        "frames": np.zeros((rows, width // FRAME), np.uint8),
        "fits": np.zeros((rows, width // FRAME, 4), np.float32),  # the last value says whether the fit is known
        "classes": np.zeros((rows, most_characters, 2), np.int32),
        "windows": np.zeros((rows, most_characters, 2), np.int32),
        "lengths": np.zeros(rows, np.int32),
    }
    used, misfits, refused = np.zeros(rows, int), 0, 0
    while misfits < MISFITS and refused < MOST_REFUSED and (room := width - int(used.min())) >= LEAST_ROOM:
        strip = draw(room)
        columns = strip.pixels.shape[1]
        if (transcript := transcribe(strip, alphabet)) is None or columns > width:
            refused += 1
            continue
        count = len(transcript.classes)
        fits = (used + columns <= width) & (batch["lengths"] + count <= most_characters)
        if not fits.any():
            misfits += 1
            continue
        row = np.where(fits, used, -1).argmax()
        frames = slice(used[row] // FRAME, (used[row] + columns) // FRAME)
        batch["strips"][row, :, used[row] : used[row] + columns, 0] = standardise(np.ascontiguousarray(strip.pixels))
        batch["frames"][row, frames] = transcript.frames
        if strip.fit is not None:
            batch["fits"][row, frames] = np.column_stack([strip.fit, np.ones(len(strip.fit))])
        if count:
            place = slice(batch["lengths"][row], batch["lengths"][row] + count)
            batch["classes"][row, place], batch["windows"][row, place] = (
                transcript.classes,
                frames.start + transcript.windows,
            )
        batch["lengths"][row] += count
        used[row] += columns + STRIP_GAP
    return batch


def transcribe(strip: Strip, alphabet: str) -> Transcript | None:
    """None if the alphabet cannot say what the strip does, or its characters cannot each have a frame."""
    known, last = _classes(alphabet), strip.pixels.shape[1] // FRAME - 1
    kind = Frame.UPRIGHT if strip.source.has_punctuation else Frame.UNPUNCTUATED
    frames = np.full(last + 1, Frame.UPSIDE_DOWN if strip.upside_down else kind, np.uint8)
    spelled = []
    for marker, group in groupby(enumerate(_markers(strip.text, known)), lambda each: each[1]):
        indices = [index for index, _ in group]
        if marker:
            spans = strip.spans[indices] / FRAME
            frames[max(round(spans.min()), 0) : max(round(spans.max()), 0)] = UNSPELLED_FRAMES[marker]
        else:
            spelled += indices
    text = [each if each in known else UNKNOWN for each in map(strip.text.__getitem__, spelled)]
    if not all(map(known.__contains__, text)):
        return None
    others = text if strip.source.has_case else [character.swapcase() for character in text]
    classes = [(known[one], known.get(other, known[one])) for one, other in zip(text, others, strict=True)]
    windows = (strip.windows[spelled] // FRAME).clip(0, last).astype(int)
    return Transcript(frames, classes, windows) if _has_room(text, windows) else None


@cache
def _classes(alphabet: str) -> dict[str, int]:
    return {character: index for index, character in enumerate(alphabet)}


def _markers(text: str, known: dict[str, int]) -> list[str]:
    """For each character, the class of its unread script, if any. Spaces and signs go with the script beside them."""
    markers = [stand_in(each) if each not in known or each in UNSPELLED else "" for each in text]
    if any(markers):
        forward = [(index, index - 1) for index in range(1, len(text))]
        for index, beside in (*forward, *(pair[::-1] for pair in reversed(forward))):
            if not markers[index] and not text[index].isalnum():
                markers[index] = markers[beside]
    return markers


def _has_room(text: list[str], windows: np.ndarray) -> bool:
    """Equal neighbours need a frame between them. One strip without room would cost its whole row's loss."""
    frame, previous = -1, ""
    for character, (first, last) in zip(text, windows.tolist(), strict=True):
        frame, previous = max(first, frame + 1 + (character == previous)), character
        if frame > last:
            return False
    return True
