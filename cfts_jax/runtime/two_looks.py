"""How `fast` reads a picture: find runs of text, straighten them, read the strips."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import PIXEL_ZERO, Grey, Rails, Rgb
from cfts_jax.decode import duplicates, layout
from cfts_jax.decode.reading import Reading, sigmoid
from cfts_jax.decode.runs import Run, find_runs
from cfts_jax.decode.strip_words import upside_down_chance, words_in_strip
from cfts_jax.decode.strips import standardise, straighten, strip_width
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.models import Model
from cfts_jax.runtime.tiling import rescaled, run_tiled

FINDER_MULTIPLE = 32
FINDER_TILE, FINDER_OVERLAP = 1536, 64
READER_TILE, READER_OVERLAP = 4096, 64
HOPELESS = 0.01  # a score under which not even a lexicon saves a word


@dataclass(frozen=True)
class Settings:
    region_threshold: float = 0.4
    affinity_threshold: float = 0.5
    least_run_score: float = 0.55
    character_threshold: float = 0.45
    least_score: float = 0.25
    upside_down_threshold: float = 0.2
    enlarge_below: int = 150_000  # pixels; a smaller picture is searched at twice its size
    halve_above: int = 6_000_000  # pixels; a larger one at half
    scale_step: int = 4
    tallest: float = 130.0  # text, in the pixels of the scale that finds it, if a coarser scale follows
    shortest: float = 13.0  # likewise, if a finer scale came before


class TwoLooks:
    NETWORKS = ("find", "read")
    SETTINGS = Settings

    def __init__(self, backend: Backend, model: Model, settings: Settings) -> None:
        self._backend, self._alphabet, self.settings = backend, model.description.alphabet, settings

    def maps(self, image: Rgb) -> np.ndarray:
        multiple = max(FINDER_MULTIPLE, self._backend.size_step)
        find = partial(self._backend.run, "find")
        return run_tiled(find, image, (layout.CELL,) * 2, (multiple,) * 2, FINDER_TILE, FINDER_OVERLAP)

    def heat_maps(self, image: Rgb) -> np.ndarray:
        """Region and affinity, from 0 to 1."""
        outputs = self.maps(rescaled(image, self._first_scale(image)))
        rows, columns, _ = outputs.shape
        maps = sigmoid(outputs[..., : layout.AFFINITY.stop]).reshape(rows, columns, 2, 2, 2)
        return maps.transpose(2, 0, 3, 1, 4).reshape(2, 2 * rows, 2 * columns)

    def _first_scale(self, image: Rgb) -> float:
        pixels = image.shape[0] * image.shape[1]
        return 2 if pixels < self.settings.enlarge_below else 0.5 if pixels > self.settings.halve_above else 1

    def read(self, image: Rgb) -> list[Reading]:
        levels = list(self.find(image))
        runs = [run for level in levels for run in level]
        if not runs:
            return []
        read = iter(self.read_runs(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), [run.rails for run in runs]))
        words: list[Reading] = []
        for level in levels:
            scored = [replace(word, score=self._score(word, run)) for run in level for word in next(read)]
            words = duplicates.merge(words, [word for word in scored if word.score >= HOPELESS])
        return words

    def _score(self, word: Reading, run: Run) -> float:
        return word.score * min(1.0, run.score / 0.85) ** 2

    def find(self, image: Rgb) -> Iterator[list[Run]]:
        """The runs of each scale, from the finest, in the picture's own pixels."""
        settings = self.settings
        view = rescaled(image, self._first_scale(image))
        shortest = 0.0
        while True:
            last = min(view.shape[:2]) <= settings.tallest or (shortest and min(view.shape[:2]) <= 200)
            factors = (np.array(image.shape[1::-1]) / view.shape[1::-1]).astype(np.float32)
            runs = find_runs(
                self.maps(view), settings.region_threshold, settings.affinity_threshold, settings.least_run_score
            )
            yield [
                Run(run.rails * factors, run.score)
                for run in runs
                if shortest <= geometry.height_of(run.rails) <= (np.inf if last else settings.tallest)
            ]
            if last:
                return
            view, shortest = rescaled(rescaled(view, 0.5), 2 / settings.scale_step), settings.shortest

    def read_runs(self, grey: Grey, runs: list[Rails]) -> list[list[Reading]]:
        """The words of each run. One that may be upside down is read both ways."""
        strips = [self.cut(grey, rails) for rails in runs]
        outputs = self._frames(strips)
        words = [self._words(frames, rails) for frames, rails in zip(outputs, runs, strict=True)]
        chances = [upside_down_chance(frames) for frames in outputs]
        doubtful = [index for index, chance in enumerate(chances) if chance > self.settings.upside_down_threshold]
        for index, frames in zip(
            doubtful, self._frames([strips[index][::-1, ::-1] for index in doubtful]), strict=True
        ):
            if upside_down_chance(frames) < chances[index]:
                words[index] = self._words(frames, geometry.turned_over(runs[index]))
        return words

    @staticmethod
    def cut(grey: Grey, rails: Rails) -> Grey:
        length, margin = geometry.distances_along(rails)[-1], _margin(rails)
        width = strip_width(length + 2 * margin, geometry.height_of(rails))
        return standardise(straighten(grey, rails, -margin, length + margin, width))

    def _frames(self, strips: list[Grey]) -> list[np.ndarray]:
        """Lays the strips end to end, as in training, so that no arithmetic goes to padding."""
        if not strips:
            return []
        starts = np.cumsum([0] + [strip.shape[1] + layout.STRIP_GAP for strip in strips]).tolist()
        multiple = max(layout.FRAME, 4 * self._backend.size_step)
        row = np.full((layout.STRIP_HEIGHT, starts[-1] + -starts[-1] % multiple, 1), PIXEL_ZERO, np.uint8)
        for start, strip in zip(starts, strips, strict=False):
            row[:, start : start + strip.shape[1], 0] = strip
        read, cell = partial(self._backend.run, "read"), (layout.STRIP_HEIGHT, layout.FRAME)
        (frames,) = run_tiled(read, row, cell, (1, multiple), READER_TILE, READER_OVERLAP)
        return [
            frames[start // layout.FRAME : (start + strip.shape[1]) // layout.FRAME]
            for start, strip in zip(starts, strips, strict=False)
        ]

    def _words(self, frames: np.ndarray, rails: Rails) -> list[Reading]:
        return words_in_strip(frames, rails, _margin(rails), self._alphabet, self.settings.character_threshold)


def _margin(rails: Rails) -> float:
    return layout.STRIP_END_MARGIN * geometry.height_of(rails)
