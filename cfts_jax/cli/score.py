"""Score results against the truth."""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from cfts_jax.cli.arguments import add_plain_text
from cfts_jax.errors import InputError, ManyErrors

if TYPE_CHECKING:
    from cfts_jax.scoring.tally import Tally

TEXT_PROTOCOL = "exact-f1"
ONLY_TEXT_PROTOCOL = f"plain text has no places, so only --protocol {TEXT_PROTOCOL} scores it"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "truth", type=Path, help="a zip or folder of RRC, MSRA-TD500 or plain text files, or JSON lines"
    )
    parser.add_argument("results", type=Path, help="likewise")
    parser.add_argument(
        "--protocol",
        required=True,
        help="such as iou, end-to-end or word-f1; a wrong name lists them all",
    )
    parser.add_argument("--json", action="store_true", help="print fractions as JSON")
    add_plain_text(parser)


def run(options: argparse.Namespace) -> None:
    from cfts_jax.formats.collections import is_plain_text
    from cfts_jax.scoring.protocols import PROTOCOLS

    if options.protocol not in PROTOCOLS:
        raise argparse.ArgumentError(None, f"there is no protocol {options.protocol}; there are {', '.join(PROTOCOLS)}")
    # The other protocols ask for places, so for them a line of bare numbers is a box.
    plain = options.plain_text or (options.protocol == TEXT_PROTOCOL and is_plain_text(options.truth))
    figures, line = (_score_texts if plain else _score_labels)(options)
    print(json.dumps(figures) if options.json else line)


def _score_labels(options: argparse.Namespace) -> tuple[Mapping[str, object], str]:
    from cfts_jax.formats.collections import is_plain_text, read_collection
    from cfts_jax.scoring.protocols import score

    try:
        truths = read_collection(options.truth)
    except ManyErrors as error:
        if is_plain_text(options.truth):
            raise InputError(f"{error}; {ONLY_TEXT_PROTOCOL}") from error
        raise
    results = read_collection(options.results)
    _refuse_strays(options.results, results.keys() - truths.keys())
    tally = score(options.protocol, truths, results)
    return tally.as_fractions(), _percentages(tally)


def _score_texts(options: argparse.Namespace) -> tuple[Mapping[str, object], str]:
    from cfts_jax.formats.collections import read_texts
    from cfts_jax.scoring.texts import score_texts

    if options.protocol != TEXT_PROTOCOL:
        raise argparse.ArgumentError(None, ONLY_TEXT_PROTOCOL)
    truths, results = (read_texts(path, options.plain_text) for path in (options.truth, options.results))
    _refuse_strays(options.results, results.keys() - truths.keys())
    tally = score_texts(truths, results)
    rest = f"CER {100 * tally.character_error_rate:.2f}  exact pictures {tally.exact_pictures} of {tally.pictures}"
    return {**tally.tokens.as_fractions(), **tally.as_figures()}, f"{_percentages(tally.tokens)}  {rest}"


def _refuse_strays(results: Path, strays: set[str]) -> None:
    if strays:
        raise InputError(f"{results}: has results for pictures that the truth lacks: {', '.join(sorted(strays)[:5])}")


def _percentages(tally: "Tally") -> str:
    return f"precision {100 * tally.precision:.2f}  recall {100 * tally.recall:.2f}  H-mean {100 * tally.hmean:.2f}"
