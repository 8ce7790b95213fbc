"""Dispatches to a command, and turns expected failures into one line and an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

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
        status = options.run(options) or 0
        sys.stdout.flush()
    except InputError as error:
        return report(error)
    except argparse.ArgumentError as error:
        parser.error(str(error))
    except ModuleNotFoundError as error:
        if error.name not in TRAIN_EXTRA:
            raise
        return report(f"this needs {error.name}, from the `train` extra: pip install '.[train]'")
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes standard output again at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def report(problem: object) -> int:
    print(f"cfts: {problem}", file=sys.stderr)
    return 1
