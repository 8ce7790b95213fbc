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
from cfts_jax.models.fast.glance import Collage, are_inside, marks_of, places_to_look
from cfts_jax.models.fast.line_reader import LineReader
from cfts_jax.models.fast.routing import TwoReaders
from cfts_jax.models.fast.row import Pyramid
from cfts_jax.models.fast.text_lines import TextLines, find_text_lines
from cfts_jax.resizing import rescaled
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.tiling import run_tiled
from cfts_jax.settings import check_range
from cfts_jax.strips import rails_of_crop
from cfts_jax.text.reading import Reading

TILE, OVERLAP = 2048, 64
TALL_IN_A_GLANCE = 0.35  # of `tallest`: such a line stands even where a closer look is taken, which may miss it
MOST_HALVINGS, HALVED_AGAIN = 2, 4  # a glance is halved again if it has over that many times `glance_above` pixels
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
    glance_above: int = 500_000  # pixels; a larger one is searched reduced, and closer where it shows small text
    legible_in_a_glance: float = 16.0  # the least height of text, in a reduced picture, that needs no closer look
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
        levels = self.find(image)
        lines = TextLines.joined(levels)
        if not len(lines.scores):
            return []
        level_of_line = np.repeat(np.arange(len(levels)), [len(level.scores) for level in levels])
        words: list[list[Reading]] = [[] for _ in levels]
        trust = np.minimum(1, lines.scores / self.settings.trusted_run_score) ** DISTRUST
        for line, reading in self._reader.read(Pyramid(image), lines.bands, trust):
            words[level_of_line[line]].append(reading)
        return reduce(duplicates.merge, words)

    def read_crop(self, image: Rgb) -> list[Reading]:
        band = bands.band_of(rails_of_crop(image))
        return [reading for _, reading in self._reader.read(Pyramid(image), band[None], np.ones(1))]

    def heat_maps(self, image: Rgb) -> np.ndarray:
        # A huge picture's whole maps would take gigabytes.
        coarsest, *finer = self._views(image)
        affordable = [coarsest, *(view for view in finer if math.prod(view.shape[:2]) <= 2 * TILE**2)]
        outputs = self._maps(affordable[-1])
        rows, columns, _ = outputs.shape
        maps = sigmoid(outputs[..., : layout.AFFINITY.stop]).reshape(rows, columns, 2, 2, 2)
        return maps.transpose(2, 0, 3, 1, 4).reshape(2, 2 * rows, 2 * columns)

    def find(self, image: Rgb) -> list[TextLines]:
        """The lines of each scale, from the finest, in the picture's own pixels."""
        views, size = self._views(image), np.array(image.shape[1::-1])
        return [*reversed([*self._closer_looks(views, size)]), *self._wider_looks(views[0], size)]

    def _views(self, image: Rgb) -> list[Rgb]:
        """The picture at each scale that may be searched for small text, from the coarsest."""
        if image.size < 3 * self.settings.enlarge_below:
            return [rescaled(image, 2)]
        views, most_pixels = [image], self.settings.glance_above
        while views[0].size > 3 * most_pixels and len(views) <= MOST_HALVINGS:
            views, most_pixels = [rescaled(views[0], 0.5), *views], HALVED_AGAIN * self.settings.glance_above
        return views

    def _closer_looks(self, views: list[Rgb], size: np.ndarray) -> Iterator[TextLines]:
        """All of the first view, and of each other the places where the one before showed small text."""
        settings = self.settings
        boxes = np.array([[0, 0, *views[0].shape[1::-1]]])
        for view, finer in zip(views, [*views[1:], None], strict=True):
            collage = Collage(view, boxes)
            lines = collage.in_the_picture(self._lines(maps := self._maps(collage.pixels)))
            heights, view_size = bands.heights(lines.bands), np.array(view.shape[1::-1])
            kept = (heights <= settings.tallest) | (view is views[0] and view_size.min() <= settings.tallest)
            if finer is not None:
                places = layout.CELL * places_to_look(collage.spread(marks_of(maps, settings.legible_in_a_glance)))
                kept &= ~are_inside(lines, places).any(1) | (heights > TALL_IN_A_GLANCE * settings.tallest)
                limits = np.tile(finer.shape[1::-1], 2)
                boxes = np.minimum(np.rint(places * limits / np.tile(view_size, 2)).astype(int), limits)
            yield lines[kept].scaled(size / view_size)
            if not len(boxes):
                return

    def _wider_looks(self, view: Rgb, size: np.ndarray) -> Iterator[TextLines]:
        """Each at a quarter of the size before, for text too tall to be found there."""
        settings = self.settings
        last = min(view.shape[:2]) <= settings.tallest
        while not last:
            view = rescaled(rescaled(view, 0.5), 0.5)
            lines, last = self._lines(self._maps(view)), min(view.shape[:2]) <= 1.5 * settings.tallest
            heights = bands.heights(lines.bands)
            kept = (heights >= settings.shortest) & (last | (heights <= settings.tallest))
            yield lines[kept].scaled(size / view.shape[1::-1])

    def _lines(self, maps: np.ndarray) -> TextLines:
        settings = self.settings
        return find_text_lines(maps, settings.region_threshold, settings.affinity_threshold, settings.least_run_score)

    def _maps(self, view: Rgb) -> np.ndarray:
        multiple = max(SIDE_MULTIPLE, self._backend.size_step)
        return run_tiled(partial(self._backend.run, "find"), view, (layout.CELL,) * 2, (multiple,) * 2, TILE, OVERLAP)
