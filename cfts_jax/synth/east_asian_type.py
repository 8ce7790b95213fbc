"""What East Asian type does that Latin type does not: it runs in columns, and its italics and bold are often faked."""

from dataclasses import replace

import cv2
import numpy as np

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.typesetting import ASCENT, DESCENT, Line, stamp
from cfts_jax.text.east_asian import SMALL_KANA, STOPS
from cfts_jax.wide_characters import is_wide

MIDDLE = 0.38  # of a square, above the baseline, in ems
LYING = "（）［］「」『』【】〈〉《》〔〕ー～－＝｜＜＞："  # in a column they turn with the line, as Latin words do
STOP_ASIDE, SMALL_KANA_ASIDE = 0.3, 0.1  # toward the right of a column, in ems


def as_a_column(line: Line, shown: str) -> Line:
    """A vertical line as a strip shows it, running rightward with its characters on their sides."""
    ink, boxes, middle = np.zeros_like(line.ink), line.boxes.copy(), line.baseline - MIDDLE * line.size
    for box, character in zip(boxes, shown, strict=True):
        left, top, right, bottom = box.round().astype(int).tolist()
        piece = line.ink[top:bottom, left:right]
        if is_wide(character) and character not in LYING:
            is_in_a_corner = character in STOPS and top > middle
            aside = STOP_ASIDE if is_in_a_corner else SMALL_KANA_ASIDE * (character in SMALL_KANA)
            piece = np.rot90(piece)
            left, top = (left + right - piece.shape[1]) // 2, round(middle - aside * line.size - len(piece) / 2)
            box[:] = left, top, left + piece.shape[1], top + len(piece)
        stamp(ink, piece, left, top)
    return replace(line, ink=ink, boxes=boxes, baseline=round(middle + (ASCENT - DESCENT) / 2 * line.size))


def emphasise(rng: RandomGenerator, line: Line) -> None:
    """Slants or thickens some of the characters, as a renderer does for a face that has no such style."""
    first = rng.randrange(len(line.text)) * rng.happens(0.75)
    last = min(first + rng.choice((1, 3, 6, 12, 99)), len(line.text) - 1)
    left, right = int(line.boxes[first, 0]), int(line.boxes[last, 2]) + 1
    part = np.zeros_like(line.ink)
    part[:, left:right], line.ink[:, left:right] = line.ink[:, left:right], 0
    if rng.happens(0.55):
        slant = rng.uniform(0.18, 0.3)
        shear = np.array([[1, -slant, slant * (line.baseline - 0.2 * line.size)], [0, 1, 0]])
        part = cv2.warpAffine(part, shear, part.shape[::-1])
    else:
        weight = min(line.size * rng.uniform(0.012, 0.03), 1)
        part = cv2.filter2D(part, -1, np.array([[0, weight / 2, 0], [weight, 1, weight], [0, weight / 2, 0]]))
    np.maximum(line.ink, part, out=line.ink)
