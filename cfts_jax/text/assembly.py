"""From readings to the result that a caller gets. All the words' figures are worked out at once, as arrays."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Bands, Points
from cfts_jax.result import Character, Line, Point, Polygon, Result, Word
from cfts_jax.text.reading import Reading
from cfts_jax.text.structure import LaidOut, lines_of
from cfts_jax.text.structure.pieces import PlacedWords
from cfts_jax.text.structure.unspaced import as_one_word_each, unspaced_runs


def result_of(readings: list[Reading], unread: list[Reading], width: int, height: int) -> Result:
    size, everything = (width, height), readings + unread
    if not everything:
        return Result(width, height, ())
    rails = _all_rails(everything)
    polygons = _polygons(everything, rails, size)
    words = _words(readings, rails[: len(readings)], polygons[: len(readings)], size) if readings else []
    # Unread words hold their places, or a line with one in it would seem to be a table's row.
    lines = tuple(_lines(_laid_out(everything, rails), words)) if words else ()
    return Result(width, height, lines, unread=tuple(polygons[len(readings) :]))


def _laid_out(readings: list[Reading], rails: Bands) -> Iterator[LaidOut]:
    """Words that no space parts are laid out as one."""
    placed = _placed(readings, rails)
    if not any(each.attached for each in readings):
        yield from lines_of(placed)
        return
    runs = unspaced_runs(placed, np.array([each.attached for each in readings]))
    for line in lines_of(as_one_word_each(placed, runs)):
        gaps = (
            each for run, gap in zip(line.words, line.gaps, strict=True) for each in (gap, *[""] * (len(runs[run]) - 1))
        )
        yield line._replace(words=[index for run in line.words for index in runs[run]], gaps=tuple(gaps))


def _lines(laid_out: Iterable[LaidOut], words: list[Word]) -> Iterator[Line]:
    paragraphs: dict[int, int] = {}
    for indices, gaps, paragraph, verbatim in laid_out:
        if max(indices) >= len(words):
            kept = [place for place, index in enumerate(indices) if index < len(words)]
            between = (_widest(gaps[before + 1 : place + 1]) for before, place in pairwise(kept))
            indices, gaps = [indices[place] for place in kept], (gaps[0], *between)
        if indices:
            number = paragraphs.setdefault(paragraph, len(paragraphs))
            yield Line(tuple(map(words.__getitem__, indices)), gaps, number, verbatim)


def _widest(gaps: tuple[str, ...]) -> str:
    return min(filter(None, gaps), default="")  # a tab comes first


def _all_rails(readings: list[Reading]) -> Bands:
    rungs = max(each.rails.shape[1] for each in readings)
    return np.array([geometry.with_rungs(each.rails, rungs) for each in readings], float)


def _placed(readings: list[Reading], rails: Bands) -> PlacedWords:
    # A detector may give a box with no characters in it.
    points = [each.points if len(each.points) else each.rails.mean(0) for each in readings]
    ends = np.cumsum([len(each) for each in points])
    every_point = np.concatenate(points, dtype=float)
    sizes = np.array([each.line_height for each in readings])
    sizes = np.where(sizes > 0, sizes, geometry.norm(rails[:, 1] - rails[:, 0]).mean(1)).clip(1)
    texts = [each.text or "?" for each in readings]
    return PlacedWords(texts, rails, every_point[np.append(0, ends[:-1])], every_point[ends - 1], sizes)


def _words(readings: list[Reading], rails: Bands, polygons: list[Polygon], size: tuple[int, int]) -> list[Word]:
    texts = [each.text for each in readings]
    scores = [
        each.probabilities.max(1) if each.character_scores is None else each.character_scores for each in readings
    ]
    points = _plain(np.concatenate([each.points for each in readings]), size)
    characters = tuple(
        map(Character, "".join(texts), np.concatenate(scores, dtype=float).round(4).tolist(), points, strict=True)
    )
    x, y = (rails[:, :, -1] - rails[:, :, 0]).sum(1).T
    return list(
        map(
            Word,
            texts,
            [round(each.exact_score, 4) for each in readings],
            polygons,
            np.degrees(np.arctan2(y, x)).round(1).tolist(),
            [characters[start:end] for start, end in pairwise(accumulate(map(len, texts), initial=0))],
            strict=True,
        )
    )


def _polygons(readings: list[Reading], rails: Bands, size: tuple[int, int]) -> list[Polygon]:
    corners = _plain(rails[:, (0, 0, 1, 1), (0, -1, -1, 0)].reshape(-1, 2), size)
    return [
        corners[4 * index : 4 * index + 4] if is_straight else _plain(geometry.polygon_of(readings[index].rails), size)
        for index, is_straight in enumerate(geometry.are_straight(rails).tolist())
    ]


def _plain(points: Points, size: tuple[int, int]) -> tuple[Point, ...]:
    return tuple(zip(*points.astype(float).clip(0, size).round(1).T.tolist(), strict=True))
