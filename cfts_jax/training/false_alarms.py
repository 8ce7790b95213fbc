"""Self-labelling for `fast`: what the model takes for text, where the labels have none, becomes a decoy to train on."""

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import DECOY, Label, Sample
from cfts_jax.data.chance import Chance
from cfts_jax.runtime.models import Model
from cfts_jax.scoring.tally import Overlaps
from cfts_jax.spotter import Spotter

WINDOW = (512, 768)  # the part of each picture that is searched; one shape, so that JAX compiles once


class FalseAlarms:
    def __init__(self, model: Model) -> None:
        self._engine = Spotter(model.folder, settings={"tallest": 1000, "enlarge_below": 0, "sure_score": 0}).engine
        self._pictures = self._found = 0

    def relabel(self, sample: Sample) -> list[Label]:
        self._pictures += 1
        if min(sample.image.shape[:2]) < WINDOW[0] / 2:
            return sample.labels
        chance = Chance(self._pictures)
        top, left = (
            chance.randint(0, max(0, side - size)) for side, size in zip(sample.image.shape, WINDOW, strict=False)
        )
        readings = self._engine.read(sample.image[top : top + WINDOW[0], left : left + WINDOW[1]])
        # A surely read word is more likely a gap in the labels.
        suspects = [
            Label(DECOY, geometry.polygon_of(geometry.simplified(each.rails)) + np.array([left, top], np.float32))
            for each in readings
            if len(each.text) < 3 or each.score < 0.4
        ]
        near_text = Overlaps(sample.labels, suspects).touching.sum(0)
        decoys = [suspect for suspect, near in zip(suspects, near_text, strict=True) if not near]
        self._found += len(decoys)
        return sample.labels + decoys

    def figures(self) -> dict[str, float]:
        return {"false alarms in a picture": self._found / max(self._pictures, 1)}
