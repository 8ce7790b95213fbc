"""Finding gutters: stretches of white that run down between columns, and not between a table's cells."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import median

import numpy as np

from cfts_jax.text.structure.paragraphs import is_index, is_prose, passages_of
from cfts_jax.text.structure.pieces import Piece, one_above_another, side_by_side, split_at
from cfts_jax.text.structure.rows import rows_of

Block = list[Piece]

# Lengths are in text heights.
STEP, MOST_STEPS = 0.125, 4000  # of the places at which a gutter is sought
SURE_ROWS, MOSTLY, NEARLY_ALL = 8, 0.7, 0.9
SLIM = 0.6  # of its neighbour's width
WIDE_COLUMN, ALIGNED, BESIDE = 8, 0.3, 0.8
HEADING_GAP, MARGINAL_GAP, SECTION_GAP, ROW_GAP, LINE_GAP = 1.2, 1.7, 3.2, 0.4, 0.85  # between the cores of lines
NEARLY_LEVEL, LARGER = 1.0, 1.15
MOST_INDEX_SLABS = 5  # an index's first column may fall into terms, leaders and numbers
FEWEST_LETTERS = 4  # in a column's usual line: anything less is a list's markers, or a table's numbers


def in_reading_order(pieces: Block) -> list[Block]:
    """Blocks that have no columns within them."""
    strata = one_above_another(pieces)
    if len(pieces) < 4 or len(strata) == len(pieces) < 8:
        return [pieces]
    size = median(each.size for each in pieces for _ in each.words)
    blocks, done = [], 0
    for first, end, parts in sorted(_divisions(strata, size), key=lambda each: each[0]):
        blocks += [_joined(strata[done:first]), *(block for part in parts for block in in_reading_order(part))]
        done = end
    return [block for block in (*blocks, _joined(strata[done:])) if block]


def _joined(blocks: Sequence[Block]) -> Block:
    return list(chain.from_iterable(blocks))


def _divisions(strata: list[Block], size: float) -> Iterator[tuple[int, int, list[Block]]]:
    """Runs of strata that do not overlap, each with the parts that it falls into. The longest are tried first."""
    origin, reach = min(each.left for each in chain(*strata)), max(each.right for each in chain(*strata))
    step = max(STEP * size, (reach - origin) / MOST_STEPS)
    inked = np.zeros((len(strata), int((reach - origin) / step) + 2), bool)
    for row, stratum in zip(inked, strata, strict=True):
        for each in stratum:
            row[int((each.left - origin) / step) : int((each.right - origin) / step) + 1] = True
    gaps = inked.cumsum(1, np.int16)  # the same all along each gap of a stratum
    heights = np.array([max(each.middle for each in stratum) - stratum[0].middle for stratum in strata]) / size + 1
    taken, tried = np.zeros(len(strata), bool), np.zeros(inked.shape, bool)
    for first, end, place in _white_runs(inked, gaps, heights):
        rows = np.arange(first, end)
        if taken[rows].any() or tried[rows, gaps[rows, place]].mean() > 0.5:
            continue
        tried[rows[:, None], gaps[first:end, ~inked[first:end].any(0)]] = True
        first, end = _without_strays(strata, first, end, size)
        if heights[first:end].sum() < SURE_ROWS and _is_within_a_paragraph(strata, first, end, size):
            continue
        if parts := _parts(strata[first:end], origin + (place + 0.5) * step, size):
            taken[first:end] = True
            yield first, end, parts


def _white_runs(inked: np.ndarray, gaps: np.ndarray, heights: np.ndarray) -> list[list[int]]:
    """The first stratum, the end and the place of each upright white line with text on both sides."""
    places, edges = np.nonzero(np.diff(inked.T, prepend=True, append=True))
    places, firsts, ends = places[::2], edges[::2], edges[1::2]
    beside = np.zeros((2, len(inked) + 1, inked.shape[1]), np.float32)
    np.cumsum(np.stack([gaps > 0, gaps < gaps[:, -1:]]) * heights[:, None], 1, out=beside[:, 1:])
    shorter, longer = np.sort(beside[:, ends, places] - beside[:, firsts, places], 0)
    order = np.lexsort((-longer, -shorter.round()))
    runs = np.stack([firsts, ends, places], 1)[order[shorter[order] >= 2]]
    return runs[np.sort(np.unique(runs[:, 0] * (len(inked) + 1) + runs[:, 1], return_index=True)[1])].tolist()


def _without_strays(strata: list[Block], first: int, end: int, size: float) -> tuple[int, int]:
    """A short line at either end may belong to the wide text beyond, as a caption's last line or as a heading."""

    def is_stray(number: int, outside: int, inside: int) -> bool:
        if not 0 <= outside < len(strata) or end - first < 3 or len(strata[number]) > 1:
            return False
        beyond, within = (
            min(abs(each.middle - strata[number][0].middle) for each in strata[n]) for n in (outside, inside)
        )
        return beyond < within - ALIGNED * size

    return first + is_stray(first, first - 1, first + 1), end - is_stray(end - 1, end, end - 2)


def _is_within_a_paragraph(strata: list[Block], first: int, end: int, size: float) -> bool:
    """Columns stand clear of what spans them. A river between justified words does not."""
    seams = (number for number in (first, end) if 0 < number < len(strata))
    return any(strata[number][0].top - strata[number - 1][-1].bottom < LINE_GAP * size for number in seams)


def _parts(strata: list[Block], gutter: float, size: float) -> list[Block]:
    """Sections that lie one above another, or else columns, or else nothing."""
    if cuts := _section_starts(strata, gutter, size):
        sections = list(map(_joined, split_at(strata, cuts)))
        return sections if any(len(_columns(section, size)) > 1 for section in sections) else []
    if len(columns := _columns(_joined(strata), size)) > 1:
        return columns
    return _rows_of_wrapped_cells(strata, gutter, size)


def _section_starts(strata: list[Block], gutter: float, size: float) -> list[int]:
    """Running heads and feet stand apart, and so do columns that begin anew under a figure or a short heading."""
    tops, bottoms = [each[0].top for each in strata], [max(piece.bottom for piece in each) for each in strata]

    def is_one_line(number: int) -> bool:
        return bottoms[number] - tops[number] < 1.2 * size

    def sides_at(number: int) -> set[bool]:
        near = (each for each in chain(*strata[number : number + 2]) if each.top < tops[number] + NEARLY_LEVEL * size)
        return {each.left > gutter for each in near}

    starts = []
    for number in range(1, last := len(strata)):
        gap, next_gap = ((tops[each] - bottoms[each - 1]) / size if each < last else 0 for each in (number, number + 1))
        if gap < HEADING_GAP:
            continue
        in_a_margin = (number == 1 and is_one_line(0)) or (number == last - 1 and is_one_line(number))
        is_heading = is_one_line(number) and next_gap > HEADING_GAP and sides_at(number) == {False}
        if (
            (in_a_margin and gap > MARGINAL_GAP)
            or (gap > SECTION_GAP and len(sides_at(number)) == 2)
            or (is_heading and strata[number][0].size > LARGER * size and len(sides_at(number + 1)) == 2)
        ):
            starts.append(number)
    return starts


def _columns(pieces: Block, size: float) -> list[Block]:
    slabs = side_by_side(pieces)
    for number in range(1, min(len(slabs), MOST_INDEX_SLABS)):
        if all(is_index(rows_of(_joined(side))) for side in (slabs[:number], slabs[number:])):
            return [_joined(slabs[:number]), _joined(slabs[number:])]
    slabs = _with_their_markers(slabs)
    if len(slabs) == 1:
        return slabs
    cuts = [number for number, pair in enumerate(pairwise(map(rows_of, slabs)), 1) if _are_columns(*pair, size)]
    return list(map(_joined, split_at(slabs, cuts)))


def _with_their_markers(slabs: list[Block]) -> list[Block]:
    """A slab without words joins the nearer of its neighbours."""
    gaps = [np.inf, *(after[0].left - max(each.right for each in slab) for slab, after in pairwise(slabs)), np.inf]
    cuts = set(range(1, len(slabs)))
    for number, slab in enumerate(slabs):
        letters = [sum(map(str.isalpha, "".join(word.text for word in each.words))) for each in slab]
        if sorted(letters)[3 * len(letters) // 4] < FEWEST_LETTERS:
            cuts.discard(number + (gaps[number + 1] < gaps[number]))
    return list(map(_joined, split_at(slabs, sorted(cuts))))


def _are_columns(left: list[Piece], right: list[Piece], size: float) -> bool:
    """A table's cells begin level with one another, row after row. Columns take no notice of each other."""
    if not _is_gutter(left, right, size):
        return False
    sides = sorted((left, right), key=lambda side: max(row.width for row in side))
    prose = list(map(is_prose, sides))
    narrow, wide = (
        passages_of(side) if wraps else [[row] for row in side] for side, wraps in zip(sides, prose, strict=True)
    )
    if all(prose):
        level = min(_share_level(*pair, size, centred=False) for pair in ((narrow, wide), (wide, narrow)))
        return min(len(narrow), len(wide)) < 3 or level < MOSTLY
    if not any(prose) and not all(median(each.width for each in side) > WIDE_COLUMN * size for side in sides):
        return False
    if not prose[0] and _are_terms(sides[0], sides[1], size):
        return False
    return min(len(left), len(right)) > 2 and _share_level(narrow, wide, size, centred=True) < MOSTLY


def _are_terms(narrow: list[Piece], wide: list[Piece], size: float) -> bool:
    """Even if their descriptions fill their lines as prose does. Unlike a side bar, they keep pace to the end."""
    return (
        max(row.width for row in narrow) < SLIM * max(row.width for row in wide)
        and narrow[-1].middle > wide[max(len(wide) - 3, 0)].middle - ALIGNED * size
        and _share_level([[row] for row in narrow], [[row] for row in wide], size, centred=False) >= NEARLY_ALL
    )


def _is_gutter(left: list[Piece], right: list[Piece], size: float) -> bool:
    """Spaces line up by chance too, in justified or monospaced type, but not for long or much wider than the rest."""
    top, bottom = max(left[0].top, right[0].top) - size, min(left[-1].bottom, right[-1].bottom) + size
    rows = min(sum(top < row.middle < bottom for row in side) for side in (left, right))
    if rows < 2 or rows >= SURE_ROWS:
        return rows >= 2
    edge = min(row.left for row in right)
    spaces = [after.left - word.right for row in (*left, *right) for word, after in pairwise(row.words)]
    is_flush = 2 * sum(row.left < edge + ALIGNED * size for row in right) >= len(right)
    least = max(median(spaces or [0]) * SURE_ROWS / (rows + 3), size / (rows - 1))
    return is_flush and edge - max(row.right for row in left) > least


def _share_level(passages: list[Block], others: list[Block], size: float, centred: bool) -> float:
    """Of the passages, those that begin level with one of the others, stand centred beside one, or head one."""

    def places(rows: Block) -> list[float]:
        return [rows[0].middle, (rows[0].middle + rows[-1].middle) / 2][: 1 + centred]

    def any_near(marks: list[float], place: float, reach: float) -> bool:
        return bisect_left(marks, place - reach * size) < bisect_left(marks, place + reach * size)

    starts, lines = sorted(chain.from_iterable(map(places, others))), sorted(row.middle for row in chain(*others))
    level = [
        any(any_near(starts, place, ALIGNED) for place in places(each))
        or (not any_near(lines, each[0].middle, BESIDE) and any_near(starts, each[0].middle + size, BESIDE))
        for each in passages
    ]
    return sum(level) / len(level)


def _rows_of_wrapped_cells(strata: list[Block], gutter: float, size: float) -> list[Block]:
    """Each such row is then read cell by cell, as columns are."""
    pieces = _joined(strata)
    sides = [each for each in pieces if each.left < gutter], [each for each in pieces if each.left >= gutter]
    if len(strata) < 4 or not all(side and is_prose(rows_of(side)) for side in sides):
        return []
    leading = median(below[0].top - above[-1].bottom for above, below in pairwise(strata))
    rows = one_above_another(pieces, leading + ROW_GAP * size)
    return rows if len(rows) > 1 else []
