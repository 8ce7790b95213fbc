"""The protocols by name, over whole sets."""

from collections.abc import Callable, Mapping, Sequence

from cfts_jax.annotation import Label
from cfts_jax.scoring import iou
from cfts_jax.scoring.deteval import deteval, icdar2013
from cfts_jax.scoring.exact_f1 import exact_f1
from cfts_jax.scoring.msra import msra
from cfts_jax.scoring.tally import Tally
from cfts_jax.scoring.word_f1 import word_f1

Labelled = Mapping[str, Sequence[Label]]

PROTOCOLS: dict[str, Callable[[Sequence[Label], Sequence[Label]], Tally]] = {
    "iou": iou.detection,
    "deteval": deteval,
    "icdar2013": icdar2013,
    "msra": msra,
    "end-to-end": iou.end_to_end,
    "word-spotting": iou.word_spotting,
    "word-f1": word_f1,
    "exact-f1": exact_f1,
}


def score(protocol: str, truths: Labelled, results: Labelled) -> Tally:
    """A picture without a result counts as one in which nothing was found."""
    return sum((PROTOCOLS[protocol](labels, results.get(name, [])) for name, labels in truths.items()), Tally())
