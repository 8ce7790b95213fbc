"""The ICDAR 2015 protocols, which pair boxes by intersection over union: detection, end-to-end, word spotting."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.scoring.tally import Overlaps, Tally

SPECIAL = "!?.:,*\"()·[]/'"
_SPOTTABLE = re.compile("[-a-zA-Z\u00c0-\u01bf\u01c4-\u027f\u0386-\u03ff]{3,}")


def detection(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    return _tally(truths, detections, lambda _truth, _read: True)


def end_to_end(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    def right(truth: str, read: str) -> bool:
        starts = (0, 1) if truth[:1] in SPECIAL else (0,)
        ends = (None, -1) if truth[-1:] in SPECIAL else (None,)
        return any(read == truth[start:end] for start in starts for end in ends)

    return _tally(truths, detections, right)


def word_spotting(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    return _tally([Label(_spotting_target(truth.text), truth.polygon) for truth in truths], detections, str.__eq__)


def _spotting_target(text: str) -> str:
    text = re.sub(r"'[sS]\Z", "", text).strip("-")
    text = text.translate(dict.fromkeys(map(ord, SPECIAL), " ")).strip()
    return text if _SPOTTABLE.fullmatch(text) and not set(text) & set("\u00d7\u00f7") else ILLEGIBLE


def _tally(truths: Sequence[Label], detections: Sequence[Label], right: Callable[[str, str], bool]) -> Tally:
    overlaps = Overlaps(truths, detections)
    cared = np.array([truth.legible for truth in truths], bool)
    counted = ~(overlaps.share_of(overlaps.detection_areas)[~cared] > 0.5).any(0)
    fits = overlaps.over_union() > 0.5
    free, hits = counted.copy(), 0
    for row in np.flatnonzero(cared).tolist():
        # The first box that fits is used up, even if its text is wrong.
        for column in np.flatnonzero(fits[row] & free)[:1].tolist():
            free[column] = False
            hits += right(truths[row].text.upper(), detections[column].text.upper())
    return Tally(hits, int(cared.sum()), hits, int(counted.sum()))
