"""Score results against the truth."""

import argparse
import json
from pathlib import Path

from cfts_jax.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("truth", type=Path, help="a zip or folder of RRC or MSRA-TD500 files, or JSON lines")
    parser.add_argument("results", type=Path, help="likewise")
    parser.add_argument(
        "--protocol",
        required=True,
        help="such as iou, end-to-end or word-f1; a wrong name lists them all",
    )
    parser.add_argument("--json", action="store_true", help="print fractions as JSON")


def run(options: argparse.Namespace) -> None:
    from cfts_jax.formats.collections import read_collection
    from cfts_jax.scoring.protocols import PROTOCOLS, score

    if options.protocol not in PROTOCOLS:
        raise argparse.ArgumentError(None, f"there is no protocol {options.protocol}; there are {', '.join(PROTOCOLS)}")
    truths, results = read_collection(options.truth), read_collection(options.results)
    if strays := sorted(results.keys() - truths.keys()):
        raise InputError(f"{options.results}: has results for pictures that the truth lacks: {', '.join(strays[:5])}")
    tally = score(options.protocol, truths, results)
    if options.json:
        print(json.dumps(tally.as_fractions()))
    else:
        print(f"precision {100 * tally.precision:.2f}  recall {100 * tally.recall:.2f}  H-mean {100 * tally.hmean:.2f}")
