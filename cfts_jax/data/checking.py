"""What is wrong with a data set's labels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely
from tqdm import tqdm

from cfts_jax import geometry
from cfts_jax.annotation import Label
from cfts_jax.arrays import Rgb
from cfts_jax.contact_sheet import close_up
from cfts_jax.data.entries import DataSet, Entry
from cfts_jax.data.splitting import split_equally
from cfts_jax.errors import InputError, ManyErrors
from cfts_jax.inputs.images import load_image

SHOWN = 48


@dataclass
class Findings:
    counts: Counter[str] = field(default_factory=Counter)
    characters: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    close_ups: list[Rgb] = field(default_factory=list)


def check(data_set: DataSet) -> Findings:
    findings = Findings(problems=list(data_set.problems))
    spacing = -(-len(data_set.entries) // SHOWN)
    for index, entry in enumerate(tqdm(data_set.entries, "checking", leave=False, disable=None)):
        findings.counts[f"{entry.split} pictures"] += 1
        image, labels = _load(entry, data_set.source.own, findings.problems)
        for label in labels:
            findings.counts["labels" if label.legible else "ignored regions"] += 1
            findings.characters.update("".join(label.text.split()) if label.legible else "")
            findings.problems += [f"{label.place or entry.image}: {problem}" for problem in _problems(label, image)]
        if image is not None and index % spacing == 0:
            shown = [split_equally(label) for label in labels if label.legible][: -(-SHOWN // len(data_set.entries))]
            findings.close_ups += [close_up(image, label, f"{entry.image.name}\n{label.text}") for label in shown]
    return findings


def _load(entry: Entry, as_displayed: bool, problems: list[str]) -> tuple[Rgb | None, list[Label]]:
    image, labels = None, []
    try:
        image = load_image(entry.image, as_displayed)
    except InputError as error:
        problems.append(str(error))
    try:
        labels = entry.labels()
    except InputError as error:
        problems += error.problems if isinstance(error, ManyErrors) else [str(error)]
    return image, labels


def _problems(label: Label, image: Rgb | None) -> Iterator[str]:
    if not label.legible:
        return
    if not label.text.strip():
        yield "has no text; write ### for a region to ignore"
    if len(label.polygon) < 4:
        yield "its outline needs four corners or more"
    elif not shapely.Polygon(label.polygon).is_valid and shapely.MultiPoint(label.polygon).convex_hull.area:
        yield "its outline crosses itself; give the corners clockwise from the text's top left"
    elif abs(geometry.signed_area(label.polygon)) < 4:
        yield "its outline has no area"
    elif label.text.strip() and split_equally(label).characters is None:
        yield "is far taller than wide, so its direction is unknown; start its corners at the text's own top left"
    if image is not None:
        size = np.array(image.shape[1::-1])
        if (label.polygon < -0.05 * size - 2).any() or (label.polygon > 1.05 * size + 2).any():
            yield f"lies outside the picture, which is {size[0]} x {size[1]}"
