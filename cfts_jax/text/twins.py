"""Letters that Latin, Cyrillic and Greek draw alike. To the eye they are one shape, so the word settles the script."""

from functools import cache

import numpy as np

from cfts_jax.arrays import Probabilities, Vector
from cfts_jax.text.scripts import EUROPEAN_SCRIPTS, script_of

TWINS = (
    "AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YҮΥ ZΖ ГΓ ПΠ ФΦ ӨΘ ËЁ ÈЀ ÏЇΪ ŸΫ ƏӘ "
    "aа cс eе hһ iі jј oоο pр sѕ xх yу кκ ëё èѐ ïї óό əә µμ"
).split()
NO_SCRIPT = -1
STRAY = 0.003  # the chance that a letter is not of its word's script, as in "μs"
LEAST_SHARE, LINE_WEIGHT, LETTERS_FROM_THE_PAGE = 0.02, 0.7, 3


class Twins:
    """Tables over the classes of an alphabet."""

    def __init__(self, alphabet: str) -> None:
        names = [script_of(character) for character in alphabet]
        self.scripts = np.array(
            [EUROPEAN_SCRIPTS.index(each) if each in EUROPEAN_SCRIPTS else NO_SCRIPT for each in names]
        )
        # For each class, its twin in each script: itself in its own, and itself again where it has none.
        self.twins = np.arange(len(alphabet)).repeat(len(EUROPEAN_SCRIPTS)).reshape(len(alphabet), -1)
        for group in TWINS:
            classes = np.array([alphabet.index(letter) for letter in group if letter in alphabet], int)
            self.twins[np.ix_(classes, self.scripts[classes])] = classes
        self._others = self.twins != np.arange(len(alphabet))[:, None]
        self.has_twin = self._others.any(1)
        self._members = self.scripts[:, None] == np.arange(len(EUROPEAN_SCRIPTS))

    def pooled(self, probabilities: Probabilities, classes: np.ndarray) -> Vector:
        """The probability of each character's shape, if it is of that class."""
        rows = np.arange(len(classes))
        return probabilities[rows, classes] + (
            probabilities[rows[:, None], self.twins[classes]] * self._others[classes]
        ).sum(1)

    def settled(self, probabilities: Probabilities, starts_word: np.ndarray, lines: np.ndarray) -> np.ndarray:
        """The class of each character, with one script for each run of letters unless a letter rules that out."""
        classes = probabilities.argmax(1)
        scripts = self.scripts[classes]
        if not (scripts > 0).any():
            return classes
        telling = self._members[classes] & ~self.has_twin[classes, None]
        shares = _shares_by_line(telling, lines)
        is_letter = scripts != NO_SCRIPT
        starts = np.flatnonzero(starts_word | (is_letter != np.roll(is_letter, 1)))
        plain = np.add.reduceat(telling.any(1), starts) > 0
        plain &= np.minimum.reduceat(scripts, starts) == np.maximum.reduceat(scripts, starts)
        doubtful, lengths = is_letter[starts] & ~plain, np.diff(starts, append=len(classes))
        if len(chosen := np.flatnonzero(doubtful.repeat(lengths))):
            line_shares = shares[lines[starts[doubtful]]]
            classes[chosen] = self._in_one_script(probabilities[chosen], lengths[doubtful], line_shares)
        return classes

    def _in_one_script(self, probabilities: Probabilities, lengths: np.ndarray, line_shares: np.ndarray) -> np.ndarray:
        """The classes of runs of letters that lie end to end."""
        rows, starts = np.arange(len(probabilities)), lengths.cumsum() - lengths
        by_class = np.ascontiguousarray(probabilities.T)
        best, chances, said = (np.zeros((len(rows), len(EUROPEAN_SCRIPTS)), kind) for kind in (int, float, float))
        for script, members in enumerate(map(np.flatnonzero, self._members.T)):
            if len(members):
                shapes = by_class[members]
                said[:, script] = shapes.sum(0)
                for twins, are_others in zip(self.twins[members].T, self._others[members].T, strict=True):
                    shapes[are_others] += by_class[twins[are_others]]
                best[:, script], chances[:, script] = members[shapes.argmax(0)], shapes.max(0)
        prior = np.log(np.add.reduceat(said, starts) / lengths[:, None] + LEAST_SHARE)
        prior += LINE_WEIGHT * np.log(line_shares + LEAST_SHARE)
        scripts = (np.add.reduceat(np.log(chances + STRAY), starts) + prior).argmax(1).repeat(lengths)
        return np.where(chances[rows, scripts] > STRAY, best[rows, scripts], probabilities.argmax(1))


twins_of = cache(Twins)


def _shares_by_line(telling: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Of each script among the letters that have no twin. A line with few of them leans on the other lines."""
    counts = np.stack([np.bincount(lines, each) for each in telling.T], 1, dtype=float)
    counts += LETTERS_FROM_THE_PAGE * (counts.sum(0) + LEAST_SHARE) / (counts.sum() + 1)
    return counts / counts.sum(1, keepdims=True)
