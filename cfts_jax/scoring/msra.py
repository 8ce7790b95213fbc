"""The script that most papers score MSRA-TD500 with."""

from collections.abc import Sequence

import numpy as np

from cfts_jax.annotation import Label
from cfts_jax.scoring.tally import Overlaps, Tally


def msra(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    """Detections are not used up. A difficult line counts if it is found, and is forgiven if it is not."""
    found = (Overlaps(truths, detections).over_union() >= 0.5).any(1)
    cared = np.array([truth.legible for truth in truths], bool)
    return Tally(int(found.sum()), int((found | cared).sum()), int(found.sum()), len(detections))
