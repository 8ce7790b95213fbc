"""What CRNN is given, and how its frames become a word."""

import numpy as np

from cfts_jax.arrays import Probabilities

WORD_HEIGHT, WORD_WIDTH = 32, 100
FRAMES = WORD_WIDTH // 4 + 1  # frame k is centred on column 4 k
BLANK = 0  # the alphabet's classes follow it


def best_path(frames: Probabilities) -> tuple[np.ndarray, Probabilities]:
    """Merges repeats and drops blanks. Returns each character's surest frame, and its probabilities there."""
    classes = frames.argmax(1)
    runs = np.split(np.arange(len(frames)), np.flatnonzero(np.diff(classes)) + 1)
    peaks = np.array([run[frames[run].max(1).argmax()] for run in runs if classes[run[0]] != BLANK], int)
    return peaks, frames[peaks, BLANK + 1 :]


def word_probability(frames: Probabilities, classes: np.ndarray) -> float:
    """The sum over every path that collapses to these classes of the alphabet."""
    states = np.full(2 * len(classes) + 1, BLANK)
    states[1::2] = classes + BLANK + 1
    may_skip = states[2:] != states[:-2]  # over a blank, between unlike characters
    paths = np.eye(len(states))[0]
    for emitted in frames[:, states]:
        arriving = paths.copy()
        arriving[1:] += paths[:-1]
        arriving[2:] += paths[:-2] * may_skip
        paths = arriving * emitted
    return min(float(paths[-2:].sum()), 1.0)
