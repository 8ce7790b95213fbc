"""Where the text of a track truly changes, and what its frames agree that it says."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from cfts_jax.formats.subtitles.tracks import Sighting

# Evidence is counted in seconds of a word that is surely read otherwise.
CHANGE = 0.3  # what it takes to believe in a change; also the most that one frame counts for
REACH = 1.0  # seconds from its last reading, for which a text is still considered
SURENESS = 4  # the power of a word's score: a misreading lasts as long as its background, but is seldom sure
MISSING_WORD = 0.3
UNLIKENESS = 3  # for a text that has no character in common


def stretches_of(track: Sequence[Sighting]) -> Iterator[Sequence[Sighting]]:
    """The changes that explain the readings at the least cost, by Viterbi's algorithm."""
    starts = [each.start for each in track]
    best: tuple[float, tuple[int, ...]] = (0, ())  # a cost, and the frames at which the text changed
    paths: dict[tuple[str, ...], tuple[float, tuple[int, ...]]] = {}
    for index, sighting in enumerate(track):
        near = track[bisect_left(starts, sighting.start - REACH) : bisect_right(starts, sighting.start + REACH)]
        changed, weight = (best[0] + CHANGE, (*best[1], index)), min(sighting.end - sighting.start, CHANGE)
        paths = {each.words: min(paths.get(each.words, changed), changed) for each in near}
        paths = {words: (cost + weight * _misfit(sighting, words), cuts) for words, (cost, cuts) in paths.items()}
        best = min(paths.values())
    return (track[first:last] for first, last in pairwise((*best[1], len(track))))


def _misfit(sighting: Sighting, words: tuple[str, ...]) -> float:
    if sighting.words == words:
        return 0
    edits = Levenshtein.editops(sighting.words, words)
    doubt = max(MISSING_WORD if edit.tag == "insert" else sighting.scores[edit.src_pos] ** SURENESS for edit in edits)
    return doubt + UNLIKENESS * sighting.score * Levenshtein.normalized_distance(sighting.text, " ".join(words))


def voted_text(sightings: Sequence[Sighting]) -> str:
    """Character by character, along the commonest reading; so it can be right where no single frame is."""
    pivot = Counter(each.text for each in sightings).most_common(1)[0][0]
    # The even slots are the gaps around the pivot's characters.
    ballots: list[dict[str, float]] = [defaultdict(float) for _ in range(2 * len(pivot) + 1)]
    for each in sightings:
        text = each.text
        weights = [score**2 for word, score in zip(each.words, each.scores, strict=True) for _ in f"{word} "]
        votes = [("", 0.0)] * len(ballots)
        for tag, first, last, source, source_end in Levenshtein.opcodes(pivot, text).as_list():
            if tag == "insert":
                votes[2 * first] = text[source:source_end], weights[source]
            for at in range(first, last):
                place = source if tag == "delete" else source + at - first
                votes[2 * at + 1] = "" if tag == "delete" else text[place], weights[place]
        for slot, (vote, weight) in enumerate(votes):
            # Where it has nothing in a gap, it is as sure of that as of the character beside it.
            ballots[slot][vote] += weight or votes[min(slot + 1, len(votes) - 2)][1]
    return " ".join("".join(max(ballot, key=ballot.__getitem__) for ballot in ballots).split()) or pivot
