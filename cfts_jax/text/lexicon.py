"""Matching words to a lexicon, by plain edit distance or by one weighted with the reader's doubts."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from cfts_jax.arrays import Probabilities, Vector
from cfts_jax.text.reading import Reading

SHORTLIST = 2  # plain edits beyond the best match, within which entries are ranked by weighted distance
RUNNER_UP = 5  # a class with a fifth of the winner's probability replaces it at no cost
LARGE = 5000  # entries; in a larger lexicon, nearly any misreading is near some entry by chance


class Strictness(NamedTuple):
    distance: float  # the most, for each character, at which a word takes an entry's spelling
    trusted: float  # a word with this score is never respelled
    sure: float  # a word with this score stands as read when no entry is near


FOR_SMALL, FOR_LARGE = Strictness(0.45, 2.0, 0.8), Strictness(0.12, 0.7, 0.4)


class Lexicon:
    """Case and the punctuation around a word do not count. A matched word takes the entry's spelling."""

    def __init__(self, entries: Iterable[str], weighted: bool = True) -> None:
        self._spellings: dict[str, str] = {}
        for entry in entries:
            self._spellings.setdefault(_core(entry)[0].translate(_UPPER), entry)
        self._keys = [key for key in self._spellings if key]
        self._weighted = weighted

    def match(self, reading: Reading, alphabet: str) -> Reading | None:
        """The reading respelled, or unchanged, or None if it is neither near an entry nor sure."""
        core, strictness = _core(reading.text), FOR_LARGE if len(self._keys) > LARGE else FOR_SMALL
        text = core[0].translate(_UPPER)
        if text and self._keys:
            key, distance = self._nearest(text, reading.probabilities[core.start() : core.end()], alphabet)
            if text == key or (distance <= strictness.distance * len(text) and reading.score < strictness.trusted):
                return replace(reading, text=self._spellings[key])
        return reading if reading.score >= strictness.sure else None

    def _nearest(self, text: str, probabilities: Probabilities, alphabet: str) -> tuple[str, float]:
        if text in self._spellings:
            return text, 0.0
        (plain,) = process.cdist([text], self._keys, scorer=Levenshtein.distance, dtype=np.int32)
        if not self._weighted:
            return self._keys[plain.argmin()], float(plain.min())
        shortlist = np.flatnonzero(plain <= plain.min() + SHORTLIST)
        shortlist = shortlist[np.argsort(plain[shortlist], kind="stable")][:2000]
        candidates = [self._keys[index] for index in shortlist.tolist()]
        distances = weighted_distances(text, probabilities, alphabet, candidates)
        # A trace of the plain distance breaks ties between entries that the doubts make free.
        distances += 0.1 * plain[shortlist]
        return candidates[distances.argmin()], float(distances.min())


def weighted_distances(text: str, probabilities: Probabilities, alphabet: str, candidates: list[str]) -> Vector:
    """The weighted edit distance of Mask TextSpotter (Liao et al. 2019), for all candidates at once."""
    letters, folding = _folding(alphabet)
    folded = np.pad(probabilities @ folding, ((0, 0), (0, 1)))  # the last class is any letter outside the alphabet
    codes = np.array(candidates).view(np.uint32).reshape(len(candidates), -1)
    places = np.searchsorted(letters, codes).clip(max=len(letters) - 1)
    classes = np.where(letters[places] == codes, places, len(letters))
    read = np.array([ord(character) for character in text])
    deleting = folded[np.arange(len(text)), np.searchsorted(letters, read)]
    inserting = (deleting + np.append(deleting[1:], deleting[-1])) / 2
    replacing = (1 - RUNNER_UP * folded / deleting[:, None]).clip(0)

    lengths = np.array([len(candidate) for candidate in candidates])
    distances = np.zeros(len(candidates))
    row = np.arange(len(text) + 1, dtype=np.float32)[:, None].repeat(len(candidates), 1)
    for position, column in enumerate(classes.T, 1):
        best = np.minimum(row[:-1] + replacing[:, column], row[1:] + inserting[:, None])
        row[0] = position
        for index in range(len(text)):
            row[index + 1] = np.minimum(best[index], row[index] + deleting[index])
        distances = np.where(lengths == position, row[-1], distances)
    return distances


# Letter for letter, so that positions keep their probabilities: "ß" stays as it is.
_UPPER = {code: chr(code).upper() for code in range(0x2000) if len(chr(code).upper()) == 1}


def _core(text: str) -> re.Match[str]:
    match = re.search(r"[^\W_](.*[^\W_])?|$", text)
    assert match is not None
    return match


@cache
def _folding(alphabet: str) -> tuple[np.ndarray, np.ndarray]:
    """The code points of the alphabet in capitals, sorted, and the matrix that adds both cases together."""
    letters, classes = np.unique([ord(character) for character in alphabet.translate(_UPPER)], return_inverse=True)
    return letters, np.eye(len(letters), dtype=np.float32)[classes]
