"""How far a model can be trusted: what its scores mean, its signs and plates, and what it owns up to not reading.

python -m benchmarks.trust --data DATA --validation VALIDATION, with the folders that `preparation` makes.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from cfts_jax import Result, Spotter, geometry
from cfts_jax.annotation import Label
from cfts_jax.augment.degrading import degrade
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.entries import Entry
from cfts_jax.evaluation.tables import markdown
from cfts_jax.formats.results import labels_of
from cfts_jax.inputs.images import images_in, load_image
from cfts_jax.randomness import RandomGenerator
from cfts_jax.scoring.tally import Overlaps, Tally
from cfts_jax.scoring.word_f1 import word_f1
from cfts_jax.synth.assets import gather_assets
from cfts_jax.synth.plates import set_plate
from cfts_jax.text.alphabet import ASCII, OTHER_SCRIPT, QUOTES_AND_DASHES
from cfts_jax.text.linking import chains_of
from cfts_jax.text.scripts import stand_in

SURE = 0.9
PHOTOGRAPHS = ("icdar2013", "icdar2015", "totaltext", "mlt")
PLATES = 300

Read = tuple[list[Label], Result]
Figure = tuple[str, float, float]  # its name, its count, and the count that it is a share of


def _read(spotter: Spotter, entries: Sequence[Entry]) -> list[Read]:
    return [(entry.labels(), spotter.read(load_image(entry.image, as_displayed=False))) for entry in entries]


def _exact(truths: Sequence[Label], words: Sequence[Label]) -> Tally:
    """A word counts if it has the very text of a label that it touches. One on an ignored region is left out."""
    overlaps = Overlaps(truths, words)
    same = np.array([[truth.text == word.text for word in words] for truth in truths], bool).reshape(
        len(truths), len(words)
    )
    right = (same & overlaps.touching).any(0)
    excused = overlaps.coinciding()[[not truth.legible for truth in truths]].any(0)
    return Tally(right.sum(), sum(truth.legible for truth in truths), right.sum(), (right | ~excused).sum())


def _scores(
    kind: str, reads: list[Read], tally: Callable[[Sequence[Label], Sequence[Label]], Tally]
) -> Iterator[Figure]:
    every, sure = Tally(), Tally()
    for truths, result in reads:
        words = labels_of(result)
        every += tally(truths, words)
        sure += tally(truths, [label for label, word in zip(words, result.words, strict=True) if word.score >= SURE])
    yield f"{kind}: right, of the words that score {SURE}", sure.confirmed, sure.detections
    yield f"{kind}: scoring {SURE}, of the right words", sure.confirmed, every.confirmed


def _quotes_and_dashes(reads: list[Read]) -> Iterator[Figure]:
    right = count = 0
    for truths, result in reads:
        for truth, on in zip(truths, Overlaps(truths, labels_of(result)).coinciding(), strict=True):
            read = "".join(word.text for word, touches in zip(result.words, on, strict=True) if touches)
            for sign in set(truth.text) & set(QUOTES_AND_DASHES):
                right, count = right + min(read.count(sign), truth.text.count(sign)), count + truth.text.count(sign)
    yield "Print: typographic quotes and dashes exact", right, count


def _other_scripts(reads: list[Read]) -> Iterator[Figure]:
    """Of each line, the words that are wholly in such a script."""
    listed = worded = count = 0.0
    for truths, result in reads:
        foreign = [each for each in truths if {stand_in(c) for c in each.text if c.isalnum()} == {OTHER_SCRIPT}]
        unread = Overlaps(foreign, [Label("", np.array(polygon, np.float32)) for polygon in result.unread])
        outlined = unread.touching.sum(1) > 0
        read = Overlaps(foreign, labels_of(result)).coinciding().sum(1) > 0
        for line in chains_of([geometry.rails_of(each.polygon) for each in foreign]):
            listed, worded, count = listed + (outlined[line].mean() > 0.5), worded + read[line].any(), count + 1
    yield "Lines in Arabic, Hebrew, Devanagari and Thai: listed as unread", listed, count
    yield "Those lines: giving a word", worded, count


def _plates(spotter: Spotter, fonts: Path) -> Iterator[Figure]:
    """The whole number must be read, spaces and hyphens aside."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    rng, writer, right = RandomGenerator("plates"), gather_assets(ASCII, [fonts], system=False).writer(ASCII), 0
    for _ in range(PLATES):
        plate = set_plate(rng, writer)
        corners = geometry.box_polygon(0, 0, *plate.ink.shape[::-1])
        seen = (corners + 5 * rng.noise((4, 2)).clip(-2, 2)) * rng.uniform(0.55, 1.2) + (60, 90)
        ink = cv2.warpPerspective(plate.ink, cv2.getPerspectiveTransform(corners, seen.astype(np.float32)), (480, 280))
        paper, colour = rng.uniform(170, 250) - 0.2 * rng.colour(), 0.3 * rng.colour()
        image = (paper + ink[..., None] / 255 * (colour - paper)).astype(np.uint8)
        right += plain(spotter.read(degrade(rng, image, 1.4)).text) == plain(plate.text)
    yield "Drawn number plates exact", right, PLATES


def figures(spotter: Spotter, data: Path, validation: Path) -> Iterator[Figure]:
    screens = {each.source.name: each.entries for each in find_data_sets(validation / "screens")}
    foreign = screens.pop("foreign")
    unseen = _read(spotter, [each for entries in screens.values() for each in entries if "unseen" in each.image.name])
    yield from _scores("Print", unseen, _exact)
    yield from _quotes_and_dashes(unseen)
    held_out = [entry for name in PHOTOGRAPHS for entry in find_data_sets(data / name)[0].split("validation")]
    yield from _scores("Photographs", _read(spotter, held_out), word_f1)
    yield from _other_scripts(_read(spotter, foreign))
    yield from _plates(spotter, validation / "fonts")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.trust", description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--validation", type=Path, required=True)
    parser.add_argument("--backgrounds", type=Path, help="photographs without text, on which to count what is reported")
    options = parser.parse_args()
    spotter = Spotter(options.model)
    rows = [
        (name, 100 * part / max(whole, 1), f"{whole:,.0f}")
        for name, part, whole in figures(spotter, options.data, options.validation)
    ]
    print(markdown([("", "%", "Of"), *rows]))
    if options.backgrounds:
        results = list(spotter.read_many(images_in(options.backgrounds)))
        words, unread = sum(len(each.words) for each in results), sum(len(each.unread) for each in results)
        print(f"\nOn {len(results)} backgrounds: {words} words, and {unread} outlines of unread text")


if __name__ == "__main__":
    main()
