"""Spotting characters in the reader's frames."""

from dataclasses import dataclass

import numpy as np

from cfts_jax.activations import sigmoid, softmax
from cfts_jax.arrays import Probabilities, Vector
from cfts_jax.models.fast import layout
from cfts_jax.text.reading import shape_confidence

WORTH_CLASSIFYING = 0.03  # the least region value of a frame
SURE_FRAME = 0.5  # such a frame is a character even beside a higher one, since narrow letters can be neighbours


@dataclass(frozen=True, eq=False)
class Characters:
    frames: Vector  # where each stands in the row
    probabilities: Probabilities
    confidences: Vector
    after_space: np.ndarray
    doubts: Vector  # for each frame, the chance that it holds a character that was not spotted


def spot_characters(
    outputs: np.ndarray, in_strip: np.ndarray, alphabet: str, thresholds: tuple[float, float]
) -> Characters:
    """`thresholds` are the probabilities at which a character and a space are taken to be there."""
    character_threshold, space_threshold = thresholds
    region = sigmoid(outputs[:, layout.READER_REGION]) * in_strip
    candidates = np.flatnonzero(region > WORTH_CLASSIFYING)
    probabilities = softmax(outputs[candidates, layout.READER_CLASSES])

    # A space is not a character to spot: its share of the region is counted apart.
    space, spaces = alphabet.index(" "), np.zeros_like(region)
    spaces[candidates] = region[candidates] * probabilities[:, space]
    probabilities[:, space] = 0
    region -= spaces

    padded = np.concatenate([[0], region, [0]])
    before, after = padded[:-2], padded[2:]
    peaks = (region >= before) & (region > after) & (region + np.maximum(before, after) > character_threshold)
    spotted = (peaks | (region > SURE_FRAME))[candidates]
    fired, probabilities = candidates[spotted], probabilities[spotted]
    surest = _surest_of_each_character(fired, probabilities.argmax(1), region[fired])
    frames, probabilities = fired[surest], probabilities[surest]
    probabilities /= probabilities.sum(1, keepdims=True) + 1e-12

    left, here, right = before[frames], region[frames], after[frames]
    centres = frames + 0.5 + (right - left) / (left + here + right)
    gaps = np.diff(spaces.cumsum()[frames], prepend=0)
    after_space = gaps > space_threshold
    presence = (1 - (1 - left) * (1 - here) * (1 - right)) * np.where(after_space, 1, 1 - gaps)

    # Frames that fired, and those beside a character, are accounted for. `padded` is one frame ahead.
    doubts = padded.copy()
    doubts[np.concatenate([frames, frames + 2, fired + 1])] = 0
    confidences = presence * shape_confidence(probabilities, alphabet)
    return Characters(centres, probabilities, confidences, after_space, doubts[1:-1])


def _surest_of_each_character(frames: np.ndarray, classes: np.ndarray, region: Vector) -> np.ndarray:
    """Neighbouring frames of one class are one character. Returns indices into `frames`."""
    starts = np.flatnonzero((np.diff(frames, prepend=-2) > 1) | (np.diff(classes, prepend=-1) != 0))
    characters = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(frames)))
    return np.lexsort((-region, characters))[starts]
