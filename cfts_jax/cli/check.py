"""Check a folder of labelled pictures: counts, characters, and every problem by file and line."""

import argparse
from pathlib import Path

from cfts_jax.cli.arguments import local_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=local_path)
    parser.add_argument(
        "--draw", type=local_path, default=Path(), metavar="DIR", help="where the sheet of samples goes (default: here)"
    )


def run(options: argparse.Namespace) -> int:
    from cfts_jax.contact_sheet import contact_sheet
    from cfts_jax.data.checking import check
    from cfts_jax.data.datasets import find_data_sets
    from cfts_jax.data.folders import TextSet
    from cfts_jax.files import write_new
    from cfts_jax.inputs.images import encode_image
    from cfts_jax.models.loading import open_model
    from cfts_jax.wide_characters import is_letter

    problems = 0
    for data_set in find_data_sets(options.folder):
        if isinstance(data_set, TextSet):
            print(*data_set.problems, sep="\n")
            problems += len(data_set.problems)
            continue
        findings, name = check(data_set), data_set.source.name
        print(f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in sorted(findings.counts.items())))
        print("Characters: " + "  ".join(f"{each} {count}" for each, count in sorted(findings.characters.items())))
        model = "east-asian" if any(map(is_letter, findings.characters)) else "fast"
        if model != "fast":
            print(f"These labels are in Chinese, Japanese or Korean: train with --init {model}")
        if new := sorted(findings.characters.keys() - set(open_model(model).description.alphabet)):
            print(f"Not in the shipped alphabet{', which training will extend' * data_set.source.own}: {''.join(new)}")
        print(*findings.problems, f"{len(findings.problems)} problems", sep="\n")
        sheet = write_new(options.draw / f"{name}_samples.png", encode_image(contact_sheet(findings.close_ups), "PNG"))
        print(f"Samples, with their characters as training will place them, are in {sheet}")
        problems += len(findings.problems)
    return 1 if problems else 0
