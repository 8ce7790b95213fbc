"""Tesseract, through its command, and the languages to tell it."""

import os
import re
import shutil
import subprocess

# Letters that give a language away. Kana come before the Han characters that Japanese shares.
_LANGUAGES = {
    "jpn": "\u3041-\u30ff",
    "kor": "\uac00-\ud7a3",
    "chi_sim": "\u4e00-\u9fff",
    "rus": "\u0430-\u044f",
    "ell": "\u03ac-\u03ce",
    "vie": "ơư\u1ea0-\u1ef9",
    "pol": "ąęłńśż",
    "ces": "ěřů",
    "tur": "ğ\u0131ş",
    "nor": "åæø",
    "deu": "äß",
    "fra": "èêœù",
}
_WORD_LEVEL = "5"


def installed() -> bool:
    return shutil.which("tesseract") is not None


def language_of(text: str) -> str:
    """English comes with every language, for the commands and names in a text."""
    other = next((name for name, letters in _LANGUAGES.items() if re.search(f"[{letters}]", text)), None)
    return f"{other}+eng" if other else "eng"


def read(content: bytes, language: str, threads: int | None) -> str:
    """Its table of words. A missing language is an error here; Tesseract would carry on, and score far worse."""
    limit = {"OMP_THREAD_LIMIT": str(threads)} if threads else {}
    command = ["tesseract", "stdin", "stdout", "-l", language, "tsv"]
    done = subprocess.run(command, input=content, capture_output=True, env=os.environ | limit)
    if done.returncode or b"Failed loading language" in done.stderr:
        raise SystemExit(f"tesseract -l {language}: {' '.join(done.stderr.decode(errors='replace').split())}")
    return done.stdout.decode()


def words(table: str) -> list[tuple[str, int, int, int, int]]:
    """Each one's text, left, top, right and bottom."""
    found = []
    for row in (line.split("\t") for line in table.splitlines()):
        if row[0] == _WORD_LEVEL and row[11].strip():
            left, top, width, height = map(int, row[6:10])
            found.append((row[11], left, top, left + width, top + height))
    return found
