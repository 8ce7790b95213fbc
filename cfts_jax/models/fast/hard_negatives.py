"""Mining hard negatives: places that the model takes for text, where the labels have none."""

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, ILLEGIBLE, Label, Sample, Source
from cfts_jax.models.loading import decoding_of, open_backend
from cfts_jax.randomness import RandomGenerator
from cfts_jax.runtime.model_folders import Model
from cfts_jax.scoring.tally import Overlaps

WINDOW = (512, 768)  # the piece of each picture that is searched; one shape, so that JAX compiles once
SURE = 0.6
ONE_QUICK_SCALE = {"tallest": 1000, "enlarge_below": 0, "sure_score": 0}


class HardNegatives:
    def __init__(self, model: Model) -> None:
        self._engine = decoding_of(model, ONE_QUICK_SCALE).engine(open_backend(model), model.description.alphabet)
        self._pictures = self._found = 0

    def takes(self, source: Source) -> bool:
        return source.complete and source.tight and not source.synthetic

    def relabel(self, sample: Sample) -> list[Label]:
        self._pictures += 1
        if min(sample.image.shape[:2]) < WINDOW[0] / 2:
            return sample.labels
        rng = RandomGenerator(self._pictures)
        top, left = (
            rng.randint(0, max(0, side - size)) for side, size in zip(sample.image.shape, WINDOW, strict=False)
        )
        readings = self._engine.read(sample.image[top : top + WINDOW[0], left : left + WINDOW[1]])
        origin = np.array([left, top], np.float32)
        # What is surely read, however short, is more likely a gap in the labels, so it is taught neither way.
        suspects = [
            Label(
                ILLEGIBLE if each.score >= SURE else HARD_NEGATIVE,
                geometry.polygon_of(geometry.simplified(each.rails)) + origin,
            )
            for each in readings
        ]
        near_text = Overlaps(sample.labels, suspects).touching.sum(0)
        added = [suspect for suspect, near in zip(suspects, near_text, strict=True) if not near]
        self._found += sum(label.text == HARD_NEGATIVE for label in added)
        return sample.labels + added

    def figures(self) -> dict[str, float]:
        return {"hard negatives in a picture": self._found / max(self._pictures, 1)}
