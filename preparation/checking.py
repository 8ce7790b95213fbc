"""A second opinion on labels, from the shipped model."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from cfts_jax import Spotter
from cfts_jax.annotation import ILLEGIBLE, Label, Sample

_LEAST_CONTRAST, _LEAST_AGREEMENT = 50, 0.6


@cache
def _spotter() -> Spotter:
    return Spotter(threads=1)


def bounds(labels: list[Label]) -> np.ndarray:
    return np.array([[*label.polygon.min(0), *label.polygon.max(0)] for label in labels]).reshape(-1, 4)


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of bounds, the share of the first that the second covers."""
    sides = np.minimum(first[:, None, 2:], second[:, 2:]) - np.maximum(first[:, None, :2], second[:, :2])
    return sides.clip(0).prod(2) / (first[:, None, 2:] - first[:, None, :2]).prod(2).clip(1)


def _folded(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower()).translate(str.maketrans("1i0", "llo"))


def checked(sample: Sample, strictly: bool = False) -> Sample:
    """Makes illegible what is hidden, what the model reads as something else, and the text that has no label.

    `strictly` keeps only what the model reads exactly. Otherwise a label goes only if it is in ASCII and the reading
    is far from it, so that the words that the model has yet to learn stay. If most readings differ, all labels go.
    """
    readings = [Label(word.text, np.array(word.polygon, np.float32)) for word in _spotter().read(sample.image).words]
    boxes = bounds(sample.labels)
    covered = overlaps(bounds(readings), boxes)
    labels, agreements = [], []
    for label, box, shares in zip(sample.labels, boxes.round().astype(int).clip(0), covered.T, strict=True):
        pixels = sample.image[box[1] : box[3], box[0] : box[2]]
        is_true = pixels.size and np.ptp(pixels, axis=(0, 1)).max() >= _LEAST_CONTRAST
        read = "".join(readings[each].text for each in np.flatnonzero(shares > 0.5))
        if strictly:
            is_true = is_true and read == label.text
        elif label.text.isascii() and len(text := _folded(label.text)) > 2:
            agreements.append(text == _folded(read))
            is_true = is_true and (not read or Levenshtein.normalized_similarity(text, _folded(read)) >= 0.5)
        labels.append(label if is_true else replace(label, text=ILLEGIBLE))
    if sum(agreements) < _LEAST_AGREEMENT * len(agreements):
        labels = [replace(label, text=ILLEGIBLE) for label in labels]
    # Shorter readings are mostly of icons, which must stay as examples of what is not text.
    missed = [each for each, shares in zip(readings, covered, strict=True) if shares.sum() < 0.4 and len(each.text) > 2]
    return Sample(sample.image, labels + [replace(each, text=ILLEGIBLE) for each in missed])
