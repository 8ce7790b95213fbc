"""A lexicon's entries within text that does not set its words apart, or that adds particles to them."""

from collections import defaultdict
from collections.abc import Iterable

from cfts_jax.text.reading import Reading


class Phrases:
    """`prior` is the odds that an entry is printed, against a given unlisted spelling."""

    def __init__(self, entries: Iterable[str], prior: float, most_edits: float) -> None:
        self._prior, self._most_edits = prior, most_edits
        self._places: dict[str, list[tuple[str, int]]] = defaultdict(list)  # of each character in the entries
        for entry in entries:
            for offset, character in enumerate(entry):
                self._places[character].append((entry, offset))

    def respelled(self, reading: Reading, alphabet: str) -> str | None:
        """With each entry that the reader's runners-up make likelier than what it read. None if it holds no entry."""
        text, classes = reading.text, {character: index for index, character in enumerate(alphabet)}
        placed = {(at - offset, entry) for at, each in enumerate(text) for entry, offset in self._places.get(each, ())}
        candidates = []
        for start, entry in placed:
            if start < 0 or start + len(entry) > len(text):
                continue
            edits = [(at, each) for at, each in enumerate(entry, start) if each != text[at]]
            if len(edits) <= max(1, self._most_edits * len(entry)) and all(each in classes for _, each in edits):
                odds = self._prior
                for at, each in edits:
                    odds *= reading.probabilities[at, classes[each]] / reading.probabilities[at].max()
                candidates += [(odds, start, entry)] if odds > 1 else []
        spelled, taken = list(text), [False] * len(text)
        for _, start, entry in sorted(candidates, reverse=True):
            span = slice(start, start + len(entry))
            if not any(taken[span]):
                spelled[span], taken[span] = entry, [True] * len(entry)
        return "".join(spelled) if candidates else None
