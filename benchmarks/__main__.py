"""Runs cfts-jax and its peers in turn, on the same pictures and cores. Linux only; keep the machine idle."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks import tesseract
from benchmarks.accuracy import accuracy
from benchmarks.engines import ENGINES, OURS, RAPID, SMALL, TESSERACT, TINY
from benchmarks.plot import plot
from benchmarks.printed import printed
from benchmarks.speed import CASES, HEADER, Bench, pages
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.errors import InputError
from cfts_jax.evaluation.tables import markdown
from cfts_jax.inputs.images import images_in

# Each case, and the flag that names its pictures.
NEEDS = dict.fromkeys([*CASES, "toolkit", "plot", "accuracy"], "data") | {"pages": "pages", "printed": "printed"}


def main() -> None:
    options = _options()
    peers = options.peers.absolute()
    if any(NEEDS[case] == "data" for case in options.only):
        _on_data_sets(options, options.data.absolute(), peers)
    if "pages" in options.only:
        if not (files := images_in(options.pages.absolute())):
            raise InputError(f"{options.pages}: no pictures in this folder")
        _show(markdown([HEADER, *pages(files, _at_hand([TINY, TESSERACT]), peers)]))
    if "printed" in options.only:
        engines = options.engines or _at_hand([OURS, TINY, SMALL, TESSERACT])
        _show(printed([folder.absolute() for folder in options.printed], engines, peers))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds icdar2015 and the other sets")
    parser.add_argument("--printed", type=Path, nargs="+", help="folders of pictures with their text in NAME.txt")
    parser.add_argument("--pages", type=Path, help="a folder of English pages to time")
    parser.add_argument("--peers", type=Path, required=True, help="a Python with benchmarks/requirements.txt")
    parser.add_argument("--only", nargs="+", choices=NEEDS, help="(default: all whose pictures are given)")
    parser.add_argument("--pictures", type=int, default=500, help="how many ICDAR 2015 test photographs to use")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, help="for `accuracy` and `printed`")
    parser.add_argument("--plot", type=Path, default=Path("accuracy_and_time.png"))
    options = parser.parse_args()
    possible = [case for case, flag in NEEDS.items() if getattr(options, flag)]
    if not possible:
        parser.error("give --data, --printed or --pages")
    options.only = options.only or possible
    if lacking := [case for case in options.only if case not in possible]:
        parser.error(f"{lacking[0]} needs --{NEEDS[lacking[0]]}")
    if TESSERACT in (options.engines or ()) and not tesseract.installed():
        parser.error("the command `tesseract` is not installed")
    return options


def _on_data_sets(options: argparse.Namespace, data: Path, peers: Path) -> None:
    (icdar2015,) = find_data_sets(data / "icdar2015")
    entries = icdar2015.split("test")[: options.pictures]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench([entry.image for entry in entries], data / "unlabelled/price_tags", peers, Path(scratch))
        if rows := [row for name, case in CASES.items() if name in options.only for row in case(bench)]:
            _show(markdown([HEADER, *rows]))
        if "toolkit" in options.only:
            from benchmarks.toolkit import toolkit  # it alone needs JAX and TensorFlow

            _show(markdown([("Work", "Measured"), *toolkit(icdar2015, Path(scratch))]))
    if "plot" in options.only:
        _show(plot(entries, peers, options.plot))
    if "accuracy" in options.only:
        _show(accuracy(data, options.engines or (OURS, TINY, RAPID), peers))


def _at_hand(engines: Sequence[str]) -> Sequence[str]:
    if tesseract.installed():
        return engines
    print("Leaving out Tesseract, whose command is not installed", file=sys.stderr)
    return [engine for engine in engines if engine != TESSERACT]


def _show(table: str) -> None:
    print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
