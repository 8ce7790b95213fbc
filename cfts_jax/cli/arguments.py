"""Arguments that several commands share."""

import argparse
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise ValueError(text)
        return value

    return positive_number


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
    parser.add_argument(name, type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=meaning)


def add_assets(parser: argparse.ArgumentParser) -> None:
    add_folders(parser, "--fonts", "folders of more fonts for synthetic text")
    add_folders(parser, "--backgrounds", "folders of photographs to draw synthetic text on")
