"""Lines of a text file."""

import io
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path

from cfts_jax.errors import blame

File = Path | zipfile.Path


def numbered_lines(file: File) -> Iterator[tuple[str, str]]:
    """Yields each line that is not blank, after its place ("file, line 3") for error messages."""
    with blame(file, UnicodeError, zipfile.BadZipFile):
        text = unicodedata.normalize("NFC", file.read_bytes().decode("utf-8-sig"))
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield f"{file}, line {number}", line.rstrip("\n")
