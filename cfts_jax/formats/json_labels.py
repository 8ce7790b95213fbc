"""Labels in JSON: LabelMe's files, PPOCRLabel's Label.txt, and the JSON lines that `cfts read` prints."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.errors import blame
from cfts_jax.formats.text import numbered_lines

_FAULTS = (ValueError, KeyError, TypeError, AttributeError)


def read_labelme(file: Path) -> list[Label]:
    with blame(f"{file}: not a LabelMe file", *_FAULTS):
        shapes = enumerate(json.loads(file.read_bytes())["shapes"], 1)
        return [_label(shape["label"], shape["points"], f"{file}, shape {number}") for number, shape in shapes]


def read_ppocr(file: Path) -> Iterator[tuple[str, Callable[[], list[Label]]]]:
    """Each picture's path, and a function that gives its labels."""
    for place, line in numbered_lines(file):
        image, _, boxes = line.partition("\t")
        yield image.strip().replace("\\", "/"), partial(_ppocr_labels, boxes, place)


def _ppocr_labels(boxes: str, place: str) -> list[Label]:
    with blame(f"{place}: expected a picture's path, a tab and a JSON list of boxes", *_FAULTS):
        return [
            _label(ILLEGIBLE if box.get("difficult") else box["transcription"], box["points"], f"{place}, box {number}")
            for number, box in enumerate(json.loads(boxes), 1)
        ]


def read_json_lines(file: Path) -> Iterator[tuple[str, list[Label]]]:
    for place, line in numbered_lines(file):
        with blame(f'{place}: expected JSON with "image" and "words"', *_FAULTS):
            record = json.loads(line)
            image, labels = str(record["image"]), [_label(word["text"], word["polygon"]) for word in record["words"]]
        yield image, labels


def _label(text: str, points: Any, place: str = "") -> Label:
    polygon = np.array(points, np.float32)
    if polygon.ndim != 2 or polygon.shape[1] != 2 or not np.isfinite(polygon).all():
        raise ValueError(f"the outline of {text!r} is not a list of [x, y] points")
    if len(polygon) == 2:  # opposite corners of a rectangle
        polygon = geometry.box_polygon(*polygon.min(0), *polygon.max(0))
    return Label(unicodedata.normalize("NFC", text), polygon, place=place)
