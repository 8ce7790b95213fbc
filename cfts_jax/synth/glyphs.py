"""Shaping text with HarfBuzz, and drawing its glyphs with FreeType."""

import ctypes
import io
import threading
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import freetype
import numpy as np
import uharfbuzz as hb

from cfts_jax.arrays import Grey
from cfts_jax.synth.fonts import Font

PHASES = 4  # the places within a pixel at which a glyph may start
OPEN_FONTS, CACHED_GLYPHS = 4096, 100_000
UNITS = 64  # FreeType's, in a pixel


class Hinting(Enum):
    NONE = freetype.FT_LOAD_NO_HINTING  # as in PDF viewers and macOS
    LIGHT = freetype.FT_LOAD_TARGET_LIGHT  # heights fit the pixel grid
    FULL = freetype.FT_LOAD_TARGET_NORMAL  # the font's own instructions, and whole-pixel advances
    ONE_BIT = freetype.FT_LOAD_TARGET_MONO

    @property
    def fits_advances(self) -> bool:
        return self in (Hinting.FULL, Hinting.ONE_BIT)


class Shaped(NamedTuple):
    glyph: int
    character: int  # the index of the first that it stands for
    advance: float  # these three are in ems
    right: float
    up: float


class Bitmap(NamedTuple):
    ink: Grey
    left: int  # from the pen
    top: int  # above the baseline


class _Face:
    def __init__(self, font: Font) -> None:
        content = font.content()
        self.shaper, self.outlines, self.size = hb.Font(hb.Face(content)), freetype.Face(io.BytesIO(content)), 0.0


_opened = lru_cache(OPEN_FONTS)(_Face)
_LOCK = threading.RLock()  # a FreeType face has one slot for its glyphs, and tf.data draws batches in threads


def shape(font: Font, text: str, kerning: bool = True, ligatures: bool = True) -> list[Shaped]:
    """The glyphs from left to right."""
    with _LOCK:
        shaper, buffer = _opened(font).shaper, hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    hb.shape(shaper, buffer, {"kern": kerning, "liga": ligatures, "calt": ligatures})
    em = shaper.face.upem
    return [
        Shaped(info.codepoint, info.cluster, place.x_advance / em, place.x_offset / em, place.y_offset / em)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]


@lru_cache(CACHED_GLYPHS)
def draw_glyph(font: Font, glyph: int, size: float, hinting: Hinting, phase: int) -> Bitmap:
    """`size` is the em in pixels."""
    with _LOCK:
        return _drawn(font, glyph, size, hinting, phase)


def _drawn(font: Font, glyph: int, size: float, hinting: Hinting, phase: int) -> Bitmap:
    face = _opened(font)
    if face.size != size:  # setting it runs the font's own program again
        face.outlines.set_char_size(round(size * UNITS))
        face.size = size
    face.outlines.set_transform(freetype.Matrix(1 << 16, 0, 0, 1 << 16), freetype.Vector(phase * UNITS // PHASES, 0))
    try:
        face.outlines.load_glyph(glyph, hinting.value | freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_BITMAP)
    except freetype.FT_Exception:
        if hinting is Hinting.NONE:
            raise
        return _drawn(font, glyph, size, Hinting.NONE, phase)  # its instructions are faulty
    slot = face.outlines.glyph
    # The wrapper's own `buffer` copies byte by byte into a list.
    bitmap = slot.bitmap._FT_Bitmap
    rows = np.frombuffer(ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch), np.uint8)
    ink = rows.reshape(bitmap.rows, bitmap.pitch)
    if hinting is Hinting.ONE_BIT:
        ink = np.unpackbits(ink, 1) * np.uint8(255)
    return Bitmap(ink[:, : bitmap.width], slot.bitmap_left, slot.bitmap_top)
