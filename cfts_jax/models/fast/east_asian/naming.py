"""The point-wise head at work: features are gathered where a character was spotted, and only those are classified."""

import numpy as np

from cfts_jax.arrays import Probabilities
from cfts_jax.runtime.backends import Backend

AT_ONCE = 64  # characters, whose logits stay in the processor's cache
NEGLIGIBLE = 10  # under the best logit; such classes are not even added up
WORTH_KEEPING = 5e-4  # of the best probability


def likely_classes(backend: Backend, features: np.ndarray) -> tuple[np.ndarray, Probabilities]:
    """The few classes that any of these characters may be, and each character's probabilities for those alone."""
    found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0, np.float32))]
    for start in range(0, len(features), AT_ONCE):
        count = len(part := features[start : start + AT_ONCE])
        part = np.pad(part, ((0, -count % min(backend.size_step, AT_ONCE)), (0, 0)))
        logits = np.asarray(backend.run("classify", part[None, None]))[0, 0, :count]
        best = logits.max(1)
        rows, classes = np.divmod(np.flatnonzero(logits > best[:, None] - NEGLIGIBLE), logits.shape[1])
        odds = np.exp(logits[rows, classes] - best[rows])
        kept = odds > WORTH_KEEPING
        found.append((start + rows[kept], classes[kept], (odds / np.bincount(rows, odds)[rows])[kept]))
    rows, classes, chances = map(np.concatenate, zip(*found, strict=True))
    shortlist, columns = np.unique(classes, return_inverse=True)
    probabilities = np.zeros((len(features), len(shortlist)), np.float32)
    probabilities[rows, columns] = chances
    return shortlist, probabilities
