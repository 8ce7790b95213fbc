"""Choosing what to write, and in which faces, for a reader of Chinese, Japanese and Korean."""

import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth.everyday import EAST_ASIAN_GROUPS, everyday_weights
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.texts import Text
from cfts_jax.synth.typesetting import Run
from cfts_jax.synth.writer import Writer, pick_by_size
from cfts_jax.text import east_asian
from cfts_jax.text.alphabet import GATHERED, SIDEWAYS, UNKNOWN
from cfts_jax.text.east_asian import JAPANESE, KOREAN, LANGUAGES, SIMPLIFIED, TRADITIONAL, letters_of
from cfts_jax.text.scripts import CJK
from cfts_jax.wide_characters import is_hangul, is_letter, is_wide, width_of

SHARES = {SIMPLIFIED: 31, TRADITIONAL: 20, JAPANESE: 25, KOREAN: 24}
LATIN_LINES = 0.05  # a line may come to the second reader by mistake
# The shares of a line's letters that give way to any of its language, and the shares of the lines for each.
RARE_LETTERS = {0.0: 36, 0.12: 21, 0.45: 17, 1.0: 26}
# The shares of lines that are given Latin words, a sign, a pair of brackets, or their punctuation in the other width.
WITH_LATIN, WITH_A_SIGN, BRACKETED, OTHER_WIDTH = 0.45, 0.15, 0.2, 0.1
IN_FULL_WIDTH, OWN_LATIN, EVERYDAY_SHARE, CODE_FACE = 0.06, 0.42, 0.72, 0.3
BRACKETS = "（） （） () () 「」 「」 “” “” ‘’ 『』 【】 〈〉 《》 〔〕 ［］ [] \"\" '' <> ＜＞".split()
EMS_FOR_A_CHARACTER = 0.58  # lengths are counted in Latin characters

_NARROW, _WIDE = ",.:;!?()", "，。：；！？（）"
_IN_THE_OTHER_WIDTH = str.maketrans(_NARROW + _WIDE, _WIDE + _NARROW)
_ONE_SHAPE = str.maketrans("〜‧･", "～・・")
_BETWEEN_IDEOGRAPHS = re.compile("(?<=[\u3000-\u9fff，：；）]) (?=[\u3000-\u9fff（])")


class EastAsianWriter(Writer):
    def __init__(self, fonts: Sequence[Font], texts: Sequence[Text], alphabet: str) -> None:
        super().__init__(fonts, texts, alphabet)
        self._known -= {GATHERED, SIDEWAYS}
        self._signs = [each for each in self._signs if each in east_asian.PUNCTUATION or not each.isalpha()]
        self._rare, self._everyday = cache(self._letters_drawn), cache(self._everyday_fonts)
        self._added = "".join(sorted(set(filter(is_wide, alphabet)).difference(*map(letters_of, LANGUAGES))))
        self._by_language: dict[str, list[Text]] = defaultdict(list)
        for text in self._texts.pop(CJK, []):
            self._by_language[_language_of(text)].append(text)
        # So that fine-tuning does not forget a language for want of text.
        for language in (each for each in LANGUAGES if each not in self._by_language):
            letters = RandomGenerator("made up").choices(
                list(filter(self._drawing, letters_of(language))) or "a", k=9000
            )
            if (text := Text("made up", "".join(letters))).script == CJK and self._can_teach(text):
                self._by_language[language].append(text)

    def pick_text(self, rng: RandomGenerator, printed: bool) -> Text:
        if not self._by_language or rng.happens(LATIN_LINES):
            return super().pick_text(rng, printed)
        (language,) = rng.choices(list(self._by_language), [SHARES[each] for each in self._by_language])
        return pick_by_size(rng, self._by_language[language])

    def sign_font(self, rng: RandomGenerator, text: Text) -> Font:
        return rng.choice(self._candidates(text.letters, False, False)[0])

    def print_font(self, rng: RandomGenerator, text: Text, monospaced: bool | None = None) -> Font:
        if text.script != CJK:
            return super().print_font(rng, text, monospaced)
        fonts, weights = self._everyday(text.letters)
        return fonts[rng.weighted(weights)] if fonts and rng.happens(EVERYDAY_SHARE) else self.sign_font(rng, text)

    def sign_phrase(self, rng: RandomGenerator, text: Text, words: int) -> str:
        if text.script != CJK:
            return super().sign_phrase(rng, text, words)
        return self.print_line(rng, text, words * rng.randint(3, 10))

    def print_line(self, rng: RandomGenerator, text: Text, length: int) -> str:
        if text.script != CJK:
            return super().print_line(rng, text, length)
        language, line = _language_of(text), text.passage(rng, length).translate(_ONE_SHAPE)
        if language != KOREAN and rng.happens(0.9):
            line = _BETWEEN_IDEOGRAPHS.sub("", line)
        line = _cut_to(line, length)
        if share := rng.choices(list(RARE_LETTERS), list(RARE_LETTERS.values()))[0]:
            rare = self._rare(language)
            line = "".join(rng.choice(rare) if is_letter(each) and rng.random() < share else each for each in line)
        return _cut_to(self._with_more(rng, line), length)

    def runs(self, rng: RandomGenerator, phrase: str, font: Font, other: Font | None = None) -> list[Run]:
        """Latin stretches mostly have a face of their own, as where a browser falls back for the rest."""
        if not any(map(is_wide, phrase)):
            return super().runs(rng, phrase, font, other)
        phrase = " ".join("".join(filter(self._is_writable, unicodedata.normalize("NFC", phrase))).split()) or "E"
        latin = font if "a" in font.characters and rng.happens(OWN_LATIN) else self._pick(rng, "Aa", True, False)
        first = rng.randrange(len(phrase))
        others = range(first, first + rng.randint(2, 8)) if other else ()
        runs, start, in_full_width = [], 0, rng.happens(IN_FULL_WIDTH)
        for wide, group in groupby(phrase, is_wide):
            text = "".join(group)
            if wide:
                faces = [other if other and start + index in others else font for index in range(len(text))]
                runs += self._drawn_by(rng, text, faces)
            elif in_full_width and len(text) < 7 and font.draws(shown := text.translate(east_asian.FULL_WIDTH_FORMS)):
                runs.append(Run(text, font, font.stature, shown=shown))
            else:
                runs += self._latin_runs(rng, text, latin)
            start += len(text)
        return runs

    def _latin_runs(self, rng: RandomGenerator, text: str, font: Font) -> list[Run]:
        faces, scale = [font] * len(text), 1.0
        if (words := re.search(r"[\w/$.-]\S+( [!-~]+)*", text)) and rng.happens(CODE_FACE):
            faces[words.start() : words.end()] = [self._pick(rng, "Aa", True, rng.happens(0.65))] * len(words[0])
            scale = rng.choice((0.85, 0.92, 1, 1))
        return self._drawn_by(rng, text, faces, scale)

    def _drawn_by(self, rng: RandomGenerator, text: str, faces: list[Font], scale: float = 1.0) -> list[Run]:
        """All at one em, whatever the stature of their Latin letters. What a face lacks comes from another."""
        fallback = faces[0]
        for index, character in enumerate(text):
            if character not in faces[index].characters:
                if character not in fallback.characters:
                    fallback = rng.choice(self._candidates(character, False, False)[0] or self._fonts[:1])
                faces[index] = fallback
        groups = groupby(zip(faces, text, strict=True), lambda each: each[0])
        return [Run("".join(each for _, each in group), face, scale * face.stature) for face, group in groups]

    def _with_more(self, rng: RandomGenerator, line: str) -> str:
        """Of what running text has little."""

        def inserted(piece: str) -> str:
            at = rng.randint(0, len(line))
            return line[:at] + piece + line[at:]

        if rng.happens(OTHER_WIDTH):
            line = line.translate(_IN_THE_OTHER_WIDTH)
        if rng.happens(WITH_LATIN):
            words = super().print_line(rng, super().pick_text(rng, True), rng.choice((1, 1, 4, 8, 16)))
            words = words.join(rng.choice(BRACKETS)) if rng.happens(BRACKETED) else words
            line = inserted(words.join(rng.choice(("  ", "  ", ("", ""), (" ", "")))))
        if self._signs and rng.happens(WITH_A_SIGN):
            line = inserted(rng.choice(self._signs) + " " * rng.happens(0.3))
        if rng.happens(BRACKETED):
            start = rng.randrange(len(line))
            end = start + rng.randint(1, 6)
            line = line[:start] + line[start:end].join(rng.choice(BRACKETS)) + line[end:]
        return line

    def _is_writable(self, character: str) -> bool:
        is_unknown_letter = UNKNOWN in self._alphabet and is_letter(character) and self._drawing(character)
        return super()._is_writable(character) or is_unknown_letter

    def _can_teach(self, text: Text) -> bool:
        return bool(self._candidates(text.letters, False, False)[0]) if text.script == CJK else super()._can_teach(text)

    def _letters_drawn(self, language: str) -> list[str]:
        """With a few that the alphabet lacks, and those that a user's labels have added."""
        is_korean = language == KOREAN
        strangers = sorted(each for each in self._drawn - self._known if is_letter(each))
        others = [each for each in (*strangers[:: 1 + len(strangers) // 300], *self._added) if is_letter(each)]
        letters = [*letters_of(language), *(each for each in others if is_hangul(each) == is_korean)]
        return list(filter(self._drawing, letters))

    def _everyday_fonts(self, letters: str) -> tuple[list[Font], list[float]]:
        weights = everyday_weights(self._candidates(letters, False, False)[0], EAST_ASIAN_GROUPS)
        return list(weights), list(accumulate(weights.values()))


@cache
def _language_of(text: Text) -> str:
    return max(LANGUAGES, key=lambda language: len(set(text.letters).intersection(letters_of(language))))


def _cut_to(line: str, length: int) -> str:
    line = line.strip()
    return line[: bisect(list(accumulate(map(width_of, line))), EMS_FOR_A_CHARACTER * length) + 1].strip()
