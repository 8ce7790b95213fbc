"""A pack, opened for drawing training samples at random."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import HARD_NEGATIVE, ILLEGIBLE, Label, Sample, Source
from cfts_jax.arrays import Points, Rails
from cfts_jax.data.pack import Pack, decode_labels
from cfts_jax.errors import blame
from cfts_jax.randomness import RandomGenerator
from cfts_jax.text.linking import link_words

EMPTY_PICTURE, WORDS_POWER = 0.2, 0.8  # it counts as so many words; a picture's weight is this power of them
WORTH_CACHING = 8  # times as many samples as the cache holds
SAMPLE_BYTES, LABEL_BYTES = 2_000_000, 1000  # of a usual decoded picture, and of a label


@dataclass(frozen=True, eq=False)
class Example:
    """A sample, with what augmentation and targets derive from its labels."""

    sample: Sample
    source: Source

    @cached_property
    def readable(self) -> list[int]:
        return [index for index, label in enumerate(self.sample.labels) if label.characters is not None]

    @cached_property
    def outlined(self) -> list[int]:
        """The labels of text that is to be found, whether or not it can be read."""
        return [index for index, label in enumerate(self.sample.labels) if label.is_to_be_found]

    @cached_property
    def foreign(self) -> list[Label]:
        return [label for label in self.sample.labels if label.foreign]

    def pick_word(self, rng: RandomGenerator, among: list[int]) -> int:
        """Words of one or two characters are rare and hard, so they come up more often."""
        weights = [2.5 if len(self.sample.labels[index].text) < 3 else 1 for index in among]
        return rng.choices(among, weights)[0]

    @cached_property
    def hard_negatives(self) -> list[Label]:
        return [label for label in self.sample.labels if label.text == HARD_NEGATIVE]

    @cached_property
    def bounds(self) -> np.ndarray:
        """Left, top, right and bottom of each label."""
        corners = [(*label.polygon.min(0), *label.polygon.max(0)) for label in self.sample.labels]
        return np.array(corners, np.float32).reshape(-1, 4)

    def labels_near(self, polygon: Points) -> list[Label]:
        near = ((self.bounds[:, :2] < polygon.max(0)) & (self.bounds[:, 2:] > polygon.min(0))).all(1)
        return [self.sample.labels[index] for index in np.flatnonzero(near).tolist()]

    @cached_property
    def followers(self) -> dict[int, int]:
        """Among the readable words. An ignored sign between two of them keeps them apart."""
        labels, readable = self.sample.labels, set(self.readable)
        links = neighbours(
            {index: geometry.rails_of(each.polygon) for index, each in enumerate(labels) if len(each.polygon) > 3}
        )
        return {word: follower for word, follower in links.items() if word in readable and follower in readable}


def neighbours(words: dict[int, Rails]) -> dict[int, int]:
    """For each word that has one, the word that follows it closely enough to share a strip."""
    keys = list(words)
    links = link_words(list(words.values()), widest_gap=0.9, most_offset=0.22, least_height_ratio=0.6)
    return {keys[word]: keys[follower] for word, follower in links.items()}


class SamplePool:
    """Samples to draw from: each set by its weight, and in a set, pictures with more words more often."""

    def __init__(self, pack: Pack, sources: list[Source], load: Callable[[int], Example], cache_bytes: int) -> None:
        by_source = [pack.numbers(source, "train") for source in sources]
        weights = [np.maximum(pack.words[numbers], EMPTY_PICTURE) ** WORDS_POWER for numbers in by_source]
        shares = [source.weight * each / each.sum() for source, each in zip(sources, weights, strict=True)]
        self._numbers = np.concatenate([np.zeros(0, int), *by_source])
        self._weights = np.concatenate([[], *shares]).cumsum()
        # In a far larger pool a cache would only fill memory.
        self._load, self._room = load, cache_bytes if len(self) * SAMPLE_BYTES <= WORTH_CACHING * cache_bytes else 0
        self._cached: dict[int, Example] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def pick(self, rng: RandomGenerator) -> Example:
        number = int(self._numbers[rng.weighted(self._weights)])
        if (example := self._cached.get(number)) is None:
            example = self._load(number)
            # Those that come up oftenest tend to come first, so nothing is ever put out.
            if (size := example.sample.image.nbytes + LABEL_BYTES * len(example.sample.labels)) <= self._room:
                self._cached[number], self._room = example, self._room - size
        return example


class Corpus:
    """`self_labels` is a file of labels that take the place of the pack's."""

    def __init__(self, pack: Pack, cache_bytes: int = 500_000_000, self_labels: Path | None = None) -> None:
        with blame(self_labels, ValueError):
            replacements = json.loads(self_labels.read_bytes()) if self_labels else {}

        def load(number: int) -> Example:
            sample, source = pack.sample(number), pack.source_of(number)
            labels = decode_labels(replacements[str(number)]) if str(number) in replacements else sample.labels
            if not source.complete:
                # Targets give a word precedence over an ignored region, so only the words are taught.
                height, width = sample.image.shape[:2]
                labels = [*labels, Label(ILLEGIBLE, geometry.box_polygon(0, 0, width, height))]
            return Example(Sample(sample.image, labels), source)

        self.real = SamplePool(pack, [each for each in pack.sources if not each.synthetic], load, cache_bytes)
        self.synthetic = SamplePool(pack, [each for each in pack.sources if each.synthetic], load, cache_bytes // 4)
        self.assets = pack.assets()
