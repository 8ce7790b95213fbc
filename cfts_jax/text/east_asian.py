"""The characters of Chinese, Japanese and Korean, as the national standards list them, and their punctuation."""

import re
import string
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise

from cfts_jax.text.alphabet import ASCII, GATHERED, SIDEWAYS, UNKNOWN

SIMPLIFIED, TRADITIONAL, JAPANESE, KOREAN = LANGUAGES = ("zh_CN", "zh_TW", "ja", "ko")

STOPS = "、。，．"  # they stand in a corner of their square
PUNCTUATION = STOPS + "：；！？（）［］「」『』【】〈〉《》〔〕・ー～／％＋－＝＆＊＜＞＃｜￥"
SIGNS = "々〆〇ゝゞヽ〃〒※○◎□■△▲▽▼◇◆☆★♪℃①②③④⑤⑥⑦⑧⑨⑩ⅣⅥⅦⅧⅨ"
# The second reader tells these apart at each frame, and the rest of its alphabet only where it has spotted one.
FRAME_CHARACTERS = (
    " " + ASCII + "ÀÄÇÉÖÜàáâãäåçèéêëíîïñóôöøúüßαβγδθλμπσΔΣΩ‘’“”«»–—…•·€£¥₩°±×÷≤≥≠→←↑↓§©®™²³" + PUNCTUATION
)
FRAME_ALPHABET = FRAME_CHARACTERS + SIDEWAYS + GATHERED
SMALL_KANA = "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ"
# They are read as their plain forms.
FULL_WIDTH_FORMS = {ord(each): chr(ord(each) + 0xFEE0) for each in string.ascii_letters + string.digits}
# What the newer lists, Jōyō Kanji and the first level of Tongyong Guifan Hanzi, add to all the coded sets below.
_ADDED_KANJI, _ADDED_HANZI = "丼傲刹剝哺喩嗅嘲塡彙恣惧慄憬拉摯曖楷毀璧瘍箋籠緻羞訃諧貪踪辣錮頰鬱𠮟", "啰瞭"

_OWN = "\u3000-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # letters, and the punctuation that has no narrow form
WIDE = _OWN + "\uff01-\uff60\U00020000-\U0003ffff"  # both are for patterns
_WORD_START = re.compile(f"(?<=[、。，：；！？])(?=[{_OWN}])(?![」』】〉》〕、。])")
_OTHER_WORD = re.compile(f"(?<![^{_OWN}])[^{_OWN}]*?[0-9A-Za-z][^{_OWN}]*")


def _coded(codec: str, first: int, last: int) -> str:
    characters = []
    for code in range(first, last + 1):
        with suppress(UnicodeDecodeError):
            characters.append(code.to_bytes(2).decode(codec))
    return "".join(each for each in characters if len(each) == 1)


@cache
def letters_of(language: str) -> str:
    if language == SIMPLIFIED:
        return _coded("gb2312", 0xB0A1, 0xF7FE) + _ADDED_HANZI
    if language == TRADITIONAL:
        return _coded("big5", 0xA440, 0xC67E)  # its frequent characters
    if language == JAPANESE:
        return _coded("euc_jp", 0xA4A1, 0xA5F6) + _coded("euc_jp", 0xB0A1, 0xCFD3) + _ADDED_KANJI  # JIS X 0208, level 1
    return _coded("euc_kr", 0xB0A1, 0xC8FE)  # the syllables of KS X 1001


@cache
def standard_alphabet() -> str:
    return FRAME_ALPHABET + UNKNOWN + SIGNS + "".join(sorted(set().union(*map(letters_of, LANGUAGES))))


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


def word_starts(text: str, spaced: Iterable[bool]) -> list[bool]:
    """Besides those after a space: a clause is a word, and so is a Latin word or a number within one."""
    starts = list(spaced)
    for first, end in pairwise([*(index for index, each in enumerate(starts) if each), len(text)]):
        run = text[first:end]
        edges = [
            edge for pattern in (_WORD_START, _OTHER_WORD) for each in pattern.finditer(run) for edge in each.span()
        ]
        for edge in filter(len(run).__gt__, edges):
            starts[first + edge] = True
    return starts
