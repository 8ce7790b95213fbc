"""Fonts as sheets of glyph bitmaps: fast to set text from, and small enough to travel in a pack."""

import os
import re
import string
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.arrays import Grey

EM = 40
BASELINE = 44
LINE_HEIGHT = 60
FACES_OF_A_FAMILY = 10
REQUIRED = string.ascii_uppercase + string.digits
LEAST_LIKENESS = 0.35  # symbol fonts put pictures at the letters' codes, and score below this

SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/usr/share/texlive/texmf-dist/fonts",
    "~/.fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "$WINDIR/Fonts",
)


@dataclass(frozen=True)
class Glyph:
    column: int  # where its ink starts on the sheet
    width: int
    top: int
    bottom: int
    bearing: int
    advance: float


@dataclass(frozen=True, eq=False)
class Font:
    name: str
    sheet: Grey  # LINE_HEIGHT rows, with the glyphs side by side
    glyphs: dict[str, Glyph]
    likeness: float  # to a plain sans-serif face, from 0 to 1


def system_font_folders() -> list[Path]:
    return [Path(os.path.expandvars(folder)).expanduser() for folder in SYSTEM_FOLDERS]


def built_in_font(alphabet: str) -> Font:
    """Pillow's own face, which every machine has."""
    return _rasterise(_plain_face(), alphabet, 1.0)


def load_fonts(folders: Iterable[Path], alphabet: str) -> list[Font]:
    """The faces in those folders that draw Latin letters, a few of each family."""
    files = sorted({file for folder in folders for file in folder.rglob("*.[oOtT][tT][fFcC]")})
    fonts = []
    families: Counter[str] = Counter()
    # Shuffled, so that a large family is not represented by its first weights alone.
    for index in np.random.default_rng(0).permutation(len(files)):
        try:
            face = ImageFont.truetype(files[index], EM, layout_engine=ImageFont.Layout.BASIC)
            family = re.split(r"[ \d]", face.getname()[0] or "")[0][:6].lower()
            if families[family] < FACES_OF_A_FAMILY and (likeness := _likeness(face)) > LEAST_LIKENESS:
                font = _rasterise(face, alphabet, likeness)
                if font.glyphs.keys() >= set(REQUIRED):
                    fonts.append(font)
                    families[family] += 1
        except OSError:
            continue  # bitmap and colour faces do not scale
    return fonts


@cache
def _plain_face() -> ImageFont.FreeTypeFont:
    face = ImageFont.load_default(EM)
    assert isinstance(face, ImageFont.FreeTypeFont)
    return face


def _draw(face: ImageFont.FreeTypeFont, character: str) -> Grey:
    canvas = Image.new("L", (3 * EM, LINE_HEIGHT))
    ImageDraw.Draw(canvas).text((EM, BASELINE), character, 255, face, anchor="ls")
    return np.asarray(canvas)


def _shapes(face: ImageFont.FreeTypeFont, characters: str) -> np.ndarray:
    """Unit vectors whose dot products say how alike two glyphs are, whatever their size."""
    shapes = np.zeros((len(characters), 144), np.float32)
    for shape, character in zip(shapes, characters, strict=True):
        ink = _draw(face, character)
        x, y, width, height = cv2.boundingRect(ink)
        if width:
            small = cv2.resize(ink[y : y + height, x : x + width], (12, 12), interpolation=cv2.INTER_AREA)
            shape[:] = cv2.GaussianBlur(small.astype(np.float32), (0, 0), 1.0).ravel()
    shapes -= shapes.mean(1, keepdims=True)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6)


def _likeness(face: ImageFont.FreeTypeFont) -> float:
    probe = "CDFGLPRSUV2357"
    shapes, plain = _shapes(face, probe), _shapes(_plain_face(), probe)
    # Only what tells one letter from another counts, so a face of empty boxes scores nothing.
    plain -= plain.mean(0)
    return float((shapes * plain).sum() / (plain * plain).sum())


def _has_lower_case(face: ImageFont.FreeTypeFont) -> bool:
    """False for small capitals, which would teach that "A" reads as "a"."""
    probe = "abdeghnqrt"
    return float((_shapes(face, probe) * _shapes(face, probe.upper())).sum(1).mean()) < 0.7


def _rasterise(face: ImageFont.FreeTypeFont, alphabet: str, likeness: float) -> Font:
    missing = _draw(face, "\U0010fffd")
    lower_case = _has_lower_case(face)
    glyphs = {" ": Glyph(0, 0, BASELINE, BASELINE, 0, min(max(face.getlength(" "), 0.24 * EM), 0.7 * EM))}
    pieces, column = [], 0
    for character in dict.fromkeys(REQUIRED + alphabet.replace(" ", "")):
        ink = _draw(face, character)
        x, y, width, height = cv2.boundingRect(ink)
        if width and not np.array_equal(ink, missing) and (lower_case or not character.islower()):
            glyphs[character] = Glyph(column, width, y, y + height, x - EM, face.getlength(character))
            pieces.append(ink[:, x : x + width])
            column += width
    # Sixteen grey levels look the same once scaled, and compress to half the size.
    sheet = (np.hstack(pieces) >> 4) * np.uint8(17)
    return Font(" ".join(filter(None, face.getname())), sheet, glyphs, likeness)
