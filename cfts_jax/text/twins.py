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
        doubtful = is_letter[starts] & ~plain
        for start, end in zip(starts[doubtful], np.append(starts[1:], len(classes))[doubtful], strict=True):
            classes[start:end] = self._in_one_script(probabilities[start:end], shares[lines[start]])
        return classes

    def _in_one_script(self, probabilities: Probabilities, line_shares: Vector) -> np.ndarray:
        shapes = probabilities + (probabilities[:, self.twins] * self._others).sum(2)
        by_script = shapes[:, None] * self._members.T
        chances = by_script.max(2)
        said = (probabilities[:, :, None] * self._members).sum(1).mean(0)
        prior = np.log(said + LEAST_SHARE) + LINE_WEIGHT * np.log(line_shares + LEAST_SHARE)
        script = (np.log(chances + STRAY).sum(0) + prior).argmax()
        return np.where(chances[:, script] > STRAY, by_script[:, script].argmax(1), probabilities.argmax(1))


twins_of = cache(Twins)


def _shares_by_line(telling: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Of each script among the letters that have no twin. A line with few of them leans on the other lines."""
    counts = np.stack([np.bincount(lines, each) for each in telling.T], 1)
    counts += LETTERS_FROM_THE_PAGE * (counts.sum(0) + LEAST_SHARE) / (counts.sum() + 1)
    return counts / counts.sum(1, keepdims=True)
