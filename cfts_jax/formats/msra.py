"""MSRA-TD500's label files: a turned rectangle around each line of text, and no transcription."""

import math

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, UNTRANSCRIBED, Label
from cfts_jax.errors import InputError
from cfts_jax.formats.outlines import FARTHEST
from cfts_jax.formats.text import File, numbered_lines

SUFFIX = ".gt"


def read_labels(file: File) -> list[Label]:
    """Lines marked difficult become ignored regions."""
    return [_parse(line, place) for place, line in numbered_lines(file)]


def _parse(line: str, place: str) -> Label:
    try:
        _, difficult, left, top, width, height, angle = numbers = [float(field) for field in line.split()]
    except ValueError:
        numbers = [math.nan]
    if not all(abs(number) <= FARTHEST for number in numbers):
        raise InputError(f"{place}: expected index difficult x y width height angle, found {line[:60]!r}")
    cos, sin = math.cos(angle), math.sin(angle)
    matrix = np.array([[cos, -sin, left + width / 2], [sin, cos, top + height / 2]])
    polygon = geometry.transform(matrix, geometry.box_polygon(-width / 2, -height / 2, width / 2, height / 2))
    return Label(ILLEGIBLE if difficult else UNTRANSCRIBED, polygon, place=place)
