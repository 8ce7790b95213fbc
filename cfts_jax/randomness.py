"""Random choices. One at a time, these are several times faster than NumPy's."""

import math
import random
from bisect import bisect
from collections.abc import Sequence
from functools import cache

import numpy as np


class RandomGenerator(random.Random):
    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return low * (high / low) ** self.random()

    def weighted(self, cumulative_weights: Sequence[float] | np.ndarray) -> int:
        return bisect(cumulative_weights, self.random() * cumulative_weights[-1], 0, len(cumulative_weights) - 1)

    def noise(self, shape: tuple[int, ...]) -> np.ndarray:
        """Read-only normal noise, cut from one table."""
        size = math.prod(shape)
        table = _noise_table(max(size.bit_length() + 1, 22))
        start = self.randrange(len(table) - size)
        return table[start : start + size].reshape(shape)

    def colour(self) -> np.ndarray:
        grey, saturation = self.uniform(0, 255), self.random() ** 1.5
        return np.array([grey + saturation * (self.uniform(0, 255) - grey) for _ in range(3)], np.float32)

    def text_angle(self) -> float:
        """Mostly level, sometimes tilted, now and then any way round."""
        kind = self.random()
        if kind < 0.86:
            return self.gauss(0, 0.04 if kind < 0.5 else 0.25)
        return self.uniform(-math.pi, math.pi) if kind < 0.93 else self.choice((-1, 1, 2)) * math.pi / 2


@cache
def _noise_table(bits: int) -> np.ndarray:
    table = np.random.default_rng(0).standard_normal(2**bits, np.float32)
    table.flags.writeable = False
    return table
