"""The second look's decoding: from the reader's frames to words."""

import re

import numpy as np

from cfts_jax import geometry
from cfts_jax.arrays import Probabilities, Rails, Vector
from cfts_jax.decode import layout
from cfts_jax.decode.reading import Reading, caseless_confidence, sigmoid, softmax


def spot_characters(
    outputs: np.ndarray, alphabet: str, threshold: float
) -> tuple[Vector, Probabilities, Vector, Vector]:
    """Returns each character's frame, class probabilities and confidence, and each frame's chance of a missed one."""
    region = sigmoid(outputs[:, layout.READER_REGION])
    padded = np.concatenate([[0], region, [0]])
    before, after = padded[:-2], padded[2:]
    # A peak is a character. So is any sure frame, since narrow letters can sit on neighbouring frames.
    peaks = (region >= before) & (region > after) & (region + np.maximum(before, after) > threshold)
    frames = np.flatnonzero(peaks | (region > 0.5))
    probabilities = softmax(outputs[frames, layout.READER_CLASSES])
    doubts = region.copy()
    if not len(frames):
        return frames, probabilities, region[frames], doubts
    for shift in (-1, 0, 1):
        doubts[(frames + shift).clip(0, len(region) - 1)] = 0
    classes = probabilities.argmax(1)
    starts = np.flatnonzero(np.concatenate([[True], (np.diff(frames) > 1) | (np.diff(classes) != 0)]))
    weights = region[frames]
    mass = np.add.reduceat(weights, starts)
    probabilities = np.add.reduceat(probabilities * weights[:, None], starts) / mass[:, None]
    presence = np.maximum.reduceat(1 - (1 - weights) * (1 - before[frames]) * (1 - after[frames]), starts)
    centres = np.add.reduceat((frames + 0.5) * weights, starts) / mass
    return centres, probabilities, presence * caseless_confidence(probabilities, alphabet), doubts


def words_in_strip(outputs: np.ndarray, rails: Rails, margin: float, alphabet: str, threshold: float) -> list[Reading]:
    """The strip's frames span the rails, and `margin` pixels of the picture past each end."""
    frames, probabilities, confidences, doubts = spot_characters(outputs, alphabet, threshold)
    text = "".join([alphabet[index] for index in probabilities.argmax(1).tolist()])
    length = geometry.distances_along(rails)[-1]
    frame_length = (length + 2 * margin) / len(outputs)
    distances = frames * frame_length - margin
    points = geometry.rungs_at(rails, distances).mean(0)
    height = geometry.height_of(rails)
    readings = []
    for word in re.finditer(r"\S+", text):
        first, last = word.start(), word.end() - 1
        pitch = (distances[last] - distances[first]) / (last - first) if last > first else 0.6 * height
        start = _edge(distances[first], -pitch, distances[first - 1] if first else None, 0)
        end = _edge(distances[last], pitch, distances[last + 1] if last + 1 < len(text) else None, length)
        nearby = doubts[max(0, int((start + margin) / frame_length)) : int((end + margin) / frame_length) + 1]
        span = slice(first, last + 1)
        score = float(confidences[span].prod() * (1 - nearby).prod())
        readings.append(Reading(word[0], score, geometry.section(rails, start, end), points[span], probabilities[span]))
    return readings


def _edge(character: float, pitch: float, space: float | None, run_end: float) -> float:
    """Where a word stops, past its outermost character. `pitch` is signed, pointing outward."""
    if space is None:
        return character + pitch * min(max((run_end - character) / pitch, 0.45), 1.3)
    return character + pitch * min(max((space - character) / pitch, 0.45), 0.7)


def upside_down_chance(outputs: np.ndarray) -> float:
    return float(sigmoid(outputs[:, layout.READER_UPSIDE_DOWN]).mean())
