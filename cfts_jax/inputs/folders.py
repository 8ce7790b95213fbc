"""The files of a folder that are to be read."""

import logging
import os
from collections.abc import Iterator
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


def files_of(picture: Picture) -> Iterator[Picture]:
    """A folder's pictures, documents and videos, by name; anything else stands for itself.

    What is passed over is counted in a warning, which Python prints on standard error.
    """
    if not isinstance(picture, str | os.PathLike) or not os.path.isdir(picture):  # noqa: PTH112 (it never raises)
        yield picture
        return
    with blame(picture):
        entries = sorted(Path(picture).iterdir())
    taken = subfolders = 0
    for entry in entries:
        if os.path.isdir(entry):  # noqa: PTH112
            subfolders += 1
        elif _is_to_be_read(entry):
            taken += 1
            yield entry
    counts = {"other file": len(entries) - taken - subfolders, "subfolder": subfolders}
    passed = " and ".join(f"{count:,} {what}{'s' * (count > 1)}" for what, count in counts.items() if count)
    if not taken:
        raise InputError(f"{picture}: no pictures in this folder" + (f", only {passed}" if passed else ""))
    if passed:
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
