"""Scoring against a picture's whole text: exact F1, the character error rate, and the pictures that are exact."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from cfts_jax.scoring.exact_f1 import shared_tokens, tokens
from cfts_jax.scoring.tally import Tally

Texts = Mapping[str, str]  # by picture

_LEADER = re.compile(r"\.{4,}")


@dataclass(frozen=True)
class TextTally:
    tokens: Tally = field(default_factory=Tally)
    edits: int = 0
    characters: int = 0
    exact_pictures: int = 0
    pictures: int = 0

    def __add__(self, other: "TextTally") -> "TextTally":
        return TextTally(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def character_error_rate(self) -> float:
        return self.edits / max(self.characters, 1)

    def as_figures(self) -> dict[str, object]:
        """Those beside exact F1."""
        return {"cer": self.character_error_rate, "exact_pictures": self.exact_pictures, "pictures": self.pictures}


def score_text(truth: str, read: str) -> TextTally:
    true_tokens, read_tokens = tokens(truth), tokens(read)
    truth, read = " ".join(true_tokens), " ".join(read_tokens)
    exact = _LEADER.sub(" ", truth).split() == _LEADER.sub(" ", read).split()
    edits = Levenshtein.distance(truth, read)
    return TextTally(shared_tokens(true_tokens, read_tokens), edits, len(truth), int(exact), pictures=1)


def score_texts(truths: Texts, results: Texts) -> TextTally:
    """A picture without a result counts as one in which nothing was found."""
    return sum((score_text(truth, results.get(name, "")) for name, truth in truths.items()), TextTally())
