"""The browser package in headless Chromium: its accuracy beside Python's, and its speed beside tesseract.js."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.camera import HEIGHT, WIDTH, write_camera
from benchmarks.remote import ROOT
from benchmarks.sets import ERROR_RATE, EXACT_F1, Figure, add_sets, figures_of
from cfts_jax import Spotter
from cfts_jax.cli.arguments import positive
from cfts_jax.errors import InputError
from cfts_jax.evaluation.tables import markdown
from cfts_jax.inputs.images import load_image
from cfts_jax.result import Result

WEB = ROOT / "web"
PRINTED = {"screens": EXACT_F1, "chinese": EXACT_F1, "columns": ERROR_RATE}
CAMERA_FRAMES = 60
PHOTOGRAPHS_PER_SCREEN = 3  # which take about as long to time


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.web", description=__doc__)
    add_sets(parser)
    parser.add_argument("--timed", type=positive(int), default=10, help="screens to time, with thrice the photographs")
    options = parser.parse_args()
    photographs, screens, *_ = figures = figures_of(options, PRINTED)
    files = [file for figure in figures for file in figure.files.values()]
    timed = {
        photographs.name: _spread(photographs, PHOTOGRAPHS_PER_SCREEN * options.timed),
        screens.name: _spread(screens, options.timed),
    }
    outcome = _measure(files, [file for some in timed.values() for file in some], _spread(photographs, CAMERA_FRAMES))
    in_browser = dict(zip(files, map(Result.from_dict, outcome["results"]), strict=True))
    in_python = dict(zip(files, Spotter().read_many(files), strict=True))
    sizes = {name: f"{count / 1e6:.1f} MB" for name, count in outcome["bytes"].items()}
    print(
        markdown([("Accuracy", "Python", "Browser", "Difference"), *_accuracy(figures, in_python, in_browser)]),
        markdown([("Median time", "tesseract.js", "Ours", "Ratio", "On one thread", "Ratio"), *_speed(timed, outcome)]),
        f"The page on a {WIDTH} x {HEIGHT} camera: {median(outcome['rates']):.1f} frames a second",
        f"Downloaded before the first result: {sizes['plain']}, or {sizes['gzip']} from a host that uses gzip",
        f"Chromium {outcome['chromium']}",
        sep="\n\n",
    )


def _spread(figure: Figure, count: int) -> list[Path]:
    files = list(figure.files.values())
    return files[:: max(1, len(files) // count)][:count]


def _measure(read: Sequence[Path], timed: Sequence[Path], filmed: Sequence[Path]) -> dict[str, Any]:
    for folder in (WEB, WEB / "benchmark"):
        subprocess.run([WEB / "tools/install", folder], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        camera = write_camera(Path(scratch, "camera.y4m"), map(load_image, filmed))
        Path(scratch, "job.json").write_text(json.dumps({"read": read, "timed": timed, "camera": camera}, default=str))
        return json.loads(subprocess.check_output(["node", WEB / "benchmark/measure.ts", scratch]))


def _accuracy(figures: Sequence[Figure], *results: Mapping[Path, Result]) -> Iterator[Sequence[str]]:
    for figure in figures:
        in_python, in_browser = map(figure.percent, results)
        yield figure.title, f"{in_python:.2f}", f"{in_browser:.2f}", f"{in_browser - in_python:+z.2f}"


def _speed(timed: Mapping[str, Sequence[Path]], outcome: Mapping[str, Any]) -> Iterator[Sequence[str]]:
    rounds = iter(outcome["seconds"])
    for name, files in timed.items():
        own = [next(rounds) for _ in files]
        peer, *ours = (1000 * median(each[engine] for each in own) for engine in ("tesseract", "ours", "one_thread"))
        cells = (cell for time in ours for cell in (f"{time:.0f} ms", f"{peer / time:.1f}"))
        yield f"`{name}` ({len(files)} pictures)", f"{peer:.0f} ms", *cells


if __name__ == "__main__":
    try:
        main()
    except (InputError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
