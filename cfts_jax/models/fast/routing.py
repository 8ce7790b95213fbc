"""Which reader reads a line: the first, unless it sees Chinese, Japanese or Korean there and the second agrees."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from cfts_jax.arrays import Bands, Vector
from cfts_jax.models.fast import bands, duplicates
from cfts_jax.models.fast.line_reader import LineReader
from cfts_jax.models.fast.rejoining import rejoined
from cfts_jax.models.fast.row import Pyramid
from cfts_jax.text.alphabet import EAST_ASIAN
from cfts_jax.text.reading import Reading, evidence
from cfts_jax.wide_characters import is_letter

ByLine = dict[int, list[Reading]]

# Lengths are in text heights. Of much text, the first reader begins with one line in so many.
MUCH_TEXT, SAMPLED = 400, 12
GLIMPSE, WORTH_A_GLIMPSE = 3, 9
TRUST_LENGTH = 3  # the finder's doubt counts for less in a longer line, whose letters speak for it
SEEN = 0.1  # the least score of a stretch for which the second reader is asked
SURE = 0.85  # once it is at work, it is also shown the lines with a word that scores less
# The evidence of East Asian letters in a picture under which they may be icons, and the score that they then need.
FEW_LETTERS, AMONG_FEW, AMONG_MANY = 4, 0.6, 0.1


class TwoReaders:
    def __init__(self, first: LineReader, open_second: Callable[[], LineReader]) -> None:
        self._first, self._second = first, cache(open_second)

    def read(self, pyramid: Pyramid, lines: Bands, trust: Vector) -> Iterator[tuple[int, Reading]]:
        found = self._begun_by_the_first(pyramid, lines, trust)
        if len(found) < len(lines) or any(map(_shows_east_asian, found.values())):
            self._hand_over(pyramid, lines, trust, found)
        return ((line, word) for line, words in found.items() for word in words)

    def _begun_by_the_first(self, pyramid: Pyramid, lines: Bands, trust: Vector) -> ByLine:
        """It leaves out the lines that a glimpse shows to be the second's, if a sample says that there are such."""
        lengths, found = bands.lengths(lines) / bands.heights(lines), {}
        unread = np.ones(len(lines), bool)
        if lengths.sum() > MUCH_TEXT:
            found = _read(self._first, pyramid, lines, trust, sample := np.argsort(-lengths)[::SAMPLED])
            unread[sample] = False
        if any(map(_shows_east_asian, found.values())):
            halves = GLIMPSE / 2 / lengths[:, None]
            middles = bands.rungs_at(lines, np.arange(len(lines))[:, None], 0.5 + halves * (2 * bands.STEPS - 1))
            long = np.flatnonzero(unread & (lengths > WORTH_A_GLIMPSE))
            unread[long] = ~self._first.sees(EAST_ASIAN, pyramid, middles.swapaxes(0, 1)[long])
        return found | _read(self._first, pyramid, lines, trust, np.flatnonzero(unread))

    def _hand_over(self, pyramid: Pyramid, lines: Bands, trust: Vector, found: ByLine) -> None:
        groups, wholes = rejoined(lines, np.array([not _is_settled(found.get(line)) for line in range(len(lines))]))
        powers = np.minimum(1, TRUST_LENGTH * bands.heights(wholes) / bands.lengths(wholes))
        trusts = np.array([trust[group].max() for group in groups]) ** powers
        second = _read(self._second(), pyramid, wholes, trusts, np.arange(len(groups))).values()
        letters = sum(evidence(_letters(word), word.score) for words in second for word in words)
        least = AMONG_FEW if letters < FEW_LETTERS else AMONG_MANY
        offers = [words if any(_letters(each) and each.score >= least for each in words) else [] for words in second]

        # What the second could not make out may be in another script after all.
        doubted = (group for group, words in zip(groups, offers, strict=True) if _leaves_doubt(words))
        found |= _read(self._first, pyramid, lines, trust, np.setdiff1d(np.concatenate([[], *doubted]), list(found)))
        for group, words in zip(groups, offers, strict=True):
            rivals = [word for line in group for word in found.get(line, ()) if EAST_ASIAN not in word.text]
            if _outweighs(words, rivals):
                found |= {line: [] for line in group}
                found[group[0]] = duplicates.merge(words, list(filter(self._needs_the_first, rivals)))

    def _needs_the_first(self, word: Reading) -> bool:
        """The second reader has no Cyrillic, and few accents."""
        is_foreign = any(each.isalpha() and each not in self._second().alphabet for each in word.text)
        return word.score >= SURE and len(word.text) > 2 and is_foreign


def _read(reader: LineReader, pyramid: Pyramid, lines: Bands, trust: Vector, chosen: np.ndarray) -> ByLine:
    numbers = chosen.astype(int).tolist()
    found: ByLine = {line: [] for line in numbers}
    for place, word in reader.read(pyramid, lines[numbers], trust[numbers]) if numbers else ():
        found[numbers[place]].append(word)
    return found


def _shows_east_asian(words: list[Reading]) -> bool:
    return any(EAST_ASIAN in word.text and word.score >= SEEN for word in words)


def _is_settled(words: list[Reading] | None) -> bool:
    return bool(words and all(word.is_spelled and word.score >= SURE for word in words))


def _leaves_doubt(words: list[Reading]) -> bool:
    return not words or any(len(word.text) > 2 and word.score < SURE and not _letters(word) for word in words)


def _letters(word: Reading) -> int:
    return sum(map(is_letter, word.text))


def _outweighs(words: list[Reading], rivals: list[Reading]) -> bool:
    """An East Asian letter counts double, as the first reader may have made two of it."""
    ours = sum(evidence(len(word.text) + _letters(word), word.score) for word in words)
    return ours > sum(evidence(len(word.text), word.score) for word in rivals)
