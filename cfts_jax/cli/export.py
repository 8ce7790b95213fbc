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
        default=(1280, 736),
        metavar=("WIDTH", "HEIGHT"),
        help="the fixed input size of LiteRT and SavedModel, in multiples of 32 (default: 1280 736)",
    )


def run(options: argparse.Namespace) -> None:
    from cfts_jax.runtime.images import expand_folders, load_image
    from cfts_jax.runtime.models import open_model

    model = open_model(options.model)
    usual = "int8" if (options.format, model.description.architecture) == ("onnx", "fast") else "float"
    if options.precision == "int8" and options.format != "onnx":
        raise InputError("--precision int8 is for ONNX alone")
    if any(side % 32 for side in options.size):
        raise InputError("--size takes multiples of 32")
    pictures = [load_image(path) for path in expand_folders(options.pictures)]

    from cfts_jax.export.exporter import Target, export

    target = Target(options.format, options.precision or usual, (options.size[1], options.size[0]))
    for check in export(model, options.out, target, pictures):
        print(f"{options.out / check.file}: mean error against JAX {check.error:.2g} of the spread", file=sys.stderr)
