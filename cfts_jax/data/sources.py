"""From the folders that a user names to a pack."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.entries import DataSet
from cfts_jax.data.pack import Pack, write_pack
from cfts_jax.errors import InputError, ManyErrors
from cfts_jax.synth.assets import gather_assets
from cfts_jax.tensorflow_setup import keep_tensorflow_on_the_cpu
from cfts_jax.text.alphabet import EUROPEAN


@dataclass(frozen=True)
class Folders:
    """What `cfts train` and `cfts pack` are given."""

    data: Sequence[Path] = ()
    fonts: Sequence[Path] = ()
    backgrounds: Sequence[Path] = ()
    texts: Sequence[Path] = ()
    partial_labels: bool = False


def given_pack(folders: Folders) -> Pack | None:
    if not any(path.is_file() for path in folders.data):
        return None
    if folders != Folders(folders.data[:1], folders.fonts[:0], folders.backgrounds[:0], folders.texts[:0]):
        raise InputError("a pack holds all the data of a run: give it alone, or make one from all the folders")
    return Pack(folders.data[0])


def pack_folders(path: Path, given: Folders, alphabet: str = "") -> Pack:
    """Also takes assets from folders named `fonts`, `backgrounds` and `text` beside the data sets.

    The fonts keep the European characters, those of the texts and of the user's labels, and those of `alphabet`.
    """
    found = [each for folder in given.data for each in find_data_sets(folder, given.partial_labels)]
    data_sets = _with_distinct_names(_compatible(found))
    for problem in (problem for each in data_sets for problem in each.problems[:1]):
        print(f"{problem}; `cfts check` lists all such files", file=sys.stderr)
    fonts, backgrounds, texts = (
        [*named, *(folder / name for folder in given.data if (folder / name).is_dir())]
        for name, named in (("fonts", given.fonts), ("backgrounds", given.backgrounds), ("text", given.texts))
    )
    print("Gathering fonts and backgrounds" + (", and reading the data" if data_sets else ""), file=sys.stderr)
    assets = gather_assets(EUROPEAN + alphabet + "".join(_own_characters(data_sets)), fonts, backgrounds, texts)
    if not data_sets:
        write_pack(path, [], assets)
        return Pack(path)
    keep_tensorflow_on_the_cpu()
    from cfts_jax.data.pipeline import split_samples  # TensorFlow is needed only for real data

    write_pack(path, split_samples(data_sets, path.parent), assets)
    return Pack(path)


def _compatible(data_sets: list[DataSet]) -> list[DataSet]:
    """A detector learns either words or whole lines, so MSRA-TD500 is not mixed with other real pictures."""
    others = [each for each in data_sets if each.source.transcribed]
    if len(others) == len(data_sets) or all(each.source.synthetic for each in others):
        return data_sets
    names = ", ".join(each.source.name for each in data_sets if not each.source.transcribed)
    print(f"Leaving out {names}, which outlines lines; give it alone to train on it", file=sys.stderr)
    return others


def _own_characters(data_sets: list[DataSet]) -> set[str]:
    """The characters of the user's labels, for which the fonts need glyphs too."""
    labels = [label for each in data_sets if each.source.own for entry in each.entries for label in entry.labels()]
    if empty := [label.place for label in labels if not label.text.strip()]:
        raise ManyErrors([f"{place}: has no text; write ### for a region to ignore" for place in empty])
    return set("".join(label.text for label in labels))


def _with_distinct_names(data_sets: list[DataSet]) -> list[DataSet]:
    seen: Counter[str] = Counter()
    renamed = []
    for data_set in data_sets:
        name = data_set.source.name
        seen[name] += 1
        source = replace(data_set.source, name=name if seen[name] == 1 else f"{name} {seen[name]}")
        renamed.append(replace(data_set, source=source))
    return renamed


def describe(pack: Pack) -> str:
    lines = []
    for source in pack.sources:
        words, held_out = pack.words[pack.numbers(source, "train")], len(pack.numbers(source, "validation"))
        labels = f"{words.sum():,} labels" + ("" if source.complete else " of some of their text")
        lines.append(f"  {source.name}: {len(words):,} pictures with {labels}, and {held_out} for validation")
    contents = pack.contents()
    drawn = (
        f"{len(contents['fonts']):,} fonts, {len(contents['texts']):,} texts"
        if "texts" in contents
        else "this machine's fonts"
    )
    lines.append(f"  synthetic text: {drawn}, {contents['backgrounds']:,} background photographs")
    return "\n".join(lines)
