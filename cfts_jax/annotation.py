"""What a picture truly says."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from cfts_jax import geometry
from cfts_jax.arrays import Points, Quads, Rgb

ILLEGIBLE = "###"
UNTRANSCRIBED = "\ufffd"  # text to find, whose label does not say what it reads
HARD_NEGATIVE = ""  # the text of a place that only looks like text; self-labelling adds these


@dataclass(frozen=True, eq=False)
class Label:
    """A word, or a line of words.

    The polygon runs clockwise from the text's own top left. `characters` has a quadrilateral for
    each character of the text, or is None where their places are not known.
    """

    text: str
    polygon: Points
    characters: Quads | None = None
    foreign: bool = False  # in a script that the model should stay silent on
    place: str = ""  # its file and line, for messages

    @property
    def legible(self) -> bool:
        return self.text != ILLEGIBLE

    def moved(self, move: Callable[[Points], Points]) -> "Label":
        characters = None if self.characters is None else move(self.characters.reshape(-1, 2)).reshape(-1, 4, 2)
        return replace(self, polygon=move(self.polygon), characters=characters)


@dataclass(frozen=True, eq=False)
class Sample:
    image: Rgb
    labels: list[Label]


@dataclass(frozen=True)
class Source:
    """A data set, and what its transcriptions leave out."""

    name: str
    weight: float = 3.0  # its share of the real samples in training, relative to the other sets
    has_case: bool = True
    has_punctuation: bool = True
    has_lines: bool = False  # a label may hold several words
    tight: bool = True  # otherwise a word's outline has its line's height, whatever its ink
    transcribed: bool = True  # otherwise it only outlines its text
    complete: bool = True  # otherwise only some of the text in a picture is labelled
    own: bool = False  # the user's labels: they follow the EXIF orientation, and may extend the alphabet
    synthetic: bool = False  # its characters are placed exactly


def split_lines(lines: Sequence[Label]) -> list[Label]:
    return [word for line in lines for word in _split_line(line)]


def _split_line(line: Label) -> Iterator[Label]:
    """Shares a line's box out among its words, in proportion to the characters."""
    words = list(re.finditer(r"\S+", line.text))
    if len(words) < 2 or len(line.polygon) < 4:
        yield from (Label(word[0], line.polygon) for word in words)
        return
    rails = geometry.rails_of(line.polygon)
    pitch = geometry.distances_along(rails)[-1] / len(line.text)
    for word in words:
        yield Label(word[0], geometry.polygon_of(geometry.section(rails, word.start() * pitch, word.end() * pitch)))
