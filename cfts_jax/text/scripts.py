"""Which script a character belongs to."""

import unicodedata
from functools import cache

from cfts_jax.text.alphabet import EAST_ASIAN, OTHER_SCRIPT

LATIN, CYRILLIC, GREEK, CJK = "LATIN", "CYRILLIC", "GREEK", "CJK"
EUROPEAN_SCRIPTS = (LATIN, CYRILLIC, GREEK)
_EAST_ASIAN_BLOCKS = (
    *((0x1100, 0x11FF), (0x2E80, 0x9FFF), (0xAC00, 0xD7FF), (0xF900, 0xFAFF)),
    *((0xFE30, 0xFE4F), (0xFF00, 0xFFEF), (0x20000, 0x3FFFF)),
)
# Without Cherokee, most of whose letters are drawn like Latin ones.
_OTHER_BLOCKS = ((0x0530, 0x139F), (0x1400, 0x1CFF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC), (0xFFFC, 0xFFFC))


@cache
def script_of(character: str) -> str:
    """As Unicode's names spell it. Digits and signs that scripts share have none."""
    code = ord(character)
    if any(low <= code <= high for low, high in _EAST_ASIAN_BLOCKS):
        return CJK
    first_word = unicodedata.name(character, "").partition(" ")[0]
    if character.isalpha() and first_word in EUROPEAN_SCRIPTS:
        return first_word
    if any(low <= code <= high for low, high in _OTHER_BLOCKS) and unicodedata.category(character) != "Sc":
        return first_word
    return LATIN if character == "µ" else ""


@cache
def stand_in(character: str) -> str:
    """The class for a character of a script outside Europe's, or else nothing."""
    script = script_of(character)
    return "" if script in ("", *EUROPEAN_SCRIPTS) else EAST_ASIAN if script == CJK else OTHER_SCRIPT
