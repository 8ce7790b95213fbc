"""A folder of the user's own pictures, labelled in ICDAR text files, with LabelMe or PPOCRLabel, or in plain text."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cfts_jax.annotation import Label, Source
from cfts_jax.data.entries import DataSet, Entry
from cfts_jax.errors import InputError
from cfts_jax.formats import json_labels, rrc
from cfts_jax.formats.plain_text import holds_plain_text, read_plain_texts
from cfts_jax.inputs.images import images_in

LABEL_FOLDERS = (".", "labels", "gt")
LABEL_NAMES = ("gt_{stem}.txt", "{stem}.txt", "{name}.txt", "{stem}.json")
PPOCR_LABELS, PPOCR_CONFIRMED = "Label.txt", "fileState.txt"
HELD_OUT = 10  # one picture in so many

Labelled = dict[Path, Callable[[], list[Label]]]
LabelFiles = dict[Path, list[Path]]  # by picture


@dataclass(frozen=True)
class TextSet(DataSet):
    """Pictures whose truth is their whole text. They can only be scored: asking for labels is an error."""


def open_labelled_folder(folder: Path) -> DataSet | None:
    files = _label_files_in(folder)
    if (folder / PPOCR_LABELS).is_file():
        labelled, problems = _ppocr(folder, files)
    elif _are_plain_text(files):
        problem = (
            f"{folder}: its .txt files are plain text, so it can be scored with `cfts eval` but not trained on; "
            "training needs a line x1,y1,...,x4,y4,text for each label"
        )
        entries = [Entry(image, "test", partial(_refuse, problem)) for image in files]
        return TextSet(folder, Source(folder.resolve().name, own=True), entries, [problem])
    else:
        labelled, problems = _file_for_each(files), _without_pictures(folder, files)
    if not labelled:
        return None
    held_out = {image for image in labelled if _is_held_out(image)}
    held_out = held_out if len(held_out) < len(labelled) else set()
    entries = [Entry(image, "validation" if image in held_out else "train", read) for image, read in labelled.items()]
    return DataSet(folder, Source(folder.resolve().name, has_lines=True, own=True), entries, problems)


def read_whole_texts(folder: Path, images: Sequence[Path], sure: bool = False) -> list[str]:
    """The plain text of each of these pictures of the folder."""
    files = _label_files_in(folder)
    owners = _owners(files)
    return read_plain_texts([_only_file(image, files, owners) for image in images], sure)


def _are_plain_text(files: LabelFiles) -> bool:
    found = _owners(files)
    return all(file.suffix == ".txt" for file in found) and holds_plain_text(found)


def _is_held_out(image: Path) -> bool:
    """By its name alone, so that adding a picture moves no other."""
    digest = hashlib.sha256(image.stem.encode(errors="surrogateescape")).digest()
    return int.from_bytes(digest[:8]) % HELD_OUT == 0


def _refuse(problem: str) -> list[Label]:
    raise InputError(problem)


def _ppocr(folder: Path, files: LabelFiles) -> tuple[Labelled, list[str]]:
    listing = folder / PPOCR_LABELS
    labelled: Labelled = {}
    for name, labels in json_labels.read_ppocr(listing):
        # PPOCRLabel starts each path with the name that the folder had at the time.
        image = folder / name if os.path.exists(folder / name) else folder / Path(name).name  # noqa: PTH110
        if image in labelled:
            labels = partial(_refuse, f"{listing}: lists {name} twice")
        elif files.get(image):
            labels = partial(_refuse, f"{image}: has labels in both {listing} and {files[image][0]}; keep one")
        labelled[image] = labels
    confirmed = json_labels.read_confirmed(folder / PPOCR_CONFIRMED)
    labelled |= {image: list for image in files if image not in labelled and image.name in confirmed}
    return labelled, [f"{image}: is not in {listing}, so it is left out" for image in files if image not in labelled]


def _file_for_each(files: LabelFiles) -> Labelled:
    owners = _owners(files)
    shape = rrc.guess_shape([file for file in owners if file.suffix == ".txt"])

    def read(image: Path) -> list[Label]:
        file = _only_file(image, files, owners)
        return json_labels.read_labelme(file) if file.suffix == ".json" else rrc.read_labels(file, shape)

    return {image: partial(read, image) for image in files} if owners else {}


def _owners(files: LabelFiles) -> dict[Path, list[Path]]:
    """The pictures that each file could belong to."""
    owners = defaultdict(list)
    for image, found in files.items():
        for file in found:
            owners[file].append(image)
    return owners


def _only_file(image: Path, files: LabelFiles, owners: dict[Path, list[Path]]) -> Path:
    match files.get(image, []):
        case []:
            raise InputError(f"{image}: has no label file; give it an empty {image.stem}.txt if it shows no text")
        case [first, second, *_]:
            raise InputError(f"{image}: has labels in both {first} and {second}; keep one")
    if len(sharing := owners[file := files[image][0]]) > 1:
        raise InputError(f"{file}: could be the labels of {sharing[0].name} or of {sharing[1].name}; rename one")
    return file


def _label_files_in(folder: Path) -> LabelFiles:
    return {image: _label_files(folder, image) for image in images_in(folder) + images_in(folder / "images")}


def _label_files(folder: Path, image: Path) -> list[Path]:
    names = [name.format(stem=image.stem, name=image.name) for name in LABEL_NAMES]
    return [file for place in LABEL_FOLDERS for name in names if os.path.isfile(file := folder / place / name)]  # noqa: PTH113


def _without_pictures(folder: Path, files: LabelFiles) -> list[str]:
    used = {file for found in files.values() for file in found}
    unused = (
        file
        for place in LABEL_FOLDERS
        for suffix in {file.suffix for file in used}
        for file in (folder / place).glob(f"[!.]*{suffix}")
        if file not in used and _holds_labels(file)
    )
    return [f"{file}: has no picture" for file in sorted(unused)]


def _holds_labels(file: Path) -> bool:
    """As against a note."""
    try:
        labels = json_labels.read_labelme(file) if file.suffix == ".json" else rrc.read_labels(file, "any")
    except InputError:
        return False
    return bool(labels)
