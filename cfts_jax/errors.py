"""The error that users see."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from zipfile import BadZipFile

# What parsing JSON and picking it apart can raise. RuntimeError is for nesting without end.
JSON_ERRORS = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError)
# A flipped bit can make a zip claim to be encrypted, or to be compressed in any other way.
ZIP_ERRORS = (BadZipFile, zlib.error, LZMAError, struct.error, EOFError, *JSON_ERRORS)


class InputError(ValueError):
    """A file or setting cannot be used. The message is one line that names it and the cause."""


class ManyErrors(InputError):
    """Several faults in one file. The message gives the first."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(problems[0] + (f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""))
        self.problems = problems


@contextmanager
def blame(source: object, *causes: type[Exception]) -> Iterator[None]:
    """Turns system errors and the given ones into an InputError that names `source`."""
    blamed: tuple[type[Exception], ...] = (OSError, *causes)
    try:
        yield
    except InputError:
        raise
    except blamed as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"{source}: {cause}") from error


@contextmanager
def within(source: object) -> Iterator[None]:
    """Says where the cause of an InputError lies, for errors that do not know."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
