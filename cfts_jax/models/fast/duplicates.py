"""Choosing between readings of the same text, made at two scales."""

from itertools import compress

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.text.reading import Reading, evidence


def _evidence(reading: Reading) -> float:
    return evidence(len(reading.text), reading.score)


def merge(fine: list[Reading], coarse: list[Reading]) -> list[Reading]:
    """A coarse reading replaces the fine ones that it covers, if it has more evidence than they have together.

    Both keep their order, since a word may be attached to the one before it.
    """
    if not fine or not coarse:
        return fine + coarse
    corners = np.array([each.rails for each in fine]).reshape(len(fine), -1, 2).transpose(2, 0, 1).copy()
    low, high = corners.min(2).T, corners.max(2).T
    kept, added = np.ones(len(fine), bool), set()
    for reading in sorted(coarse, key=_evidence, reverse=True):
        near = (low < reading.rails.max((0, 1))) & (high > reading.rails.min((0, 1)))
        covered = [index for index in np.flatnonzero(near.all(1) & kept) if _same_place(reading, fine[index])]
        rivals = [index for index in covered if not _dwarfs(reading, fine[index])]
        # From afar, a few small signs look like one word in an unknown script.
        if _evidence(reading) > sum(_evidence(fine[index]) for index in (rivals if reading.is_spelled else covered)):
            kept[rivals] = False
            added.add(reading)
    return [*compress(fine, kept), *filter(added.__contains__, coarse)]


def _dwarfs(coarse: Reading, fine: Reading) -> bool:
    return geometry.height_of(fine.rails) < 0.3 * geometry.height_of(coarse.rails)


def _same_place(coarse: Reading, fine: Reading) -> bool:
    return max(_share_inside(coarse, fine), _share_inside(fine, coarse)) >= 0.4


def _share_inside(reading: Reading, other: Reading) -> float:
    outline = geometry.polygon_of(other.rails).astype(np.float32)
    return float(np.mean([cv2.pointPolygonTest(outline, point, False) >= 0 for point in reading.points.tolist()]))
