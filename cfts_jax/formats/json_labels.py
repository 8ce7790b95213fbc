"""Labels in JSON: LabelMe's files, PPOCRLabel's Label.txt, and the JSON lines that `cfts read` prints."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.errors import JSON_ERRORS, ManyErrors, blame
from cfts_jax.formats.outlines import checked_points
from cfts_jax.formats.text import numbered_lines

OUTLINES = ("polygon", "rectangle", "oriented_rectangle", "rotation")  # among LabelMe's kinds of shape


def read_labelme(file: Path) -> list[Label]:
    with blame(f"{file}: not a LabelMe file", *JSON_ERRORS):
        labels, problems = [], []
        for number, shape in enumerate(json.loads(file.read_bytes())["shapes"], 1):
            place, kind = f"{file}, shape {number}", shape.get("shape_type") or "polygon"
            if kind in OUTLINES:
                labels.append(_label(shape["label"], shape["points"], place))
            else:
                problems.append(f"{place}: is a {kind}; draw a polygon or a rectangle")
    if problems:
        raise ManyErrors(problems)
    return labels


def read_confirmed(file: Path) -> set[str]:
    """The names in PPOCRLabel's fileState.txt. It leaves a confirmed picture without text out of Label.txt."""
    lines = numbered_lines(file) if file.is_file() else ()
    return {PureWindowsPath(line.partition("\t")[0]).name for _, line in lines}


def read_ppocr(file: Path) -> Iterator[tuple[str, Callable[[], list[Label]]]]:
    """Each picture's path, and a function that gives its labels."""
    for place, line in numbered_lines(file):
        image, _, boxes = line.partition("\t")
        yield image.strip().replace("\\", "/"), partial(_ppocr_labels, boxes, place)


def _ppocr_labels(boxes: str, place: str) -> list[Label]:
    with blame(f"{place}: expected a picture's path, a tab and a JSON list of boxes", *JSON_ERRORS):
        return [
            _label(ILLEGIBLE if box.get("difficult") else box["transcription"], box["points"], f"{place}, box {number}")
            for number, box in enumerate(json.loads(boxes), 1)
        ]


def read_json_lines(file: Path) -> Iterator[tuple[str, list[Label]]]:
    for place, line in numbered_lines(file):
        with blame(f'{place}: expected JSON with "image" and "words"', *JSON_ERRORS):
            record = json.loads(line)
            image, labels = str(record["image"]), [_label(word["text"], word["polygon"]) for word in record["words"]]
        yield image, labels


def _label(text: str, points: Any, place: str = "") -> Label:
    polygon = checked_points(points)
    if len(polygon) == 2:  # opposite corners of a rectangle
        polygon = geometry.box_polygon(*polygon.min(0), *polygon.max(0))
    return Label(unicodedata.normalize("NFC", text).strip(), polygon, place=place)
