"""Judging a face by the shapes of its letters, since font files do not always draw what they say."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = 40


@cache
def plain_face() -> ImageFont.FreeTypeFont:
    """Pillow's own, which every machine has."""
    face = ImageFont.load_default(SIZE)
    assert isinstance(face, ImageFont.FreeTypeFont)
    return face


def likeness(face: ImageFont.FreeTypeFont) -> float:
    """To a plain sans-serif face, from 0 to 1."""
    probe = "CDFGLPRSUV2357"
    shapes, plain = _shapes(face, probe), _shapes(plain_face(), probe)
    # Only what tells one letter from another counts, so a face of empty boxes scores nothing.
    plain -= plain.mean(0)
    return float((shapes * plain).sum() / (plain * plain).sum())


def has_small_letters(face: ImageFont.FreeTypeFont) -> bool:
    """False for small capitals, which would teach that "A" reads as "a"."""
    probe = "abdeghnqrt"
    return float((_shapes(face, probe) * _shapes(face, probe.upper())).sum(1).mean()) < 0.7


def _shapes(face: ImageFont.FreeTypeFont, characters: str) -> np.ndarray:
    """Unit vectors whose dot products say how alike two glyphs are, whatever their size."""
    shapes = np.zeros((len(characters), 144), np.float32)
    for shape, character in zip(shapes, characters, strict=True):
        canvas = Image.new("L", (3 * SIZE, 2 * SIZE))
        ImageDraw.Draw(canvas).text((SIZE, 1.3 * SIZE), character, 255, face, anchor="ls")
        x, y, width, height = cv2.boundingRect(ink := np.asarray(canvas))
        if width:
            small = cv2.resize(ink[y : y + height, x : x + width], (12, 12), interpolation=cv2.INTER_AREA)
            shape[:] = cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1.0).ravel()
    shapes -= shapes.mean(1, keepdims=True)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)
