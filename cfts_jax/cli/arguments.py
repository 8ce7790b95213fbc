"""Arguments that several commands share."""

import argparse
import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise ValueError(text)
        return value

    return positive_number


def local_path(text: str) -> Path:
    """A path would make "gs://bucket" the local folder "gs:/bucket"."""
    if re.match(r"[a-z][a-z\d+]+://", text, re.IGNORECASE):
        raise argparse.ArgumentTypeError(f"{text} is no local path; mount the bucket, as with gcsfuse, and give that")
    return Path(text)


def setting(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where the value is JSON or a bare word."""
    name, value = text.split("=", 1)
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except json.JSONDecodeError:
        return name, value


def add_settings(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--set", type=setting, action="append", default=[], metavar="NAME=VALUE", help=meaning)


def add_folders(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    parser.add_argument(name, type=local_path, nargs="+", action="extend", default=[], metavar="PATH", help=meaning)


def add_assets(parser: argparse.ArgumentParser) -> None:
    add_folders(parser, "--fonts", "folders of more fonts for synthetic text")
    add_folders(parser, "--backgrounds", "folders of photographs to draw synthetic text on")
    add_folders(parser, "--text", "folders of running text, word lists and code for synthetic text to say")


def add_plain_text(parser: argparse.ArgumentParser) -> None:
    meaning = "every .txt file is a picture's whole text, even one that looks like ICDAR labels"
    parser.add_argument("--plain-text", action="store_true", help=meaning)


def add_partial_labels(parser: argparse.ArgumentParser) -> None:
    meaning = "your own folders label only some of their text, so the rest is neither taught nor counted"
    parser.add_argument("--partial-labels", action="store_true", help=meaning)
