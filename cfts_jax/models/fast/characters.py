"""Spotting characters in the reader's frames."""

from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax.activations import sigmoid, softmax
from cfts_jax.arrays import Probabilities, Vector
from cfts_jax.models.fast import layout
from cfts_jax.text.alphabet import UNSPELLED

WORTH_CLASSIFYING = 0.03  # the least region value of a frame
SURE_FRAME = 0.5  # such a frame is a character even beside a higher one, since narrow letters can be neighbours
SMOOTHING, UNSPELLED_PITCH = 5, 3  # in frames


@dataclass(frozen=True, eq=False)
class Characters:
    frames: Vector  # where each stands in the row
    probabilities: Probabilities
    presence: Vector  # the chance that it is there, with no space missed before it
    after_space: np.ndarray
    doubts: Vector  # for each frame, the chance that it holds a character that was not spotted


def spot_characters(
    outputs: np.ndarray, in_strip: np.ndarray, alphabet: str, thresholds: tuple[float, float]
) -> Characters:
    """`thresholds` are the probabilities at which a character and a space are taken to be there.

    A stretch in a script that the model cannot spell becomes a word of that script's one class.
    """
    character_threshold, space_threshold = thresholds
    region = sigmoid(outputs[:, layout.READER_REGION]) * in_strip
    candidates = np.flatnonzero(region > WORTH_CLASSIFYING)
    probabilities = softmax(outputs[candidates, layout.READER_CLASSES])

    # These are not characters to spot: their shares of the region are counted apart.
    apart = [alphabet.index(each) for each in " " + UNSPELLED if each in alphabet]
    shares = np.zeros((len(region), len(apart)), np.float32)
    shares[candidates] = region[candidates, None] * probabilities[:, apart]
    probabilities[:, apart] = 0
    region -= shares.sum(1)
    spaces, foreign = shares[:, 0], cv2.blur(shares[:, 1:].sum(1)[None], (SMOOTHING, 1))[0] * in_strip
    region *= foreign < SURE_FRAME

    padded = np.concatenate([[0], region, [0]])
    before, after = padded[:-2], padded[2:]
    peaks = (region >= before) & (region > after) & (region + np.maximum(before, after) > character_threshold)
    spotted = np.flatnonzero((peaks | (region > SURE_FRAME))[candidates])
    fired = candidates[spotted]
    surest = _surest_of_each_character(fired, probabilities.argmax(1)[spotted], region[fired])
    frames, probabilities = fired[surest], probabilities[spotted[surest]]
    probabilities /= probabilities.sum(1, keepdims=True) + 1e-12

    left, here, right = before[frames], region[frames], after[frames]
    centres = frames + 0.5 + (right - left) / (left + here + right)
    gaps = np.diff(spaces.cumsum()[frames], prepend=0)
    after_space = gaps > space_threshold
    presence = (1 - (1 - left) * (1 - here) * (1 - right)) * np.where(after_space, 1, 1 - gaps)

    # Frames that fired, and those beside a character, are accounted for. `padded` is one frame ahead.
    doubts = padded.copy()
    doubts[np.concatenate([frames, frames + 2, fired + 1])] = 0
    found = Characters(centres, probabilities, presence, after_space, doubts[1:-1])
    if len(places := np.flatnonzero(foreign >= SURE_FRAME)[::UNSPELLED_PITCH]):
        classes = np.array(apart[1:])[shares[places, 1:].argmax(1)]
        return _with_unspelled(found, places, classes, foreign[places])
    return found


def _with_unspelled(found: Characters, frames: np.ndarray, classes: np.ndarray, presence: Vector) -> Characters:
    order = np.argsort(np.concatenate([found.frames, frames + 0.5]))

    def merged(spelled: np.ndarray, unspelled: np.ndarray) -> np.ndarray:
        return np.concatenate([spelled, unspelled])[order]

    probabilities = (classes[:, None] == np.arange(found.probabilities.shape[1])).astype(np.float32)
    is_unspelled = order >= len(found.frames)
    after_space = merged(found.after_space, np.zeros(len(frames), bool)) | np.diff(is_unspelled, prepend=False)
    places = merged(found.frames, frames + 0.5)
    return Characters(
        places, merged(found.probabilities, probabilities), merged(found.presence, presence), after_space, found.doubts
    )


def _surest_of_each_character(frames: np.ndarray, classes: np.ndarray, region: Vector) -> np.ndarray:
    """Neighbouring frames of one class are one character. Returns indices into `frames`."""
    starts = np.flatnonzero((np.diff(frames, prepend=-2) > 1) | (np.diff(classes, prepend=-1) != 0))
    characters = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(frames)))
    return np.lexsort((-region, characters))[starts]
