"""Finding a phrase in running text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from cfts_jax.wide_characters import WIDE

_TOKEN = re.compile(rf"[^\W{WIDE}]+|\S")
_BESIDE_WIDE = re.compile(f" (?=[{WIDE}])|(?<=[{WIDE}]) ")
_AS_TYPED = str.maketrans("‘’‚“”„–—−ı", "'''\"\"\"---i", "\u0307")  # casefolding İ leaves that dot


def matching_spans(words: Sequence[str], phrase: str, errors: int) -> list[tuple[int, int, int]]:
    """The first word, the word after the last, and the errors of each match. Words bring their own white space.

    A match neither begins nor ends within a run of letters and digits. Of those that overlap, the closest stands.
    In East Asian text it may begin anywhere, and spaces do not count, since line breaks add and hide them.
    """
    from rapidfuzz.distance import Levenshtein  # reading alone need not load it

    folded = [_folded(before[-1:] + word)[len(_folded(before[-1:])) :] for before, word in pairwise(["", *words])]
    phrase = _folded(" ".join(phrase.split()))
    text, word_ends = "".join(folded), list(accumulate(map(len, folded)))
    tokens = [token.span() for token in _TOKEN.finditer(text)]
    ends, candidates = [end for _, end in tokens], []
    for start, _ in tokens:
        usual = start + len(phrase)
        for end in ends[bisect_left(ends, usual - errors) : bisect_right(ends, usual + errors)]:
            if (distance := Levenshtein.distance(text[start:end], phrase, score_cutoff=errors)) <= errors:
                candidates.append((distance, start, end))
    taken, spans = bytearray(len(text)), []
    for distance, start, end in sorted(candidates):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            spans.append((bisect_right(word_ends, start), bisect_left(word_ends, end) + 1, distance))
    return sorted(spans)


def _folded(text: str) -> str:
    text = re.sub(" +", " ", _BESIDE_WIDE.sub("", text))
    return unicodedata.normalize("NFKC", text).casefold().translate(_AS_TYPED)
