"""A data set as a list of pictures, each with its split and a way to get its labels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from cfts_jax.annotation import Label, Source

Split = Literal["train", "validation", "test"]


@dataclass(frozen=True)
class Entry:
    image: Path
    split: Split
    labels: Callable[[], list[Label]]


@dataclass(frozen=True)
class DataSet:
    folder: Path
    source: Source
    entries: list[Entry]
    problems: list[str] = field(default_factory=list)  # with files that belong to no entry

    def split(self, split: Split) -> list[Entry]:
        return [entry for entry in self.entries if entry.split == split]
