"""Telling the characters of Chinese, Japanese and Korean from others."""

import unicodedata
from functools import cache

OWN = "\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # letters, and the punctuation that has no narrow form
WIDE = OWN + "\uff01-\uff60\U00020000-\U0003ffff"  # both are for patterns


@cache
def is_wide(character: str) -> bool:
    """Whether it takes a whole square."""
    return unicodedata.east_asian_width(character) in "WF"


@cache
def width_of(character: str) -> float:
    """Roughly, in ems."""
    return 1 if is_wide(character) else 0.3 if character == " " else 0.55


@cache
def is_letter(character: str) -> bool:
    """An ideograph, a kana or a syllable of Hangul."""
    return is_wide(character) and unicodedata.category(character) == "Lo"


def has_wide(text: str) -> bool:
    return not text.isascii() and any(map(is_wide, text))


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that sets no spaces between its words."""
    return is_wide(character) and not is_hangul(character)
