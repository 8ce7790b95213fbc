"""TAPUSCORPUS's typewritten pages. Its ALTO files give lines, with marks for what is underlined or struck out."""

import random
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label, Sample, Source
from cfts_jax.arrays import Rgb
from cfts_jax.inputs.images import images_in, load_image
from preparation import checking, fitting, sets

HELD_OUT = "12148-btv1b525062185"  # one document
TILES_FROM_A_PAGE = 2
_PITCHES = (9, 16)  # of the characters in a prepared picture, in pixels
_MARKS = re.compile(r"[~⟦⟧^_=]|--|\.{4}")


def _lines(file: Path) -> Iterator[Label]:
    alto = ElementTree.parse(file)
    typed = {tag.get("ID") for tag in alto.iterfind(".//{*}OtherTag") if re.search("Type|Print", tag.get("LABEL", ""))}
    for line in alto.iterfind(".//{*}TextLine"):
        if (shape := line.find(".//{*}Polygon")) is None:
            continue
        outline, baseline = (
            np.array(points.replace(",", " ").split(), np.float32).reshape(-1, 2)
            for points in (shape.attrib["POINTS"], line.attrib["BASELINE"])
        )
        text = " ".join(each.attrib["CONTENT"] for each in line.iterfind("{*}String"))
        text = unicodedata.normalize("NFC", text).replace("\u2019", "'")  # a typewriter has one apostrophe
        along = (baseline[-1] - baseline[0]) / max(geometry.norm(baseline[-1] - baseline[0]), 1)
        axes = np.array([along, [-along[1], along[0]]])
        level = outline @ axes.T
        is_plain = line.get("TAGREFS") in typed and text.strip() and not _MARKS.search(text)
        yield Label(text if is_plain else ILLEGIBLE, geometry.box_polygon(*level.min(0), *level.max(0)) @ axes)


def _page(image: Rgb, lines: list[Label], pitch: float) -> Sample:
    pitches = [np.ptp(line.polygon[:, 0]) / len(line.text) for line in lines if line.legible]
    scale = min(1, pitch / np.median(pitches or [pitch]))
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scaled = (line.moved(lambda points: points * scale) for line in lines)
    return Sample(image, [word for line in scaled for word in fitting.words_of_line(image, line)])


def prepare(data: Path) -> None:
    writer = sets.SetWriter(data / "typescripts", Source("typescripts", 0.25, tight=False), ".jpg")
    for document in sorted(folder for folder in (data / "tapuscorpus").iterdir() if folder.is_dir()):
        for picture in (each for each in images_in(document) if each.with_suffix(".xml").exists()):
            rng, held_out = random.Random(picture.name), document.name == HELD_OUT
            lines = list(_lines(picture.with_suffix(".xml")))
            page = _page(load_image(picture, as_displayed=False), lines, rng.uniform(*_PITCHES))
            for part in [page] if held_out else sets.tiles(page, rng, 15)[:TILES_FROM_A_PAGE]:
                # Strictly, since some pages hold a machine's uncorrected reading.
                if sets.is_useful(sample := checking.checked(part, strictly=True), 15):
                    writer.add(sample, "typescript", held_out)
