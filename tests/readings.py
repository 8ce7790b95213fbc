"""Readings built by hand, for what the shipped model cannot read or never gets wrong."""

import numpy as np

from cfts_jax.text.reading import Reading


def reading(text, x, y, height=30, angle=0, score=0.95):
    """From the middle of its first edge, with 18 pixels for each character."""
    ahead = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    middle = np.linspace((x, y), (x, y) + 18 * len(text) * ahead, 2 * len(text) + 1, dtype=np.float32)
    down = (height / 2 * ahead[::-1] * (-1, 1)).astype(np.float32)
    rails = np.stack([middle[[0, -1]] - down, middle[[0, -1]] + down])
    return Reading(text, score, rails, middle[1::2], np.ones((len(text), 1), np.float32))
