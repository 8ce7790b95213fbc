"""What `cfts read` shows while it works: results on standard output, and progress and errors beside them."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path

from cfts_jax.cli.messages import say
from cfts_jax.errors import InputError

STANDARD_INPUT = "<stdin>"  # as Python names it


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """C libraries such as libtiff write complaints of their own, which name no file, to the error descriptor."""
    with os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace") as ours, Path(os.devnull).open("w") as void:
        os.dup2(void.fileno(), 2)
        try:
            with redirect_stderr(ours if sys.stderr is sys.__stderr__ else sys.stderr):
                yield
        finally:
            os.dup2(ours.fileno(), 2)


class Terminal:
    """The progress bar shows only on a terminal, and only once the work has taken a second."""

    def __init__(self, files: int) -> None:
        self.failures, self.unread, self._bar = 0, 0, None
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=files if files > 1 else None, unit=" pictures", delay=1, leave=False)

    def show(self, text: str) -> None:
        with self._whole_lines():
            print(text, end="", flush=True)

    def report(self, error: InputError) -> None:
        self.failures += 1
        with self._whole_lines():
            say(str(error).replace(STANDARD_INPUT, "standard input"))

    def count(self, unread: int = 0) -> None:
        """One more picture is done, with so many outlines of unread text."""
        self.unread += unread
        if self._bar is not None:
            self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    @contextmanager
    def _whole_lines(self) -> Iterator[None]:
        """Holds Ctrl-C back until the lines are out, and keeps the progress bar off them."""
        interruptions: list[int] = []
        handler = signal.signal(signal.SIGINT, lambda number, _: interruptions.append(number))
        try:
            with ExitStack() as stack:
                if self._bar is not None and self._bar.format_dict["elapsed"] > self._bar.delay:
                    stack.enter_context(self._bar.external_write_mode())
                yield
        finally:
            signal.signal(signal.SIGINT, handler)
        if interruptions:
            raise KeyboardInterrupt
