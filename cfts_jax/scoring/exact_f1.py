"""Exact F1: are the words right to the last sign? Case, punctuation and short words count; places and order do not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from cfts_jax.annotation import Label, text_of
from cfts_jax.scoring.tally import Overlaps, Tally

_PLAIN = {
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2013\u2014\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u00ad\u200b"), ""),
}
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3]")  # each is a token of its own


def tokens(text: str) -> list[str]:
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text).translate(_PLAIN)).split()


def exact_f1(truths: Sequence[Label], detections: Sequence[Label]) -> Tally:
    """A detection that lies on an ignored region, and on no word, is left out."""
    legible = [truth.legible for truth in truths]
    on = Overlaps(truths, detections).coinciding()
    counted = [detections[index] for index in np.flatnonzero(on[legible].any(0) | ~on.any(0)).tolist()]
    return shared_tokens(tokens(text_of(compress(truths, legible))), tokens(text_of(counted)))


def shared_tokens(wanted: Sequence[str], read: Sequence[str]) -> Tally:
    right = (Counter(wanted) & Counter(read)).total()
    return Tally(right, len(wanted), right, len(read))
