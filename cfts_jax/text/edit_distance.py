"""Edit distances that know the reader's doubts. Case does not count."""

from functools import lru_cache

import numpy as np

from cfts_jax.arrays import Probabilities, Vector

RUNNER_UP = 5  # a class with a fifth of the winner's probability replaces it at no cost
# Letter for letter, so that positions keep their probabilities: "ß" stays as it is.
UPPER = {code: chr(code).upper() for code in range(0x2000) if len(chr(code).upper()) == 1}


class Comparison:
    """A word as read, in capitals, beside some candidates. Tables have a column for each letter of `letters`."""

    def __init__(self, text: str, probabilities: Probabilities, alphabet: str, candidates: list[str]) -> None:
        self.letters = sorted(set(text).union(*candidates))
        self.probabilities = letter_probabilities(probabilities, alphabet, self.letters)
        known = np.array([ord(letter) for letter in self.letters])
        self.read = np.searchsorted(known, [ord(character) for character in text])
        self.sureness = self.probabilities[np.arange(len(text)), self.read]
        self._columns = np.searchsorted(known, np.array(candidates).view(np.uint32).reshape(len(candidates), -1))
        self._lengths = np.array([len(candidate) for candidate in candidates])

    def cheapest(self, replacing: np.ndarray, deleting: Vector, inserting: np.ndarray, leading: Vector) -> Vector:
        """The least cost of making each candidate.

        `inserting` has a row for the start and one after each character. `leading` is for deleting the first so many.
        """
        row = leading[:, None].repeat(len(self._lengths), 1)
        costs = np.zeros(len(self._lengths))
        for position, column in enumerate(self._columns.T, 1):
            replaced, row = row[:-1] + replacing[:, column], row + inserting[:, column]
            row[1:] = np.minimum(row[1:], replaced)
            for index, cost in enumerate(deleting):
                row[index + 1] = np.minimum(row[index + 1], row[index] + cost)
            costs = np.where(self._lengths == position, row[-1], costs)
        return costs


def letter_probabilities(probabilities: Probabilities, alphabet: str, letters: list[str]) -> np.ndarray:
    """Of those capitals, with their small forms added."""
    return probabilities @ (_capitals(alphabet)[:, None] == [ord(letter) for letter in letters]).astype(np.float32)


@lru_cache(8)  # the second reader lists its likely classes anew for each row
def _capitals(alphabet: str) -> np.ndarray:
    return np.array([ord(character) for character in alphabet.translate(UPPER)])


def weighted_distances(text: str, probabilities: Probabilities, alphabet: str, candidates: list[str]) -> Vector:
    """The weighted edit distance of Mask TextSpotter (Liao et al. 2019), for all candidates at once."""
    word = Comparison(text, probabilities, alphabet, candidates)
    sure = word.sureness
    inserting = np.concatenate([[1], (sure + np.append(sure[1:], sure[-1])) / 2])[:, None].repeat(len(word.letters), 1)
    replacing = (1 - RUNNER_UP * word.probabilities / sure[:, None]).clip(0)
    return word.cheapest(replacing, sure, inserting, leading=np.arange(len(text) + 1.0))
