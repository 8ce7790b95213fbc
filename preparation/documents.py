"""The lines of text in each kind of file."""

import gettext
import gzip
import re
import subprocess
import unicodedata
from pathlib import Path

from lxml import etree, html

_PLACEHOLDER = re.compile(r"%\S|\S%\w|\$[\w({]|[{}<>\\|]|&\w+;|#\d|_.*_|;.*;")
_ACCELERATOR = re.compile(r" ?\([_~]\w\)|[_~](?=\w)")
_LICENCE = re.compile(r"copyright|licen[sc]e|warrant|redistribut|SPDX|\(c\) \d|permission is|@author", re.IGNORECASE)
_COMMAND = re.compile(r"(?:[$#] )?(?:sudo )?[a-z][\w.+-]*(?: [a-z][\w-]*)? \[?--?\w.*|\$ \w.*|--?\w\S*(?:,? \S+){0,3}")
_LONGEST_CODE_LINE, _LINES_FROM_A_FILE = 120, 150


def tidy(text: str) -> str:
    """On one line, in NFC, and without the invisible characters but for the joiners that Persian and Hindi need."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(each for each in text if each.isprintable() or each in "\u200c\u200d")
    return unicodedata.normalize("NFC", text)


def _text_of(file: Path) -> str:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return content.decode(errors="replace")


def catalogue(file: Path, originals: bool = False) -> list[str]:
    """The translated messages of a gettext catalogue, or their originals."""
    with file.open("rb") as stream:
        messages = vars(gettext.GNUTranslations(stream))["_catalog"]
    pairs = ((key.rpartition("\x04")[2], text) for key, text in messages.items() if key and isinstance(key, str))
    texts = (original if originals else text for original, text in pairs if text != original)
    return [_ACCELERATOR.sub("", text) for text in texts if not _PLACEHOLDER.search(text)]


def mallard(file: Path) -> list[str]:
    page = etree.parse(file, etree.XMLParser(recover=True))
    etree.strip_elements(page, "{*}info", "{*}comment", with_tail=False)
    # Mallard fills in empty links and the signs between keys when it shows a page.
    whole = (each for each in page.iter("{*}p", "{*}title") if all(part.text and not len(part) for part in each))
    return ["".join(each.itertext()) for each in whole]


def office_help(file: Path) -> list[str]:
    paragraphs = html.parse(file).xpath("//div[@id='DisplayArea']//p[not(.//*[@hidden or contains(@class, 'switch')])]")
    return [each.text_content() for each in paragraphs]


def fortunes(file: Path) -> list[str]:
    sayings = (saying for saying in _text_of(file).split("\n%\n") if not re.search(r"[\b\x1b]|(\W)\1{3}", saying))
    return [saying for saying in sayings if len(saying) < 600]


def pod(file: Path) -> list[str]:
    paragraphs = (re.sub(r"[A-DF-Z]<([^<>]*)>", r"\1", each) for each in _text_of(file).split("\n\n"))
    return [each for each in paragraphs if each[:1].isalpha() and not re.search(r"[A-Z]<", each)]


def manual(file: Path) -> list[str]:
    """A paragraph on each line, since the page is made wider than any."""
    command = ["groff", "-k", "-t", "-mandoc", "-Tutf8", "-rLL=2000n", "-rHY=0", "-P-cbou"]
    page = subprocess.run(command, input=_text_of(file), capture_output=True, text=True, check=False).stdout
    return [part for line in page.splitlines()[1:-1] if len(line) < 1500 for part in re.split(r" {3,}", line)]


def commands(file: Path) -> list[str]:
    lines = map(tidy, manual(file))
    return [line for line in lines if len(line) <= _LONGEST_CODE_LINE and _COMMAND.fullmatch(line)]


def records(file: Path) -> list[str]:
    lines = [line for line in _text_of(file).splitlines() if line.isprintable() and not line.startswith("#")]
    return [line for line in lines if len(line) <= 2 * _LONGEST_CODE_LINE][:_LINES_FROM_A_FILE]


def source_code(file: Path) -> list[str]:
    blocks = re.split(r"\n\s*\n", _text_of(file).expandtabs(4))
    # A licence may run over several blocks, so all up to its last mention near the top is dropped.
    start = max((number + 1 for number, block in enumerate(blocks[:8]) if _LICENCE.search(block)), default=0)
    lines = [line.rstrip() for block in blocks[start:] if not _LICENCE.search(block) for line in block.splitlines()]
    lines = [line for line in lines if 0 < len(line) <= _LONGEST_CODE_LINE and not re.search(r"(\S)\1{11}", line)]
    # From the middle: the top of a file is mostly imports.
    first = max(0, (len(lines) - _LINES_FROM_A_FILE) // 2) if len(lines) > 2 * _LINES_FROM_A_FILE else 0
    return [unicodedata.normalize("NFC", line) for line in lines[first:][:_LINES_FROM_A_FILE] if line.isprintable()]
