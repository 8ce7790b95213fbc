"""The tf.data pipeline: a builder's examples are split into characters, then augmented, mixed and batched."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tqdm import tqdm

from cfts_jax.annotation import Sample, Source
from cfts_jax.data import builders
from cfts_jax.data.batches import Recipe, make_batch
from cfts_jax.data.corpus import Corpus
from cfts_jax.data.entries import DataSet
from cfts_jax.data.pack import EncodedSample, Pack
from cfts_jax.data.shrinking import shrink
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import encode_image, load_image

IN_PARALLEL = {"num_parallel_calls": tf.data.AUTOTUNE, "deterministic": True}
# Pixels beyond what any crop uses only cost memory.
SHRINKING = {"text_height": 48, "least_side": 1280, "most_side": 2048}

Example = dict[str, Any]


def split_words(examples: Any) -> Any:
    """Fills in each word's characters by equal splitting, where the data set does not place them."""
    return examples.map(_with_characters, **IN_PARALLEL)


def _with_characters(example: Example) -> Example:
    labels = example["labels"]
    to_split, words = labels["to_split"], tf.range(tf.size(labels["texts"]))
    lengths = tf.where(to_split, tf.strings.length(labels["texts"], unit="UTF8_CHAR"), 0)
    polygons = tf.RaggedTensor.from_row_lengths(labels["corners"], labels["corner_counts"], validate=False)

    # Each new character, as its word and its place in that word.
    owners = tf.repeat(words, lengths)
    places = tf.range(tf.size(owners)) - tf.gather(tf.cumsum(lengths, exclusive=True), owners)
    shares = (
        tf.cast(tf.stack([places, places + 1], 1), tf.float32)
        / tf.cast(tf.gather(lengths, owners), tf.float32)[:, None]
    )
    tops, bottoms = _rungs_at(polygons, owners, shares)
    quads = tf.concat([tops, bottoms[:, ::-1]], 1)

    order = tf.argsort(tf.concat([tf.repeat(words, labels["character_counts"]), owners], 0), stable=True)
    characters = tf.gather(tf.concat([labels["characters"], quads], 0), order)
    placed = {"characters": characters, "character_counts": labels["character_counts"] + lengths}
    return example | {"labels": labels | placed | {"to_split": tf.zeros_like(to_split)}}


def _rungs_at(polygons: Any, owners: Any, shares: Any) -> tuple[Any, Any]:
    """`geometry.rungs_at` in TensorFlow's operations, for those shares of the way along each owner's centre line."""
    first, count = tf.gather(polygons.row_starts(), owners)[:, None], tf.gather(polygons.row_lengths(), owners)[:, None]
    # Rails are padded to one length by repeating their last rung.
    rungs = tf.minimum(tf.range(tf.maximum(tf.reduce_max(count) // 2, 2)), count // 2 - 1)
    top, bottom = tf.gather(polygons.values, first + rungs), tf.gather(polygons.values, first + count - 1 - rungs)
    steps = tf.norm((top + bottom)[:, 1:] - (top + bottom)[:, :-1], axis=2) / 2
    distances = shares * tf.reduce_sum(steps, 1, keepdims=True)
    starts = tf.cumsum(steps, 1, exclusive=True)
    covered = tf.clip_by_value(tf.math.divide_no_nan(distances[..., None] - starts[:, None], steps[:, None]), 0, 1)
    return tuple(rail[:, :1] + covered @ (rail[:, 1:] - rail[:, :-1]) for rail in (top, bottom))


def split_samples(data_sets: Sequence[DataSet], scratch: Path) -> Iterator[EncodedSample]:
    """The training and validation splits, ready for a pack. Test splits are never read."""
    for data_set in data_sets:
        entries = [entry for entry in data_set.entries if entry.split != "test"]
        if not entries:
            continue
        with tempfile.TemporaryDirectory(prefix=".tfds-", dir=scratch) as data_dir:
            builder = builders.prepared(replace(data_set, entries=entries), Path(data_dir))
            for split, info in builder.info.splits.items():
                examples = split_words(builder.as_dataset(split=split))
                examples = examples.map(partial(_fit_for_a_pack, data_set.source, split), **IN_PARALLEL)
                title = f"{data_set.source.name}, {split}"
                stream = examples.prefetch(tf.data.AUTOTUNE).as_numpy_iterator()
                for example in tqdm(stream, title, info.num_examples, leave=False, disable=None):
                    if example["problem"]:
                        raise InputError(example["problem"].decode())
                    labels = builders.unflatten(example["labels"])
                    yield EncodedSample(data_set.source, split, example["image"], labels)


def _fit_for_a_pack(source: Source, split: str, example: Example) -> Example:
    """Decodes, shrinks and encodes in our own code, which takes more formats than TensorFlow, in parallel."""
    labels, names = example["labels"], list(example["labels"])

    def fit(content: bytes, file: bytes, *arrays: np.ndarray) -> tuple[bytes, np.ndarray, bytes]:
        try:
            image = load_image(content, source.own, file.decode())
        except InputError as error:
            return b"", np.ones(2, np.float32), str(error).encode()  # TensorFlow would bury it in a traceback
        sample = Sample(image, builders.unflatten(dict(zip(names, arrays, strict=True))))
        smaller = shrink(sample, **SHRINKING) if split == "train" else sample  # validation sees pictures as they came
        if smaller is not sample or source.own:
            content = encode_image(smaller.image, "JPEG", quality=95, subsampling=0)
        return content, np.divide(smaller.image.shape[1::-1], image.shape[1::-1]).astype(np.float32), b""

    arguments = [example["image"], example["file"], *labels.values()]
    image, factors, problem = tf.numpy_function(fit, arguments, [tf.string, tf.float32, tf.string])
    scaled = {name: labels[name] * factors for name in ("corners", "characters")}
    return {"image": image, "labels": labels | scaled, "problem": problem}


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

    return tf.data.Dataset.counter().map(batch, **IN_PARALLEL).prefetch(tf.data.AUTOTUNE)
