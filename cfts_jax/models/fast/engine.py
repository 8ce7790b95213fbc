"""How `fast` reads a picture: find text lines at a few scales, then read each."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, cast

import numpy as np

from cfts_jax.activations import sigmoid
from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.models.architecture import SIDE_MULTIPLE, Loaded
from cfts_jax.models.fast import bands, duplicates, layout
from cfts_jax.models.fast.glance import Collage, are_inside, places_to_look
from cfts_jax.models.fast.line_reader import LineReader
from cfts_jax.models.fast.routing import TwoReaders
from cfts_jax.models.fast.text_lines import TextLines, find_text_lines
from cfts_jax.resizing import rescaled
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.tiling import run_tiled
from cfts_jax.settings import check_range
from cfts_jax.strips import rails_of_crop
from cfts_jax.text.reading import Reading

TILE, OVERLAP = 2048, 64
TALL_IN_A_GLANCE = 0.35  # of `tallest`: such a line stands even where a closer look is taken, which may miss it
DISTRUST = 4  # the power by which a line under the trusted score lowers its words' scores


@dataclass(frozen=True)
class Settings:
    region_threshold: float = 0.25
    affinity_threshold: float = 0.6
    least_run_score: float = 0.55
    trusted_run_score: float = 0.88  # under it, a line's words lose some of their score
    character_threshold: float = 0.2
    space_threshold: float = 0.33
    upside_down_threshold: float = 0.3
    sure_score: float = 0.95  # a word that scores less is read a second time
    least_score: float = 0.35
    enlarge_below: int = 300_000  # pixels; a smaller picture is searched at twice its size
    glance_above: int = 6_000_000  # pixels; a larger one at half, and then whole where that shows small text
    legible_in_a_glance: float = 12.0  # the least height of text, at half the size, that needs no closer look
    tallest: float = 130.0  # text, in the pixels of the scale that finds it, if a coarser scale follows
    shortest: float = 8.0  # likewise, if a finer scale came before
    second_reader: str = "east-asian"  # the model for Chinese, Japanese and Korean; empty to leave them unread

    def __post_init__(self) -> None:
        check_range(self, 0.001, 0.999, "region_threshold", "affinity_threshold")
        check_range(self, 0.001, 1, "trusted_run_score")
        check_range(self, 0, 1, "least_run_score", "sure_score", "least_score")
        check_range(self, 0, 1, "character_threshold", "space_threshold", "upside_down_threshold")
        check_range(self, 1, math.inf, "tallest", "legible_in_a_glance")

    @property
    def partner(self) -> tuple[str, str]:
        return self.second_reader, "east-asian"

    def reader(self, backend: Backend, alphabet: str) -> LineReader:
        if " " not in alphabet:
            raise InputError("the alphabet of a fast model must hold the space")
        thresholds = (self.character_threshold, self.space_threshold)
        return LineReader(backend, alphabet, thresholds, self.upside_down_threshold, self.sure_score)

    def engine(self, backend: Backend, alphabet: str) -> "FastEngine":
        return FastEngine(backend, self, self.reader(backend, alphabet))

    def engine_with(self, backend: Backend, alphabet: str, partner: Callable[[], Loaded]) -> "FastEngine":
        def open_second() -> LineReader:
            settings, *networks = partner()
            return cast(Any, settings).reader(*networks)  # its settings import these, so their type cannot be named

        return FastEngine(backend, self, TwoReaders(self.reader(backend, alphabet), open_second))


class FastEngine:
    def __init__(self, backend: Backend, settings: Settings, reader: LineReader | TwoReaders) -> None:
        self._backend, self.settings, self._reader = backend, settings, reader

    def read(self, image: Rgb) -> list[Reading]:
        levels = list(self.find(image))
        lines = TextLines.joined(levels)
        if not len(lines.scores):
            return []
        level_of_line = np.repeat(np.arange(len(levels)), [len(level.scores) for level in levels])
        words: list[list[Reading]] = [[] for _ in levels]
        trust = np.minimum(1, lines.scores / self.settings.trusted_run_score) ** DISTRUST
        for line, reading in self._reader.read(image, lines.bands, trust):
            words[level_of_line[line]].append(reading)
        return reduce(duplicates.merge, words)

    def read_crop(self, image: Rgb) -> list[Reading]:
        band = bands.band_of(rails_of_crop(image))
        return [reading for _, reading in self._reader.read(image, band[None], np.ones(1))]

    def heat_maps(self, image: Rgb) -> np.ndarray:
        outputs = self._maps(self._first_view(image))
        rows, columns, _ = outputs.shape
        maps = sigmoid(outputs[..., : layout.AFFINITY.stop]).reshape(rows, columns, 2, 2, 2)
        return maps.transpose(2, 0, 3, 1, 4).reshape(2, 2 * rows, 2 * columns)

    def find(self, image: Rgb) -> Iterator[TextLines]:
        """The lines of each scale, from the finest, in the picture's own pixels."""
        settings = self.settings
        view, shortest = self._first_view(image), 0.0
        while True:
            lines = self._lines(maps := self._maps(view))
            heights, factors = bands.heights(lines.bands), np.divide(image.shape[1::-1], view.shape[1::-1])
            last = min(view.shape[:2]) <= settings.tallest * (1.5 if shortest else 1)
            lines = TextLines(lines.bands * factors.astype(np.float32), lines.scores)
            kept = (heights >= shortest) & (last | (heights <= settings.tallest))
            if not shortest and view.size < image.size:
                boxes = places_to_look(maps, settings.legible_in_a_glance) * layout.CELL * np.tile(factors, 2)
                yield self._closer_look(image, boxes.round().astype(int))
                kept &= ~are_inside(lines, boxes).any(1) | (heights > TALL_IN_A_GLANCE * settings.tallest)
            yield lines[kept]
            if last:
                return
            view, shortest = rescaled(rescaled(view, 0.5), 0.5), max(settings.shortest, 1)

    def _closer_look(self, image: Rgb, boxes: np.ndarray) -> TextLines:
        if not len(boxes):
            return TextLines.joined([])
        collage = Collage(image, np.minimum(boxes, np.tile(image.shape[1::-1], 2)))
        lines = collage.in_the_picture(self._lines(self._maps(collage.pixels)))
        return lines[bands.heights(lines.bands) <= self.settings.tallest]

    def _lines(self, maps: np.ndarray) -> TextLines:
        settings = self.settings
        return find_text_lines(maps, settings.region_threshold, settings.affinity_threshold, settings.least_run_score)

    def _first_view(self, image: Rgb) -> Rgb:
        pixels, settings = image.shape[0] * image.shape[1], self.settings
        return rescaled(image, 2 if pixels < settings.enlarge_below else 0.5 if pixels > settings.glance_above else 1)

    def _maps(self, view: Rgb) -> np.ndarray:
        multiple = max(SIDE_MULTIPLE, self._backend.size_step)
        return run_tiled(partial(self._backend.run, "find"), view, (layout.CELL,) * 2, (multiple,) * 2, TILE, OVERLAP)
