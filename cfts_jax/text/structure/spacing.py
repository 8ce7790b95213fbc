"""The white space between a line's words: tabs between cells, and in code as many spaces as it has."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from cfts_jax.text.structure.paragraphs import is_prose
from cfts_jax.text.structure.pieces import Piece
from cfts_jax.wide_characters import has_wide

Gaps = tuple[str, ...]

NARROWEST_TAB, SURE_TAB, SHARED = 0.8, 2.5, 0.5  # in text heights
MOST_UNEVEN, NARROWEST_SPACE, FEWEST_WORDS = 0.16, 1.8, 3  # of monospaced type, in its pitches


def spaced(paragraphs: Sequence[list[Piece]]) -> Iterator[tuple[list[Gaps], bool]]:
    """For each paragraph, the gaps before the words of each line, and whether it is a table or code."""
    for pitch, group in groupby(zip(_pitches(paragraphs), paragraphs, strict=True), lambda each: each[0]):
        listing = [rows for _, rows in group]
        margin = min(row.words[0].first for rows in listing for row in rows)
        for rows in listing:
            prose = len(rows) > 1 and (bool(pitch) or any(map(_wide_gaps, rows))) and is_prose(rows)
            if pitch and not prose and _keeps_spaces(rows, pitch):
                yield [_in_spaces(row, margin, pitch) for row in rows], True
                continue
            gaps = [_with_tabs(rows, number, prose) for number in range(len(rows))]
            if pitch:
                gaps = [(_in_spaces(row, margin, pitch)[0], *rest) for row, (_, *rest) in zip(rows, gaps, strict=True)]
            is_table = 2 * sum("\t" in each for each in gaps) >= len(gaps)
            yield gaps, (is_table or bool(pitch)) and not prose


def _pitches(paragraphs: Sequence[list[Piece]]) -> list[float]:
    """Of the monospaced listing that each paragraph is part of, or else zero."""
    listings: list[tuple[float | None, list[list[Piece]]]] = []
    for rows in paragraphs:
        pitch = _pitch(rows)
        if listings and _continues(*listings[-1], pitch, rows):
            listings[-1] = (listings[-1][0] or pitch, [*listings[-1][1], rows])
        else:
            listings.append((pitch, [rows]))
    return [(_pitch([row for rows in parts for row in rows]) or 0) for _, parts in listings for _ in parts]


def _continues(pitch: float | None, listing: list[list[Piece]], next_pitch: float | None, rows: list[Piece]) -> bool:
    above, row = listing[-1][-1], rows[0]
    is_near = 0 < row.middle - above.middle < 6 * row.size and row.left < above.right + 20 * row.size
    if not is_near or not pitch or next_pitch == 0:
        return False
    if next_pitch is None:
        return all(abs(each.last - each.first - (len(each.text) - 1) * pitch) < pitch / 3 for each in row.words)
    return abs(next_pitch / pitch - 1) < 0.05


def _pitch(rows: Sequence[Piece]) -> float | None:
    """Zero for proportional type, and None where there is too little to say."""
    if any(has_wide(word.text) for row in rows for word in row.words):
        return 0  # its squares are all alike, but say nothing of code
    spans = [(word.last - word.first, len(word.text) - 1) for row in rows for word in row.words if len(word.text) > 2]
    if len(spans) < FEWEST_WORDS or (pitch := sum(span for span, _ in spans) / sum(steps for _, steps in spans)) <= 0:
        return None
    spaces = [after.first - word.last for row in rows for word, after in pairwise(row.words)]
    if spaces and sorted(spaces)[len(spaces) // 4] < NARROWEST_SPACE * pitch:
        return 0
    return pitch if median(abs(span / pitch - steps) for span, steps in spans) < MOST_UNEVEN else 0


def _keeps_spaces(rows: list[Piece], pitch: float) -> bool:
    """Indented or numbered lines are code. Any other monospaced block with gaps in it is a table."""
    starts = [row.words[0].first for row in rows]
    numbers = [int(row.words[0].text) for row in rows if row.words[0].text.isdecimal()]
    is_numbered = 3 * sum(after == number + 1 for number, after in pairwise(numbers)) > 2 * len(rows)
    return is_numbered or max(starts) - min(starts) > 1.5 * pitch


def _in_spaces(row: Piece, margin: float, pitch: float) -> Gaps:
    between = (" " * max(1, round((after.first - word.last) / pitch) - 1) for word, after in pairwise(row.words))
    return " " * round((row.words[0].first - margin) / pitch), *between


def _with_tabs(rows: list[Piece], number: int, prose: bool) -> Gaps:
    """A gap parts cells if it is very wide, or lines up with one beside it. Justified spaces are all alike."""
    row = rows[number]
    widths = [after.left - word.right for word, after in pairwise(row.words)]
    if max(widths, default=0) < NARROWEST_TAB * row.size or not row.level:
        return "", *" " * len(widths)
    beside = [gap for other in (number - 1, number + 1) if 0 <= other < len(rows) for gap in _wide_gaps(rows[other])]
    wide = _wide_gaps(row)
    tabs = {
        left
        for left, right in wide
        if any(min(right, end) - max(left, start) > SHARED * row.size for start, end in beside)
    }
    if not prose:
        tabs |= {left for left, right in wide if right - left > SURE_TAB * row.size}
    elif max(widths) < 1.5 * min(widths):
        tabs = set()
    return "", *("\t" if word.right in tabs else " " for word in row.words[:-1])


def _wide_gaps(row: Piece) -> list[tuple[float, float]]:
    gaps = ((word.right, after.left) for word, after in pairwise(row.words))
    return [(left, right) for left, right in gaps if right - left > NARROWEST_TAB * row.size]
