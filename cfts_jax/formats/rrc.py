"""Label files of the Robust Reading Competitions: a box, quadrilateral or polygon and its text on each line."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.arrays import Points
from cfts_jax.errors import InputError, ManyErrors, blame
from cfts_jax.formats.outlines import FARTHEST, checked_points, corner_count, is_surely_polygon
from cfts_jax.formats.text import File, numbered_lines

# A set of "polygon" lines is known to hold some with more than four corners. One of "any" may.
Shape = Literal["box", "quad", "any", "polygon"]

_NUMBER = r'"?[-+]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?"?'
_FIELD = re.compile(rf"\s*?({_NUMBER})[^\S\t]*+(?:([,;\t])|$)")
# ICDAR 2013 separates its numbers with blanks too.
_BOX_FIELD = re.compile(rf"\s*+({_NUMBER})(?:[^\S\t]*+([,;\t])|\s|$)")
_LEAST_NUMBERS = {"box": 4, "quad": 8, "any": 8, "polygon": 2}  # Total-Text has triangles, and single points
_MOST_NUMBERS = 4000
_PADDED_ROWS, _LONGEST_ROW = 3, 100_000


def read_labels(file: File, shape: Shape) -> list[Label]:
    labels, problems = [], []
    for place, line in _rows(file):
        try:
            labels.append(parse_line(line, shape, place))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise ManyErrors(problems)
    return labels


def _rows(file: File) -> list[tuple[str, str]]:
    """Without what a spreadsheet adds: rows of empty cells, and empty cells that make all rows equally long."""
    rows = [(place, line.rstrip(" ")) for place, line in numbered_lines(file) if line.strip(',;" \t')]
    if not rows or not (field := _BOX_FIELD.match(rows[0][1])) or not (separator := field[2]):
        return rows
    widths = {len(_cells(line, separator)) for _, line in rows}
    endings = [len(line) - len(line.rstrip(separator)) for _, line in rows]
    # A few texts may each hold a comma, or end in one, by chance.
    if len(widths) == 1 and (len(rows) >= _PADDED_ROWS or max(endings) > 1):
        return [(place, line.rstrip(separator)) for place, line in rows]
    if len(rows) >= _PADDED_ROWS and min(endings):
        return [(place, line[:-1]) for place, line in rows]
    return rows


def _cells(text: str, separator: str) -> list[str]:
    return next(csv.reader([text[:_LONGEST_ROW]], delimiter=separator, skipinitialspace=True))


def parse_line(line: str, shape: Shape, place: str) -> Label:
    numbers, ends = _leading_numbers(line, _BOX_FIELD if shape == "box" else _FIELD)
    if len(numbers) < _LEAST_NUMBERS[shape] or (shape == "box" and _is_quad(line)):
        expected = "left,top,right,bottom,text" if shape == "box" else "x1,y1,...,x4,y4,text"
        raise InputError(f"{place}: expected {expected}, found {line[:60]!r}")
    with blame(place, ValueError):
        if shape == "box":
            count, polygon = 4, _box(*numbers[:4])
        else:
            count = 8 if shape == "quad" else 2 * corner_count(*_pairs(line, numbers, ends), shape == "polygon")
            polygon = checked_points(np.reshape(numbers[:count], (-1, 2)))
    text, separator = line[ends[count - 1] :].strip(), line[ends[0] - 1]
    # Only the competitions' own form has a bare separator inside its text.
    is_table = separator in ";\t" or (separator == "," and line.lstrip().startswith('"'))
    if is_table and len(_cells(text, separator)) > 1:
        raise InputError(f"{place}: has several cells after its corners; put the whole text in one, in quotes")
    return Label(_unquote(text), polygon, place=place)


def _leading_numbers(line: str, field: re.Pattern[str]) -> tuple[list[float], list[int]]:
    """The numbers that a line begins with, and where the field after each starts."""
    numbers: list[float] = []
    ends, place = [], 0
    while len(numbers) < _MOST_NUMBERS and (match := field.match(line, place)) and match[1].count('"') != 1:
        if match[1].startswith('"') and not line.lstrip().startswith('"'):
            break  # a text in quotes, after bare numbers
        numbers.append(float(match[1].strip('"')))
        ends.append(place := match.end())
    return numbers, ends


def _is_quad(line: str) -> bool:
    """Eight numbers that are separated alike. A box's text may begin with numbers too, as a telephone number does."""
    separated = len(_leading_numbers(line, _FIELD)[0])
    return separated >= 8 or (separated < 4 and len(_leading_numbers(line, _BOX_FIELD)[0]) >= 8)


def _box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    checked_points([[left, top], [right, bottom]])
    if right < left or bottom < top:
        raise ValueError("the box ends before it begins")
    return geometry.box_polygon(left, top, right, bottom)


def _pairs(line: str, numbers: list[float], ends: list[int]) -> tuple[Points, list[str]]:
    """The numbers as points, and what would be the text after each."""
    texts = [line[end : end + 200] for end in ends[1::2]]
    return np.reshape(numbers[: 2 * len(texts)], (-1, 2)).clip(-2 * FARTHEST, 2 * FARTHEST), texts


def is_mlt(file: File) -> bool:
    return any(
        re.search(r"\d, ?(Latin|Arabic|Chinese|Japanese|Korean|Bangla|Hindi),", line)
        for _, line in numbered_lines(file)
    )


def read_mlt_labels(file: File) -> list[Label]:
    """MLT names each word's script. Words in other scripts than Latin become ignored regions."""
    labels = []
    for label in read_labels(file, "quad"):
        script, _, text = map(str.strip, label.text.partition(","))
        foreign = script in ("Arabic", "Bangla", "Hindi") and text != ILLEGIBLE
        labels.append(Label(text if script == "Latin" else ILLEGIBLE, label.polygon, foreign=foreign))
    return labels


def _unquote(text: str) -> str:
    """Inside quotes, the competitions escape a quote with a backslash, and spreadsheets double it."""
    text = text.strip()
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        return text
    inside = text[1:-1]
    if '""' in inside and '"' not in inside.replace('""', ""):
        return inside.replace('""', '"').strip()
    return inside.replace("\\\\", "\\").replace('\\"', '"').strip()


def guess_shape(files: Sequence[File]) -> Shape:
    """One shape for a whole set, because a single line that ends in numbers can be read in two ways."""
    lines: list[str] = []
    for file in files:
        with suppress(InputError):  # reading the file will report it
            lines += [line for _, line in _rows(file)]
    parsed = [(line, *_leading_numbers(line, _FIELD)) for line in lines]
    if 2 * sum(len(numbers) >= 8 for _, numbers, _ in parsed) < len(lines):
        boxes = (len(_leading_numbers(line, _BOX_FIELD)[0]) >= 4 and not _is_quad(line) for line in lines)
        return "box" if any(boxes) else "quad"
    longer = (_pairs(line, numbers, ends) for line, numbers, ends in parsed if len(numbers) >= 10)
    return "polygon" if any(is_surely_polygon(points, texts[-1]) for points, texts in longer) else "any"


def format_line(label: Label, shape: Shape, with_text: bool) -> str:
    """A line that the competition server accepts: integers, clockwise, and quotes that survive unquoting."""
    if shape == "box":
        corners = np.array([label.polygon.min(0), label.polygon.max(0)])
    else:
        corners = np.rint(geometry.enclosing_quad(label.polygon))
        corners = corners[::-1] if geometry.signed_area(corners) < 0 else corners
    fields = [str(round(value)) for value in corners.ravel().tolist()]
    return ",".join([*fields, _quote(label.text)] if with_text else fields)


def _quote(text: str) -> str:
    plain = _unquote(text) == text and not re.match(r"[-+.\d]+\s*[,;]", text) and not text.endswith((",", ";"))
    return text if plain else '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
