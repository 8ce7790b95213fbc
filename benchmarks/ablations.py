"""The inference ablations of Context-Free TextSpotter on ICDAR 2015. The network runs once for each input size."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np

from cfts_jax import Spotter
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.evaluation.challenges import LEXICONS
from cfts_jax.evaluation.evaluator import NO_LEXICON, Evaluator, Read, Results
from cfts_jax.evaluation.tables import markdown, paper_table
from cfts_jax.models.loading import open_backend
from cfts_jax.models.paper.engine import Settings

DEFAULTS = "The defaults"
DECODINGS: dict[str, dict[str, Any]] = {
    DEFAULTS: {},
    "Peaks alone": {"spotting": "peaks"},
    "Labelling alone": {"spotting": "labelling"},
    "Keeping unreadable boxes": {"drop_unreadable": False},
}
COLUMNS = {"detection": "Detection"} | {f"end-to-end/{name}": f"End-to-end {name}" for name in (*LEXICONS, NO_LEXICON)}


def variants(evaluator: Evaluator, model: str, sides: list[int]) -> Iterator[tuple[str, Results]]:
    settings = evaluator.published.settings
    spotters = {name: Spotter(model, settings=settings | changes) for name, changes in DECODINGS.items()}
    usual = spotters[DEFAULTS]
    backend, alphabet = open_backend(usual.model), usual.model.description.alphabet
    engines = {name: cast(Settings, spotter.settings).engine(backend, alphabet) for name, spotter in spotters.items()}
    read: dict[str, list[Read]] = {name: [] for name in spotters}
    for key, image in evaluator.pictures():
        outputs, outline = engines[DEFAULTS].run(image), np.broadcast_to(np.uint8(0), image.shape)
        for name, engine in engines.items():
            read[name].append((key, outline, engine.decode(*outputs)))
    for name, spotter in spotters.items():
        yield name, evaluator.assemble(spotter, read[name], LEXICONS, weighted=True)
    yield "Plain edit distance", evaluator.assemble(usual, read[DEFAULTS], LEXICONS, weighted=False)
    for side in sides:
        yield (
            f"{side:,} pixels",
            evaluator.read(Spotter(model, settings={"longer_side": side}), LEXICONS, weighted=True),
        )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.ablations", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the ICDAR 2015 folder")
    parser.add_argument("--model", default="paper")
    parser.add_argument("--sides", type=int, nargs="*", default=[1280, 1920], help="input sizes beside the paper's")
    parser.add_argument("--out", type=Path, help="write the defaults' result zips here")
    options = parser.parse_args()
    evaluator = Evaluator(find_data_sets(options.data)[0], "test", "paper")
    rows: list[list[object]] = [["", *COLUMNS.values()]]
    for name, results in variants(evaluator, options.model, options.sides):
        scores = evaluator.scores(results)
        rows.append([name, *(100 * scores[key].hmean for key in COLUMNS)])
        if name == DEFAULTS:
            print(paper_table(options.model, scores, evaluator.published.rows), end="\n\n", flush=True)
            if options.out:
                evaluator.write_zips(results, options.out)
    print(markdown(rows))


if __name__ == "__main__":
    main()
