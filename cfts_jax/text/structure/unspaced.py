"""Runs of words that no space parts, as in Chinese and Japanese."""

from itertools import pairwise

import numpy as np

from cfts_jax import geometry
from cfts_jax.text.structure.pieces import PlacedWords

FARTHEST = 2  # text heights between neighbouring characters; the word that was between them may have been dropped


def unspaced_runs(words: PlacedWords, attached: np.ndarray) -> list[range]:
    steps = geometry.norm(words.first_points[1:] - words.last_points[:-1])
    goes_on = attached[1:] & (steps < FARTHEST * words.sizes[1:])
    return [range(*ends) for ends in pairwise([0, *(np.flatnonzero(~goes_on) + 1).tolist(), len(attached)])]


def as_one_word_each(words: PlacedWords, runs: list[range]) -> PlacedWords:
    firsts, lasts = [run[0] for run in runs], [run[-1] for run in runs]
    rails, count = words.rails[firsts], words.rails.shape[2]
    for number, run in enumerate(runs):
        if len(run) > 1:
            whole = np.concatenate(words.rails[run], 1)
            rails[number] = geometry.rungs_at(whole, np.linspace(0, geometry.distances_along(whole)[-1], count))
    texts = ["".join(words.texts[run.start : run.stop]) for run in runs]
    return PlacedWords(texts, rails, words.first_points[firsts], words.last_points[lasts], words.sizes[firsts])
