"""Mining hard negatives: places that the model takes for text, where the labels have none."""

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, Label, Sample, Source
from cfts_jax.models.loading import decoding_of, open_backend
from cfts_jax.randomness import RandomGenerator
from cfts_jax.runtime.model_folders import Model
from cfts_jax.scoring.tally import Overlaps

WINDOW = (512, 768)  # the piece of each picture that is searched; one shape, so that JAX compiles once
ONE_QUICK_SCALE = {"tallest": 1000, "enlarge_below": 0, "sure_score": 0}


class HardNegatives:
    def __init__(self, model: Model) -> None:
        self._engine = decoding_of(model, ONE_QUICK_SCALE).engine(open_backend(model), model.description.alphabet)
        self._pictures = self._found = 0

    def takes(self, source: Source) -> bool:
        return source.complete and not source.synthetic

    def relabel(self, sample: Sample) -> list[Label]:
        self._pictures += 1
        if min(sample.image.shape[:2]) < WINDOW[0] / 2:
            return sample.labels
        rng = RandomGenerator(self._pictures)
        top, left = (
            rng.randint(0, max(0, side - size)) for side, size in zip(sample.image.shape, WINDOW, strict=False)
        )
        readings = self._engine.read(sample.image[top : top + WINDOW[0], left : left + WINDOW[1]])
        # A surely read word is more likely a gap in the labels.
        suspects = [
            Label(
                HARD_NEGATIVE, geometry.polygon_of(geometry.simplified(each.rails)) + np.array([left, top], np.float32)
            )
            for each in readings
            if len(each.text) < 3 or each.score < 0.4
        ]
        near_text = Overlaps(sample.labels, suspects).touching.sum(0)
        hard_negatives = [suspect for suspect, near in zip(suspects, near_text, strict=True) if not near]
        self._found += len(hard_negatives)
        return sample.labels + hard_negatives

    def figures(self) -> dict[str, float]:
        return {"hard negatives in a picture": self._found / max(self._pictures, 1)}
