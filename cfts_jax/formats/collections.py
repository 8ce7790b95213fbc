"""The labels or results of a whole set: a zip or folder of RRC or plain text files, or JSON lines."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from cfts_jax.annotation import Label, text_of
from cfts_jax.errors import ZIP_ERRORS, InputError, blame
from cfts_jax.files import replacing
from cfts_jax.formats import msra, rrc
from cfts_jax.formats.json_labels import read_json_lines
from cfts_jax.formats.plain_text import holds_plain_text, read_plain_texts
from cfts_jax.formats.text import File
from cfts_jax.inputs.images import IMAGE_SUFFIXES

RRC_SUFFIXES = (".txt", ".csv")
PLAIN_SUFFIXES = (".txt",)


def picture_key(name: str) -> str:
    """What a picture, its truth file and its result file have in common: "7" for img_7.jpg and gt_img_7.txt."""
    name = PurePosixPath(name.replace("\\", "/")).name
    for suffixes in ((*RRC_SUFFIXES, msra.SUFFIX), IMAGE_SUFFIXES):
        name = name.rpartition(".")[0] if name.lower().endswith(suffixes) else name
    return re.sub(r"^(gt_|res_)?(img_)?", "", name)


def read_collection(path: Path) -> dict[str, list[Label]]:
    with _files_in(path) as files:
        return _by_picture(path, read_json_lines(path) if files is None else _labels(path, files))


def is_plain_text(path: Path) -> bool:
    with _files_in(path) as files:
        return holds_plain_text(_named(files or [], PLAIN_SUFFIXES)) and not _named(files or [], (msra.SUFFIX,))


def read_texts(path: Path, sure: bool = False) -> dict[str, str]:
    """Each picture's whole text, or its labels' in their order. If the user is `sure`, any .txt file is plain text."""
    with _files_in(path) as files:
        plain = _named(files or [], PLAIN_SUFFIXES)
        if plain and (sure or holds_plain_text(plain)):
            return _by_picture(path, zip((file.name for file in plain), read_plain_texts(plain, sure), strict=True))
    return {key: text_of(labels) for key, labels in read_collection(path).items()}


@contextmanager
def _files_in(path: Path) -> Iterator[list[File] | None]:
    """Those of a folder or a zip."""
    with blame(path, *ZIP_ERRORS):
        if path.is_dir():
            yield [*sorted(path.iterdir())]
        elif path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                yield [zipfile.Path(archive, name) for name in archive.namelist()]
        else:
            yield None


def _named(files: Sequence[File], suffixes: Sequence[str]) -> list[File]:
    return [file for file in files if file.suffix.lower() in suffixes and not file.name.startswith(".")]


def _labels(path: Path, files: Sequence[File]) -> Iterator[tuple[str, list[Label]]]:
    if turned := _named(files, (msra.SUFFIX,)):
        return ((file.name, msra.read_labels(file)) for file in turned)
    if not (files := _named(files, RRC_SUFFIXES)):
        raise InputError(f"{path}: holds no .txt files")
    shape = rrc.guess_shape(files)
    return ((file.name, rrc.read_labels(file, shape)) for file in files)


def _by_picture[T](path: Path, entries: Iterable[tuple[str, T]]) -> dict[str, T]:
    collection: dict[str, T] = {}
    for name, content in entries:
        if (key := picture_key(name)) in collection:
            raise InputError(f"{path}: has two entries for picture {key}")
        collection[key] = content
    return collection


def write_submission(path: Path, results: Mapping[str, Sequence[Label]], shape: rrc.Shape, with_text: bool) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, labels in results.items():
            lines = [rrc.format_line(label, shape, with_text) + "\r\n" for label in labels]
            archive.writestr(f"res_img_{key}.txt", "".join(lines))


def write_texts(folder: Path, texts: Mapping[str, str]) -> None:
    for key, text in texts.items():
        with replacing(folder / f"{key}.txt") as draft:
            draft.write_text(text + "\n", "utf-8")
