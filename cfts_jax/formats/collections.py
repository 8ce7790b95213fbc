"""The labels or results of a whole set: a zip or folder of RRC files, or JSON lines."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from cfts_jax.annotation import Label
from cfts_jax.errors import ZIP_ERRORS, InputError, blame
from cfts_jax.files import replacing
from cfts_jax.formats import msra, rrc
from cfts_jax.formats.json_labels import read_json_lines
from cfts_jax.formats.text import File
from cfts_jax.inputs.images import IMAGE_SUFFIXES

RRC_SUFFIXES = (".txt", ".csv")


def picture_key(name: str) -> str:
    """What a picture, its truth file and its result file have in common: "7" for img_7.jpg and gt_img_7.txt."""
    name = PurePosixPath(name.replace("\\", "/")).name
    for suffixes in ((*RRC_SUFFIXES, msra.SUFFIX), IMAGE_SUFFIXES):
        name = name.rpartition(".")[0] if name.lower().endswith(suffixes) else name
    return re.sub(r"^(gt_|res_)?(img_)?", "", name)


def read_collection(path: Path) -> dict[str, list[Label]]:
    collection: dict[str, list[Label]] = {}
    with blame(path, *ZIP_ERRORS):
        for name, labels in _entries(path):
            if (key := picture_key(name)) in collection:
                raise InputError(f"{path}: has two entries for picture {key}")
            collection[key] = labels
    return collection


def _entries(path: Path) -> Iterator[tuple[str, list[Label]]]:
    if path.is_dir():
        yield from _file_entries(path, list(path.iterdir()))
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from _file_entries(path, [zipfile.Path(archive, name) for name in archive.namelist()])
    else:
        yield from read_json_lines(path)


def _file_entries(path: Path, files: Sequence[File]) -> Iterator[tuple[str, list[Label]]]:
    files = [file for file in files if not file.name.startswith(".")]
    if turned := [file for file in files if file.suffix.lower() == msra.SUFFIX]:
        return ((file.name, msra.read_labels(file)) for file in turned)
    files = [file for file in files if file.suffix.lower() in RRC_SUFFIXES]
    if not files:
        raise InputError(f"{path}: holds no .txt files")
    shape = rrc.guess_shape(files)
    return ((file.name, rrc.read_labels(file, shape)) for file in files)


def write_submission(path: Path, results: Mapping[str, Sequence[Label]], shape: rrc.Shape, with_text: bool) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, labels in results.items():
            lines = [rrc.format_line(label, shape, with_text) + "\r\n" for label in labels]
            archive.writestr(f"res_img_{key}.txt", "".join(lines))
