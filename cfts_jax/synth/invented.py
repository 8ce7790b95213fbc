"""Strings that no dictionary has: numbers, codes, paths and addresses, so that a reader never spells by habit."""

import re
import string
from collections.abc import Callable

from cfts_jax.randomness import RandomGenerator
from cfts_jax.text.alphabet import CURRENCIES, FRACTIONS, OPERATORS, SUBSCRIPTS, SUPERSCRIPTS

WordSource = Callable[[RandomGenerator], str]

# In a pattern, each of these stands for one of its characters or words. So do w for a word, W for a capitalised
# one and U for one in capitals. A backslash keeps the next character as it is, and "*" repeats the last mark.
MARKS: dict[str, str | list[str]] = {
    "9": string.digits,
    "1": string.digits[1:],
    "A": string.ascii_uppercase,
    "a": string.ascii_lowercase,
    "Z": string.ascii_letters,
    "N": string.ascii_uppercase + 2 * string.digits,
    "B": string.ascii_letters + string.digits,
    "x": "0123456789abcdef",
    "X": "0123456789ABCDEF",
    "P": string.punctuation,
    "¤": CURRENCIES + 4 * "$€£",
    "±": OPERATORS + 3 * "=+-<>±×−",
    "½": FRACTIONS,
    "²": SUPERSCRIPTS + 3 * "¹²³",
    "₂": SUBSCRIPTS + "₁₂₂₃",
    "α": "αβγδεζηθλμξπρστφχψωΓΔΘΛΣΦΩ",
    "K": "g kg mg ml l m cm mm km µm µs ms s h V mA kW Hz GHz dB KB MB GiB px pt °C °F ° % % ‰ Ω kΩ m² m³ km/h".split(),
    "T": "com com org net io de co.uk edu fr ru gov dev".split(),
    "E": "txt py c h js json html pdf png jpg log conf sh so md yml tar.gz exe cpp rs xml csv".split(),
    "O": "= == != <= >= < > + - * / % & && | || -> => := += -= << >> :: ? : ! ~ ^ \\ // # -- ; , . ( ) { }".split(),
}

ON_SIGNS = r"""
    1 9 19 19 199 1999 19999 1999999 09 1.99 19.99 199.99 1,999 1,999.99 19,99 $1 $19 $1.99 $19.99 ¤19 ¤1.99 ¤199 19,99¤
    19% -19% 1.9% 19K 1.9K 19/09/2099 09-09-1999 2099-09-19 19.09.99 19:99 1:99pm 09:99:99 1/9 #19 #09-19 (999) 999-9999
    +19 \1st 2nd 3rd 19th 1\x9 A1 A19 AA199 1A AAA-9999 A9A9AA 99AA9 \No.19 A.A. \w\w\w.w.T w.T http://w.T/w w@w.T @w #w
    w_w w/w w-w w-w w's w's w&w w=19 w(w) <w> [w] {w} w+w w|w ¿w? ¡w! & & - + = / ¤1,999 1½
""".split()
NUMBERS = r"""
    9 19 199 19* 0.9* 1.99 19.9 199.99 -1.99 −19.9 -199 +19.9 1,999 19,999.99 1.999,99 1'999 (1,999) (19.9%) 19% 1.9%
    ¤19 ¤1,999.99 ¤199 ¤19.99 -¤19.99 19,99¤ 199¤ ±0.9 1.9±0.9 19K 1.9K 199K 1½ ½ 19–199 1999–2099 9—9 1.9e-9 1×\10² 1²
    19×19 1/9 19:99 09:99:99 2099-09-19 19/09/2099 19.09.2099 1.9.19 v1.19.9 199.199.9.19 19.9.9.1:9999 +19 (999)
    999-999-9999 #199 №19 §1.9 [19] (1) 1. 1) a) (a) 0000* \1\1\19* 100,000 <0.09 >19 ≥19 ≤1.9 ~199 ≈1.99 — – - 9* 9*
""".split()
CODES = r"""
    x* x* x** x** 0\xX* 0\xx* #xxxxxx #XXXXXX xxxxxxxx-xxxx-4xxx-xxxx XX:XX:XX:XX B* B* B** B**== B*+B*/B* Z* Z* a* A*
    N* N** NNNN-NNNN-NNNN AA99 9999 AA9* A9*A A-9* 9*-A N*/N* A<AAAU<<U<<<<<* N*<9AAA9*A9*<<<* U<<U<U<<* ZPZP* P* BPB*
    xxxx:xxxx::x* aA9* wW9* w9* w_9* IlB* \O0N*
""".split()
PROGRAMS = r"""
    w_w w_w_w _w __w__ U_U U_U_U wW wWW WW WUW aW w() wW() w(w) w.w() w.w.w w(w, w); w(); w[a] w[9] w[] {} () []; w->w
    w::w &w \*w $w $U ${U} $(w) %a @w #w <w> </w> <w/> w="w" w='w' "w": 'w', `w` --w --w-w --w=w --w-w=19 -Z -Z -ZZ -ZZZ
    -a +a /w/w /w/w/w.E ~/.w/w ./w ../w w.E w_w.E w-1.9.E \*.E A:\\W\\w.E https://w.T/w https://\w\w\w.w.T/w/w?a=19&w=B*
    w.T w@w.T w.w@w.T w@w:~$ w|w a++ !w w; w: \\a O O O O O O O aOa wOw Z Z a a 9 w(1) w(9): (w) [w] [-a] ^[a-z]+$
""".split()
MATHEMATICS = r"""
    a a A α α ± ± ± = = + a² a² a₂ A₂ A₂A AaA₂ α₂ a(a) A(a,a) (a±9) a=19 a±a |a| 9a² 9α α=0.9 √a a' [9,9] {a} w² w.² w,²
    W™ W® © w† w\* • · → ← ¶ ‡ … w…
""".split()
LEADERS = r"w.**19 .** .** W.** -** _** =** ·* w:_**".split()
PLATES = r"""
    AAA_9999 AAA-9999 9AAA999 AA99_AAA AAA_999 999_AAA A_AA_9999 AA_AA_999 AA-999-AA AA_999AA 9999_AAA AA_99999 9A9_9999
    AAA9A99 NNNNNN NNNNNNN NNN_NNN NNN_NNNN AAA999 AA_9999_AA 99-AAA-9 A999AA_99 AAA·9999
""".split()
LONE_MARKS = "9 9 19 19 09 A A A AA A9 a".split()
_MARK = re.compile(r"(\\?.)(\**)")


def fill(rng: RandomGenerator, pattern: str, word: WordSource) -> str:
    pieces = []
    for mark, stars in _MARK.findall(pattern):
        count = rng.randint(2, 7) * len(stars) if stars else 1
        if mark in ("w", "W", "U"):
            pieces.append({"w": str.lower, "W": str.capitalize, "U": str.upper}[mark](word(rng)))
        else:
            pieces += rng.choices(MARKS.get(mark) or mark[-1], k=count)
    return "".join(pieces)


def made_up_word(rng: RandomGenerator) -> str:
    return "".join(rng.choice("bcdfghklmnprstvwy") + rng.choice("aeiou") for _ in range(rng.randint(1, 4)))
