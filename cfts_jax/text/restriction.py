"""Reading with only some of the alphabet."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cfts_jax.text.reading import Reading

# "0" for "O" should cost a word little, and "5" for "K" most of its score.
LENIENCE = 0.25


def restricted(reading: Reading, alphabet: str, characters: str) -> Reading | None:
    """Punctuation that is not allowed is left out. Any other character becomes the likeliest allowed one."""
    allowed, best = _mask(alphabet, characters), reading.probabilities.argmax(1)
    kept = allowed[best] | np.array([alphabet[index].isalnum() for index in best], bool)
    if not kept.any() or not allowed.any():
        return None
    before = reading.probabilities[kept]
    after = before * allowed + 1e-20 * allowed
    score = reading.score * float((after.max(1) / before.max(1)).prod() ** LENIENCE)
    text = "".join(alphabet[index] for index in after.argmax(1))
    probabilities = after / after.sum(1, keepdims=True)
    return replace(
        reading, text=text, score=score, points=reading.points[kept], probabilities=probabilities, character_scores=None
    )


@lru_cache(8)
def _mask(alphabet: str, characters: str) -> np.ndarray:
    return np.array(list(map(set(characters).__contains__, alphabet)))
