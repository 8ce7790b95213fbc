"""The words of a page as invisible text, each stretched over its place. Points are complex numbers here."""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cfts_jax import geometry
from cfts_jax.formats.pdf.font import ADVANCE, DESCENT, EM, InvisibleFont
from cfts_jax.result import Line, Point, Result, Word

STRAYING = 0.35  # of its height: how far from a common baseline a word may be moved
MOST_HEIGHT_RATIO = 1.7
SPACE_WIDTH = 0.1  # of the height, where the next word leaves less


@dataclass(frozen=True)
class Place:
    """On a page whose y runs upward."""

    start: complex  # the middle of the word's first edge
    end: complex
    height: float

    @property
    def ahead(self) -> complex:
        return cmath.rect(1, cmath.phase(self.end - self.start))


def text_layer(result: Result, corners: Sequence[Point], font: InvisibleFont, font_name: str) -> bytes:
    """`corners` are the page's top left, top right and bottom left as displayed, in its own units."""
    origin, top_right, bottom_left = (complex(*corner) for corner in corners)
    width, height = abs(top_right - origin), abs(bottom_left - origin)
    scale, rightward = np.array([width / result.width, -height / result.height]), (top_right - origin) / width
    commands = [f"q {_matrix(rightward, origin)} cm BT 3 Tr"]
    for line in result.lines:
        places = _aligned([_place_of(word, scale) for word in line.words])
        for word, place, spaced in zip(line.words, places, _spaces(line), strict=True):
            commands.append(_set(word.text, place, spaced, font, font_name))
    return "\n".join([*commands, "ET Q\n"]).encode()


def _place_of(word: Word, scale: np.ndarray) -> Place:
    """A curved word is set along its chord."""
    top, bottom = geometry.rails_of(np.array(word.polygon)) @ (scale * (1, 1j))
    middle = (top + bottom) / 2
    return Place(middle[0], middle[-1], max(float(abs(top - bottom).mean()), 0.01))


def _aligned(places: list[Place]) -> list[Place]:
    """One baseline and size for a straight line, which is how viewers know a line. It is level wherever that fits."""
    ends = np.array([(place.start, place.end) for place in places])
    heights = np.array([place.height for place in places])
    height, chord = float(np.median(heights)), Place(ends[0, 0], ends[-1, 1], 0).ahead
    if heights.max() > MOST_HEIGHT_RATIO * height:
        return places
    for ahead in (1j ** round(cmath.phase(chord) / (cmath.pi / 2)), chord):
        turned = ends / ahead
        middle = (turned.imag.min() + turned.imag.max()) / 2
        if abs(turned.imag - middle).max() <= STRAYING * height:
            return [Place(start, end, height) for start, end in ((turned.real + 1j * middle) * ahead).tolist()]
    return places


def _spaces(line: Line) -> Iterator[bool]:
    """Whether one follows each word, as in the line's own text."""
    rest = line.text
    for word in line.words:
        rest = rest.partition(word.text)[2]
        yield not rest[:1].strip()


def _set(text: str, place: Place, spaced: bool, font: InvisibleFont, font_name: str) -> str:
    baseline = place.start - 1j * place.ahead * place.height * (0.5 + DESCENT / EM)
    stretch = max(abs(place.end - place.start) / (len(text) * place.height * ADVANCE / EM), 0.01)
    shown = f"{font.encode(text + ' ' * spaced)} Tj"
    return f"{font_name} {place.height:.2f} Tf {100 * stretch:.2f} Tz {_matrix(place.ahead, baseline)} Tm {shown}"


def _matrix(ahead: complex, origin: complex) -> str:
    return (
        f"{ahead.real:z.5f} {ahead.imag:z.5f} {-ahead.imag:z.5f} {ahead.real:z.5f} {origin.real:.2f} {origin.imag:.2f}"
    )
