"""What a command says on standard error."""

import logging
import sys

from cfts_jax.formats.text import on_one_line


def say(message: object) -> None:
    print(f"cfts: {on_one_line(str(message))}", file=sys.stderr)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


WARNINGS = _Saying(logging.WARNING)
