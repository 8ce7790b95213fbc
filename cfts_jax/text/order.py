"""Reading order: words into lines, and lines down the page with columns kept apart."""

from collections.abc import Sequence

import numpy as np

from cfts_jax.arrays import Rails
from cfts_jax.text.linking import link_words

COLUMN_LINES = 2
COLUMN_WIDTH = 8  # in text heights; narrower columns are a table, which reads row by row


def reading_order(words: Sequence[Rails]) -> list[list[int]]:
    """The indices of the words of each line."""
    if len(words) < 2:
        return [[0]] if words else []
    lines = _chains(link_words(words, widest_gap=1.3, most_offset=0.45, least_height_ratio=0.4), len(words))
    axes = _page_axes(words)
    corners = [np.concatenate([words[word].reshape(-1, 2) for word in line]) @ axes.T for line in lines]
    boxes = np.array([(*points.min(0), *points.max(0)) for points in corners])
    return [lines[index] for index in _cut(boxes)]


def _chains(followers: dict[int, int], count: int) -> list[list[int]]:
    following = set(followers.values())
    seen: set[int] = set()
    lines = []
    # Words that follow none come first; any left after those stand in a ring.
    for word in sorted(range(count), key=following.__contains__):
        line = []
        while word not in seen:
            seen.add(word)
            line.append(word)
            word = followers.get(word, word)
        if line:
            lines.append(line)
    return lines


def _page_axes(words: Sequence[Rails]) -> np.ndarray:
    """Rightward and downward, as most of the text sees them."""
    steps = np.array([rails[0, -1] - rails[0, 0] for rails in words]) @ np.array([1, 1j])
    quarter = max((1, 1j, -1, -1j), key=lambda turn: (steps / turn).real.clip(0).sum())
    tilts = np.angle(steps / quarter)
    order = np.argsort(tilts)
    weights = (abs(steps) * (abs(tilts) < np.pi / 4))[order].cumsum()
    ahead = quarter * np.exp(1j * tilts[order][np.searchsorted(weights, weights[-1] / 2)])
    return np.array([[ahead.real, ahead.imag], [-ahead.imag, ahead.real]])


def _cut(boxes: np.ndarray) -> list[int]:
    """Splits at gutters between columns where there are any, and otherwise at the widest gaps between rows."""
    heights = boxes[:, 3] - boxes[:, 1]
    spans = (boxes[:, [0, 2]], boxes[:, [1, 3]] + 0.25 * heights[:, None] * (1, -1))
    ordered: list[int] = []
    pending = [np.arange(len(boxes))]
    while pending:
        group = pending.pop()
        pieces = _split(group, spans[0], 0) if len(group) >= 2 * COLUMN_LINES else [group]
        if len(pieces) == 1 or not all(_is_column(boxes[piece]) for piece in pieces):
            pieces = _split(group, spans[1], 0.9) if len(group) > 1 else [group]
        if len(pieces) > 1:
            pending += reversed(pieces)
        else:
            ordered += _across(group, boxes)
    return ordered


def _split(group: np.ndarray, spans: np.ndarray, share_of_widest: float) -> list[np.ndarray]:
    group = group[np.argsort(spans[group, 0], kind="stable")]
    gaps = spans[group[1:], 0] - np.maximum.accumulate(spans[group[:-1], 1])
    return np.split(group, np.flatnonzero(gaps > max(0, share_of_widest * gaps.max())) + 1)


def _is_column(boxes: np.ndarray) -> bool:
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    return len(boxes) >= COLUMN_LINES and np.median(widths) > COLUMN_WIDTH * np.median(heights)


def _across(group: np.ndarray, boxes: np.ndarray) -> list[int]:
    """Lines that no clear row divides: left to right, and downward where they share a stretch of the width."""
    pieces = _split(group, boxes[:, [0, 2]], 0) if len(group) > 1 else [group]
    return [index for piece in pieces for index in piece[np.argsort(boxes[piece, 1] + boxes[piece, 3])].tolist()]
