"""What reading returns. Everything in it is a plain Python value."""

import html
import math
from dataclasses import dataclass
from typing import Any

Point = tuple[float, float]


@dataclass(frozen=True)
class Character:
    text: str
    score: float
    point: Point


@dataclass(frozen=True)
class Word:
    """The polygon runs clockwise from the text's own top left, in pixels of the picture as displayed."""

    text: str
    score: float
    polygon: tuple[Point, ...]
    angle: float  # of the reading direction, in degrees clockwise from rightward
    characters: tuple[Character, ...]


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class Result:
    width: int
    height: int
    lines: tuple[Line, ...]
    source: str | None = None  # from `read_many`: the file's path as given,
    page: int | None = None  # the page or frame, from 1,
    time: float | None = None  # and the seconds into a video
    unread: tuple[tuple[Point, ...], ...] = ()  # the outlines of text that was found but could not be read

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def to_dict(self) -> dict[str, Any]:
        """What `--format jsonl` prints."""
        origin = {"image": self.source, "page": self.page, "time": self.time}
        words = [
            vars(word) | {"line": index, "characters": [dict(vars(character)) for character in word.characters]}
            for index, line in enumerate(self.lines)
            for word in line.words
        ]
        known = {name: value for name, value in origin.items() if value is not None}
        return known | {"width": self.width, "height": self.height, "words": words, "unread": list(self.unread)}

    def _repr_html_(self) -> str:
        """In a notebook: the words in their places, and the text."""
        shapes = "".join(map(_svg_word, self.words))
        return (
            f'<svg viewBox="0 0 {self.width} {self.height}" style="max-width:720px;max-height:540px;background:#eee">'
            f"{shapes}</svg><pre>{html.escape(self.text)}</pre>"
        )


def _svg_word(word: Word) -> str:
    (x, y), size = word.polygon[-1], math.dist(word.polygon[0], word.polygon[-1])
    points = " ".join(f"{x},{y}" for x, y in word.polygon)
    return (
        f'<polygon points="{points}" fill="white" stroke="#0a6"><title>{word.score:.2f}</title></polygon>'
        f'<text transform="translate({x} {y}) rotate({word.angle})" dy="-0.25em" font-size="{0.8 * size:.0f}" '
        f'textLength="{math.dist(word.polygon[-1], word.polygon[len(word.polygon) // 2]):.0f}" '
        f'lengthAdjust="spacingAndGlyphs">{html.escape(word.text)}</text>'
    )
