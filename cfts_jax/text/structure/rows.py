"""The lines of a block that has no columns. The cells of a table's row make one line."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cfts_jax.text.structure.pieces import Piece, one_above_another, side_by_side, split_at

MOST_OFFSET, MOST_OVERLAP = 0.45, 0.5  # in text heights
LEAST_SIZE_RATIO = 0.55


def rows_of(block: Sequence[Piece]) -> list[Piece]:
    return [row for stratum in one_above_another(block) for row in _rows(stratum)]


def _rows(stratum: list[Piece]) -> Iterator[Piece]:
    """Where no clear row divides the pieces, they go from left to right, and downward where they share a width."""
    if len(stratum) == 1:
        yield stratum[0]
        return
    across = sorted(stratum, key=lambda each: each.left)
    if not all(_follows(*pair) for pair in pairwise(across)):
        across = [piece for stack in side_by_side(stratum) for row in _by_height(stack) for piece in row]
    cuts = [number for number, pair in enumerate(pairwise(across), 1) if not _follows(*pair)]
    for row in split_at(across, cuts):
        yield Piece([word for piece in row for word in piece.words], row[0].level) if len(row) > 1 else row[0]


def _by_height(pieces: list[Piece]) -> Iterator[list[Piece]]:
    ordered = sorted(pieces, key=lambda each: each.middle)
    cuts = [n for n, (one, other) in enumerate(pairwise(ordered), 1) if other.middle - one.middle > one.size / 3]
    return (sorted(row, key=lambda each: each.left) for row in split_at(ordered, cuts))


def _follows(piece: Piece, other: Piece) -> bool:
    small, large = sorted((piece.size, other.size))
    return (
        piece.level
        and other.level
        and small > LEAST_SIZE_RATIO * large
        and abs(piece.words[-1].middle - other.words[0].middle) < MOST_OFFSET * large
        and other.left > piece.right - MOST_OVERLAP * large
    )
