"""The characters that models read."""

import string

# Three classes stand for what a model sees and cannot spell.
UNKNOWN = "\ufffd"  # one character that the alphabet lacks
EAST_ASIAN = "\u3013"  # a stretch of Chinese, Japanese or Korean
OTHER_SCRIPT = "\ufffc"  # a stretch of any other script
UNSPELLED = EAST_ASIAN + OTHER_SCRIPT
# Two more are the second reader's own, and never leave it.
GATHERED = "\ufdd0"  # a character that its large head is to name
SIDEWAYS = "\ufdd1"  # such a character in a vertical line, where a strip shows it on its side
MARKERS = UNSPELLED + GATHERED + SIDEWAYS


def _span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _both_cases(small: str) -> str:
    return small + small.upper()


CASELESS = string.digits + string.ascii_lowercase
ASCII = string.digits + string.ascii_letters + string.punctuation
WESTERN = " " + ASCII + "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝŒàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿœß¿¡€£°"

_LATIN = _both_cases("ðþāăąćĉċčďđēėęěĝğġģĥħĩīįĵķĺļľłńņňŋōőŕřśŝşšţťŧũūŭůűųŵŷźżžșțəẁẃẅ") + "İıŸªºµ"
_VIETNAMESE = _both_cases("ơư") + _span("Ạ", "ỹ")
_CYRILLIC = _both_cases(_span("а", "џ") + "ґәғқңөұүһҗҙҡ")
_GREEK = _both_cases("αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ") + "ςΐΰ"
QUOTES_AND_DASHES = "‘’‚“”„«»‹›–—"
CURRENCIES = "$€£¥¢₹₽₴₺₩₫₪₱₿"
OPERATORS = "±×÷−≈≠≤≥∞√∫∂∈¬→←↑↓↔⇒"
FRACTIONS = "¼½¾⅓⅔⅛"
SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", _span("₀", "₉")
_SIGNS = QUOTES_AND_DASHES + CURRENCIES + OPERATORS + FRACTIONS + SUPERSCRIPTS + SUBSCRIPTS + "…•·§¶†‡©®™‰№"
EUROPEAN = "".join(dict.fromkeys(WESTERN + _LATIN + _VIETNAMESE + _CYRILLIC + _GREEK + _SIGNS + UNKNOWN + UNSPELLED))
