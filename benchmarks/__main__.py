"""Runs cfts-jax and its peers in turn, on the same pictures and cores. Linux only; keep the machine idle."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.accuracy import accuracy
from benchmarks.engines import ENGINES, OURS, RAPID, TINY
from benchmarks.plot import plot
from benchmarks.speed import CASES, HEADER, Bench
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.evaluation.tables import markdown


def main() -> None:
    everything = [*CASES, "toolkit", "plot", "accuracy"]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds icdar2015 and the other sets")
    parser.add_argument("--peers", type=Path, required=True, help="a Python with benchmarks/requirements.txt")
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--pictures", type=int, default=500, help="how many ICDAR 2015 test photographs to use")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=(OURS, TINY, RAPID), help="for `accuracy`")
    parser.add_argument("--plot", type=Path, default=Path("accuracy_and_time.png"))
    options = parser.parse_args()
    data, peers = options.data.absolute(), options.peers.absolute()
    (icdar2015,) = find_data_sets(data / "icdar2015")
    entries = icdar2015.split("test")[: options.pictures]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench([entry.image for entry in entries], peers, Path(scratch))
        if rows := [row for name, case in CASES.items() if name in options.only for row in case(bench)]:
            print(markdown([HEADER, *rows]), end="\n\n", flush=True)
        if "toolkit" in options.only:
            from benchmarks.toolkit import toolkit  # it alone needs JAX and TensorFlow

            print(markdown([("Work", "Measured"), *toolkit(icdar2015, Path(scratch))]), end="\n\n", flush=True)
    if "plot" in options.only:
        print(plot(entries, peers, options.plot), end="\n\n", flush=True)
    if "accuracy" in options.only:
        print(accuracy(data, options.engines, peers))


if __name__ == "__main__":
    main()
