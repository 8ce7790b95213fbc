"""The files that `cfts read` is given, and the names of what it writes for them.

A name follows from the inputs alone, never from which of them could be read, so that `--resume` finds it again.
"""

import argparse
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from cfts_jax.errors import InputError
from cfts_jax.files import numbered, write_new
from cfts_jax.inputs.folders import files_of
from cfts_jax.inputs.images import Picture

SUFFIX_OF = {"text": "txt", "rrc": "txt", "ppocr": "txt"}


@dataclass(frozen=True)
class Target:
    path: Path
    number: int  # 2 for the second of this batch that wants the name, and so on

    def is_there(self) -> bool:
        return os.path.isfile(numbered(self.path, self.number))  # noqa: PTH113 (it never raises)

    def write(self, content: bytes | Callable[[BinaryIO], object]) -> Path:
        return write_new(self.path, content, self.number)


@dataclass(frozen=True)
class Input:
    file: Picture | InputError  # or why a folder gave none
    is_named: bool  # on the command line, and not merely found in a folder
    stem: Path  # of its outputs, under their folders
    targets: dict[str, Target]  # by option: those of the whole file that are still to be written


class Batch:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._wanted, self._given = options, Counter[Path](), set[str]()
        self._folders = {name: folder for name in ("out", "draw", "heatmaps") if (folder := getattr(options, name))}
        self.inputs: list[Input] = []
        self.resumed = 0
        found = list(self._found())
        self._check_outputs_apart([file for file, _, _ in found])
        names = defaultdict(set)
        for _, _, place in found:
            names[_without_suffix(place)].add(place.name)
        for file, is_named, place in found:
            # a.jpg and a.png keep their suffixes, so that neither's result can pass for the other's.
            stem = place if len(names[_without_suffix(place)]) > 1 else _without_suffix(place)
            targets = {} if isinstance(file, InputError) else self.targets(stem)
            if targets is not None:
                self.inputs.append(Input(file, is_named, stem, targets))

    def targets(self, stem: Path, page: int | None = None) -> dict[str, Target] | None:
        """Is asked once for each file or page, in order. None if `--resume` finds them all."""
        name, form = f"{stem.name}_{page}" if page else stem.name, self._options.format
        result = f"{'res_' if form == 'rrc' else ''}{name}.{SUFFIX_OF.get(form, form)}"
        names = {"out": result, "draw": f"{name}_words.png", "heatmaps": f"{name}_maps.png"}
        targets = {}
        for option, folder in self._folders.items():
            target = self._claim(folder / stem.parent / names[option])
            if not (self._options.resume and target.is_there()):
                targets[option] = target
        if self._options.resume and not targets:
            self.resumed += 1
            return None
        return targets

    def _claim(self, path: Path) -> Target:
        while True:
            self._wanted[path] += 1
            name = str(numbered(path, self._wanted[path])).casefold()  # as some file systems see it
            if name not in self._given:
                self._given.add(name)
                return Target(path, self._wanted[path])

    def _found(self) -> Iterator[tuple[Picture | InputError, bool, Path]]:
        """Listed before anything is written. Each comes with its path under the folder that holds them all."""
        options = self._options
        paths = [os.path.abspath(name) for name in options.inputs if name != "-"]  # noqa: PTH100 (it follows no link)
        folders = [path if os.path.isdir(path) else Path(path).parent for path in paths]  # noqa: PTH112
        root = os.path.commonpath(folders) if options.recursive and folders else None
        for name in options.inputs:
            if name == "-":
                yield sys.stdin.buffer, True, Path("stdin")
                continue
            for file in files_of(name, options.recursive, self._folders.values()):
                path = name if isinstance(file, InputError) else str(file)
                yield file, file is name, Path(os.path.relpath(path, root) if root else Path(path).name)

    def _check_outputs_apart(self, files: list[Picture | InputError]) -> None:
        """Drawings and PDFs among the inputs would be inputs themselves the next time."""
        if not self._options.resume:
            return
        parents = {Path(file).parent for file in files if isinstance(file, str | Path)}
        read = {os.path.realpath(folder) for folder in (*parents, *self._options.inputs)}
        for option, folder in self._folders.items():
            if (option != "out" or self._options.format == "pdf") and os.path.realpath(folder) in read:
                raise InputError(
                    f"{folder}: --resume cannot tell results from inputs there; give --{option} another folder"
                )


def _without_suffix(place: Path) -> Path:
    return place.parent / place.stem
