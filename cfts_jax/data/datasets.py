"""Where each public data set keeps its files, in the official download and in common copies."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np

from cfts_jax import geometry
from cfts_jax.annotation import Label, Source
from cfts_jax.data.entries import DataSet, Entry, Split
from cfts_jax.data.folders import open_labelled_folder
from cfts_jax.errors import JSON_ERRORS, InputError, blame
from cfts_jax.formats import json_labels, msra, rrc, synthtext, total_text
from cfts_jax.formats.matlab import read_matlab
from cfts_jax.inputs.images import images_in

SOURCE_FILE = "source.json"


def _training_split(image: Path, holds_test: bool = False) -> Split:
    number = re.search(r"\d+", image.stem)
    last_digit = number[0][-1] if number else ""
    return "validation" if last_digit == "0" else "test" if holds_test and last_digit == "5" else "train"


def _paired(
    images: Path, labels: Path, name: str, read: Callable[[Path], list[Label]], split: Callable[[Path], Split]
) -> Iterator[Entry]:
    for image in images_in(images):
        yield Entry(image, split(image), partial(read, labels / name.format(stem=image.stem, name=image.name)))


_quads = partial(rrc.read_labels, shape="quad")
_boxes = partial(rrc.read_labels, shape="box")
_polygons = partial(rrc.read_labels, shape="polygon")
_any_split = partial(_training_split, holds_test=True)


def _test(_image: Path) -> Split:
    return "test"


def _icdar2015(root: Path) -> Iterator[Entry]:
    labels = root / "ch4_training_localization_transcription_gt"
    yield from _paired(root / "ch4_training_images", labels, "gt_{stem}.txt", _quads, _training_split)
    yield from _paired(root / "ch4_test_images", root / "Challenge4_Test_Task4_GT", "gt_{stem}.txt", _quads, _test)


def _icdar2013(root: Path) -> Iterator[Entry]:
    images, labels = root / "Challenge2_Training_Task12_Images", root / "Challenge2_Training_Task1_GT"
    yield from _paired(images, labels, "gt_{stem}.txt", _boxes, _training_split)
    images, labels = root / "Challenge2_Test_Task12_Images", root / "Challenge2_Test_Task1_GT"
    yield from _paired(images, labels, "gt_{stem}.txt", _boxes, _test)


def _total_text(root: Path) -> Iterator[Entry]:
    yield from _paired(root / "train_images", root / "train_gts", "{name}.txt", _polygons, _training_split)
    yield from _paired(root / "test_images", root / "test_gts", "{name}.txt", _polygons, _test)
    for name, split in (("Train", _training_split), ("Test", _test)):
        # Where both editions are there, the later one counts.
        editions = (sorted(root.glob(f"**/{name}/{start}*.[mt][ax]t")) for start in ("poly_gt_", "gt_"))
        files = {file.stem.rpartition("gt_")[2]: file for edition in editions for file in edition}
        for image in images_in(root / "Images" / name):
            labels = files.get(image.stem, root / name / f"gt_{image.stem}.mat")
            yield Entry(image, split(image), partial(total_text.read_labels, labels))


def _mlt(root: Path) -> Iterator[Entry]:
    for images in sorted(root.glob("ImagesPart*")):
        yield from _paired(images, root / "train_gt_t13", "{stem}.txt", rrc.read_mlt_labels, _training_split)
    if any(map(rrc.is_mlt, sorted(root.glob("gt/gt_img_*.txt"))[:20])):
        yield from _paired(root / "images", root / "gt", "gt_{stem}.txt", rrc.read_mlt_labels, _training_split)


def _synthtext(root: Path) -> Iterator[Entry]:
    if (root / "gt.mat").exists():
        # Each background is used about a hundred times, so none is held out for validation.
        yield from (Entry(root / name, "train", labels) for name, labels in synthtext.read_index(root / "gt.mat"))


def _born_digital(root: Path) -> Iterator[Entry]:
    images, labels = root / "Challenge1_Test_Task12_Images", root / "Challenge1_Test_Task1_GT"
    official_test = list(_paired(images, labels, "gt_{stem}.txt", _boxes, _test))
    images, labels = root / "Challenge1_Training_Task12_Images", root / "Challenge1_Training_Task1_GT"
    yield from _paired(images, labels, "gt_{stem}.txt", _boxes, _training_split if official_test else _any_split)
    yield from official_test


def _msra_td500(root: Path) -> Iterator[Entry]:
    for folder, split in ((root / "train", _training_split), (root / "test", _test)):
        if any(folder.glob(f"*{msra.SUFFIX}")):
            yield from _paired(folder, folder, "{stem}" + msra.SUFFIX, msra.read_labels, split)


def _sroie(root: Path) -> Iterator[Entry]:
    if (root / "box").is_dir():
        yield from _paired(root / "img", root / "box", "{stem}.csv", _quads, _any_split)


def _iiit5k(root: Path) -> Iterator[Entry]:
    def labels(record: dict) -> list[Label]:
        boxes = np.reshape(record["charBB"], (-1, 4))
        polygon = geometry.box_polygon(*boxes[:, :2].min(0) - 1, *(boxes[:, :2] + boxes[:, 2:]).max(0))
        return [Label(str(record["chars"]), polygon)]

    for name, split in (("trainCharBound", _training_split), ("testCharBound", _test)):
        file = root / f"{name}.mat"
        for record in read_matlab(file, simplify_cells=True)[name] if file.exists() else []:
            image = root / record["ImgName"]
            yield Entry(image, split(image), partial(labels, record))


LAYOUTS: dict[Source, Callable[[Path], Iterator[Entry]]] = {
    Source("icdar2015", 4.0): _icdar2015,
    Source("icdar2013", 0.5): _icdar2013,
    Source("totaltext", 3.5, has_punctuation=False): _total_text,
    Source("mlt", 1.8): _mlt,
    Source("born_digital", 0.7): _born_digital,
    Source("sroie", 0.9, has_case=False, has_lines=True): _sroie,
    Source("iiit5k", 0.6, has_punctuation=False): _iiit5k,
    Source("msra_td500", transcribed=False): _msra_td500,
    Source("synthtext", synthetic=True): _synthtext,
}


def _described(folder: Path) -> DataSet:
    with blame(f"{folder / SOURCE_FILE}: not a description of a data set", *JSON_ERRORS):
        source = Source(**{"name": folder.resolve().name} | json.loads((folder / SOURCE_FILE).read_bytes()))
        for field in fields(source):
            kind = type(getattr(source, field.name))
            if kind is not field.type and (kind, field.type) != (int, float):
                raise ValueError(f"{field.name} has the wrong type")
    entries = _paired(folder, folder / "labels", "{stem}.json", json_labels.read_labelme, _training_split)
    return DataSet(folder, source, list(entries))


def open_data_set(folder: Path) -> DataSet | None:
    """A set that describes itself, a public set known by its layout, or else the user's own labelled pictures."""
    if (folder / SOURCE_FILE).is_file():
        return _described(folder)
    for source, layout in LAYOUTS.items():
        if entries := list(layout(folder)):
            return DataSet(folder, source, entries)
    return open_labelled_folder(folder)


def find_data_sets(folder: Path, partial_labels: bool = False) -> list[DataSet]:
    """The set in this folder, or those in the folders under it. The user's own may have `partial_labels`."""
    return [
        replace(each, source=replace(each.source, complete=False)) if partial_labels and each.source.own else each
        for each in _data_sets_in(folder)
    ]


def _data_sets_in(folder: Path) -> list[DataSet]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if found := open_data_set(folder):
        return [found]
    data_sets = [found for child in sorted(folder.iterdir()) if child.is_dir() and (found := open_data_set(child))]
    if not data_sets:
        raise InputError(f"{folder}: no data set or labelled pictures here; docs/data.md lists the layouts")
    return data_sets
