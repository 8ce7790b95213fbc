"""TFDS builders. Each reads a folder that the user has downloaded or labelled; none uses the network."""

import contextlib
import hashlib
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow_datasets as tfds

from cfts_jax.annotation import Label
from cfts_jax.data.datasets import open_data_set
from cfts_jax.data.entries import DataSet, Entry
from cfts_jax.data.splitting import prepared_for_splitting
from cfts_jax.errors import InputError, blame


def flatten(labels: list[Label]) -> dict[str, np.ndarray]:
    """Labels as arrays: the corners and characters of all words end to end, with their counts."""
    prepared = [prepared_for_splitting(label) for label in labels]
    labels = [label for label, _ in prepared]
    placed = [np.zeros((0, 4, 2)) if label.characters is None else label.characters for label in labels]
    return {
        "texts": np.array([label.text.encode() for label in labels], object),
        "foreign": np.array([label.foreign for label in labels], bool),
        "to_split": np.array([to_split for _, to_split in prepared], bool),
        "corner_counts": np.array([len(label.polygon) for label in labels], np.int32),
        "corners": np.concatenate([np.zeros((0, 2)), *(label.polygon for label in labels)], dtype=np.float32),
        "character_counts": np.array([len(quads) for quads in placed], np.int32),
        "characters": np.concatenate([np.zeros((0, 4, 2)), *placed], dtype=np.float32),
    }


def unflatten(arrays: dict[str, np.ndarray]) -> list[Label]:
    polygons = np.split(arrays["corners"], arrays["corner_counts"].cumsum())
    characters = np.split(arrays["characters"], arrays["character_counts"].cumsum())
    return [
        Label(text.decode(), polygon, quads if len(quads) else None, bool(foreign))
        for text, polygon, quads, foreign in zip(arrays["texts"], polygons, characters, arrays["foreign"], strict=False)
    ]


class LabelledFolder(tfds.core.GeneratorBasedBuilder):
    """Pictures with the outlines and text of their words."""

    VERSION = tfds.core.Version("2.0.0")

    def __init__(self, source: str | Path | DataSet, **options: Any) -> None:
        data_set = source if isinstance(source, DataSet) else open_data_set(Path(source))
        if data_set is None or type(self) is not _builder_class(data_set):
            raise InputError(f"{source}: does not have the layout of {type(self).__name__}")
        self.data_set = data_set
        super().__init__(config=tfds.core.BuilderConfig(name=_fingerprint(data_set)), **options)

    def _info(self) -> tfds.core.DatasetInfo:
        labels = {
            name: tfds.features.Tensor(
                shape=(None, *array.shape[1:]), dtype=np.str_ if name == "texts" else array.dtype.type
            )
            for name, array in flatten([]).items()
        }
        # The file's own bytes, because TensorFlow decodes fewer formats than users bring.
        image = tfds.features.Tensor(shape=(), dtype=tf.string)
        features = tfds.features.FeaturesDict({"file": tfds.features.Text(), "image": image, "labels": labels})
        return tfds.core.DatasetInfo(builder=self, features=features, disable_shuffling=True)

    def _split_generators(self, dl_manager: Any) -> dict[str, Iterator[tuple[int, dict[str, Any]]]]:
        splits = dict.fromkeys(entry.split for entry in self.data_set.entries)
        return {split: self._generate_examples(self.data_set.split(split)) for split in splits}

    def _generate_examples(self, entries: list[Entry]) -> Iterator[tuple[int, dict[str, Any]]]:
        for index, entry in enumerate(entries):
            with blame(entry.image):
                image = entry.image.read_bytes()
            yield index, {"file": str(entry.image), "image": image, "labels": flatten(entry.labels())}


class Icdar2013(LabelledFolder):
    """ICDAR 2013 focused scene text (Karatzas et al. 2013)."""


class Icdar2015(LabelledFolder):
    """ICDAR 2015 incidental scene text (Karatzas et al. 2015)."""


class TotalText(LabelledFolder):
    """Total-Text (Ch'ng and Chan 2017)."""


class Mlt(LabelledFolder):
    """ICDAR MLT (Nayef et al. 2017 and 2019), with words in other scripts than Latin ignored."""


class SynthText(LabelledFolder):
    """SynthText (Gupta et al. 2016), with words whose boxes are faulty ignored."""


BUILDERS: dict[str, type[LabelledFolder]] = {
    "icdar2013": Icdar2013,
    "icdar2015": Icdar2015,
    "totaltext": TotalText,
    "mlt": Mlt,
    "synthtext": SynthText,
}


def prepared(data_set: DataSet, data_dir: Path) -> LabelledFolder:
    """Quietly: TFDS speaks of downloads even where there are none."""
    tfds.disable_progress_bar()
    logging.getLogger("absl").setLevel(logging.ERROR)
    with contextlib.redirect_stdout(io.StringIO()):
        builder = _builder_class(data_set)(data_set, data_dir=data_dir)
        builder.download_and_prepare(download_config=tfds.download.DownloadConfig(try_download_gcs=False))
    return builder


def _builder_class(data_set: DataSet) -> type[LabelledFolder]:
    return LabelledFolder if data_set.source.own else BUILDERS.get(data_set.source.name, LabelledFolder)


def _fingerprint(data_set: DataSet) -> str:
    """TFDS reuses what it has prepared under a config's name, so the name must change when a label or picture does."""
    digest = hashlib.sha256()
    for entry in data_set.entries:
        with blame(entry.image):
            digest.update(f"{entry.image} {entry.image.stat().st_mtime_ns} {entry.split}".encode())
        for label in entry.labels():
            digest.update(label.text.encode() + label.polygon.tobytes())
    return f"content_{digest.hexdigest()[:16]}"
