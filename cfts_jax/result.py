"""What reading returns. Everything in it is a plain Python value."""

import cmath
import html
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np

from cfts_jax import geometry
from cfts_jax.errors import JSON_ERRORS, InputError, blame
from cfts_jax.prose.hyphens import Hyphens
from cfts_jax.prose.search import matching_spans
from cfts_jax.wide_characters import has_wide

Point = tuple[float, float]
Polygon = tuple[Point, ...]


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
    polygon: Polygon
    angle: float  # of the reading direction, in degrees clockwise from rightward
    characters: tuple[Character, ...]


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]
    gaps: tuple[str, ...] = ()  # the white space before each word, if it is not one space between them
    paragraph: int = 0
    verbatim: bool = False  # in a table or in code, where the line breaks mean something

    @property
    def text(self) -> str:
        return "".join(gap + word.text for gap, word in self.spaced_words())

    @property
    def polygon(self) -> Polygon:
        return _around(self.words)

    @property
    def runs(self) -> list[Word]:
        """Its words, with those that no space parts made one."""
        starts = [index for index, (gap, _) in enumerate(self.spaced_words()) if gap or not index]
        return [_as_one(self.words[start:end]) for start, end in pairwise([*starts, len(self.words)])]

    def spaced_words(self) -> Iterator[tuple[str, Word]]:
        return zip(self.gaps or ("", *" " * (len(self.words) - 1)), self.words, strict=True)


@dataclass(frozen=True)
class Paragraph:
    lines: tuple[Line, ...]
    spellings: tuple[str, ...]  # each word as it stands in `text`, with the white space before it

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        """With its lines joined and its broken words mended. Tables and code keep their lines."""
        return "".join(self.spellings)

    @property
    def polygon(self) -> Polygon:
        return _around(self.words)


@dataclass(frozen=True)
class Match:
    words: tuple[Word, ...]
    errors: int  # characters that differ from what was sought
    gaps: tuple[str, ...] = ()  # as a line's

    @property
    def text(self) -> str:
        return Line(self.words, self.gaps).text

    @property
    def polygon(self) -> Polygon:
        return _around(self.words)


@dataclass(frozen=True)
class Result:
    width: int
    height: int
    lines: tuple[Line, ...]
    source: str | None = None  # from `read_many`: the file's path as given,
    page: int | None = None  # the page or frame, from 1,
    time: float | None = None  # and the seconds into a video
    unread: tuple[Polygon, ...] = ()  # the outlines of text that was found but could not be read

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        """The lines as printed, with a blank one between paragraphs."""
        return "\n\n".join("\n".join(line.text for line in lines) for lines in self._grouped())

    @cached_property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        hyphens = Hyphens([word.text for word in self.words])
        return tuple(Paragraph(lines, _spellings(lines, hyphens)) for lines in self._grouped())

    def find(self, text: str, errors: int = 0) -> list[Match]:
        """Where the text stands, case aside, in reading order. So many characters may be wrong, missing or extra."""
        if not 0 <= errors < len(text.strip()):
            raise InputError(f"cannot find {text!r} with {errors} errors: it needs more characters than errors")
        matches = []
        for paragraph in self.paragraphs:
            units = list(_units(paragraph))
            spans = matching_spans([each.spelling for each in units], text, errors)
            matches += [_match(units[first:end], distance) for first, end, distance in spans]
        return matches

    def to_dict(self) -> dict[str, Any]:
        """What `--format jsonl` prints."""
        origin = {"image": self.source, "page": self.page, "time": self.time}
        return {name: value for name, value in origin.items() if value is not None} | {
            "width": self.width,
            "height": self.height,
            "words": [
                vars(word) | {"line": index, "characters": [dict(vars(character)) for character in word.characters]}
                for index, line in enumerate(self.lines)
                for word in line.words
            ],
            "lines": [
                {"text": line.text, "polygon": line.polygon, "paragraph": line.paragraph, "verbatim": line.verbatim}
                for line in self.lines
            ],
            "paragraphs": [{"text": each.text, "polygon": each.polygon} for each in self.paragraphs],
            "unread": list(self.unread),
        }

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Result":
        """Undoes `to_dict`, also after a trip through JSON."""
        with blame("not the record of a result", *JSON_ERRORS):
            by_line = (
                tuple(map(_word_from, words)) for _, words in groupby(record["words"], lambda each: each["line"])
            )
            lines = tuple(_line_from(*each) for each in zip_longest(by_line, record.get("lines", ())))
            origin = record.get("image"), record.get("page"), record.get("time")
            unread = tuple(map(_polygon_from, record.get("unread", ())))
            return cls(record["width"], record["height"], lines, *origin, unread)

    def _grouped(self) -> Iterator[tuple[Line, ...]]:
        return (tuple(lines) for _, lines in groupby(self.lines, lambda line: line.paragraph))

    def _repr_html_(self) -> str:
        """In a notebook: the words in their places, and the text."""
        shapes = "".join(map(_svg_word, self.words))
        return (
            f'<svg viewBox="0 0 {self.width} {self.height}" style="max-width:720px;max-height:540px;background:#eee">'
            f"{shapes}</svg><pre>{html.escape(self.text)}</pre>"
        )


def _around(words: Sequence[Word]) -> Polygon:
    """One word's own outline, or the rectangle that holds several and runs as they do."""
    if len(words) == 1:
        return words[0].polygon
    outlines = [[complex(*point) for point in word.polygon] for word in words]
    ahead = sum(outline[len(outline) // 2 - 1] - outline[0] for outline in outlines) or 1
    # From word to word, the direction of a long line is surer than from their edges.
    starts = [(outline[0] + outline[-1]) / 2 for outline in outlines]
    ahead += 10 * sum(
        after - start for start, after in pairwise(starts) if abs(cmath.phase((after - start) / ahead)) < 0.2
    )
    level = [point / ahead for outline in outlines for point in outline]
    xs, ys = [point.real for point in level], [point.imag for point in level]
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    corners = (ahead * complex(*each) for each in ((left, top), (right, top), (right, bottom), (left, bottom)))
    return tuple((round(corner.real, 1), round(corner.imag, 1)) for corner in corners)


def _as_one(words: Sequence[Word]) -> Word:
    characters = tuple(character for word in words for character in word.characters)
    text, score = "".join(word.text for word in words), min(word.score for word in words)
    return Word(text, score, _around(words), words[0].angle, characters)


class _Unit(NamedTuple):
    """What a match takes whole: a word, or one character of an East Asian word."""

    spelling: str
    word: Word
    start: int
    end: int


def _units(paragraph: Paragraph) -> Iterator[_Unit]:
    for spelling, word in zip(paragraph.spellings, paragraph.words, strict=True):
        if has_wide(word.text) and len(word.characters) == len(word.text):
            gap = spelling.removesuffix(spelling.lstrip())
            yield from (_Unit(gap * (not at) + each, word, at, at + 1) for at, each in enumerate(word.text))
        else:
            yield _Unit(spelling, word, 0, len(word.text))


def _match(units: Sequence[_Unit], errors: int) -> Match:
    by_word = [list(group) for _, group in groupby(units, lambda unit: id(unit.word))]
    words = tuple(_part_of(group[0].word, group[0].start, group[-1].end) for group in by_word)
    if not any(has_wide(word.text) for word in words):
        return Match(words, errors)
    return Match(words, errors, ("", *(" " * group[0].spelling[0].isspace() for group in by_word[1:])))


def _part_of(word: Word, start: int, end: int) -> Word:
    """It is cut midway between characters."""
    if end - start == len(word.text):
        return word
    rails = geometry.rails_of(np.array(word.polygon))
    points = np.array([rails[:, 0].mean(0), *(each.point for each in word.characters), rails[:, -1].mean(0)])
    reached = geometry.norm(np.diff(points, axis=0)).cumsum()
    cuts = np.array([0, *(reached[:-2] + reached[1:-1]) / 2, reached[-1]]) / max(reached[-1], 1e-6)
    polygon = geometry.polygon_of(geometry.section(rails, *cuts[[start, end]] * geometry.distances_along(rails)[-1]))
    outline = _polygon_from(polygon.astype(float).round(1).tolist())
    return replace(word, text=word.text[start:end], polygon=outline, characters=word.characters[start:end])


def _spellings(lines: Sequence[Line], hyphens: Hyphens) -> tuple[str, ...]:
    spellings: list[str] = []
    for line in lines:
        first, *rest = (gap + word.text for gap, word in line.spaced_words())
        if spellings and line.verbatim:
            first = "\n" + first
        elif spellings:
            spellings[-1], first = hyphens.joined(spellings[-1], first.lstrip())
        spellings += [first, *rest]
    return tuple(spellings)


def _polygon_from(points: Sequence[Sequence[float]]) -> Polygon:
    return tuple((x, y) for x, y in points)


def _word_from(record: Mapping[str, Any]) -> Word:
    characters = tuple(Character(each["text"], each["score"], tuple(each["point"])) for each in record["characters"])
    return Word(record["text"], record["score"], _polygon_from(record["polygon"]), record["angle"], characters)


def _line_from(words: tuple[Word, ...], record: Mapping[str, Any] | None) -> Line:
    if record is None:
        return Line(words)
    gaps, rest = [], record["text"]
    for word in words:
        gaps.append(rest[: len(rest) - len(rest.lstrip())])
        rest = rest.lstrip()[len(word.text) :]
    return Line(words, tuple(gaps), record["paragraph"], record["verbatim"])


def _svg_word(word: Word) -> str:
    (x, y), size = word.polygon[-1], math.dist(word.polygon[0], word.polygon[-1])
    points = " ".join(f"{x},{y}" for x, y in word.polygon)
    return (
        f'<polygon points="{points}" fill="white" stroke="#0a6"><title>{word.score:.2f}</title></polygon>'
        f'<text transform="translate({x} {y}) rotate({word.angle})" dy="-0.25em" font-size="{0.8 * size:.0f}" '
        f'textLength="{math.dist(word.polygon[-1], word.polygon[len(word.polygon) // 2]):.0f}" '
        f'lengthAdjust="spacingAndGlyphs">{html.escape(word.text)}</text>'
    )
