"""From words at any angle to level pieces of text, which no gutter can cross."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cfts_jax.arrays import Bands, Points, Vector
from cfts_jax.text.linking import chains_of
from cfts_jax.wide_characters import is_wide

WIDEST_SPACE = 0.5  # in text heights, as all lengths here are; a gutter of one em measures more
HALF_A_LETTER, HALF_A_SQUARE = 0.24, 0.42
LEVEL = 0.2  # radians from the page's direction
MOST_DRIFT = 0.05  # of its width
QUARTER_TURNS = (1, 1j, -1, -1j)


class PlacedWords(NamedTuple):
    texts: Sequence[str]
    rails: Bands
    first_points: Points  # the centres of each word's outer characters
    last_points: Points
    sizes: Vector  # the heights of their lines, whatever each word's own ink


class LevelWord(NamedTuple):
    """In axes that run as the page's text does."""

    index: int  # type: ignore[assignment]  # a tuple's method has that name
    text: str
    left: float
    right: float
    first: float
    last: float
    middle: float
    size: float


class Piece:
    """Words that follow one another on a line."""

    def __init__(self, words: list[LevelWord], level: bool = True) -> None:
        _, _, lefts, rights, _, _, middles, sizes = zip(*words, strict=True)
        self.words, self.level = words, level
        self.left, self.right = min(lefts), max(rights)
        self.middle, self.size = sorted(middles)[len(words) // 2], sorted(sizes)[len(words) // 2]
        # The core of the line, so that tight lines do not touch.
        self.top, self.bottom = self.middle - self.size / 4, self.middle + self.size / 4

    @property
    def width(self) -> float:
        return self.right - self.left


def pieces_by_direction(words: PlacedWords) -> Iterator[list[Piece]]:
    """Those that run in each of the four directions, the commonest first. Points here are complex numbers."""
    chains = chains_of(words.rails)
    rails, firsts, lasts = (each[..., 0] + 1j * each[..., 1] for each in words[1:4])
    starts, ends = np.array([(chain[0], chain[-1]) for chain in chains]).T
    # Characters lie on the line's centre, where an outline follows the ink. A lone one has no direction.
    steps = lasts[ends] - firsts[starts] + 0.1 * (rails[ends, :, -1] - rails[starts, :, 0]).mean(1)
    ahead = _main_direction(steps)
    turns = np.rint(np.angle(steps / ahead) / (np.pi / 2)).astype(int) % 4
    are_wide = np.array([(is_wide(text[0]), is_wide(text[-1])) for text in words.texts]).T
    before, after = np.where(are_wide, HALF_A_SQUARE, HALF_A_LETTER) * words.sizes
    for turn in sorted(set(turns.tolist())):
        back = (ahead * QUARTER_TURNS[turn]).conjugate()
        along, first, last = (rails * back).real, firsts * back, lasts * back
        # Outlines have a margin, which would narrow a gutter.
        left, right = (
            np.maximum(along.min((1, 2)), first.real - before),
            np.minimum(along.max((1, 2)), last.real + after),
        )
        columns = (left, right, first.real, last.real, (first + last).imag / 2, words.sizes)
        placed = list(map(LevelWord, range(len(rails)), words.texts, *(each.tolist() for each in columns), strict=True))
        level = abs(np.angle(steps * back)) < LEVEL
        yield [
            piece
            for number in np.flatnonzero(turns == turn).tolist()
            for piece in _pieces([placed[index] for index in chains[number]], bool(level[number]))
        ]


def _main_direction(steps: np.ndarray) -> complex:
    quarter = max(QUARTER_TURNS, key=lambda turn: (steps / turn).real.clip(0).sum())
    tilts = np.angle(steps / quarter)
    order = np.argsort(tilts)
    weights = (abs(steps) * (abs(tilts) < np.pi / 4))[order].cumsum()
    return quarter * np.exp(1j * tilts[order][np.searchsorted(weights, weights[-1] / 2)])


def _pieces(chain: list[LevelWord], level: bool) -> list[Piece]:
    whole = Piece(chain, level)
    widest = WIDEST_SPACE * whole.size
    cuts = [number for number, (word, after) in enumerate(pairwise(chain), 1) if after.left - word.right > widest]
    # Rows are put together again by their height on the page, which a slanted or curved line does not keep.
    drift = max(abs(word.middle - whole.middle) for word in chain) if cuts else 0
    if not cuts or not level or drift > max(whole.size / 2, MOST_DRIFT * whole.width):
        return [whole]
    return [Piece(words) for words in split_at(chain, cuts)]


def split_at[T](items: Sequence[T], cuts: Iterable[int]) -> list[list[T]]:
    return [list(items[start:end]) for start, end in pairwise([0, *cuts, len(items)])]


def side_by_side(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The groups, from left to right, between which something could pass from top to bottom."""
    return _parted(pieces, [(each.left, each.right) for each in pieces])


def one_above_another(pieces: Sequence[Piece], least_gap: float = 0) -> list[list[Piece]]:
    return _parted(pieces, [(each.top, each.bottom + least_gap) for each in pieces])


def _parted(pieces: Sequence[Piece], spans: list[tuple[float, float]]) -> list[list[Piece]]:
    groups: list[list[Piece]] = []
    reach = -np.inf
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        start, end = spans[index]
        if start > reach:
            groups.append([])
        groups[-1].append(pieces[index])
        reach = max(reach, end)
    return groups
