"""SynthText's gt.mat, and its known faults."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.arrays import Quads
from cfts_jax.errors import blame
from cfts_jax.formats.matlab import read_matlab

FARTHEST = 2000  # its pictures are at most 600 pixels long; some coordinates run to millions


def read_index(file: Path) -> Iterator[tuple[str, Callable[[], list[Label]]]]:
    """Each picture's path, and a function that gives its labels."""
    with blame(file, ValueError, KeyError):
        table = read_matlab(file)
        columns = [table[name][0] for name in ("imnames", "txt", "wordBB", "charBB")]
    for name, *fields in zip(*columns, strict=True):
        yield str(name[0]), partial(_labels, *fields)


def _labels(blocks: np.ndarray, word_boxes: np.ndarray, character_boxes: np.ndarray) -> list[Label]:
    words = " ".join(blocks).split()
    outlines, characters = _quads(word_boxes), _quads(character_boxes)
    if len(words) != len(outlines) or sum(map(len, words)) != len(characters):
        return [Label(ILLEGIBLE, outline) for outline in outlines]
    groups = np.split(characters, np.cumsum([len(word) for word in words])[:-1])
    return [_word(word, group) for word, group in zip(words, groups, strict=True)]


def _word(text: str, characters: Quads) -> Label:
    """The outline comes from the characters, because the word boxes do not always turn with the word."""
    hull = cv2.convexHull(characters.reshape(-1, 2)).reshape(-1, 2)
    if abs(characters).max() >= FARTHEST or min(map(geometry.signed_area, characters)) < 1:
        return Label(ILLEGIBLE, hull)
    ahead = (characters[:, 1:3] - characters[:, [0, 3]]).sum((0, 1))
    axes = np.array([ahead, [-ahead[1], ahead[0]]]) / geometry.norm(ahead)
    turned = hull @ axes.T
    return Label(text, geometry.box_polygon(*turned.min(0), *turned.max(0)) @ axes, characters)


def _quads(boxes: np.ndarray) -> Quads:
    # A single box comes without its last axis.
    return np.nan_to_num(boxes.reshape(2, 4, -1).T.astype(np.float32), nan=FARTHEST).clip(-FARTHEST, FARTHEST)
