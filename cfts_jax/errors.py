"""The error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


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
