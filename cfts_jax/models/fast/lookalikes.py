"""Settling doubts between lookalikes, such as "o", "O" and "0", by the rest of the word."""

import re
from functools import cache

import numpy as np

from cfts_jax.arrays import Probabilities

LOWER, INITIAL, UPPER, DIGIT, OTHER = range(5)
# What it costs, in nats, for a character of each kind (rows) to be followed by one of each kind.
COSTS = np.array(
    [
        [0.0, 4.0, np.inf, 3.0, 0.0],
        [0.6, np.inf, 0.0, 2.0, 0.0],
        [3.5, np.inf, 0.0, 2.5, 0.0],
        [2.0, 3.0, np.inf, 0.0, 0.0],
        [0.0, 0.5, np.inf, 0.0, 0.0],
    ]
)
# An initial that is drawn like its small letter is always in doubt.
_PLAIN = re.compile(r"\W*([ABD-NP-RTY]?[a-z]+|[A-Z]+|[\d\W]*)\W*")
_LETTER_AND_AMOUNT = re.compile(r"[A-Za-z]\d[\d,]*(\.\d\d)?")
CURRENCIES, CURRENCY_ODDS = "$€£", 20  # before an amount, a sign is so much likelier than a letter


def settled(probabilities: Probabilities, alphabet: str) -> tuple[str, Probabilities]:
    """The likeliest text, given that words seldom change kind midway. A sure character is never changed."""
    best = probabilities.argmax(1)
    text = "".join([alphabet[index] for index in best.tolist()])
    if _PLAIN.fullmatch(text):
        return text, probabilities
    if _LETTER_AND_AMOUNT.fullmatch(text):
        signs = probabilities[0] * [character in CURRENCIES for character in alphabet]
        if CURRENCY_ODDS * signs.max() > probabilities[0].max():
            return _respelled(probabilities, np.array([signs.argmax(), *best[1:]]), alphabet)
    by_kind = probabilities[:, None] * _kinds(alphabet)
    costs = -np.log(by_kind.max(2) + 1e-30)
    # Nothing becomes punctuation, or stops being it, just to save a change of kind.
    costs[(by_kind.max(2).argmax(1) == OTHER)[:, None] != (np.arange(len(COSTS)) == OTHER)] = np.inf
    totals, steps = COSTS[OTHER] + costs[0], []
    for cost in costs[1:]:
        options = totals[:, None] + COSTS
        steps.append(options.argmin(0))
        totals = options.min(0) + cost
    path = [totals.argmin()]
    for step in reversed(steps):
        path.append(step[path[-1]])
    return _respelled(probabilities, by_kind[np.arange(len(best)), path[::-1]].argmax(1), alphabet)


def _respelled(probabilities: Probabilities, chosen: np.ndarray, alphabet: str) -> tuple[str, Probabilities]:
    """Each chosen class takes the best one's probability."""
    rows, best, swapped = np.arange(len(chosen)), probabilities.argmax(1), probabilities.copy()
    swapped[rows, chosen], swapped[rows, best] = probabilities[rows, best], probabilities[rows, chosen]
    return "".join([alphabet[index] for index in chosen.tolist()]), swapped


@cache
def _kinds(alphabet: str) -> np.ndarray:
    tests = (str.islower, str.isupper, str.isupper, str.isdigit)
    kinds = np.array([[test(character) for character in alphabet] for test in tests])
    return np.vstack([kinds, ~kinds.any(0)])
