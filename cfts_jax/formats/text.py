"""Lines of a text file."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from pathlib import Path

from cfts_jax.errors import ZIP_ERRORS, blame

File = Path | zipfile.Path


def numbered_lines(file: File) -> Iterator[tuple[str, str]]:
    """Yields each line that is not blank, after its place ("file, line 3") for error messages."""
    with blame(file, *ZIP_ERRORS):
        text = unicodedata.normalize("NFC", file.read_bytes().decode("utf-8-sig"))
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield f"{file}, line {number}", line.rstrip("\n")


def on_one_line(name: str) -> str:
    """Tabs, line breaks and other control characters, as Python would escape them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda match: repr(match[0])[1:-1], name)
