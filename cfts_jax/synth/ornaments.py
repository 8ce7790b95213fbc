"""Icons and emblems: what stands beside text, at its size, and is none."""

from collections.abc import Sequence

import cv2
import numpy as np

from cfts_jax.arrays import Grey
from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.glyphs import Hinting, draw_glyph, shape

CANVAS = 48


def draw_icon(rng: RandomGenerator, icon_fonts: Sequence[Font], side: int) -> Grey:
    """A square of ink."""
    ink = _from_a_font(rng, rng.choice(icon_fonts)) if icon_fonts and rng.happens(0.7) else _emblem(rng)
    return cv2.resize(ink, (max(side, 2),) * 2, interpolation=cv2.INTER_AREA)


def _from_a_font(rng: RandomGenerator, font: Font) -> Grey:
    ink = draw_glyph(font, shape(font, rng.choice(font.characters))[0].glyph, CANVAS, Hinting.NONE, 0).ink
    return np.pad(ink, [((max(ink.shape) - side) // 2 + 1,) * 2 for side in ink.shape])


def _emblem(rng: RandomGenerator) -> Grey:
    """A seal, a shield, a star or a box, with a pattern in it."""
    corners, middle = rng.choice((3, 4, 4, 5, 6, 10, 12, 24, 24)), CANVAS / 2
    angles = 2 * np.pi * (np.arange(corners) + rng.choice((0, 0.5, 0.5))) / corners
    radii = (middle - 1) * np.where(np.arange(corners) % 2, rng.uniform(0.4, 1) if corners in (10, 12) else 1, 1)
    outline = (middle + radii * np.array([np.sin(angles), -np.cos(angles)])).T.astype(np.int32)
    shield = cv2.fillPoly(np.zeros((CANVAS, CANVAS), np.uint8), [outline], (255,), cv2.LINE_AA)
    cells = rng.randint(1, 9)
    pattern = cv2.resize(rng.noise((cells, cells)), (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)
    ink = cv2.multiply(shield, (0.6 + pattern * rng.uniform(0.2, 2)).clip(0, 1), dtype=cv2.CV_8U)
    return cv2.polylines(ink, [outline], True, (255,), rng.randint(1, 3), cv2.LINE_AA) if rng.happens(0.5) else ink
