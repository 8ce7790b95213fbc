"""The figures by which a port or an export is held against the Python package."""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cfts_jax.cli.arguments import positive
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.evaluation.evaluator import Evaluator
from cfts_jax.formats.results import labels_of
from cfts_jax.result import Result
from cfts_jax.scoring.protocols import score
from cfts_jax.scoring.texts import score_texts

WORD_F1, EXACT_F1, ERROR_RATE = "word F1", "exact F1", "character error rate"


@dataclass(frozen=True)
class Figure:
    name: str
    measure: str
    evaluator: Evaluator
    files: Mapping[str, Path]  # by the evaluator's keys

    @property
    def title(self) -> str:
        return f"`{self.name}` ({len(self.files)} pictures), {self.measure}"

    def percent(self, results: Mapping[Path, Result]) -> float:
        if self.measure == WORD_F1:
            truths = {key: self.evaluator.reading_truths[key] for key in self.files}
            found = {key: labels_of(results[file]) for key, file in self.files.items()}
            return 100 * score("word-f1", truths, found).hmean
        texts = {key: results[file].text for key, file in self.files.items()}
        tally = score_texts({key: text for key, text in self.evaluator.true_texts().items() if key in texts}, texts)
        return 100 * (tally.tokens.hmean if self.measure == EXACT_F1 else tally.character_error_rate)


def add_sets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds icdar2015")
    parser.add_argument("--printed", type=Path, required=True, help="the folder that holds screens and the other sets")
    parser.add_argument("--pictures", type=positive(int), default=500, help="the most to score of each set")


def figures_of(options: argparse.Namespace, printed: Mapping[str, str]) -> list[Figure]:
    """ICDAR 2015's, and then a measure on each of those printed sets."""

    def figure(folder: Path, split: str, measure: str) -> Figure:
        evaluator = Evaluator(find_data_sets(folder.absolute())[0], split)
        files = {key: entry.image for key, entry in islice(evaluator.entries.items(), options.pictures)}
        return Figure(folder.name, measure, evaluator, files)

    photographs = figure(options.data / "icdar2015", "test", WORD_F1)
    return [photographs, *(figure(options.printed / name, "all", measure) for name, measure in printed.items())]
