"""Export a model to ONNX, LiteRT or SavedModel, and check it against JAX."""

import argparse
import sys
from pathlib import Path

from cfts_jax.cli.arguments import add_folders, positive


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
    from cfts_jax.export.targets import choose_target
    from cfts_jax.inputs.images import IMAGE_SUFFIXES, load_image
    from cfts_jax.inputs.pages import files_of
    from cfts_jax.models.loading import open_model

    model = open_model(options.model)
    size = (options.size[1], options.size[0]) if options.size else None
    target = choose_target(model.description.architecture, options.format, options.precision, size)
    pictures = [load_image(file) for path in options.pictures for file in files_of(path, IMAGE_SUFFIXES)]

    from cfts_jax.export.exporter import export

    for check in export(model, options.out, target, pictures):
        print(f"{options.out / check.file}: mean error against JAX {check.error:.2g} of the spread", file=sys.stderr)
