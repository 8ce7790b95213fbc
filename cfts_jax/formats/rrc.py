"""Label files of the Robust Reading Competitions: a box, quadrilateral or polygon and its text on each line."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.errors import InputError, ManyErrors
from cfts_jax.formats.text import File, numbered_lines

Shape = Literal["box", "quad", "any"]

_NUMBER = r" *-?\d+(?:\.\d+)? *"
_CORNER = rf"{_NUMBER}[,;\t]{_NUMBER}[,;\t]"
_LINES: dict[Shape, re.Pattern[str]] = {
    "quad": re.compile(rf"((?:{_NUMBER}[,;\t]){{7}}{_NUMBER})(?:[,;\t](.*))?"),
    # ICDAR 2013 parts its numbers with blanks too. Four more numbers would make it a quadrilateral.
    "box": re.compile(r"((?:\s*-?\d+(?:\s*,|\s)){3}\s*-?\d+)(?:(?:\s*,|\s)(?!(?:\s*-?\d+\b[,\s]?){4})(.*))?"),
    "any": re.compile(rf"((?:{_CORNER})+)(.*)"),
}
_EXPECTED = {"quad": "x1,y1,...,x4,y4,text", "box": "left,top,right,bottom,text", "any": "x1,y1,...,xn,yn,text"}


def read_labels(file: File, shape: Shape) -> list[Label]:
    labels, problems = [], []
    for place, line in numbered_lines(file):
        try:
            labels.append(parse_line(line, shape, place))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise ManyErrors(problems)
    return labels


def parse_line(line: str, shape: Shape, place: str) -> Label:
    match = _LINES[shape].fullmatch(line)
    if not match:
        raise InputError(f"{place}: expected {_EXPECTED[shape]}, found {line[:60]!r}")
    numbers = [float(number) for number in re.findall(r"[-\d.]+", match[1])]
    if shape == "box" and (numbers[2] < numbers[0] or numbers[3] < numbers[1]):
        raise InputError(f"{place}: the box ends before it begins")
    polygon = geometry.box_polygon(*numbers) if shape == "box" else np.array(numbers, np.float32).reshape(-1, 2)
    return Label(_unquote(match[2] or ""), polygon, place=place)


def is_mlt(file: File) -> bool:
    return any(
        re.search(r"\d,(Latin|Arabic|Chinese|Japanese|Korean|Bangla|Hindi),", line) for _, line in numbered_lines(file)
    )


def read_mlt_labels(file: File) -> list[Label]:
    """MLT names each word's script. Words in other scripts than Latin become ignored regions."""
    labels = []
    for label in read_labels(file, "quad"):
        script, _, text = label.text.partition(",")
        foreign = script not in ("Latin", "Symbols", "None", "Mixed")
        labels.append(Label(text if script == "Latin" else ILLEGIBLE, label.polygon, foreign=foreign))
    return labels


def _unquote(text: str) -> str:
    quoted = re.fullmatch(r'\s*"(.*)"\s*', text)
    return quoted[1].replace("\\\\", "\\").replace('\\"', '"') if quoted else text


def guess_shape(files: Iterable[File]) -> Shape:
    """One shape for a whole set, because a single line that ends in numbers can be read in two ways."""
    lines: list[tuple[str, str]] = []
    for file in files:
        with suppress(InputError):  # reading the file will report it
            lines += [(file.name, line) for _, line in numbered_lines(file)]
    if 2 * sum(bool(_LINES["quad"].fullmatch(line)) for _, line in lines) < len(lines):
        return "box" if any(_LINES["box"].fullmatch(line) for _, line in lines) else "quad"
    # The competitions' own files never hold polygons.
    others = (line for name, line in lines if not name.startswith(("gt_img_", "res_img_")))
    return "any" if any(re.match(rf"(?:{_CORNER}){{5}}.*[^\d\s.,]", line) for line in others) else "quad"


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
    return text if _unquote(text) == text else '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
