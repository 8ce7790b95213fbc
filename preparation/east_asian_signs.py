"""MSRA-TD500's Chinese training lines, model-labelled by PP-OCRv6 small, since the set has no transcriptions."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.engines import SMALL
from benchmarks.remote import Worker
from cfts_jax import geometry
from cfts_jax.annotation import Label, Sample, Source
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.shrinking import crop_to_text, shrink
from cfts_jax.inputs.images import load_image
from cfts_jax.strips import STRIP_END_MARGIN, STRIP_HEIGHT, straighten, strip_width
from cfts_jax.wide_characters import is_wide
from preparation import sets

SURE = 0.96
TEXT_HEIGHT = 36  # pixels, as stored
# The engine takes as long over one line as over a sheet of them.
LINES_ON_A_SHEET, PITCH, SHEET_WIDTH = 15, 2 * STRIP_HEIGHT, 960


def prepare(data: Path, msra_td500: Path, peers: Path) -> None:
    source = Source("east_asian_signs", 1, has_lines=True, complete=False)
    writer, lines = sets.SetWriter(data / source.name, source, ".jpg"), _lines(msra_td500)
    with Worker(SMALL, peers, threads=1) as worker, tempfile.TemporaryDirectory() as scratch:
        while group := list(islice(lines, LINES_ON_A_SHEET)):
            _sheet([sample for sample, _ in group]).save(file := Path(scratch, "sheet.png"))
            words = worker.ask("read", file)["words"]
            rows = [int(np.mean(word["polygon"], 0)[1] // PITCH) for word in words]
            for row, word in zip(rows, words, strict=True):
                # It makes a guess at spaces, and at the width of punctuation.
                is_plain = all(each.isalnum() for each in word["text"]) and any(map(is_wide, word["text"]))
                if rows.count(row) == 1 and word["score"] >= SURE and is_plain:
                    sample, held_out = group[row]
                    writer.add(Sample(sample.image, [Label(word["text"], sample.labels[0].polygon)]), "line", held_out)


def _lines(folder: Path) -> Iterator[tuple[Sample, bool]]:
    (data_set,) = find_data_sets(folder)
    for entry in (each for each in data_set.entries if each.split != "test"):
        image = load_image(entry.image, as_displayed=False)
        for polygon in (label.polygon for label in entry.labels() if label.legible):
            width, height = geometry.norm(polygon[[1, 3]] - polygon[0])
            label = Label("line", np.roll(polygon, -1, 0) if height > width else polygon)  # a column runs downward
            close_up = crop_to_text(Sample(image, [label]), 0.7 * min(width, height))
            yield shrink(close_up, TEXT_HEIGHT, 1, SHEET_WIDTH), entry.split == "validation"


def _sheet(samples: list[Sample]) -> Image.Image:
    sheet = Image.new("RGB", (SHEET_WIDTH, LINES_ON_A_SHEET * PITCH), "grey")
    for row, sample in enumerate(samples):
        rails = geometry.rails_of(sample.labels[0].polygon)
        length, height = geometry.distances_along(rails)[-1], geometry.height_of(rails)
        margin = STRIP_END_MARGIN * height
        width = min(strip_width(length + 2 * margin, height), SHEET_WIDTH - PITCH)
        strip = straighten(sample.image, rails, -margin, length + margin, width)
        sheet.paste(Image.fromarray(strip), (PITCH // 2, row * PITCH + (PITCH - STRIP_HEIGHT) // 2))
    return sheet
