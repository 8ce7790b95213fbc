"""A word as a decoder hands it over, with the probabilities that lexicon matching needs."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from cfts_jax.arrays import Points, Probabilities, Rails


@dataclass(frozen=True, eq=False)
class Reading:
    text: str
    score: float
    rails: Rails
    points: Points
    probabilities: Probabilities


def softmax(logits: Probabilities) -> Probabilities:
    exponentials = np.exp(logits - logits.max(-1, keepdims=True))
    return exponentials / exponentials.sum(-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def caseless_confidence(probabilities: Probabilities, alphabet: str) -> np.ndarray:
    """The probability of each best class in either case: "o" against "O" is no doubt about the word."""
    rows, best = np.arange(len(probabilities)), probabilities.argmax(1)
    twins = _other_case(alphabet)[best]
    return probabilities[rows, best] + np.where(twins >= 0, probabilities[rows, twins], 0)


@cache
def _other_case(alphabet: str) -> np.ndarray:
    classes = {character: index for index, character in enumerate(alphabet) if character != character.swapcase()}
    return np.array([classes.get(character.swapcase(), -1) for character in alphabet])


def evidence(characters: Any, score: Any) -> Any:
    """For choosing between readings of one place: it prefers a whole word to a surely read piece of it."""
    return characters * score**0.5
