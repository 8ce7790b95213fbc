"""Counts that add up over pictures, and the overlaps that every protocol starts from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from cfts_jax.annotation import Label

COINCIDING = 0.3  # of the smaller outline


@dataclass(frozen=True)
class Tally:
    recalled: float = 0
    truths: int = 0
    confirmed: float = 0
    detections: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.recalled + other.recalled,
            self.truths + other.truths,
            self.confirmed + other.confirmed,
            self.detections + other.detections,
        )

    @property
    def precision(self) -> float:
        return self.confirmed / self.detections if self.detections else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.truths if self.truths else 0.0

    @property
    def hmean(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    def as_fractions(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "hmean": self.hmean}


class Overlaps:
    """Matrices with a row for each truth and a column for each detection."""

    def __init__(self, truths: Sequence[Label], detections: Sequence[Label]) -> None:
        rows, columns = _shapes(truths), _shapes(detections)
        self.truth_areas, self.detection_areas = shapely.area(rows)[:, None], shapely.area(columns)[None]
        row, column = shapely.STRtree(columns).query(rows, "intersects")
        self.touching = np.zeros((len(rows), len(columns)), bool)
        self.touching[row, column] = True
        self.shared = np.zeros(self.touching.shape)
        self.shared[row, column] = shapely.area(shapely.intersection(rows[row], columns[column]))

    def share_of(self, areas: np.ndarray) -> np.ndarray:
        return np.divide(self.shared, areas, out=np.zeros_like(self.shared), where=areas > 0)

    def coinciding(self) -> np.ndarray:
        return self.share_of(np.minimum(self.truth_areas, self.detection_areas)) > COINCIDING

    def over_union(self) -> np.ndarray:
        return self.share_of(self.truth_areas + self.detection_areas - self.shared)


def _shapes(labels: Sequence[Label]) -> np.ndarray:
    shapes = [(shapely.Polygon if len(label.polygon) > 2 else shapely.MultiPoint)(label.polygon) for label in labels]
    return shapely.make_valid(np.array(shapes, object))


def on_labels(truths: Sequence[Label], detections: Sequence[Label]) -> list[Label]:
    """The detections that lie on a label, for a set that labels only some of its text."""
    return [detections[index] for index in np.flatnonzero(Overlaps(truths, detections).coinciding().any(0)).tolist()]
