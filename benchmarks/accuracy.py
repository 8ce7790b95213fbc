"""Accuracy beside the peers on text that is not in the street, and false alarms where there is next to none."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.remote import Worker
from cfts_jax.annotation import split_lines
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.evaluation.errors import outcomes
from cfts_jax.evaluation.evaluator import Evaluator
from cfts_jax.evaluation.tables import markdown
from cfts_jax.inputs.images import images_in
from cfts_jax.scoring.protocols import score
from cfts_jax.scoring.word_f1 import fold


def accuracy(data: Path, engines: Sequence[str], peers: Path) -> str:
    columns = []
    for engine in engines:
        with Worker(engine, peers) as worker:
            columns.append(_figures(worker, data))
    return markdown([("", *engines), *((name, *(column[name] for column in columns)) for name in columns[0])])


def _figures(worker: Worker, data: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name in ("icdar2013", "born_digital", "sroie"):
        evaluator = Evaluator(find_data_sets(data / name)[0], "test")
        results = {key: worker.read(entry.image)[1] for key, entry in evaluator.entries.items()}
        tally = score("word-f1", evaluator.reading_truths, results)
        if name == "sroie":  # its labels leave out some of the print, and all case
            figures[f"{name}: recall of words"] = 100 * tally.recall
            continue
        true_words = [each for each in outcomes(evaluator.detection_truths, results) if each.cause != "false"]
        short = [each.cause == "right" for each in true_words if len(fold(each.label.text)) < 3]
        figures[f"{name}: word F1"] = 100 * tally.hmean
        figures[f"{name}: recall, case and punctuation exact"] = 100 * float(
            np.mean([each.exact for each in true_words])
        )
        figures[f"{name}: recall of one or two characters"] = 100 * float(np.mean(short))
    photographs = images_in(data / "backgrounds/test")
    words = sum(len(split_lines(worker.read(file)[1])) for file in photographs)
    return figures | {f"words reported on {len(photographs)} background photographs": words}
