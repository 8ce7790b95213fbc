"""Placed characters, and the words that they make."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label

ASCENT, DESCENT = 0.80, 0.28  # of the type size: an outline's extent above and below the baseline


@dataclass(frozen=True)
class Character:
    """In pixels, on a level line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    after_space: bool
    doubtful: bool = False

    def gap_to(self, other: "Character") -> float:
        """In type sizes, whichever way the line runs."""
        return max(other.left - self.right, self.left - other.right) / max(self.size, other.size)

    def is_level_with(self, other: "Character") -> bool:
        return abs(self.baseline - other.baseline) < 0.6 * max(self.size, other.size)


def words_of(characters: Iterable[Character], widest_gap: float) -> list[list[Character]]:
    words: list[list[Character]] = []
    for each in characters:
        last = words[-1][-1] if words else None
        if last and not each.after_space and last.is_level_with(each) and last.gap_to(each) < widest_gap:
            words[-1].append(each)
        else:
            words.append([each])
    return words


def text_of(word: Sequence[Character]) -> str:
    return unicodedata.normalize("NFC", "".join(each.text for each in word))


def runs_leftward(text: str) -> bool:
    return any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def label_of(word: Sequence[Character], doubtful: bool = False) -> Label:
    largest = max(word, key=lambda each: each.size)
    left, right = min(each.left for each in word), max(each.right for each in word)
    top, bottom = largest.baseline - ASCENT * largest.size, largest.baseline + DESCENT * largest.size
    text = ILLEGIBLE if doubtful or any(each.doubtful for each in word) else text_of(word)
    return Label(text, geometry.box_polygon(left, top, right, bottom))


def running_text(words: Sequence[Sequence[Character]]) -> str:
    """The words in their given order, a line of the picture on each line."""
    breaks = (" " if word[-1].is_level_with(after[0]) else "\n" for word, after in pairwise(words))
    return "".join(text_of(word) + next(breaks, "\n") for word in words)
