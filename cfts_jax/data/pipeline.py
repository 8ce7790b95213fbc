"""The tf.data pipeline: a builder's examples are split into characters, then augmented, mixed and batched."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tqdm import tqdm

from cfts_jax.annotation import Sample
from cfts_jax.data import builders
from cfts_jax.data.batches import Recipe, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.entries import DataSet
from cfts_jax.data.pack import EncodedSample, Pack
from cfts_jax.data.shrinking import shrink
from cfts_jax.data.splitting import split_equally
from cfts_jax.inputs.images import encode_image, load_image

_LABEL_FIELDS = list(builders.flatten([]))


def split_words(examples: Any) -> Any:
    """Fills in each word's characters by equal splitting, where the data set does not place them."""

    def split(*arrays: np.ndarray) -> list[np.ndarray]:
        labels = builders.unflatten(dict(zip(_LABEL_FIELDS, arrays, strict=True)))
        return list(builders.flatten([split_equally(label) for label in labels]).values())

    def with_characters(example: dict[str, Any]) -> dict[str, Any]:
        before = [example["labels"][name] for name in _LABEL_FIELDS]
        after = tf.numpy_function(split, before, [array.dtype for array in before], stateful=False)
        shaped = [tf.ensure_shape(new, old.shape) for new, old in zip(after, before, strict=True)]
        return example | {"labels": dict(zip(_LABEL_FIELDS, shaped, strict=True))}

    return examples.map(with_characters).prefetch(4)


def split_samples(data_sets: Sequence[DataSet], scratch: Path) -> Iterator[EncodedSample]:
    """The training and validation splits, ready for a pack. Test splits are never read."""
    for data_set in data_sets:
        entries = [entry for entry in data_set.entries if entry.split != "test"]
        if not entries:
            continue
        with tempfile.TemporaryDirectory(prefix=".tfds-", dir=scratch) as data_dir:
            builder = builders.prepared(replace(data_set, entries=entries), Path(data_dir))
            for split, info in builder.info.splits.items():
                examples = split_words(builder.as_dataset(split=split)).as_numpy_iterator()
                title = f"{data_set.source.name}, {split}"
                for example in tqdm(examples, title, info.num_examples, leave=False, disable=None):
                    yield _encoded(data_set, split, example)


def _encoded(data_set: DataSet, split: str, example: dict[str, Any]) -> EncodedSample:
    image = load_image(example["image"], data_set.source.own, example["file"].decode())
    sample = Sample(image, builders.unflatten(example["labels"]))
    # Pixels beyond what any crop uses only cost memory. Validation sees pictures as they came.
    smaller = shrink(sample, text_height=48, least_side=1280, most_side=2048) if split == "train" else sample
    as_stored = smaller is sample and not data_set.source.own
    content = example["image"] if as_stored else encode_image(smaller.image, "JPEG", quality=95, subsampling=0)
    return EncodedSample(data_set.source, split, content, smaller.labels)


def training_batches(pack: Path, recipe: Recipe, alphabet: str, seed: int = 0) -> Any:
    """The batches that training sees, as an endless tf.data.Dataset for a loop of your own."""
    corpus = Corpus(Pack(pack))
    first = make_batch(recipe, corpus, alphabet, seed, 0, 0)

    def batch(step: Any) -> dict[str, Any]:
        arrays = tf.numpy_function(
            lambda step: list(make_batch(recipe, corpus, alphabet, seed, int(step), 0).values()),
            [step],
            [tf.as_dtype(array.dtype) for array in first.values()],
        )
        return {name: tf.ensure_shape(array, first[name].shape) for name, array in zip(first, arrays, strict=True)}

    return tf.data.Dataset.counter().map(batch).prefetch(2)
