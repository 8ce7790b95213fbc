"""How `pelee-text` reads a picture: quadrilaterals at one scale or several, then CRNN on each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from cfts_jax import geometry
from cfts_jax.activations import sigmoid, softmax
from cfts_jax.arrays import Grey, Quads, Rails, Rgb, Vector
from cfts_jax.errors import InputError
from cfts_jax.models.pelee_text import ctc, priors
from cfts_jax.models.pelee_text.suppression import suppress
from cfts_jax.runtime.backends import Backend
from cfts_jax.settings import check_range
from cfts_jax.strips import rails_of_crop, remap_along, standardise
from cfts_jax.text.reading import Reading

MULTIPLE, LONGEST_SIDE = 64, 4096
MOST_CANDIDATES = 20_000  # at one scale; a dense page has a few for each word
WORDS_AT_ONCE = 8  # the one shape that the recogniser is compiled and exported for


@dataclass(frozen=True)
class Settings:
    sides: tuple[int, ...] = (768,)  # the picture is stretched to a square of each
    detection_score: float = 0.6
    scale_overlap: float = 0.5  # of the suppression within each scale
    final_overlap: float = 0.2  # and of the one across them
    expansion: float = 1 / 6  # of a box's height, on every side, before it is read
    least_score: float = 0.45

    def __post_init__(self) -> None:
        check_range(self, 0, 1, "detection_score", "scale_overlap", "final_overlap", "expansion", "least_score")
        allowed = range(priors.LEAST_SIDE, LONGEST_SIDE + 1, MULTIPLE)
        if not self.sides or not all(isinstance(side, int) and side in allowed for side in self.sides):
            raise InputError(
                f"sides takes multiples of {MULTIPLE} from {allowed[0]} to {allowed[-1]}, not {self.sides}"
            )

    def engine(self, backend: Backend, alphabet: str) -> "PeleeTextEngine":
        return PeleeTextEngine(backend, alphabet, self)


def fused_score(detection: float, recognition: float) -> float:
    """The logarithm of equation 2, which ranks words alike and runs from 0 to 1."""
    return math.log(2 * math.exp(detection + recognition) / (math.exp(detection) + math.exp(recognition)))


class PeleeTextEngine:
    def __init__(self, backend: Backend, alphabet: str, settings: Settings) -> None:
        self._backend, self._alphabet, self.settings = backend, alphabet, settings

    def read(self, image: Rgb) -> list[Reading]:
        """Every box, even one in which nothing is read."""
        quads, scores = self.detect(image)
        return list(self._recognise(image, [geometry.rails_of(quad) for quad in quads], scores))

    def read_crop(self, image: Rgb) -> list[Reading]:
        return [each for each in self._recognise(image, [rails_of_crop(image)], np.ones(1)) if each.text]

    def heat_maps(self, image: Rgb) -> np.ndarray:
        """The region is the best score of the priors that are centred in each cell. There is no affinity."""
        side, stride = self.settings.sides[0], priors.LEVELS[0].stride
        columns, rows = (priors.prior_boxes(side, side)[:, :2].clip(max=side - 1) // stride).astype(int).T
        region = np.zeros((side // stride,) * 2, np.float32)
        np.maximum.at(region, (rows, columns), self._run(image, side)[1])
        return np.stack([region, np.zeros_like(region)])

    def detect(self, image: Rgb) -> tuple[Quads, Vector]:
        found = [self._detect_at(image, side) for side in self.settings.sides]
        quads, scores = (np.concatenate(each) for each in zip(*found, strict=True))
        kept = suppress(quads, scores, self.settings.final_overlap)
        return quads[kept], scores[kept]

    def _detect_at(self, image: Rgb, side: int) -> tuple[Quads, Vector]:
        outputs, scores = self._run(image, side)
        chosen = np.flatnonzero(scores >= self.settings.detection_score)
        chosen = chosen[np.argsort(-scores[chosen], kind="stable")[:MOST_CANDIDATES]]
        quads = priors.decode(outputs[chosen], priors.prior_boxes(side, side)[chosen])
        kept = suppress(quads, scores[chosen], self.settings.scale_overlap)
        return quads[kept] * np.divide(image.shape[1::-1], side, dtype=np.float32), scores[chosen][kept]

    def _run(self, image: Rgb, side: int) -> tuple[np.ndarray, Vector]:
        shrinks = min(image.shape[:2]) > side
        view = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
        outputs = np.asarray(self._backend.run("detect", view[None]))[0, 0]
        background, text = outputs[:, priors.CLASSES].T
        return outputs, sigmoid(text - background)

    def _recognise(self, image: Rgb, boxes: list[Rails], scores: Vector) -> Iterator[Reading]:
        for start in range(0, len(boxes), WORDS_AT_ONCE):
            some = boxes[start : start + WORDS_AT_ONCE]
            words = np.zeros((WORDS_AT_ONCE, ctc.WORD_HEIGHT, ctc.WORD_WIDTH, 1), np.uint8)
            words[: len(some), ..., 0] = [self._cut(image, rails) for rails in some]
            frames = softmax(np.asarray(self._backend.run("recognise", words))[:, 0])
            yield from map(self._reading, some, scores[start:].tolist(), frames, strict=False)

    def _span(self, rails: Rails) -> tuple[float, float]:
        margin = self.settings.expansion * geometry.height_of(rails)
        return -margin, geometry.distances_along(rails)[-1] + margin

    def _cut(self, image: Rgb, rails: Rails) -> Grey:
        word = remap_along(image, rails, self._span(rails), self.settings.expansion, (ctc.WORD_HEIGHT, ctc.WORD_WIDTH))
        return standardise(cv2.cvtColor(word, cv2.COLOR_RGB2GRAY))

    def _reading(self, rails: Rails, detection: float, frames: np.ndarray) -> Reading:
        peaks, probabilities = ctc.best_path(frames)
        classes = probabilities.argmax(1)
        text = "".join(self._alphabet[index] for index in classes)
        score = fused_score(detection, ctc.word_probability(frames, classes)) if text else 0.0
        points = geometry.rungs_at(rails, np.linspace(*self._span(rails), ctc.FRAMES)[peaks]).mean(0)
        return Reading(text, score, rails, points, probabilities)
