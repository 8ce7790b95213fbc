"""The characters of Chinese, Japanese and Korean, as the national standards list them, and their punctuation."""

import re
import string
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise

from cfts_jax.text.alphabet import ASCII, GATHERED, SIDEWAYS, UNKNOWN
from cfts_jax.wide_characters import OWN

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

_WORD_START = re.compile(f"(?<=[、。，：；！？])(?=[{OWN}])(?![」』】〉》〕、。])")
_OTHER_WORD = re.compile(f"(?<![^{OWN}])[^{OWN}]*?[0-9A-Za-z][^{OWN}]*")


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
