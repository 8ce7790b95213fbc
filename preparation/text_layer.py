"""A PDF page's words, from its text layer."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from cfts_jax.annotation import Label
from preparation import checking, words
from preparation.words import Character

# Formulas, pictograms and small capitals: their characters are not what they show.
DOUBTFUL_FONTS = re.compile(
    r"CMMI|CMB?SY|CMEX|MS[AB]M|math|symbol|dings|awesome|CSC|SFCC|caps|[tp]x(sy|ex|mi)", re.IGNORECASE
)
_WIDEST_GAP, _WIDEST_SURE_GAP = 0.2, 0.08  # within a word, in type sizes: TeX sets no character for a space
_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")
# Accents that have come off their letters, pictograms, and the replacement character.
_UNTRUE = re.compile("[\xa8\xaf\xb4\xb8\u02c6-\u036f\u0384\u25a0-\u27bf\ufffd]")


def characters_of(page: pdfium.PdfPage, scale: float) -> Iterator[Character]:
    layer, (page_left, _, _, page_top) = page.get_textpage(), page.get_bbox()
    x, y, matrix, font = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    after_space = True
    for index in range(layer.count_chars()):
        text = "-" if raw.FPDFText_IsHyphen(layer, index) else chr(raw.FPDFText_GetUnicode(layer, index))
        if text.isspace():
            after_space = True
            continue
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        raw.FPDFText_GetMatrix(layer, index, matrix)
        raw.FPDFText_GetFontInfo(layer, index, font, len(font), None)
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        is_level = matrix.a > 0 and matrix.d > 0 and abs(matrix.b) < 0.01 * matrix.a
        if is_level:
            left, baseline, size = x.value, y.value, raw.FPDFText_GetFontSize(layer, index) * matrix.d
        else:
            baseline, size = bottom + words.DESCENT * (top - bottom), top - bottom
        doubtful = not is_level or not text.isprintable() or raw.FPDFText_HasUnicodeMapError(layer, index)
        doubtful = doubtful or (text != "•" and DOUBTFUL_FONTS.search(font.value.decode(errors="replace")))
        text = unicodedata.normalize("NFKC", text) if "\ufb00" <= text <= "\ufb06" else text.replace("\u2011", "-")
        place = (left - page_left, right - page_left, page_top - baseline, max(size, 0.1))
        left, right, baseline, size = (scale * each for each in place)
        yield Character(text, left, right, baseline, size, after_space, bool(doubtful))
        after_space = False


def is_plausible(text: str) -> bool:
    """Text layers hold leftward scripts in any order, and often map a letter to its twin in another script."""
    scripts = {unicodedata.name(each, "").partition(" ")[0] for each in text if each.isalpha()}
    has_twin = "GREEK" in scripts and re.search("[\u00b5\u2206]", text)
    is_mixed = len(scripts.intersection(_SCRIPTS)) > 1 and "-" not in text
    return not (is_mixed or has_twin or _UNTRUE.search(text) or words.runs_leftward(text))


def labels_of(page: pdfium.PdfPage, scale: float) -> list[Label]:
    found = words.words_of(characters_of(page, scale), _WIDEST_GAP)
    boxes = checking.bounds([words.label_of(word) for word in found])
    # Words that all but touch were split by a false space, are drawn twice, or lie under one another.
    cores = boxes + (boxes[:, 3:] - boxes[:, 1:2]) * np.array([-0.04, 0.3, 0.04, -0.3])
    crowded = (checking.overlaps(cores, cores) > 0).sum(1) > 1
    return [
        words.label_of(word, is_crowded or not _is_plain(word) or not is_plausible(words.text_of(word)))
        for word, is_crowded in zip(found, crowded, strict=True)
    ]


def _is_plain(word: list[Character]) -> bool:
    """On one baseline, from left to right, and with no gap that could be a space in tightly set type."""
    size = word[0].size
    return all(
        abs(first.baseline - second.baseline) < 0.1 * size
        and second.left - first.left > -0.1 * size
        and first.gap_to(second) < _WIDEST_SURE_GAP
        for first, second in pairwise(word)
    )
