"""Word F1: are the words right? It asks only that boxes touch, so engines with other box conventions compare fairly."""

from collections.abc import Sequence

import numpy as np

from cfts_jax.annotation import Label, split_lines
from cfts_jax.scoring.tally import Overlaps, Tally

LEAST_LENGTH = 3


def fold(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def word_f1(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    words = [word for word in split_lines(detections) if len(fold(word.text)) >= LEAST_LENGTH]
    texts = np.array([fold(truth.text) for truth in truths], object)
    cared = np.array([len(text) >= LEAST_LENGTH for text in texts], bool)
    overlaps = Overlaps(truths, words)
    excused = overlaps.coinciding()[~cared].any(0)
    free, right, wrong = cared.copy(), 0, 0
    for column, word in enumerate(words):
        matches = np.flatnonzero(free & overlaps.touching[:, column] & (texts == fold(word.text)))
        free[matches[:1]] = False
        right += len(matches) > 0
        wrong += not len(matches) and not excused[column]
    return Tally(right, int(cared.sum()), right, right + wrong)
