"""From readings to the result that a caller gets."""

import math

import numpy as np

from cfts_jax import geometry
from cfts_jax.result import Character, Line, Result, Word
from cfts_jax.text.order import reading_order
from cfts_jax.text.reading import Reading


def result_of(readings: list[Reading], unread: list[Reading], width: int, height: int) -> Result:
    words = [_word(reading, width, height) for reading in readings]
    order = reading_order([reading.rails for reading in readings])
    lines = tuple(Line(tuple(words[index] for index in line)) for line in order)
    return Result(width, height, lines, unread=tuple(_word(each, width, height).polygon for each in unread))


def _word(reading: Reading, width: int, height: int) -> Word:
    polygon = geometry.polygon_of(geometry.simplified(reading.rails))
    places = np.concatenate([polygon, reading.points], dtype=float)
    points = [(x, y) for x, y in np.minimum(np.maximum(places, 0), (width, height)).round(1).tolist()]
    scores = reading.probabilities.max(1) if reading.character_scores is None else reading.character_scores
    characters = zip(reading.text, scores.tolist(), points[len(polygon) :], strict=True)
    x, y = (reading.rails[:, -1] - reading.rails[:, 0]).sum(0).tolist()
    return Word(
        reading.text,
        round(reading.exact_score, 4),
        tuple(points[: len(polygon)]),
        round(math.degrees(math.atan2(y, x)), 1),
        tuple(Character(text, round(score, 4), point) for text, score, point in characters),
    )
