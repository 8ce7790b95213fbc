"""Font files: finding them, and what each can truly draw."""

import io
import os
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from PIL import ImageFont

from cfts_jax.synth.likeness import SIZE, has_small_letters, likeness, plain_face
from cfts_jax.text.scripts import script_of, stand_in

FACES_OF_A_FAMILY = 12
REQUIRED = string.ascii_uppercase + string.digits
LEAST_LIKENESS = 0.35  # symbol fonts put pictures at the letters' codes, and score below this
LEAST_FOREIGN_LETTERS = 25
USUAL_ASCENT = 0.73  # of "H" or "d", in ems
PRIVATE_USE = range(0xE000, 0xF900)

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


@dataclass(frozen=True, eq=False)
class Font:
    name: str
    characters: str  # those that it draws; for an icon font, the codes of its icons
    likeness: float  # to a plain sans-serif face, from 0 to 1
    stature: float  # the height of its letters, against a usual face's at the same size
    monospaced: bool
    content: Callable[[], bytes]  # the file, with only those characters

    @property
    def has_icons(self) -> bool:
        return ord(self.characters[-1]) in PRIVATE_USE and "A" not in self.characters

    def draws(self, text: Iterable[str]) -> bool:
        return all(map(self.characters.__contains__, text))


def system_font_folders() -> list[Path]:
    return [Path(os.path.expandvars(folder)).expanduser() for folder in SYSTEM_FOLDERS]


def built_in_font(wanted: Iterable[str]) -> Font:
    font = _font(lambda: plain_face().font_bytes, {*wanted, *REQUIRED})
    assert font
    return font


def load_fonts(folders: Iterable[Path], wanted: Iterable[str]) -> list[Font]:
    """The faces in those folders that draw Latin letters, another script or icons; a few of each family."""
    files = sorted({file for folder in folders for file in folder.rglob("*.[oOtT][tT][fFcC]")})
    fonts, characters = [], {*wanted, *REQUIRED}
    families: Counter[tuple[object, ...]] = Counter()
    # Shuffled, so that a large family is not represented by its first weights alone.
    for index in np.random.default_rng(0).permutation(len(files)):
        try:
            font = _font(files[index].read_bytes, characters)
        except OSError:
            continue  # bitmap and colour faces do not scale
        if font:
            # The regional faces of an East Asian family differ by thousands of characters.
            scripts = (frozenset(map(script_of, font.characters)), len(font.characters) // 2000)
            family = (*font.name.lower().split()[:2], font.monospaced, *scripts)
            families[family] += 1
            fonts += [font] if families[family] <= FACES_OF_A_FAMILY else []
    return fonts


def _font(read: Callable[[], bytes], wanted: set[str]) -> Font | None:
    content = read()
    face = ImageFont.truetype(io.BytesIO(content), SIZE, layout_engine=ImageFont.Layout.BASIC)
    name, outlines = " ".join(filter(None, face.getname())), hb.Font(hb.Face(content))
    mapped = set(map(chr, outlines.face.unicodes))
    if re.search("awesome|icons", name, re.IGNORECASE):
        icons = "".join(sorted(each for each in mapped if ord(each) in PRIVATE_USE and _is_drawn(outlines, each)))
        return Font(name, icons, 0, 1, False, partial(_subset, read, icons)) if icons else None
    drawn = {character for character in wanted & mapped if _is_drawn(outlines, character)}
    foreign = set(filter(stand_in, drawn))
    if drawn >= set(REQUIRED) and (alike := likeness(face)) > LEAST_LIKENESS:
        drawn = drawn if has_small_letters(face) else {character for character in drawn if not character.islower()}
        ascent = max(_extents(outlines, letter).y_bearing for letter in drawn & set("Hd")) / outlines.face.upem
        monospaced = len({face.getlength(letter) for letter in "IM1"}) == 1
    elif len(foreign) >= LEAST_FOREIGN_LETTERS:
        drawn, alike, ascent, monospaced = foreign, 0.8, USUAL_ASCENT, False
    else:
        return None
    characters = "".join(sorted(drawn | {" "}))
    stature = min(max(ascent / USUAL_ASCENT, 0.5), 1.5)
    return Font(name, characters, alike, stature, monospaced, partial(_subset, read, characters))


def _extents(outlines: hb.Font, character: str) -> hb.GlyphExtents:
    return outlines.get_glyph_extents(outlines.get_nominal_glyph(ord(character)) or 0)


def _is_drawn(outlines: hb.Font, character: str) -> bool:
    """Some fonts leave a glyph empty, or give an accented letter the bare one's."""
    extents, base = _extents(outlines, character), unicodedata.normalize("NFD", character)[0]
    return bool(extents and extents.width) and (base == character or extents != _extents(outlines, base))


def _subset(read: Callable[[], bytes], characters: str) -> bytes:
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(map(ord, characters))
    content = read()
    try:
        return hb.subset(hb.Face(content), wanted).blob.data
    except RuntimeError:
        return content  # a table that HarfBuzz cannot rewrite
