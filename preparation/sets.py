"""Cutting labelled pictures into tiles, and writing them as a data set."""

import json
import random
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
from PIL import Image

from cfts_jax.annotation import ILLEGIBLE, Label, Sample, Source
from cfts_jax.arrays import Rgb
from cfts_jax.data.datasets import SOURCE_FILE

TILE = np.array([640, 400])  # training holds its pictures decoded in memory
_LEAST_LEGIBLE = 0.5  # share of a picture's labels
_MARGIN = 24  # of blank paper that is kept around a tile's words


class SetWriter:
    def __init__(self, folder: Path, source: Source, suffix: str = ".png") -> None:
        (folder / "labels").mkdir(parents=True)  # an earlier run's pictures would stay among the new ones
        settings = {name: value for name, value in asdict(source).items() if value != getattr(Source, name, None)}
        (folder / SOURCE_FILE).write_text(json.dumps(settings) + "\n")
        self._folder, self._suffix, self._counts = folder, suffix, Counter[bool]()

    def add(self, sample: Sample, name: str, held_out: bool) -> Path:
        """The picture's number ends in 0 only if it is held out, so `name` loses its digits."""
        count = self._counts[held_out]
        self._counts[held_out] += 1
        number = 10 * (count + 1) if held_out else count + count // 9 + 1
        stem = "".join(each for each in name if each.isalpha() or each in "_-") + f"_{number:05}"
        Image.fromarray(sample.image).save(self._folder / (stem + self._suffix), quality=92, compress_level=3)
        shapes = [
            {"label": each.text, "points": each.polygon.astype(float).round(1).tolist()} for each in sample.labels
        ]
        content = json.dumps({"shapes": shapes}, ensure_ascii=False)
        (self._folder / "labels" / f"{stem}.json").write_text(content, encoding="utf-8")
        return self._folder / (stem + self._suffix)


def write_with_text(stem: Path, image: Rgb, text: str) -> None:
    """A picture whose truth is its whole text."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(stem.with_suffix(".png"), compress_level=3)
    stem.with_suffix(".txt").write_text(text, encoding="utf-8")


def cropped(sample: Sample, low: np.ndarray, high: np.ndarray) -> Sample:
    """A word that the edge cuts becomes illegible."""
    labels = []
    for label in sample.labels:
        inside = label.polygon.clip(low, high)
        if np.ptp(inside, axis=0).min() >= 1:
            is_whole = np.abs(inside - label.polygon).max() < 0.5
            labels.append(Label(label.text if is_whole else ILLEGIBLE, (inside - low).astype(np.float32)))
    return Sample(sample.image[low[1] : high[1], low[0] : high[0]], labels)


def tiles(sample: Sample, rng: random.Random, least_words: int) -> list[Sample]:
    """In random order and without overlap."""
    if not sample.labels:
        return []
    corners = np.concatenate([label.polygon for label in sample.labels])
    low = (corners.min(0) - _MARGIN).clip(0).astype(int)
    high = np.minimum(corners.max(0) + _MARGIN, sample.image.shape[1::-1]).astype(int)
    counts = np.maximum(np.rint((high - low) / TILE), 1).astype(int)
    size = np.minimum(TILE, (high - low) // counts)
    low += [rng.randint(0, spare) for spare in (high - low - size * counts).tolist()]
    cut = [cropped(sample, low + size * place, low + size * place + size) for place in np.ndindex(*counts)]
    rng.shuffle(cut)
    return [each for each in cut if is_useful(each, least_words)]


def is_useful(sample: Sample, least_words: int) -> bool:
    return sum(label.legible for label in sample.labels) >= max(least_words, _LEAST_LEGIBLE * len(sample.labels))
