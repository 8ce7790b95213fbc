"""Writing files so that a crash or a full disk never leaves half of one."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cfts_jax.errors import blame


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    with blame(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` if the block succeeds."""
    with _draft_for(path) as draft:
        yield draft
        draft.replace(path)


def numbered(path: Path, number: int) -> Path:
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def write_new(path: Path, content: bytes | Callable[[BinaryIO], object], first_number: int = 1) -> Path:
    """Writes under that name, or with "-2", "-3" and so on added. Nothing is ever overwritten.

    What is too large to hold is given as a function that writes it.
    """
    with _draft_for(path) as draft:
        with draft.open("wb") as file:
            content(file) if callable(content) else file.write(content)
        return next(name for number in count(first_number) if _put(draft, name := numbered(path, number)))


def _put(draft: Path, path: Path) -> bool:
    """False if the name is taken. A link gives name and content at once, so that a kill leaves no empty file."""
    try:
        try:
            path.hardlink_to(draft)
        except OSError:  # as on FAT, or a mounted bucket
            path.touch(exist_ok=False)
            draft.replace(path)
    except FileExistsError:
        return False
    return True
