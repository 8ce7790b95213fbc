"""Running text, word lists and source code, from which synthetic text takes what it says."""

import random
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cfts_jax.errors import blame
from cfts_jax.randomness import RandomGenerator
from cfts_jax.text.east_asian import FULL_WIDTH_FORMS
from cfts_jax.text.scripts import CJK, EUROPEAN_SCRIPTS, LATIN, script_of

SYSTEM_WORD_LISTS = Path("/usr/share/dict")
SUFFIXES = (".txt", ".training_text")
LISTED_WORDS = 30_000
SAMPLE = 20_000  # characters, by which a text is judged
COMMON_LETTERS, COMMON_SHARE = 60, 0.995

# What a text is written in, besides the names of scripts.
UNACCENTED, ACCENTED, VIETNAMESE, CODE, OTHER = "unaccented", "accented", "Vietnamese", "code", "other"

# Characters that are drawn like others are written as those, so that one shape has one label.
FOLDED = str.maketrans(
    dict(zip("\xa0\u2009\u202f\t‐‑‒―ʼ´′″∆∑∏∙●", "    --–—’’'\"ΔΣΠ·•", strict=True))
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "", "\u200b": ""}
    | {wide: chr(code) for code, wide in FULL_WIDTH_FORMS.items()}
)
# A Latin letter against a Greek or Cyrillic one is nearly always a slip of the keyboard.
_IN_MIXED_SCRIPTS = re.compile("(?<!\\S)\\S*?(?:[A-Za-zÀ-ÿ][Ά-ӿ]|[Ά-ӿ][A-Za-zÀ-ÿ])\\S*")


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    content: str
    is_code: bool = False
    is_list: bool = False

    @cached_property
    def _letter_counts(self) -> Counter[str]:
        return Counter(filter(str.isalpha, self.content[:: 1 + len(self.content) // SAMPLE]))

    @cached_property
    def script(self) -> str:
        scripts: Counter[str] = Counter()
        for letter, count in self._letter_counts.items():
            scripts[script_of(letter)] += count * (1 if script_of(letter) == LATIN else 4)  # Latin is quoted anywhere
        return max(scripts, key=scripts.__getitem__, default=LATIN)

    @cached_property
    def kind(self) -> str:
        if self.is_code:
            return CODE
        if self.script != LATIN:
            return self.script if self.script in (*EUROPEAN_SCRIPTS, CJK) else OTHER
        counts = self._letter_counts
        if sum(count for letter, count in counts.items() if "Ạ" <= letter <= "ỹ") > 0.03 * counts.total():
            return VIETNAMESE
        accented = sum(count for letter, count in counts.items() if not letter.isascii())
        return ACCENTED if accented > 0.002 * counts.total() else UNACCENTED

    @cached_property
    def letters(self) -> str:
        """The commonest of its script, which a font must have to set it."""
        own = Counter({key: count for key, count in self._letter_counts.items() if script_of(key) == self.script})
        letters, covered = "", 0
        for letter, count in own.most_common(COMMON_LETTERS):
            if covered < COMMON_SHARE * own.total():
                letters, covered = letters + letter, covered + count
        return letters

    def passage(self, rng: RandomGenerator, length: int) -> str:
        """Whole words, of about so many characters. Code stays within its line."""
        start = rng.randrange(len(self.content))
        if self.is_code and rng.happens(0.6):
            start = self.content.rfind("\n", 0, start) + 1
        elif self.script != CJK:
            start = max(self.content.rfind(blank, max(start - 40, 0), start) for blank in " \n") + 1 or start
        piece = self.content[start : start + 2 * length + 40].lstrip()
        piece = " ".join((piece.partition("\n")[0] if self.is_code else piece).split())
        end = piece.find(" ", max(length - 3, 1), length + 12)
        return piece[: end if end > 0 and self.script != CJK else length + 6 * (self.script != CJK)].strip() or "I"

    def word(self, rng: RandomGenerator) -> str:
        """Without its punctuation. Common words come up oftener than others, but not as often as they are written."""
        words = [max(re.split(r"[\s\d!-@[-`{-¿‐-›]+", self.passage(rng, 4)), key=len) for _ in range(2)]
        return (min if self.is_list else max)(words, key=len)[:14] or "I"


def load_texts(folder: Path) -> list[Text]:
    """Those under a folder named `code` are source code."""
    texts = []
    for file in sorted(file for file in folder.rglob("*") if file.suffix in SUFFIXES):
        with blame(file, UnicodeDecodeError):
            content = file.read_text("utf-8-sig")
        name = file.relative_to(folder.parent)
        texts.append(make_text(name.as_posix(), content, is_code="code" in name.parts))
    return [text for text in texts if text.content.strip()]


def system_texts() -> list[Text]:
    files = sorted({file.resolve() for file in SYSTEM_WORD_LISTS.glob("*") if not file.name.startswith("README")})
    texts = [make_text(file.name, file.read_text("utf-8", "ignore").replace("'s\n", "\n")) for file in files]
    return [text for text in texts if text.content.strip()]


def make_text(name: str, content: str, is_code: bool = False) -> Text:
    """A list has a word on each line, perhaps with its frequency, and the commonest first."""
    lines = unicodedata.normalize("NFC", content).translate(FOLDED).splitlines()
    is_list = not is_code and all(re.fullmatch(r"\S*( \d+)?", line) for line in lines[:100])
    if is_list:
        words = list(dict.fromkeys(line.partition(" ")[0] for line in lines))
        lines = words[:LISTED_WORDS] if any(" " in line for line in lines[:100]) else words
        random.Random(0).shuffle(lines)
    return Text(name, _IN_MIXED_SCRIPTS.sub("", "\n".join(lines)), is_code, is_list)
