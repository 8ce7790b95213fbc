"""What synthetic text says."""

import string
from collections.abc import Callable, Sequence
from pathlib import Path

from cfts_jax.randomness import RandomGenerator

SYSTEM_WORD_LISTS = Path("/usr/share/dict")
SHORT_WORDS = (
    "a I an as at be by do go if in is it me my no of on or so to up us we and the for you all new not our off "
    "are was with from this that your de la el le et du en und der à"
).split()

# In a pattern, 9 is any digit, 1 is a digit but zero, A is a capital, w is a word and W is the letter w.
PATTERNS = (
    "1 9 19 19 199 1999 19999 1999999 09 1.99 19.99 199.99 1,999 1,999.99 19,99 $1 $19 $1.99 $19.99 €19 19,99€ £1.99 "
    "£19 19% -19% 1.9% 19°C 19° 19/09/2099 09-09-1999 2099-09-19 19.09.99 19:99 1:99pm 09:99:99 1/9 #19 #09-19 "
    "(999) 999-9999 +19 1st 2nd 3rd 19th 199g 1.9kg 199ml 1x9 A1 A19 AA199 1A AAA-9999 A9A9AA 99AA9 No.19 A.A. "
    "WWW.w.com w.com w.org w.co.uk http://w.net/w https://WWW.w.com w@w.com w.w@w.org @w #w w_w w/w w-w w-w w's w's "
    "w&w w=19 w(w) <w> [w] {w} *w* w+w w|w ~/w w\\w ¿w? ¡w! & & - + = /"
).split()
PRICES = "$1 $19 $199 $1.99 $19.99 $1,999 €1 €19 €199 €19.99 19€ 1,99€ £1 £19 £199 £1.99 19% 19%".split()
MARKS = "9 9 19 19 09 A A A AA A9".split()
ENDINGS = ".....,,,,,:::!!?;"
WRAPPERS = ("()", "()", '""', "''")


def system_words() -> list[str]:
    files = sorted({file.resolve() for file in SYSTEM_WORD_LISTS.glob("*") if not file.name.startswith("README")})
    words = []
    for file in files:
        entries = [word for word in file.read_text("utf-8", "ignore").split() if word.isalpha() and len(word) < 13]
        # English counts most; the other lists bring accents.
        words += entries if "english" in file.name else entries[:: max(1, len(entries) // 8000)]
    return words


def invent_phrase(rng: RandomGenerator, words: Sequence[str], alphabet: str, count: int) -> str:
    """`count` words in one style of capitals."""
    case = rng.choices((str.upper, _capitalise, str), (0.42, 0.25, 0.33))[0]
    return " ".join(_invent_word(rng, words, alphabet, case) for _ in range(count))


def invent_mark(rng: RandomGenerator) -> str:
    """One or two characters that stand alone, as on a door, a key or a dial."""
    if rng.happens(0.15):
        return rng.choice((rng.choice(string.ascii_lowercase), rng.choice(SHORT_WORDS)[:2]))
    return "".join(_fill(rng, (), mark) for mark in rng.choice(MARKS))


def _capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def _invent_word(rng: RandomGenerator, words: Sequence[str], alphabet: str, case: Callable[[str], str]) -> str:
    kind = rng.random()
    if kind < 0.14:
        return "".join(_fill(rng, words, mark) for mark in rng.choice(PRICES if kind < 0.025 else PATTERNS))
    if kind < 0.18:
        return invent_mark(rng) if rng.happens(0.7) else rng.choice(string.ascii_letters)
    if kind < 0.20:
        return "".join(rng.choices(alphabet.replace(" ", ""), k=rng.randint(2, 6)))
    if kind < 0.26:
        word = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 7)))
    else:
        word = rng.choice(SHORT_WORDS) if kind < 0.38 else _common_word(rng, words)
    word = case(word)
    if rng.happens(0.11):
        return word + rng.choice(ENDINGS)
    return word.join(rng.choice(WRAPPERS)) if rng.happens(0.025) else word


def _common_word(rng: RandomGenerator, words: Sequence[str]) -> str:
    if not words:
        syllables = range(rng.randint(1, 4))
        return "".join(rng.choice("bcdfghklmnprstvwy") + rng.choice("aeiou") for _ in syllables)
    # Word lists are mostly long words; signs are mostly short ones.
    return min(rng.choice(words), rng.choice(words), key=len)


def _fill(rng: RandomGenerator, words: Sequence[str], mark: str) -> str:
    if mark == "w":
        return _common_word(rng, words).lower()
    return rng.choice(
        {"9": string.digits, "1": string.digits[1:], "A": string.ascii_uppercase, "W": "w"}.get(mark, mark)
    )
