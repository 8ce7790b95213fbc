"""Lexicon files: one entry a line."""

from pathlib import Path

from cfts_jax.errors import InputError
from cfts_jax.formats.text import numbered_lines


def read_word_list(file: Path) -> list[str]:
    """Lines that begin with "#" are comments."""
    words = [line.strip() for _, line in numbered_lines(file) if not line.startswith("#")]
    if not words:
        raise InputError(f"{file}: holds no words")
    return words
