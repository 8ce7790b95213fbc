"""Total-Text's own label files, in their MATLAB and text forms."""

import re
from pathlib import Path

import numpy as np

from cfts_jax.annotation import ILLEGIBLE, Label
from cfts_jax.errors import JSON_ERRORS, InputError, blame
from cfts_jax.formats.matlab import read_matlab
from cfts_jax.formats.outlines import checked_points
from cfts_jax.formats.text import numbered_lines

_ENTRY = re.compile(
    r"""x: \[\[(.*?)\]\].*?y: \[\[(.*?)\]\].*?transcriptions: \[(?:u?(['"])(.*)\3)?\]""",
)


def read_labels(file: Path) -> list[Label]:
    with blame(file, *JSON_ERRORS):
        return _read_table(file) if file.suffix == ".mat" else _read_text(file)


def _read_table(file: Path) -> list[Label]:
    tables = read_matlab(file)
    rows = tables["gt" if "gt" in tables else "polygt"]  # the current labels, or the first edition's
    return [_label(row[1].ravel(), row[3].ravel(), "".join(row[4].ravel())) for row in rows]


def _read_text(file: Path) -> list[Label]:
    # Long entries wrap over lines.
    before, *entries = re.split(r"(?=x: \[\[)", " ".join(line for _, line in numbered_lines(file)))
    if before.strip():
        raise InputError(f"{file}: expected entries that begin with x: [[, found {before[:60]!r}")
    labels = []
    for number, entry in enumerate(entries, 1):
        if not (match := _ENTRY.match(entry)):
            raise InputError(f"{file}, entry {number}: expected x, y, ornt and transcriptions")
        labels.append(_label(np.array(match[1].split(), float), np.array(match[2].split(), float), match[4] or ""))
    return labels


def _label(xs: np.ndarray, ys: np.ndarray, text: str) -> Label:
    return Label(ILLEGIBLE if text in ("", "#") else text, checked_points(np.stack([xs, ys], 1)))
