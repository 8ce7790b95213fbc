"""Rows that stay on screen, joined into cues."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median, mode

import numpy as np

from cfts_jax.formats.subtitles.tracks import LONGEST_DROPOUT, Box, Sighting, tracks_of
from cfts_jax.formats.subtitles.voting import stretches_of, voted_text
from cfts_jax.result import Result

SHORTEST = 0.25  # seconds for which a text must be seen; changes nearer together than this are one
LEAST_SCORE = 0.5  # under it, what stays is a pattern in the footage
MOST_HEIGHT_RATIO = 1.6  # between the rows of one subtitle
MOST_DRIFT = 0.3  # of its height, for a text that is fixed to the screen

log = logging.getLogger("cfts_jax")


@dataclass(frozen=True)
class Cue:
    start: float  # seconds
    end: float
    text: str  # with a line for each row


@dataclass(frozen=True)
class _Row(Cue):
    box: Box
    moves: bool


def cues_of(frames: Iterable[Result], name: str, every: float = 0.0) -> list[Cue]:
    """Takes the results of one video. Text elsewhere on the screen, such as a logo, has cues of its own."""
    rows = sorted((row for track in tracks_of(frames, every) for row in _rows_of(track)), key=lambda row: row.start)
    rows = _without_scenery(rows, name)
    return sorted((cue for group in _groups(rows) for cue in _cut(group)), key=lambda cue: (cue.start, cue.end))


def _rows_of(track: Sequence[Sighting]) -> list[_Row]:
    rows: list[_Row] = []
    for stretch in stretches_of(track):
        if (
            sum(each.end - each.start for each in stretch) < SHORTEST
            or fmean(each.score for each in stretch) < LEAST_SCORE
        ):
            continue
        box = Box(*map(median, zip(*(each.box for each in stretch), strict=True)))
        row = _Row(
            stretch[0].start, stretch[-1].end, voted_text(stretch), box, _drift(stretch) > MOST_DRIFT * box.height
        )
        if rows and rows[-1].text == row.text and row.start - rows[-1].end <= LONGEST_DROPOUT:
            row = replace(row, start=rows.pop().start)
        rows.append(row)
    return rows


def _drift(stretch: Sequence[Sighting]) -> float:
    """In pixels. Of two opposite edges the steadier counts, since an outline often wavers at one."""
    usual = mode(each.letters for each in stretch)
    low, high = np.quantile(
        [each.box for each in stretch if each.letters == usual], (0.15, 0.85), axis=0, method="nearest"
    )
    return float(np.minimum(*(high - low).reshape(2, 2)).max())


def _without_scenery(rows: list[_Row], name: str) -> list[_Row]:
    """In a film whose text is mostly fixed to the screen, what moves is a sign in the footage."""
    fixed = [row for row in rows if not row.moves]
    if len(fixed) == len(rows) or 2 * len(fixed) <= len(rows):
        return rows
    moving = len(rows) - len(fixed)
    log.warning("%s: passed over %s line%s moving with the footage", name, f"{moving:,}", "s" * (moving > 1))
    return fixed


def _groups(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    """Takes them by their start."""
    groups: list[list[_Row]] = []
    for row in rows:
        joined, others = [row], []
        for group in groups:
            if not (shown := [other for other in group if other.end > row.start]):
                yield group
            elif any(_belong_together(row, other) for other in shown):
                joined += group
            else:
                others.append(group)
        groups = [*others, joined]
    yield from groups


def _belong_together(one: _Row, other: _Row) -> bool:
    """They come and go together, or one stands right under the other."""
    if max(abs(one.start - other.start), abs(one.end - other.end)) < SHORTEST:
        return True
    lower, taller = sorted((one.box.height, other.box.height))
    is_stacked = one.box.gap_across(other.box) < 0 and one.box.gap_down(other.box) < lower
    shared = min(one.end, other.end) - max(one.start, other.start)
    return is_stacked and taller < MOST_HEIGHT_RATIO * lower and shared >= SHORTEST


def _cut(group: Sequence[_Row]) -> Iterator[Cue]:
    """A new cue wherever a row comes or goes, even if another stays."""
    changes: list[list[float]] = []
    for time in sorted(time for row in group for time in (row.start, row.end)):
        if not changes or time - changes[-1][0] >= SHORTEST:
            changes.append([])
        changes[-1].append(time)
    # A row is missed more often than it is made up, so the first and last sightings count.
    times = [changes[0][0], *map(median, changes[1:-1]), changes[-1][-1]]
    for start, end in pairwise(times):
        shown = sorted((row for row in group if row.start <= (start + end) / 2 < row.end), key=lambda row: row.box.top)
        if shown:
            yield Cue(round(start, 3), round(end, 3), "\n".join(row.text for row in shown))
