"""Files that hold a picture's whole text. ICDAR's label files have the same names, so the content must tell."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from cfts_jax.errors import InputError
from cfts_jax.formats.text import File, numbered_lines

_NUMBER = r'"?[-+]?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?"?'
# Anywhere in the line, so that labels in a form that we do not read are refused, and not scored as text.
_SEPARATED = re.compile(rf"(?<!\d)(?:{_NUMBER} *+[,;\t] *+){{3}}{_NUMBER}")
_SPACED = re.compile(rf"\s*+(?:{_NUMBER}\s++){{3}}{_NUMBER}(?!\S)")
_WORDED = re.compile(r'[^\W\d]|["#]')
_ADVICE = "if every file is a picture's whole text, pass --plain-text"

# Bare numbers may be a table, a card's number, or boxes that blanks separate.
Kind = Literal["labels", "numbers", "text", "empty"]


def holds_plain_text(files: Iterable[File]) -> bool:
    """By the majority. Reading the set, either way, then refuses the files that are of the other kind."""
    kinds = [_kind(file) for file in files]
    return kinds.count("text") + kinds.count("numbers") > kinds.count("labels")


def read_plain_texts(files: Sequence[File], sure: bool = False) -> list[str]:
    """Unless the user is `sure`, files that may be labels are refused."""
    kinds = [] if sure else [_kind(file) for file in files]
    if "labels" in kinds:
        raise InputError(f"{files[kinds.index('labels')]}: looks like ICDAR labels, among plain texts; {_ADVICE}")
    if "numbers" in kinds and "text" not in kinds:
        file = files[kinds.index("numbers")]
        raise InputError(f"{file}: could be boxes or text; separate a box's numbers with commas, or, {_ADVICE}")
    return ["\n".join(line for _, line in numbered_lines(file)) for file in files]


def _kind(file: File) -> Kind:
    try:
        kinds = [_line_kind(line) for _, line in numbered_lines(file) if line.strip(',;" \t')]
    except InputError:
        return "empty"  # reading the file will report it
    if not kinds:
        return "empty"
    if 2 * kinds.count("text") > len(kinds):
        return "text"
    return "labels" if kinds.count("labels") >= kinds.count("numbers") else "numbers"


def _line_kind(line: str) -> Kind:
    if _SEPARATED.search(line):
        return "labels"
    if corners := _SPACED.match(line):
        return "labels" if _WORDED.search(line, corners.end()) else "numbers"
    return "text"
