"""Following each row of text from frame to frame, by its place."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from cfts_jax.result import Result, Word

LONGEST_DROPOUT = 0.25  # seconds; a text that is gone for longer has paused
WIDEST_GAP = 4  # in heights, between the words of a row; so wide, because one may be missed
LEAST_SHARED_HEIGHT = 0.5
USUAL_FRAME = 0.04  # seconds, for a film of one frame


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def gap_across(self, other: "Box") -> float:
        """Negative where they overlap, as is the next."""
        return max(self.left, other.left) - min(self.right, other.right)

    def gap_down(self, other: "Box") -> float:
        return max(self.top, other.top) - min(self.bottom, other.bottom)


@dataclass(frozen=True)
class Sighting:
    """A row of text in one frame."""

    words: tuple[str, ...]
    scores: tuple[float, ...]
    box: Box
    start: float
    end: float

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def letters(self) -> str:
        """Without case and spaces, which are often misread and never all that changes."""
        return "".join(word.casefold() for word in self.words)

    @cached_property
    def letter_scores(self) -> list[float]:
        return [score for word, score in zip(self.words, self.scores, strict=True) for _ in word.casefold()]

    @cached_property
    def score(self) -> float:
        return fmean(self.letter_scores)


def tracks_of(frames: Iterable[Result], every: float) -> Iterator[list[Sighting]]:
    """Each is whatever stood in one place without a pause."""
    tracks: list[list[Sighting]] = []
    for frame, start, end in _timed(frames, every):
        yield from (track for track in tracks if start - track[-1].end > LONGEST_DROPOUT)
        free, tracks = [track for track in tracks if start - track[-1].end <= LONGEST_DROPOUT], []
        left = sorted(_sightings(frame, start, end), key=lambda sighting: -len(sighting.letters))
        for follows in (_is_in_place, _has_moved):
            for sighting in left.copy():
                if track := max((track for track in free if follows(sighting, track[-1])), key=len, default=None):
                    free = [other for other in free if other is not track]
                    left.remove(sighting)
                    track.append(sighting)
                    tracks.append(track)
        tracks += [*free, *([sighting] for sighting in left)]
    yield from tracks


def _is_in_place(sighting: Sighting, last: Sighting) -> bool:
    one, other = sighting.box, last.box
    return one.gap_across(other) < 0 and -one.gap_down(other) > LEAST_SHARED_HEIGHT * max(one.height, other.height)


def _has_moved(sighting: Sighting, last: Sighting) -> bool:
    one, other = sighting.box, last.box
    return sighting.letters == last.letters and max(one.gap_across(other), one.gap_down(other)) < other.height


def _timed(frames: Iterable[Result], every: float) -> Iterator[tuple[Result, float, float]]:
    """Each stands from its own time, or, where frames were skipped, from the middle one of those before it."""
    last, start, interval = None, 0.0, USUAL_FRAME
    for frame in frames:
        if last is not None:
            before, now = last.time or 0, frame.time or 0
            interval = (now - before) / max((frame.page or 0) - (last.page or 0), 1)
            end = max(start, (before + interval + now) / 2)
            yield last, start, end
            start = end
        last = frame
    if last is not None:
        yield last, start, max(start, (last.time or 0) + max(interval, every / 2))


def _sightings(frame: Result, start: float, end: float) -> Iterator[Sighting]:
    """Rows, and not the result's own lines, which a missed word breaks and a table's row joins."""
    rows: list[tuple[list[Word], Box]] = []
    for word in (run for line in frame.lines for run in line.runs):
        across, down = zip(*word.polygon, strict=True)
        box = Box(min(across), min(down), max(across), max(down))
        for index, (words, row) in enumerate(rows):
            if _continues(row, box):
                rows[index] = (
                    [*words, word],
                    Box(*map(min, row[:2], box[:2], strict=True), *map(max, row[2:], box[2:], strict=True)),
                )
                break
        else:
            rows.append(([word], box))
    for words, box in rows:
        words.sort(key=lambda word: word.polygon[0][0] * (1 if abs(word.angle) <= 90 else -1))
        yield Sighting(tuple(word.text for word in words), tuple(word.score for word in words), box, start, end)


def _continues(row: Box, word: Box) -> bool:
    lower, taller = sorted((row.height, word.height))
    return -row.gap_down(word) > max(0.7 * lower, 0.4 * taller) and row.gap_across(word) < WIDEST_GAP * lower
