"""A folder of the user's own pictures, labelled in ICDAR text files, with LabelMe or with PPOCRLabel."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cfts_jax.annotation import Label, Source
from cfts_jax.data.entries import DataSet, Entry
from cfts_jax.errors import InputError
from cfts_jax.formats import json_labels, rrc
from cfts_jax.inputs.images import images_in

LABEL_FOLDERS = (".", "labels", "gt")
LABEL_NAMES = ("gt_{stem}.txt", "{stem}.txt", "{name}.txt", "{stem}.json")
HELD_OUT = 10  # one picture in so many

Labelled = list[tuple[Path, Callable[[], list[Label]]]]


def open_labelled_folder(folder: Path) -> DataSet | None:
    labelled = _ppocr(folder) if (folder / "Label.txt").is_file() else _file_for_each(folder)
    entries = [
        Entry(image, "validation" if index % HELD_OUT == 1 else "train", labels)
        for index, (image, labels) in enumerate(labelled)
    ]
    return DataSet(folder, Source(folder.resolve().name, has_lines=True, own=True), entries) if entries else None


def _ppocr(folder: Path) -> Labelled:
    # PPOCRLabel starts each path with the name that the folder had at the time.
    return [
        (folder / name if (folder / name).exists() else folder / Path(name).name, labels)
        for name, labels in json_labels.read_ppocr(folder / "Label.txt")
    ]


def _file_for_each(folder: Path) -> Labelled:
    files = {image: _label_file(folder, image) for image in images_in(folder) + images_in(folder / "images")}
    if not any(files.values()):
        return []
    shape = rrc.guess_shape(file for file in files.values() if file and file.suffix == ".txt")
    return [(image, partial(_read, image, file, shape)) for image, file in files.items()]


def _read(image: Path, file: Path | None, shape: rrc.Shape) -> list[Label]:
    if file is None:
        raise InputError(f"{image}: has no label file; give it an empty {image.stem}.txt if it shows no text")
    return json_labels.read_labelme(file) if file.suffix == ".json" else rrc.read_labels(file, shape)


def _label_file(folder: Path, image: Path) -> Path | None:
    names = [name.format(stem=image.stem, name=image.name) for name in LABEL_NAMES]
    return next((file for place in LABEL_FOLDERS for name in names if (file := folder / place / name).is_file()), None)
