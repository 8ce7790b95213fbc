"""Which word follows which on a line."""

from collections.abc import Sequence

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Bands, Points, Rails


def chains_of(words: Sequence[Rails] | Bands) -> list[list[int]]:
    """The indices of words that follow one another, however their line runs."""
    followers = link_words(words, widest_gap=1.3, most_offset=0.45, least_height_ratio=0.4)
    following = set(followers.values())
    seen: set[int] = set()
    chains = []
    # Words that follow none come first; any left after those stand in a ring.
    for word in sorted(range(len(words)), key=following.__contains__):
        chain = []
        while word not in seen:
            seen.add(word)
            chain.append(word)
            word = followers.get(word, word)
        if chain:
            chains.append(chain)
    return chains


def link_words(
    words: Sequence[Rails] | Bands, widest_gap: float, most_offset: float, least_height_ratio: float
) -> dict[int, int]:
    """Maps a word to the next on its line. The gap and the sideways offset are in text heights."""
    if len(words) < 2:
        return {}
    outer = [0, 1, -2, -1]
    rungs = words[:, :, outer] if isinstance(words, np.ndarray) else np.array([rails[:, outer] for rails in words])
    centres, heights = rungs.mean(1), geometry.norm(rungs[:, 1] - rungs[:, 0]).clip(1)
    heading, arrival = _unit(centres[:, 1] - centres[:, 0]), _unit(centres[:, 3] - centres[:, 2])
    word, other = _pairs_near(
        centres[:, 3], centres[:, 0], heights[:, 3] * (widest_gap + most_offset) / least_height_ratio
    )
    taller = np.maximum(heights[word, 3], heights[other, 0])
    step = (centres[other, 0] - centres[word, 3]) / taller[:, None]
    # The longer word says more about the line's direction.
    lengths = geometry.norm(centres[:, 3] - centres[:, 0])
    ahead = _unit(arrival[word] * lengths[word, None] + heading[other] * lengths[other, None])
    forward, sideways = (step * ahead).sum(1), step[:, 0] * ahead[:, 1] - step[:, 1] * ahead[:, 0]
    linked = (word != other) & (forward > -0.3) & (forward < widest_gap) & (abs(sideways) < most_offset)
    linked &= (arrival[word] * heading[other]).sum(1) > 0.85
    linked &= np.minimum(heights[word, 3], heights[other, 0]) > least_height_ratio * taller
    order = np.argsort(forward[linked], kind="stable")
    followers: dict[int, int] = {}
    taken = set()
    for first, second in zip(word[linked][order].tolist(), other[linked][order].tolist(), strict=True):
        if first not in followers and second not in taken:
            followers[first] = second
            taken.add(second)
    return followers


def _pairs_near(ends: Points, starts: Points, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each end with the starts in the rows within its reach: on a page, far fewer than all pairs."""
    order = np.argsort(starts[:, 1])
    low, high = (np.searchsorted(starts[order, 1], ends[:, 1] + sign * reach) for sign in (-1, 1))
    counts = high - low
    word = np.repeat(np.arange(len(ends)), counts)
    other = order[np.arange(counts.sum()) + np.repeat(high - counts.cumsum(), counts)]
    near = abs(starts[other, 0] - ends[word, 0]) < reach[word]
    return word[near], other[near]


def _unit(vectors: Points) -> Points:
    return vectors / geometry.norm(vectors).clip(1e-3)[:, None]
