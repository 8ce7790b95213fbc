"""Accuracy beside the peers on screens and pages, whose truth is each picture's whole text."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.remote import Worker
from benchmarks.tesseract import language_of
from cfts_jax.annotation import text_of
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.folders import TextSet
from cfts_jax.errors import InputError
from cfts_jax.evaluation.evaluator import Evaluator
from cfts_jax.evaluation.tables import markdown
from cfts_jax.scoring.texts import TextTally, score_texts


def printed(folders: Sequence[Path], engines: Sequence[str], peers: Path) -> str:
    data_sets = [each for folder in folders for each in find_data_sets(folder)]
    if others := [each for each in data_sets if not isinstance(each, TextSet)]:
        raise InputError(f"{others[0].folder}: has labels, not each picture's whole text in NAME.txt")
    evaluators, columns = [Evaluator(each, "all") for each in data_sets], []
    for engine in engines:
        with Worker(engine, peers) as worker:
            columns.append([_cell(_tally(worker, evaluator)) for evaluator in evaluators])
    rows = zip(
        (each.source.name for each in data_sets), (len(each.entries) for each in data_sets), *columns, strict=True
    )
    return markdown([("Exact F1 / CER / exact pictures", "Pictures", *engines), *rows])


def _tally(worker: Worker, evaluator: Evaluator) -> TextTally:
    truths, texts = evaluator.true_texts(), {}
    for key, entry in evaluator.entries.items():
        worker.ask("language", language_of(truths[key]))
        texts[key] = text_of(worker.read(entry.image)[1])
    return score_texts(truths, texts)


def _cell(tally: TextTally) -> str:
    return f"{100 * tally.tokens.hmean:.1f} / {100 * tally.character_error_rate:.1f} / {tally.exact_pictures}"
