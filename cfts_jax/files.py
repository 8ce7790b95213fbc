"""Writing files so that a crash or a full disk never leaves half of one."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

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


def write_new(path: Path, content: bytes) -> Path:
    """Writes under that name, or with "-2", "-3" and so on added. Nothing is ever overwritten."""
    with _draft_for(path) as draft:
        draft.write_bytes(content)
        for number in count(1):
            candidate = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            with suppress(FileExistsError):
                candidate.touch(exist_ok=False)  # claims the name, on file systems without links too
                break
        draft.replace(candidate)
    return candidate
