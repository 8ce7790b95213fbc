"""Scoring the model in training as a user would run it, on each source's held-out pictures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cfts_jax.annotation import Label, Sample, Source, split_lines
from cfts_jax.arrays import Rgb
from cfts_jax.data.pack import Pack
from cfts_jax.formats.results import labels_of
from cfts_jax.models.loading import ModelName
from cfts_jax.pictures import draw_words, heat_picture
from cfts_jax.randomness import RandomGenerator
from cfts_jax.scoring.protocols import PROTOCOLS
from cfts_jax.scoring.tally import Tally, on_labels
from cfts_jax.spotter import Spotter
from cfts_jax.synth.scenes import draw_scored_scene

MOST_PICTURES = 100  # of each source
DRAWN = Source("synthetic")
DRAWN_PICTURES = 16
SHOWN = 3
TITLES = {"word-f1": "word F1", "exact-f1": "exact F1", "iou": "detection H-mean"}

Scores = dict[str, float]  # by protocol


@dataclass(frozen=True)
class Report:
    overall: Scores  # over the user's own sources, if there are any
    by_source: dict[str, Scores]
    pictures: dict[str, Rgb]

    def __str__(self) -> str:
        sources = [f"  {name}: {_in_words(scores)}" for name, scores in self.by_source.items()]
        return "\n".join([_in_words(self.overall), *(sources if len(sources) > 1 else [])])


def _in_words(scores: Scores) -> str:
    return ", ".join(f"{TITLES[protocol]} {100 * score:.1f}" for protocol, score in scores.items())


def validate(model: ModelName, pack: Pack, alphabet: str) -> Report:
    spotter, pictures = Spotter(model), {}
    tallies: dict[Source, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))
    for index, (source, sample) in enumerate(validation_samples(pack, alphabet)):
        result, boxes = spotter.words_and_boxes(spotter.readings(sample.image), sample.image)
        for protocol, tally in _tallies(source, sample.labels, labels_of(result), labels_of(boxes)).items():
            tallies[source][protocol] += tally
        if index < SHOWN:
            pictures[f"words/{index}"] = draw_words(sample.image, result)
            pictures[f"maps/{index}"] = heat_picture(sample.image, spotter.heat_maps(sample.image))
    pooled = [each for source, each in tallies.items() if source.own] or list(tallies.values())
    return Report(_scores(pooled), {source.name: _scores([each]) for source, each in tallies.items()}, pictures)


def validation_samples(pack: Pack, alphabet: str) -> Iterator[tuple[Source, Sample]]:
    """A fixed choice from the held-out pictures; without any, scenes from a seed that training never uses."""
    held_out = {source: pack.numbers(source, "validation").tolist() for source in pack.sources}
    for source, numbers in held_out.items():
        chosen = RandomGenerator("validation").sample(numbers, min(len(numbers), MOST_PICTURES))
        yield from ((source, pack.sample(number)) for number in chosen)
    if not any(held_out.values()):
        rng, assets = RandomGenerator("validation"), pack.assets()
        yield from (
            (DRAWN, draw_scored_scene(rng, assets, alphabet, (384, 512), (14, 60))) for _ in range(DRAWN_PICTURES)
        )


def _tallies(source: Source, truths: list[Label], words: list[Label], boxes: list[Label]) -> dict[str, Tally]:
    truths = split_lines(truths) if source.has_lines else truths
    if not source.complete:
        words, boxes = on_labels(truths, words), on_labels(truths, boxes)
    detection = {"iou": PROTOCOLS["iou"](truths, boxes)}
    if not source.transcribed:
        return detection
    exact = PROTOCOLS["exact-f1"](_as_recorded(source, truths), _as_recorded(source, words))
    return {"word-f1": PROTOCOLS["word-f1"](truths, words), "exact-f1": exact} | detection


def _as_recorded(source: Source, labels: list[Label]) -> list[Label]:
    """Without the case or punctuation that the source's labels do not record."""

    def recorded(text: str) -> str:
        text = text if source.has_case else text.upper()
        return text if source.has_punctuation else "".join(filter(str.isalnum, text))

    return [replace(label, text=recorded(label.text)) if label.legible else label for label in labels]


def _scores(tallies: Sequence[dict[str, Tally]]) -> Scores:
    found = {protocol: [each[protocol] for each in tallies if protocol in each] for protocol in TITLES}
    return {protocol: sum(each, Tally()).hmean for protocol, each in found.items() if each}
