"""DocBank's pages of papers. Its boxes are coarse and follow no baseline, so each line is fitted to its ink."""

import random
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label, Sample, Source
from cfts_jax.arrays import Rgb
from cfts_jax.inputs.images import load_image
from preparation import checking, fitting, sets, text_layer

_GRID = 1000  # its coordinates' range
_MARGIN = np.array([1.5, 1.5, 1.5, 2.5])  # on that grid, which they are rounded down to
TILES_FROM_A_PAGE = 2


def _labels(file: Path, image: Rgb) -> Iterator[Label]:
    def line_of(row: list[str]) -> tuple[str, str, bool]:
        text, _, top, _, bottom, *_, font, role = row
        is_formula = role in ("equation", "figure") or text_layer.DOUBTFUL_FONTS.search(font)
        return top, bottom, not is_formula and text_layer.is_plausible(text) and not re.search(r"\(cid:|##LT", text)

    rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]
    for (_, _, is_text), group in groupby((row for row in rows if row[0] != "##LTLine##"), line_of):
        run = list(group)
        boxes = (np.array([row[1:5] for row in run], float) + _MARGIN * [-1, -1, 1, 1]) * np.tile(image.shape[1::-1], 2)
        outline = geometry.box_polygon(*boxes[:, :2].min(0) / _GRID, *boxes[:, 2:].max(0) / _GRID)
        text = unicodedata.normalize("NFKC", " ".join(row[0] for row in run))
        yield from fitting.words_of_line(image, Label(text, outline)) if is_text else [Label(ILLEGIBLE, outline)]


def prepare(data: Path) -> None:
    writer = sets.SetWriter(data / "docbank_pages", Source("docbank_pages", 0.25, tight=False))
    for number, file in enumerate(sorted((data / "docbank").glob("*.tar_*.txt"))):
        image, held_out = load_image(file.with_name(f"{file.stem}_ori.jpg")), number % 20 == 0
        page = Sample(image, list(_labels(file, image)))
        for part in [page] if held_out else sets.tiles(page, random.Random(number), 25)[:TILES_FROM_A_PAGE]:
            # Strictly, since a token may lack a character or hide a raised one.
            if sets.is_useful(sample := checking.checked(part, strictly=True), 25):
                writer.add(sample, "paper", held_out)
