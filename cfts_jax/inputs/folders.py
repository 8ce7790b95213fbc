"""The files of a folder that are to be read."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path

from cfts_jax.errors import InputError, blame
from cfts_jax.inputs.images import IMAGE_SUFFIXES, Picture
from cfts_jax.inputs.pages import VIDEO_SUFFIXES, pages_of

SUFFIXES = (*IMAGE_SUFFIXES, ".pdf", *VIDEO_SUFFIXES)
RAW_SUFFIXES = (
    ".arw",
    ".cr2",
    ".cr3",
    ".dng",
    ".nef",
    ".pef",
    ".srw",
)  # they pass for TIFF or video, and show a preview

log = logging.getLogger("cfts_jax")


def files_of(
    picture: Picture, recursive: bool = False, avoided: Collection[Path] = ()
) -> Iterator[Picture | InputError]:
    """A folder's pictures, documents and videos, by name; anything else stands for itself.

    A folder that cannot be listed gives its error in its place. What is passed over is counted in a warning, which
    Python prints on standard error. Hidden subfolders, links to folders and the `avoided` ones are never entered.
    """
    if not isinstance(picture, str | os.PathLike) or not os.path.isdir(picture):  # noqa: PTH112 (it never raises)
        yield picture
        return
    shut = {os.path.realpath(folder) for folder in avoided}
    counts, taken = Counter({"other file": 0, "subfolder": 0}), 0

    def walk(folder: Path) -> Iterator[Path | InputError]:
        try:
            with blame(folder):
                entries = sorted(folder.iterdir())
        except InputError as error:
            yield error
            return
        for entry in entries:
            if not os.path.isdir(entry):  # noqa: PTH112
                if _is_to_be_read(entry):
                    yield entry
                else:
                    counts["other file"] += 1
            elif not recursive or entry.name.startswith(".") or entry.is_symlink() or os.path.realpath(entry) in shut:
                counts["subfolder"] += 1
            else:
                yield from walk(entry)

    for found in walk(Path(picture)):
        taken += 1
        yield found
    passed = " and ".join(f"{count:,} {what}{'s' * (count > 1)}" for what, count in counts.items() if count)
    if not taken:
        yield InputError(f"{picture}: no pictures in this folder" + (f", only {passed}" if passed else ""))
    elif passed:
        log.warning("%s: passed over %s", picture, passed)


def _is_to_be_read(file: Path) -> bool:
    """One that is named like a picture is read whatever it holds, so that damage is reported."""
    if file.name.startswith(".") or file.suffix.lower() in RAW_SUFFIXES:
        return False
    if file.suffix.lower() in SUFFIXES:
        return True
    try:
        with blame(file), closing(pages_of(file)) as pages:
            return file.is_file() and next(pages, None) is not None
    except InputError:
        return False
