"""ICDAR 2013's two detection protocols, which give credit for split and merged boxes."""

from collections.abc import Sequence

import numpy as np

from cfts_jax.annotation import Label
from cfts_jax.scoring.tally import Tally

LEAST_RECALL, LEAST_PRECISION, SPLIT_CREDIT = 0.8, 0.4, 0.8


def deteval(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    return _tally(truths, detections, count_touches=True)


def icdar2013(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    """The competition's own metric: DetEval without its conditions on how many boxes touch."""
    return _tally(truths, detections, count_touches=False)


def _tally(truths: Sequence[Label], detections: Sequence[Label], count_touches: bool) -> Tally:
    rows, columns = _boxes(truths)[:, None], _boxes(detections)[None]
    truth_sizes, detection_sizes = rows[..., 2:] - rows[..., :2], columns[..., 2:] - columns[..., :2]
    shared = (np.minimum(rows[..., 2:], columns[..., 2:]) - np.maximum(rows[..., :2], columns[..., :2])).clip(0).prod(2)
    recall, precision = shared / truth_sizes.prod(2), shared / detection_sizes.prod(2)
    cared = np.array([truth.legible for truth in truths], bool)
    counted = ~(precision[~cared] > LEAST_PRECISION).any(0)
    touched_by, touches = (shared[:, counted] > 0).sum(1), (shared[cared] > 0).sum(0)

    fits = (recall >= LEAST_RECALL) & (precision >= LEAST_PRECISION)
    apart = np.linalg.norm(rows[..., :2] + truth_sizes / 2 - columns[..., :2] - detection_sizes / 2, axis=2)
    close = 2 * apart < np.linalg.norm(truth_sizes, axis=2) + np.linalg.norm(detection_sizes, axis=2)
    most_for_a_pair, least_for_a_group = (1, 2) if count_touches else (np.inf, 0)
    lone_truths = cared & (fits.sum(1) == 1) & (touched_by <= most_for_a_pair)
    lone_detections = counted & (fits.sum(0) == 1) & (touches <= most_for_a_pair)
    pairs = fits & close & lone_truths[:, None] & lone_detections
    free_truths, free_detections = cared & ~pairs.any(1), counted & ~pairs.any(0)
    recalled = confirmed = float(pairs.sum())

    for row in np.flatnonzero(free_truths & (touched_by >= least_for_a_group)):
        pieces = free_detections & (precision[row] >= LEAST_PRECISION)
        if round(recall[row, pieces].sum(), 4) >= LEAST_RECALL:
            credit = 1 if pieces.sum() == 1 else SPLIT_CREDIT
            recalled, confirmed = recalled + credit, confirmed + credit * int(pieces.sum())
            free_truths[row], free_detections[pieces] = False, False
    for column in np.flatnonzero(free_detections & (touches >= least_for_a_group)):
        merged = free_truths & (recall[:, column] >= LEAST_RECALL)
        if round(precision[merged, column].sum(), 4) >= LEAST_PRECISION:
            recalled, confirmed = recalled + int(merged.sum()), confirmed + 1
            free_truths[merged] = False
    return Tally(recalled, int(cared.sum()), confirmed, int(counted.sum()))


def _boxes(labels: Sequence[Label]) -> np.ndarray:
    """Upright boxes. The protocol counts a box's last row and column of pixels as inside it."""
    return np.array([(*label.polygon.min(0), *label.polygon.max(0) + 1) for label in labels], float).reshape(-1, 4)
