"""Scoring the model in training, as a user would run it."""

from collections.abc import Iterator
from dataclasses import dataclass

from cfts_jax.annotation import Sample, split_lines
from cfts_jax.arrays import Rgb
from cfts_jax.data.pack import Pack
from cfts_jax.formats.results import labels_of
from cfts_jax.models.loading import ModelName
from cfts_jax.pictures import draw_words, heat_picture
from cfts_jax.randomness import RandomGenerator
from cfts_jax.scoring.protocols import score
from cfts_jax.spotter import Spotter
from cfts_jax.synth.scenes import draw_scored_scene

MOST_PICTURES = 64
SYNTHETIC_PICTURES = 16
SHOWN = 3


@dataclass(frozen=True)
class Report:
    scores: dict[str, float]
    pictures: dict[str, Rgb]

    def __str__(self) -> str:
        return f"word F1 {100 * self.scores['word-f1']:.1f}, detection H-mean {100 * self.scores['iou']:.1f}"


def validation_samples(pack: Pack, alphabet: str) -> Iterator[Sample]:
    """A fixed choice from the held-out pictures; without any, scenes from a seed that training never uses."""
    rng = RandomGenerator("validation")
    held_out = [record for record in pack.records if record.split == "validation"]
    held_out = [record for record in held_out if pack.sources[record.source].own] or held_out
    if not held_out:
        assets = pack.assets()
        yield from (draw_scored_scene(rng, assets, alphabet, (384, 512), (14, 60)) for _ in range(SYNTHETIC_PICTURES))
    for record in rng.sample(held_out, min(len(held_out), MOST_PICTURES)):
        sample = pack.sample(record.number)
        yield Sample(sample.image, split_lines(sample.labels)) if pack.sources[record.source].has_lines else sample


def validate(model: ModelName, pack: Pack, alphabet: str) -> Report:
    spotter = Spotter(model)
    truths, words, boxes, pictures = {}, {}, {}, {}
    for index, sample in enumerate(validation_samples(pack, alphabet)):
        key, readings = str(index), spotter.readings(sample.image)
        result = spotter.assemble(readings, sample.image, None)
        truths[key], words[key] = sample.labels, labels_of(result)
        boxes[key] = labels_of(spotter.detections(readings, sample.image))
        if index < SHOWN:
            pictures[f"words/{index}"] = draw_words(sample.image, result)
            pictures[f"maps/{index}"] = heat_picture(sample.image, spotter.heat_maps(sample.image))
    return Report(
        {"word-f1": score("word-f1", truths, words).hmean, "iou": score("iou", truths, boxes).hmean}, pictures
    )
