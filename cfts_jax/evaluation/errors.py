"""Where a model's errors come from: by cause, and by the height, length and angle of the word."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from cfts_jax import geometry
from cfts_jax.annotation import Label, split_lines
from cfts_jax.evaluation.tables import markdown
from cfts_jax.scoring.protocols import Labelled
from cfts_jax.scoring.tally import Overlaps
from cfts_jax.scoring.word_f1 import fold

CAUSES = ("right", "misread", "merged", "split", "missed", "false")
OVERLAP = 0.4  # of the smaller outline, for two to be the same text


@dataclass(frozen=True)
class Outcome:
    picture: str
    cause: str
    label: Label  # the true word, or a false detection
    read: str

    @property
    def exact(self) -> bool:
        return self.cause == "right" and self.read == self.label.text

    @property
    def badness(self) -> float:
        """Large text that is far off is the least excusable."""
        wrong = 1 if self.cause == "false" else Levenshtein.normalized_distance(fold(self.read), fold(self.label.text))
        return wrong * math.sqrt(_height(self.label) * len(self.label.text))


def outcomes(truths: Labelled, results: Labelled) -> list[Outcome]:
    """Words of every length count here, with case and punctuation folded unless said otherwise."""
    return [
        each for key, labels in truths.items() for each in _outcomes(key, labels, split_lines(results.get(key, [])))
    ]


def _outcomes(picture: str, truths: Sequence[Label], words: Sequence[Label]) -> Iterator[Outcome]:
    overlaps = Overlaps(truths, words)
    covers = overlaps.share_of(np.minimum(overlaps.truth_areas, overlaps.detection_areas)) > OVERLAP
    free = np.ones(len(words), bool)
    for row, truth in enumerate(truths):
        if not fold(truth.text):
            continue
        touching, covering = (
            np.flatnonzero(overlaps.touching[row] & free).tolist(),
            np.flatnonzero(covers[row]).tolist(),
        )
        if same := [column for column in touching if fold(words[column].text) == fold(truth.text)]:
            free[same[0]] = False
            yield Outcome(picture, "right", truth, words[same[0]].text)
            continue
        merged = len(covering) == 1 and covers[:, covering[0]].sum() > 1
        cause = "merged" if merged else ("missed", "misread", "split")[min(len(covering), 2)]
        yield Outcome(picture, cause, truth, " ".join(words[column].text for column in covering))
    for column in np.flatnonzero(free & ~covers.any(0)).tolist():
        yield Outcome(picture, "false", words[column], words[column].text)


def _height(label: Label) -> float:
    return geometry.height_of(geometry.rails_of(label.polygon)) if len(label.polygon) > 3 else 0


def _tilt(label: Label) -> float:
    x, y = label.polygon[max(len(label.polygon) // 2 - 1, 0)] - label.polygon[0]
    return abs(math.degrees(math.atan2(y, x)))


MEASURES: dict[str, tuple[Callable[[Label], float], tuple[int, ...]]] = {
    "height": (_height, (12, 20, 40, 80)),
    "length": (lambda label: len(fold(label.text)), (3, 5, 8, 12)),
    "angle": (_tilt, (10, 30, 60, 120)),
}


def breakdown(found: Sequence[Outcome]) -> str:
    """Counts by cause. Recall is the share of true words read right; exact, with case and punctuation too."""
    groups: dict[str, list[Outcome]] = defaultdict(list, {"all": list(found)})
    for name, (measure, bounds) in MEASURES.items():
        titles = [f"{name} {low} to under {high}" for low, high in zip((0, *bounds), bounds, strict=False)]
        titles.append(f"{name} {bounds[-1]} or more")
        for outcome in sorted(found, key=lambda outcome: measure(outcome.label)):
            groups[titles[bisect(bounds, measure(outcome.label))]].append(outcome)
    rows: list[Sequence[object]] = [["", *CAUSES, "recall", "exact"]]
    for title, group in groups.items():
        counts = Counter(outcome.cause for outcome in group)
        true_words = max(len(group) - counts["false"], 1)
        exact = sum(outcome.exact for outcome in group)
        rows.append(
            [title, *(counts[cause] for cause in CAUSES), 100 * counts["right"] / true_words, 100 * exact / true_words]
        )
    return markdown(rows)
