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
MISSING = 0.3  # for letters that a frame lacks
UNLIKENESS = 3  # for a text that has no character in common
SPACE = 3  # its votes, since spaces are far more often lost than made up


def stretches_of(track: Sequence[Sighting]) -> Iterator[Sequence[Sighting]]:
    """The changes that explain the readings at the least cost, by Viterbi's algorithm."""
    starts = [each.start for each in track]
    best: tuple[float, tuple[int, ...]] = (0, ())  # a cost, and the frames at which the text changed
    paths: dict[str, tuple[float, tuple[int, ...]]] = {}
    for index, sighting in enumerate(track):
        near = track[bisect_left(starts, sighting.start - REACH) : bisect_right(starts, sighting.start + REACH)]
        changed, weight = (best[0] + CHANGE, (*best[1], index)), min(sighting.end - sighting.start, CHANGE)
        paths = {each.letters: min(paths.get(each.letters, changed), changed) for each in near}
        paths = {text: (cost + weight * _misfit(sighting, text), cuts) for text, (cost, cuts) in paths.items()}
        best = min(paths.values())
    return (track[first:last] for first, last in pairwise((*best[1], len(track))))


def _misfit(sighting: Sighting, letters: str) -> float:
    if not (edits := Levenshtein.editops(sighting.letters, letters)):
        return 0
    doubt = max(MISSING if edit.tag == "insert" else sighting.letter_scores[edit.src_pos] ** SURENESS for edit in edits)
    return doubt + UNLIKENESS * sighting.score * len(edits) / max(len(letters), len(sighting.letters))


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
            weight = weight or votes[min(slot + 1, len(votes) - 2)][1]
            parts_words = vote == " " and pivot[(slot + 1) // 2 :][:1].isalnum()
            ballots[slot][vote] += weight * (SPACE if parts_words else 1)
    return " ".join("".join(max(ballot, key=ballot.__getitem__) for ballot in ballots).split()) or pivot
