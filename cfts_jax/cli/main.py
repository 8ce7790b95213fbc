"""Dispatches to a command, and turns expected failures into one line and an exit status."""

import argparse
import io
import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from cfts_jax.cli.messages import WARNINGS, say
from cfts_jax.errors import InputError

COMMANDS = ("read", "train", "eval", "score", "export", "pack", "check")
TRAIN_EXTRA = {"jax", "flax", "optax", "orbax", "jaxtyping", "scipy", "onnx", "tensorflow", "tensorboardX", "tf2onnx"}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("cfts", description="Finds and reads the words in photographs.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"cfts_jax.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _own_process():
            status = options.run(options) or 0
        sys.stdout.flush()
    except InputError as error:
        return _failed(error)
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except ModuleNotFoundError as error:
        if error.name not in TRAIN_EXTRA:
            raise
        return _failed(f"this needs {error.name}, from the `train` extra: pip install '.[train]'")
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):
            return 141
        return _failed(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
    return status


@contextmanager
def _own_process() -> Iterator[None]:
    """Settings that a library must leave to its host, and that a command may make."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # no arithmetic of ours gains, and it prints a notice
    log = logging.getLogger("cfts_jax")
    log.addHandler(WARNINGS)
    log.propagate = False
    try:
        with warnings.catch_warnings():
            # We have our own limit on pixels, and where odd metadata comes with damage, our error says so in one line.
            warnings.filterwarnings("ignore", module="PIL")
            yield
    finally:
        log.removeHandler(WARNINGS)
        log.propagate = True


def _drop_unwritten_output() -> None:
    """Python flushes standard output again at exit, and would complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _failed(problem: object) -> int:
    say(problem)
    return 1
