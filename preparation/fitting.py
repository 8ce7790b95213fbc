"""Outlines for a line's words, from its ink, where only the line's place and text are known."""

import re

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.arrays import Rgb
from preparation.words import ASCENT, DESCENT

_TALL = re.compile(r"[A-Z0-9bdfhkl]")
_TALL_HEIGHT = 0.72  # of capitals and ascenders in most faces, in type sizes
_HEIGHT = 64  # of a line once it is cut out


def words_of_line(image: Rgb, line: Label) -> list[Label]:
    """`line` is a parallelogram. It comes back illegible unless its ink falls into words as its text does."""
    tokens, refused = line.text.split(), [Label(ILLEGIBLE, line.polygon)]
    width, height = geometry.norm(line.polygon[[1, 3]] - line.polygon[0])
    if not _TALL.search(line.text) or min(width, height) < 4:
        return refused
    width = round(width * _HEIGHT / height)
    corners = geometry.box_polygon(0, 0, width, _HEIGHT)
    to_image = cv2.getAffineTransform(corners[:3], line.polygon[:3].astype(np.float32))
    ink = _ink(image, to_image, width)
    if not ink.any():
        return refused

    rows = np.append(ink.sum(1), 0)
    top, bottom = np.flatnonzero(rows > 0.03 * rows.max())[[0, -1]]
    middle = (top + bottom) // 2
    baseline = middle + 1 + np.diff(rows)[middle:].argmin()
    size = (baseline - top) / _TALL_HEIGHT
    spans = _spans(ink.max(0), [len(token) for token in tokens], size)
    if spans is None:
        return refused
    boxes = (
        geometry.box_polygon(left, baseline - ASCENT * size, right, baseline + DESCENT * size) for left, right in spans
    )
    return [Label(token, geometry.transform(to_image, box)) for token, box in zip(tokens, boxes, strict=True)]


def _ink(image: Rgb, to_image: np.ndarray, width: int) -> np.ndarray:
    """Without specks, and without what reaches in from the lines above and below."""
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    matrix = geometry.on_pixel_centres(to_image)
    strip = cv2.warpAffine(image, matrix, (width, _HEIGHT), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    difference = np.abs(strip - np.median(strip, (0, 1))).mean(2).astype(np.uint8)
    threshold = cv2.threshold(difference, 0, 1, cv2.THRESH_OTSU)[0]
    _, parts, statistics, centres = cv2.connectedComponentsWithStats((difference > 0.8 * threshold).astype(np.uint8))
    top, height, area = statistics[:, 1], statistics[:, 3], statistics[:, 4]
    intrudes = ((top == 0) | (top + height == _HEIGHT)) & (np.abs(centres[:, 1] / _HEIGHT - 0.5) > 0.3)
    return (parts > 0) & (~intrudes & (area >= 8))[parts]


def _spans(inked: np.ndarray, lengths: list[int], size: float) -> np.ndarray | None:
    """Each word's left and right, if the widest gaps stand out and leave room for that many characters."""
    starts, ends = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2).T
    gaps = (starts[1:] - ends[:-1]) / size
    spaces, others = np.split(np.argsort(-gaps), [len(lengths) - 1])
    widest_within = gaps[others].max(initial=0)
    if len(spaces) < len(lengths) - 1 or gaps[spaces].min(initial=0.55) < max(1.2 * widest_within, 0.15):
        return None
    spaces.sort()
    spans = np.stack([starts[[0, *(spaces + 1)]], ends[[*spaces, -1]]], 1)
    widths = np.diff(spans)[:, 0] / size
    pitch, counts = widths.sum() / sum(lengths), np.array(lengths)
    fits = np.abs(widths / pitch - counts) < 0.6 + 0.25 * counts
    return spans if fits.all() and 0.33 < pitch < 0.8 else None
