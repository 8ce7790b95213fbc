"""A word as a decoder hands it over, with the probabilities that lexicon matching needs."""

from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np

from cfts_jax.arrays import Points, Probabilities, Rails, Vector

Number = TypeVar("Number", float, np.ndarray)


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    score: float
    rails: Rails
    points: Points
    probabilities: Probabilities
    character_scores: Vector | None = None  # where the characters are not simply the likeliest classes


def shape_confidence(probabilities: Probabilities, alphabet: str) -> np.ndarray:
    """The probability of each best class or one drawn like it: "o" against "O" is no doubt that it is there."""
    return (probabilities * _drawn_alike(alphabet)[probabilities.argmax(1)]).sum(1)


@cache
def _drawn_alike(alphabet: str) -> np.ndarray:
    """The two cases of a letter, and the characters that can be a bare stroke."""
    folded = np.array([character.lower() for character in alphabet])
    strokes = np.array([character in "Il1|" for character in alphabet])
    return (folded[:, None] == folded) | (strokes[:, None] & strokes)


def evidence(characters: Number, score: Number) -> Number:
    """For choosing between readings of one place: it prefers a whole word to a surely read piece of it."""
    return characters * score**0.5
