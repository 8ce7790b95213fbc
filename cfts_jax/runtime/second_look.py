"""Reading bands: once as found, turned over if need be, and doubtful words again as the reader says to cut them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cfts_jax.arrays import Bands, Rgb, Vector
from cfts_jax.decode import bands, layout
from cfts_jax.decode.reading import Reading
from cfts_jax.decode.row import Pyramid, Row
from cfts_jax.decode.strip_words import RowWords
from cfts_jax.decode.strips import strip_width
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.tiling import run_tiled

T = eval(os.environ.get("T", "{}"))
TILE, OVERLAP = 4096, 64
ROW_WIDTH = 24_000  # about the most pixels of strips that are held at once
HOPELESS = 0.01  # a score under which not even a lexicon saves a word


@dataclass(frozen=True)
class SecondLook:
    backend: Backend
    alphabet: str
    thresholds: tuple[float, float]
    upside_down_threshold: float
    sure_score: float

    def read(self, image: Rgb, runs: Bands, trust: Vector) -> Iterator[tuple[int, Reading]]:
        """Each word, after the index of its run. Its score is the reader's, times the trust in that run."""
        pyramid = Pyramid(image)
        rows = strip_width(bands.lengths(runs), bands.heights(runs)).cumsum() // ROW_WIDTH
        for chosen in np.split(np.arange(len(runs)), np.flatnonzero(np.diff(rows)) + 1):
            for run, reading in self._read_row(pyramid, runs[chosen], trust[chosen]):
                yield int(chosen[run]), reading

    def _read_row(self, pyramid: Pyramid, runs: Bands, trust: Vector) -> Iterator[tuple[int, Reading]]:
        first = self._words(pyramid, Row(runs, T.get("st", 1)))
        upright = np.ones(len(runs), bool)
        found: list[tuple[RowWords, Any, Any]] = []
        if len(doubtful := np.flatnonzero(first.upside_down > self.upside_down_threshold)):
            turned = self._words(pyramid, Row(bands.turned_over(runs[doubtful]), T.get("st", 1)))
            better = turned.upside_down < first.upside_down[doubtful]
            upright[doubtful[better]] = False
            found += [(turned, word, doubtful[turned.strips[word]]) for word in np.flatnonzero(better[turned.strips])]
        found += [(first, word, first.strips[word]) for word in np.flatnonzero(upright[first.strips])]
        found = self._read_again(pyramid, found, trust)
        in_run = np.bincount([run for _, _, run in found], [words.counts[word] for words, word, _ in found])
        for words, word, run in found:
            # Any blob looks like some letter, so a run of one or two needs far more evidence than a word does.
            doubt = 1 + T.get("k", 3) / in_run[run] ** T.get("kp", 2)
            if (
                score := float(
                    (words.scores[word] ** min(1, T.get("n0", 99) / words.counts[word]) * trust[run]) ** doubt
                )
            ) >= HOPELESS:
                yield run, words.reading(word, score)

    def _read_again(
        self, pyramid: Pyramid, found: list[tuple[RowWords, int, int]], trust: Vector
    ) -> list[tuple[RowWords, int, int]]:
        scores = np.array([words.scores[word] for words, word, _ in found])
        counts = np.array([words.counts[word] for words, word, _ in found])
        hopes = scores ** (1 / counts.clip(1)) * trust[[run for _, _, run in found]]
        if not len(
            doubtful := np.flatnonzero(
                (scores < self.sure_score) & (hopes > T.get("hope", 0.3)) & (counts >= T.get("minc", 1))
            )
        ):
            return found
        cuts = np.array([found[index][0].bands[found[index][1]] for index in doubtful])
        pitches = strip_width(bands.lengths(cuts), bands.heights(cuts)) / counts[doubtful]
        second = self._words(
            pyramid,
            Row(cuts, (T.get("pitch", layout.COMFORTABLE_PITCH) / pitches).clip(T.get("lo", 0.85), T.get("hi", 1.5))),
        )
        pw = T.get("pw", 0.5)
        evidence = np.bincount(second.strips, second.counts * second.scores**pw, len(doubtful))
        better = evidence * T.get("pref", 1) > (counts * scores**pw)[doubtful]
        replaced = set(doubtful[better].tolist())
        kept = [each for index, each in enumerate(found) if index not in replaced]
        return kept + [
            (second, word, found[doubtful[second.strips[word]]][2]) for word in np.flatnonzero(better[second.strips])
        ]

    def _words(self, pyramid: Pyramid, row: Row) -> RowWords:
        cell, multiple = (layout.STRIP_HEIGHT, layout.FRAME), (1, layout.FRAME * self.backend.size_step)
        (outputs,) = run_tiled(
            partial(self.backend.run, "read"), row.pixels(pyramid)[..., None], cell, multiple, TILE, OVERLAP
        )
        return RowWords(row, outputs, self.alphabet, self.thresholds)
