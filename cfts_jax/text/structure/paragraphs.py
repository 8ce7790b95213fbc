"""Which lines belong together, and whether they are running text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from cfts_jax.text.structure.pieces import Piece, split_at
from cfts_jax.wide_characters import has_wide, is_unspaced

# Lengths are in text heights.
FARTHEST, USUAL_LEADING, TABLE_LEADING = 3.2, 1.6, 2.8
WIDER_LEADING, OTHER_SIZE = 1.25, 1.3  # ratios that begin a paragraph
INDENT, SLACK, CELL_GAP = 0.7, 1.0, 1.5
NARROWEST_PROSE, FEWEST_WORDS = 7, 2
LEAST_PLAIN = 0.6  # a share of the words
FEWEST_ENTRIES, LEAST_ORDERED = 6, 0.75  # of an index
_PLAIN_WORD = re.compile(r"[(\"'‘“„«¿¡]?[^\W\d_]+(?:['’-][^\W\d_]+)*[-.,;:!?)\"'’”»]{0,2}")
MARKER = re.compile(r"[•·▪◦–—*-]|\(?(\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.|\[\d+\]")


def paragraphs_of(rows: Sequence[Piece]) -> list[list[Piece]]:
    paragraphs: list[list[Piece]] = []
    for group in _evenly_spaced(rows):
        flows = _flows(group)
        by_length = _mostly_wraps(group, flows)
        paragraphs.append([group[0]])
        for number, row in enumerate(group[1:], 1):
            if by_length and (not flows[number - 1] or _is_indented(group, number)):
                paragraphs.append([])
            paragraphs[-1].append(row)
    return paragraphs


def passages_of(rows: Sequence[Piece]) -> list[list[Piece]]:
    """Lines that run on from one to the next. Each entry of a list or a table is a passage of its own."""
    passages: list[list[Piece]] = []
    for group in _evenly_spaced(rows):
        for row, runs_on in zip(group, [False, *_flows(group)], strict=True):
            if not runs_on:
                passages.append([])
            passages[-1].append(row)
    return passages


def is_prose(rows: Sequence[Piece]) -> bool:
    words = [word.text for row in rows for word in row.words]
    if sum(_PLAIN_WORD.fullmatch(word) is not None or has_wide(word) for word in words) < LEAST_PLAIN * len(words):
        return False
    return _mostly_wraps(rows, [each for group in _evenly_spaced(rows) for each in _flows(group)])


def is_index(rows: Sequence[Piece]) -> bool:
    """Entries in alphabetical order, each ending in a number. Two such lists are level, but are not one table."""
    numbered = [row for row in rows if len(row.words) > 1 and row.words[-1].text[-1].isdigit()]
    if len(numbered) < max(FEWEST_ENTRIES, len(rows) / 2):
        return False
    keys = [" ".join(word.text for word in row.words).casefold() for row in numbered]
    keys = [re.sub(r"^\W+|[\W\d]+$", "", key) for key in keys]
    return sum(key < after and key[:1].isalpha() for key, after in pairwise(keys)) >= LEAST_ORDERED * (len(keys) - 1)


def has_cells(row: Piece) -> bool:
    return any(after.left - word.right > CELL_GAP * row.size for word, after in pairwise(row.words))


def _mostly_wraps(rows: Sequence[Piece], flows: list[bool]) -> bool:
    """Entries of equal length seem to wrap too, but they are short, and begin with capitals or digits."""
    if not flows or sum(flows) < 0.55 * len(flows) or 3 * sum(flows) < len(rows):
        return False
    initials = [row.words[0].text[0] for row in rows]
    mid_sentence = sum(not (each.isupper() or each.isdigit()) for each in initials)
    return 3 * mid_sentence >= len(rows) or median(len(row.words) for row in rows) >= 6


def _evenly_spaced(rows: Sequence[Piece]) -> list[list[Piece]]:
    groups = []
    for stack in _split(rows, [_stands_under(*pair) for pair in pairwise(rows)]):
        pairs = list(pairwise(stack))
        pitches = [row.middle - above.middle for above, row in pairs]
        size = median(row.size for row in stack)
        wrapped = [pitch for pitch, flows in zip(pitches, _flows(stack), strict=True) if flows]
        usual = _low(wrapped) if len(wrapped) > 1 else min(_low(pitches or [0]), USUAL_LEADING * size)
        close = [
            pitch < TABLE_LEADING * size
            if has_cells(above) and has_cells(row)
            else pitch < WIDER_LEADING * usual * max(1, row.size / size / 1.1)
            for pitch, (above, row) in zip(pitches, pairs, strict=True)
        ]
        groups += _split(stack, close)
    return groups


def _low(values: list[float]) -> float:
    return sorted(values)[len(values) // 3]


def _split(rows: Sequence[Piece], together: list[bool]) -> list[list[Piece]]:
    return split_at(rows, [number for number, stays in enumerate(together, 1) if not stays])


def _stands_under(above: Piece, row: Piece) -> bool:
    small, large = sorted((above.size, row.size))
    few = min(above.width, row.width) < 3 * large  # a few letters say little of their size
    return (
        0 < row.middle - above.middle < FARTHEST * large
        and max(above.left, row.left) < min(above.right, row.right) + 4 * large
        and large < small * OTHER_SIZE ** (1 + few)
    )


def _flows(group: Sequence[Piece]) -> list[bool]:
    """For each line but the last, whether it ended because the next word would not fit."""
    flows = []
    for number, (above, row) in enumerate(pairwise(group)):
        edge = max(each.right for each in group[max(0, number - 3) : number + 4])
        word = row.words[0]
        # Without spaces, a line may break at nearly any character.
        unbroken = row.size if is_unspaced(word.text[0]) else word.right - word.left
        is_full = above.right + unbroken + SLACK * above.size > edge
        has_words = len(above.words) >= FEWEST_WORDS or has_wide(above.words[0].text)
        is_long = above.width > NARROWEST_PROSE * above.size and has_words
        is_item = len(row.words) > 1 and MARKER.fullmatch(word.text) and _hangs(group, number + 1)
        flows.append(is_full and is_long and not is_item and not (_is_tabular(row) and _is_tabular(above)))
    return flows


def _is_tabular(row: Piece) -> bool:
    """A justified line may have wide gaps too, but then all of them are."""
    gaps = [after.left - word.right for word, after in pairwise(row.words)]
    return has_cells(row) and (max(gaps) > 1.5 * min(gaps) or max(gaps) > 3 * CELL_GAP * row.size)


def _hangs(group: Sequence[Piece], number: int) -> bool:
    """A list's marker stands out to the left, or under another: a sentence can put "2." first on a line too."""
    above, row = group[number - 1], group[number]
    return row.left < above.left - INDENT * row.size or bool(MARKER.fullmatch(above.words[0].text))


def _is_indented(group: Sequence[Piece], number: int) -> bool:
    above, row, below = group[number - 1], group[number], group[min(number + 1, len(group) - 1)]
    ends_sentence = above.words[-1].text[-1] in '.!?:”’"»。！？：」'
    return ends_sentence and row.left - INDENT * row.size > max(above.left, below.left)
