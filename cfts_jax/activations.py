"""Between logits and probabilities, in NumPy."""

import numpy as np

from cfts_jax.arrays import Probabilities


def softmax(logits: Probabilities) -> Probabilities:
    values = logits - logits.max(-1, keepdims=True)
    np.exp(values, out=values)  # in place, since fresh memory costs more than the arithmetic
    values *= 1 / values.sum(-1, keepdims=True)
    return values


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))
