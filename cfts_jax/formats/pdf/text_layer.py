"""The words of a page as invisible text, each stretched over its place. Points are complex numbers here."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cfts_jax import geometry
from cfts_jax.formats.pdf.font import ADVANCE, DESCENT, EM, InvisibleFont
from cfts_jax.result import Point, Result, Word

STRAYING = 0.35  # of its height: how far from a common baseline a word may be moved
MOST_HEIGHT_RATIO = 1.7
LEAST_GAP = 0.2  # of the height; Poppler takes a narrower one for none, and outlines often touch
LEAST_SIZE = 0.01
MOST_RISE = 0.45  # of its height, along a word; Poppler breaks one that rises more into pieces


@dataclass(frozen=True)
class Place:
    """On a page whose y runs upward."""

    start: complex  # the middle of the word's first edge
    end: complex
    height: float

    @property
    def ahead(self) -> complex:
        return cmath.rect(1, cmath.phase(self.end - self.start))

    @property
    def level(self) -> complex:
        """The nearest of the page's four directions."""
        return 1j ** round(cmath.phase(self.ahead) / (cmath.pi / 2))

    @property
    def length(self) -> float:
        return max(abs(self.end - self.start), LEAST_SIZE)


def text_layer(result: Result, corners: Sequence[Point], font: InvisibleFont, font_name: str) -> bytes:
    """`corners` are the page's top left, top right and bottom left as displayed, in its own units."""
    origin, top_right, bottom_left = (complex(*corner) for corner in corners)
    width, height = abs(top_right - origin), abs(bottom_left - origin)
    scale, rightward = np.array([width / result.width, -height / result.height]), (top_right - origin) / width
    commands = [f"q {_matrix(rightward, origin)} cm BT 3 Tr"]
    for line in result.lines:
        spaces = [*(" " * bool(gap) for gap, _ in line.spaced_words()), " "][1:]  # after each word
        places = _apart([_place_of(word, scale) for word in line.words], spaces)
        aligned = _aligned(places)
        words = list(zip((word.text for word in line.words), aligned or places, spaces, strict=True))
        if aligned and aligned[0].level == -1 and not any(map(_is_slanted, aligned)):
            commands.append(_set_at_once(words, font, font_name))
        else:
            commands += (_set(*word, font, font_name) for word in words)
    return "\n".join([*commands, "ET Q\n"]).encode()


def _place_of(word: Word, scale: np.ndarray) -> Place:
    """A curved word is set along its chord."""
    top, bottom = geometry.rails_of(np.array(word.polygon)) @ (scale * (1, 1j))
    middle = (top + bottom) / 2
    return Place(middle[0], middle[-1], max(float(abs(top - bottom).mean()), LEAST_SIZE))


def _apart(places: list[Place], spaces: Sequence[str]) -> list[Place]:
    """Shortened where a space needs the room."""
    for index in np.flatnonzero(list(map(bool, spaces[:-1]))):
        one, other = places[index : index + 2]
        lack = LEAST_GAP * max(one.height, other.height) - ((other.start - one.end) / one.ahead).real
        places[index] = replace(one, end=one.end - one.ahead * np.clip(lack / 2, 0, one.length / 3))
        places[index + 1] = replace(other, start=other.start + other.ahead * np.clip(lack / 2, 0, other.length / 3))
    return places


def _aligned(places: list[Place]) -> list[Place] | None:
    """One baseline and size for a straight line, which is how viewers know a line. It is level wherever that fits."""
    ends = np.array([(place.start, place.end) for place in places])
    heights = np.array([place.height for place in places])
    height, chord = float(np.median(heights)), Place(ends[0, 0], ends[-1, 1], 0)
    if heights.max() > MOST_HEIGHT_RATIO * height:
        return None
    for ahead in (chord.level, chord.ahead):
        turned = ends / ahead
        middle = (turned.imag.min() + turned.imag.max()) / 2
        if abs(turned.imag - middle).max() <= STRAYING * height:
            return [Place(start, end, height) for start, end in ((turned.real + 1j * middle) * ahead).tolist()]
    return None


def _is_slanted(place: Place) -> bool:
    return abs(((place.end - place.start) / place.level).imag) > MOST_RISE * place.height


def _set(text: str, place: Place, space: str, font: InvisibleFont, font_name: str) -> str:
    start = _begin(place, place.length / len(text), font_name)
    if not _is_slanted(place):
        return f"{start} {font.encode(text + space)} Tj"
    whole = f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>>"
    return f"{start} {whole} BDC {font.encode(text)} Tj EMC {font.encode(space)} Tj"


def _set_at_once(words: Sequence[tuple[str, Place, str]], font: InvisibleFont, font_name: str) -> str:
    """For a line that is upside down, whose words PDFium would put in order from the left if they were set apart."""
    first = words[0][1]
    length = Place(first.start, words[-1][1].end, 0).length
    left = sum(len(text + space) for text, _, space in words) - 1  # characters, which all get one width
    pitch = min(float(np.median([place.length / len(text) for text, place, _ in words])), length / left)
    pieces, reached = [], 0.0
    for text, place, space in words:
        middle = (((place.start + place.end) / 2 - first.start) / first.ahead).real / pitch
        start = min(max(middle - len(text) / 2, reached), length / pitch - left)
        pieces.append(f"{(reached - start) * ADVANCE:.0f} {font.encode(text + space)}")
        reached, left = start + len(text + space), left - len(text + space)
    return f"{_begin(first, pitch, font_name)} [{' '.join(pieces)}] TJ"


def _begin(place: Place, pitch: float, font_name: str) -> str:
    baseline = place.start - 1j * place.ahead * place.height * (0.5 + DESCENT / EM)
    stretch = pitch / (place.height * ADVANCE / EM)
    return f"{font_name} {place.height:.2f} Tf {100 * stretch:.2f} Tz {_matrix(place.ahead, baseline)} Tm"


def _matrix(ahead: complex, origin: complex) -> str:
    return (
        f"{ahead.real:z.5f} {ahead.imag:z.5f} {-ahead.imag:z.5f} {ahead.real:z.5f} {origin.real:.2f} {origin.imag:.2f}"
    )
