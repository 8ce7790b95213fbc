"""How `paper` reads a picture: one pass, then boxes and characters from its maps."""

from dataclasses import dataclass, replace

import numpy as np

from cfts_jax.activations import softmax
from cfts_jax.arrays import Map, Points, Probabilities, Rgb
from cfts_jax.models.paper.boxes import STRIDE, Box, assemble_boxes
from cfts_jax.models.paper.spotting import Mode, spot_characters
from cfts_jax.resizing import padded, rescaled
from cfts_jax.runtime.backends import Backend
from cfts_jax.settings import check_range
from cfts_jax.text.reading import Reading, shape_confidence

MULTIPLE = 64
CROP_HEIGHT, CROP_CANVAS = 56, 640


@dataclass(frozen=True)
class Settings:
    longer_side: int = 2880
    low_text: float = 0.45
    link_threshold: float = 0.4
    text_threshold: float = 0.8
    spotting: Mode = "hybrid"
    large_text: float = 48.0  # pixels of the network's input
    peak_threshold: float = 0.5
    label_threshold: float = 0.6
    character_confidence: float = 0.35
    drop_unreadable: bool = True
    least_score: float = 0.0

    def __post_init__(self) -> None:
        check_range(self, 32, 8192, "longer_side")
        check_range(self, 0.001, 0.999, "low_text")
        check_range(self, 0, 1, "character_confidence", "least_score")

    def engine(self, backend: Backend, alphabet: str) -> "PaperEngine":
        return PaperEngine(backend, alphabet, self)


class PaperEngine:
    def __init__(self, backend: Backend, alphabet: str, settings: Settings) -> None:
        self._backend, self._alphabet, self.settings = backend, alphabet, settings

    def run(self, image: Rgb, scale: float | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The outputs, the two maps, and the size of a map cell in the picture."""
        view = rescaled(image, scale or self.settings.longer_side / max(image.shape[:2]))
        outputs = self._backend.run("spot", padded(view, (MULTIPLE, MULTIPLE))[None])
        maps = np.asarray(outputs[..., :2])[0, : -(-view.shape[0] // STRIDE), : -(-view.shape[1] // STRIDE)]
        return outputs, np.moveaxis(maps, 2, 0).copy(), STRIDE * np.divide(image.shape[1::-1], view.shape[1::-1])

    def heat_maps(self, image: Rgb) -> np.ndarray:
        return self.run(image)[1].clip(0, 1)

    def read(self, image: Rgb) -> list[Reading]:
        return self.decode(*self.run(image))

    def decode(self, outputs: np.ndarray, maps: np.ndarray, cell: np.ndarray) -> list[Reading]:
        settings, (region, affinity) = self.settings, maps
        boxes = assemble_boxes(region, affinity, settings.low_text, settings.link_threshold, settings.text_threshold)
        spotted = [self.spot(region, box) for box in boxes]
        classified = np.split(
            self._classify(outputs, np.concatenate([np.zeros((0, 2)), *spotted])), np.cumsum([len(p) for p in spotted])
        )
        readings = []
        for box, points, probabilities in zip(boxes, spotted, classified, strict=False):
            confidences = shape_confidence(probabilities, self._alphabet)
            sure = confidences >= settings.character_confidence
            if sure.any() or not settings.drop_unreadable:
                text = "".join(self._alphabet[index] for index in probabilities[sure].argmax(1))
                score = float(confidences.prod()) if text else 0.0
                readings.append(Reading(text, score, box.rails * cell, points[sure] * cell, probabilities[sure]))
        return readings

    def read_crop(self, image: Rgb) -> list[Reading]:
        """The crop is set on a canvas, at a size that the network knows well."""
        scale = min(CROP_HEIGHT / image.shape[0], CROP_CANVAS / image.shape[1])
        canvas = padded(rescaled(image, scale), (2 * MULTIPLE, CROP_CANVAS))
        readings = self.decode(*self.run(canvas, 1))
        return [replace(each, rails=each.rails / scale, points=each.points / scale) for each in readings]

    def spot(self, region: Map, box: Box) -> Points:
        settings = self.settings
        large = settings.large_text / STRIDE
        return spot_characters(region, box, settings.spotting, large, settings.peak_threshold, settings.label_threshold)

    def _classify(self, outputs: np.ndarray, points: Points) -> Probabilities:
        """Equation 2."""
        # Padded to a power of two, so that JAX compiles only a few times.
        columns, rows = np.pad(points.astype(int), ((0, 2 ** len(points).bit_length() - len(points)), (0, 0))).T
        features = np.asarray(outputs[0, rows, columns])[None, None, :, 2:]
        return softmax(np.asarray(self._backend.run("classify", features))[0, 0, : len(points)])
