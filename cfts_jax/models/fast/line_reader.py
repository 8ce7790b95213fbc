"""Reading bands: once as found, turned over if need be, and doubtful words again as the reader says to cut them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np

from cfts_jax.arrays import Bands, Grey, Vector
from cfts_jax.models.fast import bands, layout
from cfts_jax.models.fast.row import Pyramid, Row
from cfts_jax.models.fast.strip_words import RowWords
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.tiling import run_tiled
from cfts_jax.strips import COMFORTABLE_PITCH, FRAME, STRIP_HEIGHT, strip_width
from cfts_jax.text.alphabet import OTHER_SCRIPT
from cfts_jax.text.reading import Reading, evidence

TILE, OVERLAP = 16_384, 128
ROW_WIDTH = 12_000  # about the most pixels of strips that are held at once; mostly one tile
HOPELESS = 0.01  # a score under which not even a lexicon saves a word
WORTH_A_SECOND_READING = 0.3  # the least score for each character
STRETCHES = (0.55, 1.5)  # the bounds on a second reading's change of width
SHORT_LINE_DOUBT = 0.8
LEAST_SURE_LINE = 3  # characters
SEEN_FRAMES = 5  # about one ideograph


class Found(NamedTuple):
    words: RowWords
    word: int
    line: int

    @property
    def score(self) -> float:
        return float(self.words.scores[self.word])

    @property
    def length(self) -> int:
        return int(self.words.counts[self.word])


def _found_in(words: RowWords, chosen_strips: np.ndarray, lines: np.ndarray) -> list[Found]:
    """`lines` has the line of each strip."""
    return [Found(words, word, int(lines[strip])) for word, strip in enumerate(words.strips) if chosen_strips[strip]]


@dataclass(frozen=True)
class LineReader:
    backend: Backend
    alphabet: str
    thresholds: tuple[float, float]
    upside_down_threshold: float
    sure_score: float
    usual_length: ClassVar[int] = 5  # of a word, in characters
    comfortable_pitch: ClassVar[int] = COMFORTABLE_PITCH

    def read(self, pyramid: Pyramid, lines: Bands, trust: Vector) -> Iterator[tuple[int, Reading]]:
        """Each word, after the index of its line. Its score takes in the finder's `trust` in that line."""
        heights = bands.heights(lines)
        rows = strip_width(bands.lengths(lines), heights).cumsum() // ROW_WIDTH
        for chosen in np.split(np.arange(len(lines)), np.flatnonzero(np.diff(rows)) + 1):
            found = self._read_again(pyramid, self._read_upright(pyramid, lines, chosen), trust)
            characters = np.bincount([each.line for each in found], [each.length for each in found])
            for each in found:
                # A long word is not to be punished for its length. And any blob looks like some letter,
                # so a line of one or two needs more evidence than a word does.
                forgiving = each.score ** min(1, self.usual_length / each.length)
                score = float((forgiving * trust[each.line]) ** (1 + SHORT_LINE_DOUBT / characters[each.line] ** 2))
                surely_text = bool(trust[each.line] == 1 and characters[each.line] >= LEAST_SURE_LINE)
                exactness = min(float(each.words.exact_scores[each.word]) / max(forgiving, 1e-30), 1)
                reading = each.words.reading(each.word, score, exactness, surely_text, float(heights[each.line]))
                if score >= HOPELESS:
                    yield each.line, reading
                elif surely_text:
                    yield each.line, replace(reading, text=OTHER_SCRIPT * each.length)

    def sees(self, stand_in: str, pyramid: Pyramid, lines: Bands) -> np.ndarray:
        """For each line, whether it has a stretch of the script that this class stands for. It spells nothing."""
        if not len(lines):
            return np.zeros(0, bool)
        outputs = self._outputs((row := Row(lines)).pixels(pyramid))
        is_best = outputs[:, layout.READER_CLASSES].argmax(1) == self.alphabet.index(stand_in)
        frames = is_best & (outputs[:, layout.READER_REGION] > 0) & row.in_strip
        return np.add.reduceat(frames, row.first_frames) >= SEEN_FRAMES

    def _read_upright(self, pyramid: Pyramid, lines: Bands, chosen: np.ndarray) -> list[Found]:
        first = self._words(pyramid, Row(lines[chosen]))
        upright, found = np.ones(len(chosen), bool), []
        if len(doubtful := np.flatnonzero(first.upside_down > self.upside_down_threshold)):
            turned = self._words(pyramid, Row(bands.turned_over(lines[chosen[doubtful]])))
            upright[doubtful] = turned.upside_down >= first.upside_down[doubtful]
            found = _found_in(turned, ~upright[doubtful], chosen[doubtful])
        return found + _found_in(first, upright, chosen)

    def _read_again(self, pyramid: Pyramid, found: list[Found], trust: Vector) -> list[Found]:
        settled: list[Found] = []
        doubtful: list[Found] = []
        for each in found:
            hopeful = each.score ** (1 / each.length) * trust[each.line] > WORTH_A_SECOND_READING
            hopeful = hopeful and each.words.is_spelled[each.word]
            (doubtful if hopeful and each.score < self.sure_score else settled).append(each)
        if not doubtful:
            return found
        cuts = np.array([each.words.bands[each.word] for each in doubtful])
        lengths, scores = np.array([(each.length, each.score) for each in doubtful]).T
        pitches = strip_width(bands.lengths(cuts), bands.heights(cuts)) / lengths
        second = self._words(pyramid, Row(cuts, (self.comfortable_pitch / pitches).clip(*STRETCHES)))
        gained = np.bincount(second.strips, evidence(second.counts, second.scores), len(doubtful))
        better = gained > evidence(lengths, scores)
        kept = [each for each, replaced in zip(doubtful, better, strict=True) if not replaced]
        return settled + kept + _found_in(second, better, np.array([each.line for each in doubtful]))

    def _words(self, pyramid: Pyramid, row: Row) -> RowWords:
        return RowWords(row, self._outputs(row.pixels(pyramid)), self.alphabet, self.thresholds)

    def _outputs(self, pixels: Grey) -> np.ndarray:
        step = FRAME * self.backend.size_step * (4 if pixels.shape[1] > TILE // 4 else 1)  # fewer shapes to compile
        (outputs,) = run_tiled(
            partial(self.backend.run, "read"), pixels[..., None], (STRIP_HEIGHT, FRAME), (1, step), TILE, OVERLAP
        )
        return outputs
