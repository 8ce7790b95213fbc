"""The files for native apps: exports `fast` as each, and scores it through its own runtime."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.sets import EXACT_F1, add_sets, figures_of
from cfts_jax import Result, Spotter
from cfts_jax.arrays import Rgb
from cfts_jax.errors import InputError
from cfts_jax.evaluation.tables import markdown
from cfts_jax.export.exporter import export
from cfts_jax.export.targets import choose_target
from cfts_jax.export.tracing import open_litert
from cfts_jax.inputs.images import load_image
from cfts_jax.models.fast import engine, layout, line_reader
from cfts_jax.models.loading import open_backend, open_model
from cfts_jax.nn.layers import normalise
from cfts_jax.runtime.backends import Backend
from cfts_jax.runtime.tiling import run_tiled
from cfts_jax.strips import FRAME, STRIP_HEIGHT

SIDE = 768
CALIBRATION_PICTURES = 16
EXPORTS = {
    "ONNX, int8": ("onnx", "int8", False),
    "ONNX, int8, `--portable`": ("onnx", "int8", True),
    "LiteRT, float": ("tflite", "float", False),
    "LiteRT, int8": ("tflite", "int8", False),
}


class LitertBackend:
    """Runs files that were exported with `--size SIDE SIDE`, on inputs that it pads or tiles to that size."""

    size_step = 1

    def __init__(self, folder: Path, side: int) -> None:
        self._networks = {name: open_litert(folder / f"{name}.tflite") for name in ("find", "read")}
        self._tilings = {
            "find": ((layout.CELL, layout.CELL), (side, side), side, engine.OVERLAP),
            "read": ((STRIP_HEIGHT, FRAME), (STRIP_HEIGHT, side), side, line_reader.OVERLAP),
        }

    def run(self, network: str, inputs: np.ndarray) -> np.ndarray:
        def on_pixels(pixels: np.ndarray) -> np.ndarray:
            return self._networks[network](np.asarray(normalise(pixels)))

        return run_tiled(on_pixels, inputs[0], *self._tilings[network])[None]


def read_with(backend: Backend, spotter: Spotter, image: Rgb) -> Result:
    """Without the second reader."""
    readings = spotter.settings.engine(backend, spotter.model.description.alphabet).read(image)
    return spotter.assemble(readings, image, None)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.native", description=__doc__)
    add_sets(parser)
    figures, spotter = figures_of(parser.parse_args(), {"screens": EXACT_F1}), Spotter()
    training = figures[0].evaluator.data_set.split("train")[:CALIBRATION_PICTURES]
    pictures = [load_image(entry.image) for entry in training]

    def row(name: str, backend: Backend, folder: Path, kind: str) -> tuple[str, ...]:
        files = (file for figure in figures for file in figure.files.values())
        results = {file: read_with(backend, spotter, load_image(file)) for file in files}
        size = sum(file.stat().st_size for file in folder.glob(f"*.{kind}"))
        return name, f"{size / 1e6:.1f} MB", *(f"{figure.percent(results):.1f}" for figure in figures)

    rows = [row("Shipped", open_backend(spotter.model), spotter.model.folder, "onnx")]
    for name, (kind, precision, portable) in EXPORTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            export(spotter.model, folder, choose_target("fast", kind, precision, (SIDE, SIDE), portable), pictures)
            backend = open_backend(open_model(folder)) if kind == "onnx" else LitertBackend(folder, SIDE)
            rows.append(row(name, backend, folder, kind))
    print(markdown([("Files", "Size", *(figure.title for figure in figures)), *rows]))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
