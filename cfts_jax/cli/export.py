"""Export a model to ONNX, LiteRT or SavedModel, and check it against JAX."""

import argparse
import sys
from pathlib import Path

from cfts_jax.cli.arguments import add_folders, positive
from cfts_jax.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a shipped model's name, a model folder or a work directory")
    parser.add_argument("out", type=Path, help="the model folder to write")
    parser.add_argument("--format", choices=("onnx", "tflite", "savedmodel"), default="onnx")
    parser.add_argument("--precision", choices=("int8", "float"), help="(default: int8 for `fast` as ONNX, else float)")
    add_folders(parser, "--pictures", "pictures or folders to calibrate and check on (default: drawn scenes)")
    parser.add_argument(
        "--size",
        type=positive(int),
        nargs=2,
        metavar=("WIDTH", "HEIGHT"),
        help="the fixed input size of LiteRT and SavedModel, in multiples of 32 (default: 1280 736, or 768 768)",
    )


def run(options: argparse.Namespace) -> None:
    from cfts_jax.decode.priors import LEAST_SIDE
    from cfts_jax.runtime.models import open_model
    from cfts_jax.runtime.pages import files_of, only_page

    model = open_model(options.model)
    usual = "int8" if (options.format, model.description.architecture) == ("onnx", "fast") else "float"
    if options.precision == "int8" and options.format != "onnx":
        raise InputError("--precision int8 is for ONNX alone")
    boxes = model.description.architecture == "pelee-text"
    if options.precision == "int8" and boxes:
        raise InputError("--precision int8 is not for pelee-text")
    size = options.size or ((768, 768) if boxes else (1280, 736))
    if any(side % 32 or (boxes and side < LEAST_SIDE) for side in size):
        raise InputError(f"--size takes multiples of 32, and for pelee-text at least {LEAST_SIDE}")
    pictures = [only_page(file) for path in options.pictures for file in files_of(path)]

    from cfts_jax.export.exporter import Target, export

    target = Target(options.format, options.precision or usual, (size[1], size[0]))
    for check in export(model, options.out, target, pictures):
        print(f"{options.out / check.file}: mean error against JAX {check.error:.2g} of the spread", file=sys.stderr)
