"""Score a model on data sets, in the form of the paper's tables."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cfts_jax.cli.arguments import add_partial_labels, add_plain_text, add_settings, local_path
from cfts_jax.errors import InputError

if TYPE_CHECKING:
    from cfts_jax.evaluation.evaluator import Evaluator, Results
    from cfts_jax.scoring.texts import Texts

WORST_CASES = 72


def add_arguments(parser: argparse.ArgumentParser) -> None:
    scored = parser.add_mutually_exclusive_group(required=True)
    scored.add_argument("--workdir", dest="model", type=local_path, help="a run's work directory")
    scored.add_argument("--model", help="a shipped model's name or a model folder")
    scored.add_argument(
        "--results", type=local_path, help="another engine's results: RRC files, JSON lines or plain text"
    )
    parser.add_argument(
        "--data", type=local_path, nargs="+", required=True, help="data set folders, or a folder of them"
    )
    parser.add_argument(
        "--split", "--part", choices=("test", "validation", "all"), help="(default: test; of your own folder, all)"
    )
    parser.add_argument(
        "--lexicon", nargs="+", metavar="NAME", help="strong, weak, generic, a file, or none (default: all the set has)"
    )
    parser.add_argument("--plain-distance", action="store_true", help="match lexicons by unweighted edit distance")
    parser.add_argument("--crops", action="store_true", help="each picture is one word's crop: score reading alone")
    parser.add_argument(
        "--errors",
        action="store_true",
        help="sort the errors by cause, height, length and angle, or list the commonest",
    )
    parser.add_argument("--out", type=local_path, metavar="DIR", help="write the results here, and the worst errors")
    parser.add_argument("--json", action="store_true", help="print a line of fractions for each set")
    add_partial_labels(parser)
    add_plain_text(parser)
    add_settings(parser, "change one of the model's decoding settings")


def run(options: argparse.Namespace) -> None:
    from cfts_jax.data.datasets import find_data_sets
    from cfts_jax.data.folders import TextSet
    from cfts_jax.evaluation.evaluator import Evaluator
    from cfts_jax.models.loading import open_model

    data_sets = [found for folder in options.data for found in find_data_sets(folder, options.partial_labels)]
    architecture = open_model(options.model).description.architecture if options.model else ""
    evaluators = [
        Evaluator(each, options.split or ("all" if each.source.own else "test"), architecture) for each in data_sets
    ]
    if not any(evaluator.entries for evaluator in evaluators):
        raise InputError(f"{options.data[0]}: has no {evaluators[0].split} split; choose another with --split")
    plain = []
    for evaluator in (each for each in evaluators if each.entries):
        if isinstance(evaluator.data_set, TextSet) or (options.plain_text and evaluator.data_set.source.own):
            plain.append(evaluator)
        else:
            (_report_crops if options.crops else _report)(options, evaluator)
    if plain:
        _report_texts(options, plain)


def _print(options: argparse.Namespace, evaluator: "Evaluator", figures: dict[str, object], text: str) -> None:
    title = f"{evaluator.data_set.source.name}, {evaluator.split}: {len(evaluator.entries)} pictures"
    print(_json_line(evaluator, figures) if options.json else f"{title}\n\n{text}\n")


def _json_line(evaluator: "Evaluator", figures: dict[str, object]) -> str:
    name, count = evaluator.data_set.source.name, len(evaluator.entries)
    return json.dumps({"data": name, "part": evaluator.split, "pictures": count, **figures})


def _report(options: argparse.Namespace, evaluator: "Evaluator") -> None:
    from cfts_jax.evaluation.tables import paper_table

    results = _results(options, evaluator)
    scores = evaluator.scores(results)
    table = paper_table(Path(options.results or options.model).name, scores, evaluator.published.rows)
    _print(options, evaluator, {key: tally.as_fractions() for key, tally in scores.items()}, table)
    if options.out:
        evaluator.write_zips(results, options.out)
    if options.errors and evaluator.transcribed:
        _report_errors(options, evaluator, results)


def _report_crops(options: argparse.Namespace, evaluator: "Evaluator") -> None:
    from cfts_jax.evaluation.crops import share_read
    from cfts_jax.spotter import Spotter

    if options.results or options.lexicon or options.errors or options.out:
        raise InputError("--crops takes none of --results, --lexicon, --errors and --out")
    spotter = Spotter(options.model, settings=dict(options.set))
    share = share_read(spotter, list(evaluator.entries.values()), evaluator.data_set.source.own)
    _print(options, evaluator, {"crops": share}, f"Read right: {100 * share:.1f}%")


def _report_texts(options: argparse.Namespace, evaluators: Sequence["Evaluator"]) -> None:
    from cfts_jax.evaluation.tables import text_table
    from cfts_jax.evaluation.token_errors import commonest, wrong_tokens
    from cfts_jax.formats.collections import write_texts
    from cfts_jax.scoring.texts import score_texts

    all_truths, tallies = [each.true_texts(options.plain_text) for each in evaluators], []
    for evaluator, truths, texts in zip(evaluators, all_truths, _texts(options, evaluators), strict=True):
        name, tally = evaluator.data_set.source.name, score_texts(truths, texts)
        tallies.append((name, tally))
        if options.json:
            print(_json_line(evaluator, {"exact-f1": tally.tokens.as_fractions(), **tally.as_figures()}))
        if options.out:
            write_texts(options.out / f"{name}_texts", texts)
        if options.errors:
            report = commonest(wrong_tokens(truths, texts))
            print(f"{name}: the commonest errors\n\n{report}\n", file=sys.stderr if options.json else sys.stdout)
    if not options.json:
        print(text_table(tallies))


def _texts(options: argparse.Namespace, evaluators: Sequence["Evaluator"]) -> Iterator["Texts"]:
    from cfts_jax.evaluation.evaluator import NO_LEXICON
    from cfts_jax.formats.collections import read_texts
    from cfts_jax.spotter import Spotter

    if options.partial_labels or set(options.lexicon or ()) - {NO_LEXICON}:
        folder = evaluators[0].data_set.folder
        raise InputError(f"{folder}: its truth is plain text, which takes neither --lexicon nor --partial-labels")
    if not options.results:
        spotter = Spotter(options.model, settings=dict(options.set))
        return (evaluator.read_texts(spotter, options.crops) for evaluator in evaluators)
    if len(evaluators) > 1:
        raise InputError(f"{options.results}: can be the results of only one set, and --data has {len(evaluators)}")
    return iter([read_texts(options.results, options.plain_text)])


def _results(options: argparse.Namespace, evaluator: "Evaluator") -> "Results":
    from cfts_jax.evaluation.challenges import LEXICONS
    from cfts_jax.evaluation.evaluator import NO_LEXICON, Results
    from cfts_jax.formats.collections import read_collection
    from cfts_jax.spotter import Spotter

    if options.results:
        found = read_collection(options.results)
        return Results(found, {NO_LEXICON: found})
    at_hand = [name for name in LEXICONS if evaluator.has_lexicon(name)]
    lexicons = [name for name in options.lexicon or at_hand if name != NO_LEXICON]
    if lacking := [name for name in lexicons if name in LEXICONS and name not in at_hand]:
        raise InputError(f"{evaluator.data_set.folder}: has no {lacking[0]} lexicon for its {evaluator.split} split")
    settings = evaluator.published.settings | dict(options.set)
    return evaluator.read(Spotter(options.model, settings=settings), lexicons, weighted=not options.plain_distance)


def _report_errors(options: argparse.Namespace, evaluator: "Evaluator", results: "Results") -> None:
    from cfts_jax.contact_sheet import close_up, contact_sheet
    from cfts_jax.evaluation.errors import breakdown, outcomes
    from cfts_jax.evaluation.evaluator import NO_LEXICON
    from cfts_jax.files import write_new
    from cfts_jax.inputs.images import encode_image, load_image

    found = outcomes(evaluator.detection_truths, evaluator.counted(results.words[NO_LEXICON]))
    print(breakdown(found) + "\n", file=sys.stderr if options.json else sys.stdout)
    source, tiles = evaluator.data_set.source, []
    errors = [outcome for outcome in found if outcome.cause != "right"]
    for error in sorted(errors, key=lambda error: -error.badness)[:WORST_CASES]:
        file = evaluator.entries[error.picture].image
        caption = f"{error.cause}, {file.name}\n{'' if error.cause == 'false' else error.label.text} > {error.read}"
        tiles.append(close_up(load_image(file, source.own), error.label, caption))
    sheet = write_new((options.out or Path()) / f"{source.name}_errors.png", encode_image(contact_sheet(tiles), "PNG"))
    print(f"The worst cases are in {sheet}", file=sys.stderr)
