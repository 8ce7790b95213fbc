"""Export a model to ONNX, LiteRT or SavedModel, and check it against JAX."""

import argparse
import sys
from pathlib import Path

from cfts_jax.cli.arguments import add_folders, local_path, positive
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import images_in, load_image


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a shipped model's name, a model folder or a work directory")
    parser.add_argument("out", type=local_path, help="the model folder to write")
    parser.add_argument("--format", choices=("onnx", "tflite", "savedmodel"), default="onnx")
    parser.add_argument("--precision", choices=("int8", "float"), help="(default: int8 for `fast` as ONNX, else float)")
    parser.add_argument("--portable", action="store_true", help="int8 ONNX for a phone's accelerator, not for a CPU")
    add_folders(parser, "--pictures", "pictures or folders to calibrate and check on (default: drawn scenes)")
    parser.add_argument(
        "--size",
        type=positive(int),
        nargs=2,
        metavar=("WIDTH", "HEIGHT"),
        help="the fixed input size of LiteRT and SavedModel, in multiples of 32 (default: 1280 736, or 768 768)",
    )


def run(options: argparse.Namespace) -> None:
    import jax

    from cfts_jax.export.targets import choose_target
    from cfts_jax.models.loading import open_model
    from cfts_jax.tensorflow_setup import keep_tensorflow_on_the_cpu

    jax.config.update("jax_platforms", "cpu")  # so that an export can run beside a training run
    model = open_model(options.model)
    size = (options.size[1], options.size[0]) if options.size else None
    target = choose_target(model.description.architecture, options.format, options.precision, size, options.portable)
    pictures = [load_image(file) for path in options.pictures for file in _files_of(path)]

    keep_tensorflow_on_the_cpu()
    from cfts_jax.export.exporter import export

    for check in export(model, options.out, target, pictures):
        print(f"{options.out / check.file}: mean error against JAX {check.error:.2g} of the spread", file=sys.stderr)


def _files_of(path: Path) -> list[Path]:
    if not (files := images_in(path) if path.is_dir() else [path]):
        raise InputError(f"{path}: no pictures in this folder")
    return files
