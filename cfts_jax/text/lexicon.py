"""Lexicons. Case and the punctuation around a word do not count in matching it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from cfts_jax.arrays import Probabilities, Vector
from cfts_jax.text.edit_distance import UPPER, Comparison, letter_probabilities, weighted_distances
from cfts_jax.text.reading import Reading
from cfts_jax.text.unspaced_lexicon import Phrases
from cfts_jax.wide_characters import has_wide

LARGE = 5000  # entries; in a larger lexicon, nearly any misreading is near some entry by chance
SHORTLIST, LONGEST_SHORTLIST = 2, 2000  # plain edits beyond the best match, within which entries are ranked

SURE = 0.9  # a word with this score is never respelled
STANDS_ALONE, STANDS_ALONE_IN_LARGE = 0.8, 0.4  # and with this one, it stands when no entry is near
MOST_EDITS = 0.45  # for each character
DOUBTED = 0.02  # of the winner's probability: the least that a runner-up needs to change a digit or sign, or to be one
# The odds of an edit that no runner-up speaks for, in a word of which the reader is not at all sure.
ODDS_OF_REPLACING, ODDS_OF_A_GAP = 0.02, 0.1
ODDS_OF_LISTED = 1e5  # that an entry is printed, against a given unlisted spelling; the entries share them
ODDS_BOUNDS = (5, 1500)  # so that a handful of entries cannot outweigh a plain reading
NO_WORD = 0.75  # the power of its score that is taken as the chance that a doubtful reading is a word at all
PLAUSIBLE = 0.15  # the least score of a respelled word
FORBIDDEN = 1e4


class Matcher(Protocol):
    def match(self, reading: Reading, alphabet: str) -> Reading | None:
        """The reading respelled, or unchanged, or None if it is neither near an entry nor sure."""


class _Entries:
    def __init__(self, entries: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = {}
        for entry in entries:
            if key := _core(entry)[0].translate(UPPER):
                self._spellings.setdefault(key, []).append(entry)
        self._keys = list(self._spellings)
        self._is_large = len(self._keys) > LARGE

    def _shortlist(self, text: str) -> tuple[list[str], np.ndarray]:
        """The nearest keys first, with their plain distances."""
        (plain,) = process.cdist([text], self._keys, scorer=Levenshtein.distance, dtype=np.int32)
        near = np.flatnonzero(plain <= plain.min() + SHORTLIST)
        near = near[np.argsort(plain[near], kind="stable")][:LONGEST_SHORTLIST]
        return [self._keys[index] for index in near.tolist()], plain[near]

    def _alone(self, reading: Reading) -> Reading | None:
        return reading if reading.score >= (STANDS_ALONE_IN_LARGE if self._is_large else STANDS_ALONE) else None


class Lexicon(_Entries):
    """Words to expect among others: it settles what the reader doubted, and leaves what it did not."""

    def __init__(self, entries: Iterable[str]) -> None:
        super().__init__(entries)
        self._prior = float(np.clip(ODDS_OF_LISTED / max(len(self._keys), 1), *ODDS_BOUNDS))
        runs = (run for key in self._keys if not key.isascii() for run in re.findall(r"[^\s!-~]+", key))
        self._phrases = Phrases(set(filter(has_wide, runs)), self._prior, MOST_EDITS)

    def match(self, reading: Reading, alphabet: str) -> Reading | None:
        core = _core(reading.text)
        if has_wide(core[0]):
            text = self._phrases.respelled(reading, alphabet)
            return self._alone(reading) if text is None else _respelled(reading, text, reading.score, alphabet)
        key, score = core[0].translate(UPPER), reading.score
        if key not in self._spellings:
            if not key or not self._keys or score >= SURE:
                return self._alone(reading)
            key, score = self._likeliest(key, reading.probabilities[core.start() : core.end()], score, alphabet)
            if not key:
                return self._alone(reading)
        spellings = [_core(entry)[0] for entry in self._spellings[key]]
        spelling = core[0] if core[0] in spellings else spellings[0]
        return _respelled(
            reading, reading.text[: core.start()] + spelling + reading.text[core.end() :], score, alphabet
        )

    def _likeliest(self, text: str, probabilities: Probabilities, score: float, alphabet: str) -> tuple[str, float]:
        """An entry that is likelier than the word as read, with its probability. Otherwise an empty one."""
        keys, plain = self._shortlist(text)
        if not (keys := keys[: (plain <= max(1, MOST_EDITS * len(text))).sum()]):
            return "", 0.0
        odds = self._prior * _odds(Comparison(text, probabilities, alphabet, keys), 1 - score)
        # All the unlisted spellings together are 1 / score times as likely as the one that was read.
        likelihood = odds.max() / (odds.sum() + 1 / max(score, 1e-6))
        likelihood *= score**NO_WORD
        return (keys[odds.argmax()], float(likelihood)) if odds.max() > 1 and likelihood >= PLAUSIBLE else ("", 0.0)


def _odds(word: Comparison, doubt: float) -> Vector:
    """Of each candidate against the word as read. Only letters may change without a runner-up to speak for it."""
    is_letter = np.array([letter.isalpha() for letter in word.letters])
    was_letter = is_letter[word.read]
    runners_up = word.probabilities / word.sureness[:, None]
    between_letters = was_letter[:, None] & is_letter
    replacing = np.where(between_letters, runners_up + doubt * ODDS_OF_REPLACING, runners_up * (runners_up >= DOUBTED))
    replacing[np.arange(len(word.read)), word.read] = 1
    deleting = _costs(was_letter * doubt * ODDS_OF_A_GAP)
    inserting = np.tile(_costs(is_letter * doubt * ODDS_OF_A_GAP), (len(word.read) + 1, 1))
    return np.exp(-word.cheapest(_costs(replacing), deleting, inserting, np.concatenate([[0], deleting.cumsum()])))


def _costs(odds: np.ndarray) -> np.ndarray:
    return np.where(odds > 0, -np.log(odds.clip(1e-30, 1)), FORBIDDEN)


class _Strictness(NamedTuple):
    distance: float  # the most, for each character, at which a word takes an entry's spelling
    trusted: float  # a word with this score is never respelled


class CompetitionLexicon(_Entries):
    """One that is promised to hold the true words, so that any word near an entry takes its place, however sure."""

    FOR_SMALL, FOR_LARGE = _Strictness(0.45, 2.0), _Strictness(0.12, 0.7)
    TIE_BREAK = 0.1  # of the plain distance, between entries that the doubts make free

    def __init__(self, entries: Iterable[str], weighted: bool = True) -> None:
        super().__init__(entries)
        self._weighted = weighted

    def match(self, reading: Reading, alphabet: str) -> Reading | None:
        core, strictness = _core(reading.text), self.FOR_LARGE if self._is_large else self.FOR_SMALL
        text = core[0].translate(UPPER)
        if text and self._keys:
            key, distance = self._nearest(text, reading.probabilities[core.start() : core.end()], alphabet)
            if text == key or (distance <= strictness.distance * len(text) and reading.score < strictness.trusted):
                return _respelled(reading, self._spellings[key][0], reading.score, alphabet)
        return self._alone(reading)

    def _nearest(self, text: str, probabilities: Probabilities, alphabet: str) -> tuple[str, float]:
        if text in self._spellings:
            return text, 0.0
        keys, plain = self._shortlist(text)
        distances = (
            weighted_distances(text, probabilities, alphabet, keys) + self.TIE_BREAK * plain
            if self._weighted
            else plain
        )
        return keys[distances.argmin()], float(distances.min())


def _respelled(reading: Reading, text: str, score: float, alphabet: str) -> Reading:
    """Each new character stands where the one that it replaces or follows did, with the probability it had there."""
    if text == reading.text:
        return replace(reading, score=score)
    capitals = text.translate(UPPER)
    places = [
        min(edit.src_start + offset, len(reading.text) - 1) if edit.tag != "insert" else max(edit.src_start - 1, 0)
        for edit in Levenshtein.opcodes(reading.text.translate(UPPER), capitals)
        for offset in range(edit.dest_end - edit.dest_start)
    ]
    probabilities = reading.probabilities[places]
    sureness = letter_probabilities(probabilities, alphabet, list(capitals)).diagonal()
    seen = (reading.rails, reading.points[places], probabilities, sureness)
    return Reading(text, score, *seen, alphabet=reading.alphabet, attached=reading.attached)


def _core(text: str) -> re.Match[str]:
    match = re.search(r"[^\W_](.*[^\W_])?|$", text)
    assert match is not None
    return match
