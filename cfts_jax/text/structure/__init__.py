"""A page's structure, from its words alone: columns, then lines, then paragraphs."""

from collections.abc import Iterator
from typing import NamedTuple

from cfts_jax.text.structure.columns import in_reading_order
from cfts_jax.text.structure.paragraphs import paragraphs_of
from cfts_jax.text.structure.pieces import PlacedWords, pieces_by_direction
from cfts_jax.text.structure.rows import rows_of
from cfts_jax.text.structure.spacing import spaced


class LaidOut(NamedTuple):
    words: list[int]
    gaps: tuple[str, ...]
    paragraph: int
    verbatim: bool


def lines_of(words: PlacedWords) -> Iterator[LaidOut]:
    """In reading order. Text that runs another way than most, such as a stamp in the margin, comes after it."""
    count = 0
    for pieces in pieces_by_direction(words):
        rows = [row for block in in_reading_order(pieces) for row in rows_of(block)]
        paragraphs = paragraphs_of(rows)
        for paragraph, (all_gaps, verbatim) in zip(paragraphs, spaced(paragraphs), strict=True):
            for row, gaps in zip(paragraph, all_gaps, strict=True):
                yield LaidOut([word.index for word in row.words], gaps, count, verbatim)
            count += 1
