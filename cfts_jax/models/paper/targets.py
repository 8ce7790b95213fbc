"""Region and affinity targets in the manner of CRAFT (Baek et al. 2019), and the points to classify."""

from functools import cache

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Sample
from cfts_jax.arrays import Map, Quads
from cfts_jax.geometry import fill
from cfts_jax.models.paper.boxes import SIGMA, STRIDE

GROWTH = 1.5  # a Gaussian reaches past its character, to this multiple of its size
TEMPLATE_SIDE = 64
LEAST_AREA = 0.1  # of a Gaussian, in cells


def craft_targets(sample: Sample, alphabet: str, has_case: bool = True) -> dict[str, np.ndarray]:
    """Words whose characters are not placed are masked out, as ignored regions are.

    `spots` has a row for each character: its cell's column and row, and the two classes that count as right.
    """
    size = (sample.image.shape[0] // STRIDE, sample.image.shape[1] // STRIDE)
    region, affinity = np.zeros((2, *size), np.float32)
    care = np.ones(size, np.uint8)
    known = {character: index for index, character in enumerate(alphabet)}
    placed = [label for label in sample.labels if label.characters is not None]
    for label in sample.labels:
        if label.characters is None:
            fill(care, label.polygon / STRIDE, 0)
    for label in placed:
        fill(care, label.polygon / STRIDE, 1)  # even inside an ignored region
    text = "".join(label.text for label in placed)
    quads = np.concatenate([np.zeros((0, 4, 2), np.float32), *(label.characters for label in placed)]) / STRIDE
    inked = np.array([character != " " for character in text], bool)
    followed = np.array([after != " " for label in placed for after in label.text[1:] + " "], bool)
    _stamp(region, quads[inked])
    _stamp(affinity, _affinity_quads(quads)[inked & followed])
    spots = []
    for character, (x, y) in zip(text, quads.mean(1).tolist(), strict=True):
        if character != " " and character in known and 0 <= x < size[1] and 0 <= y < size[0]:
            other = character if has_case else character.swapcase()
            spots.append((int(x), int(y), known[character], known.get(other, known[character])))
    maps = np.stack([region, affinity], -1).astype(np.float16)
    return {"maps": maps, "care": care, "spots": np.array(spots, np.int32).reshape(-1, 4)}


def point_targets(spots: np.ndarray, count: int) -> dict[str, np.ndarray]:
    """Spare rows repeat the true points, uncounted, so that batch norm sees characters alone."""
    table = np.resize(spots, (count, 4))
    return {
        "points": table[:, :2],
        "classes": table[:, 2:],
        "counted": (np.arange(count) < len(spots)).astype(np.int32),
    }


def _affinity_quads(quads: Quads) -> Quads:
    """From each character to the next, between the centroids of their top and bottom triangles."""
    centres = quads.mean(1)
    tops, bottoms = (quads[:, :2].sum(1) + centres) / 3, (quads[:, 2:].sum(1) + centres) / 3
    return np.stack([tops, np.roll(tops, -1, 0), np.roll(bottoms, -1, 0), bottoms], 1)


def _stamp(canvas: Map, quads: Quads) -> None:
    centres = quads.mean(1, keepdims=True)
    grown = centres + GROWTH * (quads - centres)
    lows, highs = (edge.clip(0, canvas.shape[::-1]).astype(int) for edge in (grown.min(1), grown.max(1) + 1))
    (x1, y1), (x2, y2) = (grown[:, 2] - grown[:, 0]).T, (grown[:, 3] - grown[:, 1]).T
    seen = (highs > lows).all(1) & ((x1 * y2 - x2 * y1) / 2 > LEAST_AREA)
    # OpenCV's whole coordinates are the centres of pixels.
    square = geometry.box_polygon(0, 0, TEMPLATE_SIDE, TEMPLATE_SIDE) - 0.5
    places = (grown - lows[:, None] - 0.5).astype(np.float32)
    for place, (left, top, right, bottom) in zip(places[seen], np.hstack([lows, highs])[seen].tolist(), strict=True):
        window = canvas[top:bottom, left:right]
        stamp = cv2.warpPerspective(_template(), cv2.getPerspectiveTransform(square, place), window.shape[::-1])
        np.maximum(window, stamp, out=window)


@cache
def _template() -> Map:
    offsets = (np.arange(TEMPLATE_SIDE) + 0.5) / TEMPLATE_SIDE - 0.5
    squared = offsets**2 + offsets[:, None] ** 2
    return (np.exp(-squared / (2 * (SIGMA / GROWTH) ** 2)) * (squared < 0.25)).astype(np.float32)
