"""A recipe makes a batch from a seed and a step alone, so any worker can make it and a resumed run repeats nothing."""

from typing import Protocol

import numpy as np

from cfts_jax.data.corpus import Corpus
from cfts_jax.randomness import RandomGenerator

Batch = dict[str, np.ndarray]


class Recipe(Protocol):
    def batch(self, corpus: Corpus, alphabet: str, rng: RandomGenerator) -> Batch: ...


def make_batch(recipe: Recipe, corpus: Corpus, alphabet: str, seed: int, step: int, index: int) -> Batch:
    """Part number `index` of a step's batch."""
    return recipe.batch(corpus, alphabet, RandomGenerator(f"{seed} {step} {index}"))


def stack(examples: list[Batch]) -> Batch:
    return {name: np.stack([example[name] for example in examples]) for name in examples[0]}
