"""Choosing between readings of the same text, made at two scales."""

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.text.reading import Reading, evidence


def _evidence(reading: Reading) -> float:
    return evidence(len(reading.text), reading.score)


def merge(fine: list[Reading], coarse: list[Reading]) -> list[Reading]:
    """A coarse reading replaces the fine ones that it covers, if it has more evidence than they have together."""
    if not fine or not coarse:
        return fine + coarse
    bounds = np.array([(*each.rails.min((0, 1)), *each.rails.max((0, 1))) for each in fine])
    kept, added = np.ones(len(fine), bool), []
    for reading in sorted(coarse, key=_evidence, reverse=True):
        near = (bounds[:, :2] < reading.rails.max((0, 1))) & (bounds[:, 2:] > reading.rails.min((0, 1)))
        rivals = [index for index in np.flatnonzero(near.all(1) & kept) if _same_place(reading, fine[index])]
        if _evidence(reading) > sum(_evidence(fine[index]) for index in rivals):
            kept[rivals] = False
            added.append(reading)
    return [reading for reading, keep in zip(fine, kept, strict=True) if keep] + added


def _same_place(coarse: Reading, fine: Reading) -> bool:
    if geometry.height_of(fine.rails) < 0.3 * geometry.height_of(coarse.rails):
        return False
    return max(_share_inside(coarse, fine), _share_inside(fine, coarse)) >= 0.4


def _share_inside(reading: Reading, other: Reading) -> float:
    outline = geometry.polygon_of(other.rails).astype(np.float32)
    return float(np.mean([cv2.pointPolygonTest(outline, point, False) >= 0 for point in reading.points.tolist()]))
