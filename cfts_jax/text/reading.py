"""A word as a decoder hands it over, with the probabilities that lexicon matching needs."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from cfts_jax.arrays import Points, Probabilities, Rails, Vector
from cfts_jax.text.alphabet import UNSPELLED
from cfts_jax.text.twins import TWINS


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    score: float
    rails: Rails
    points: Points
    probabilities: Probabilities
    character_scores: Vector | None = None  # where the characters are not simply the likeliest classes
    # The score forgives a doubt of case, and a long word its length. Times this, it is the chance of the exact text.
    exactness: float = 1.0
    surely_text: bool = False  # even if it cannot be read
    line_height: float = 0.0  # where the decoder knows it: the rails follow the word's own ink
    alphabet: str = ""  # what the columns of `probabilities` stand for, if not the model's alphabet
    attached: bool = False  # no space parts it from the word before

    @property
    def exact_score(self) -> float:
        return self.score * self.exactness

    @property
    def is_spelled(self) -> bool:
        return self.text[0] not in UNSPELLED


def shape_confidence(probabilities: Probabilities, alphabet: str) -> np.ndarray:
    """The probability of each best class or one drawn like it: "o" against "O" is no doubt that it is there."""
    alike, counted = _drawn_alike(alphabet)
    best = probabilities.argmax(1)
    return (np.take_along_axis(probabilities, alike[best], 1) * counted[best]).sum(1)


@cache
def _drawn_alike(alphabet: str) -> tuple[np.ndarray, np.ndarray]:
    """For each class: its two cases and their twins, or all that can be a bare stroke. The second marks the padding."""
    groups: dict[str, set[int]] = defaultdict(set)
    for index, character in enumerate(alphabet):
        for key in _shapes(character):
            groups[key].add(index)
    rows = [sorted(set().union(*map(groups.__getitem__, _shapes(character)))) for character in alphabet]
    counted = np.arange(max(map(len, rows))) < np.array(list(map(len, rows)))[:, None]
    alike = np.zeros(counted.shape, int)
    alike[counted] = np.concatenate(rows)
    return alike, counted


def _shapes(character: str) -> list[str]:
    return [character.lower(), *(group for group in (*TWINS, "Il1|") if character in group)]


def evidence[Number: (float, np.ndarray)](characters: Number, score: Number) -> Number:
    """For choosing between readings of one place: it prefers a whole word to a surely read piece of it."""
    return characters * score**0.5
