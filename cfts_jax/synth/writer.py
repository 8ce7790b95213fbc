"""Choosing what to write and in which faces, for a model with a given alphabet."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import phrases
from cfts_jax.synth.everyday import everyday_weights
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.invented import made_up_word
from cfts_jax.synth.texts import ACCENTED, CODE, OTHER, UNACCENTED, VIETNAMESE, Text
from cfts_jax.synth.typesetting import Run
from cfts_jax.text.alphabet import ASCII, SUBSCRIPTS, SUPERSCRIPTS, UNKNOWN, UNSPELLED
from cfts_jax.text.scripts import CJK, CYRILLIC, EUROPEAN_SCRIPTS, GREEK, LATIN, script_of, stand_in

ON_SIGNS = {UNACCENTED: 70, ACCENTED: 11, VIETNAMESE: 2.5, CYRILLIC: 6, GREEK: 2.5, CJK: 4, OTHER: 4}
IN_PRINT = {UNACCENTED: 31, CODE: 19, ACCENTED: 18, VIETNAMESE: 10, CYRILLIC: 9, GREEK: 5, CJK: 4, OTHER: 4}
INVENTED_SHARE = 0.3  # of the lines of unaccented text and code
# The shares of lines that are given any letter of the alphabet, any of its signs, or a character outside it.
RARE_LETTERS, RARE_SIGNS, UNKNOWN_SHARE = 0.14, 0.06, 0.035
SIZE_POWER, LIST_WEIGHT = 0.7, 0.35  # a text's weight is this power of its length; a word list counts less in print
# None of these looks like a character of the European alphabet.
STRANGERS = (
    "ƍƕƛƣƪƱƺƾȡȿɀɐɒɓɕɖɗɚɟɠɤɬɮɱɲɹɻʁʇʈʊʎʔʕʘʚʞʬʭѢѣѤѦѧѨѪѫѬѮѰѼҀҨҩҴҼӜԂԄϖϗϘϞϟϠϡϢϪ"
    "∀∃∄∇∉∓∠∡∦∬∮∴∵≅≙≝≡≢⊃⊄⊆⊇⊕⊗⊘⊙⊥⋈ℂℍℑ℘ℜℝℤℕℚℵℶ℞℧⅋⌂⌘⌥⏎¤₠₡₢₣₤₥₦₭₮₯₰₲₳₵₸₼₾⁂※‽"
    "①②③④⑤⅕⅖⅗⅙⅚⅜⅝⅞↕↖↗↘↙↩↪↯⇄⇐⇑⇓⇔☀☁☂☃☎☕☘☠☢☮☯☹☺♀♂♔♞♠♣♥♦♪♫♯⚑⚓⚙⚠✂✈✉✎❄"
)
EVERYDAY_SHARE, MONOSPACED_CODE, MONOSPACED_PROSE = 0.6, 0.75, 0.07
_RAISED = dict(zip(SUPERSCRIPTS + SUBSCRIPTS, "0123456789+-0123456789", strict=True))
MOST_STACKED = 8  # letters
SMALL_SCALE, RAISED, LOWERED = 0.68, 0.36, -0.15


def pick_by_size(rng: RandomGenerator, texts: Sequence[Text], list_weight: float = LIST_WEIGHT) -> Text:
    weights = [len(text.content) ** SIZE_POWER * (list_weight if text.is_list else 1) for text in texts]
    return rng.choices(texts, weights)[0]


class Writer:
    def __init__(self, fonts: Sequence[Font], texts: Sequence[Text], alphabet: str) -> None:
        self.icon_fonts = [font for font in fonts if font.has_icons]
        self._fonts, self._alphabet = [font for font in fonts if not font.has_icons], alphabet
        self._candidates = cache(self._weighted_fonts)
        self._drawn = set().union(*(font.characters for font in self._fonts))
        self._known = set(alphabet + ASCII + " ") - set(UNKNOWN + UNSPELLED)
        drawn = list(filter(self._drawing, sorted(self._known - {" "})))
        self._signs = [each for each in drawn if script_of(each) not in EUROPEAN_SCRIPTS and not each.isdecimal()]
        self._strangers = [each for each in STRANGERS if each not in alphabet and self._drawing(each)]
        self._letters: dict[tuple[str, bool], list[str]] = defaultdict(list)  # by script, and whether they are capitals
        for letter in filter(script_of, drawn):
            self._letters[script_of(letter), letter.isupper()].append(letter)
        self._texts: dict[str, list[Text]] = defaultdict(list)
        for text in filter(self._can_teach, texts):
            self._texts[text.kind].append(text)
        for text in filter(self._can_teach, self._made_up_texts()):
            self._texts.setdefault(text.kind, [text])

    def pick_text(self, rng: RandomGenerator, printed: bool) -> Text:
        shares, list_weight = (IN_PRINT, LIST_WEIGHT) if printed else (ON_SIGNS, 1)
        kinds = [kind for kind in shares if kind in self._texts]
        texts = self._texts[rng.choices(kinds, [shares[kind] for kind in kinds])[0]]
        return pick_by_size(rng, texts, list_weight)

    def sign_font(self, rng: RandomGenerator, text: Text) -> Font:
        """Plain faces more often than fancy ones, as in the street."""
        return self._pick(rng, text.letters.upper() if rng.happens(0.5) else text.letters, False, False)

    def print_font(self, rng: RandomGenerator, text: Text, monospaced: bool | None = None) -> Font:
        if monospaced is None:
            monospaced = rng.happens(MONOSPACED_CODE if text.is_code else MONOSPACED_PROSE)
        return self._pick(rng, text.letters, rng.happens(EVERYDAY_SHARE), monospaced)

    def plate_font(self, rng: RandomGenerator) -> Font:
        return max(
            (self._pick(rng, "A", False, rng.happens(0.15)) for _ in range(2)), key=lambda font: min(font.likeness, 0.8)
        )

    def sign_phrase(self, rng: RandomGenerator, text: Text, words: int) -> str:
        if text.kind in (CJK, OTHER):
            return " ".join(text.word(rng) for _ in range(words))
        return self._with_rare_characters(rng, phrases.sign_phrase(rng, words, text.word), 0.3)

    def stack_word(self, rng: RandomGenerator, text: Text) -> str:
        """Scripts whose letters join or carry marks are not stacked."""
        word = phrases.lone_mark(rng) if text.kind == OTHER else self.sign_phrase(rng, text, 1)
        return word.split()[0].upper()[:MOST_STACKED]

    def print_line(self, rng: RandomGenerator, text: Text, length: int) -> str:
        """Of about so many characters."""
        if text.kind in (CJK, OTHER):
            return text.passage(rng, length // 2 + 1 if text.script == CJK else length)
        if text.kind in (UNACCENTED, CODE) and rng.happens(INVENTED_SHARE):
            line = phrases.invented_line(rng, length, text.word)
        else:
            line = text.passage(rng, length)
            line = line if text.is_code else phrases.typographic(rng, line, text.word)
        return self._with_rare_characters(rng, line, 1)

    def runs(self, rng: RandomGenerator, phrase: str, font: Font, other: Font | None = None) -> list[Run]:
        """The phrase in that font, and a few of its words in the `other`. Never empty.

        What a font lacks comes from another, as on a screen. What the model has no class for is left out.
        """
        phrase = unicodedata.normalize("NFC", phrase if "a" in font.characters else phrase.upper())
        words = "".join(filter(self._is_writable, phrase)).split() or ["E"]
        first = rng.randrange(len(words))
        others = range(first, first + rng.randint(1, 3)) if other else ()
        fallback, styled = font, []
        for index, word in enumerate(words):
            wanted = other if other and index in others else font
            for character in " " * bool(index) + word:
                if character in _RAISED and (character not in wanted.characters or index % 2):
                    rise = RAISED if character in SUPERSCRIPTS else LOWERED
                    styled.append((character, wanted if "0" in wanted.characters else self._fonts[0], rise))
                    continue
                if character not in wanted.characters and character not in fallback.characters:
                    fallback = self._pick(rng, character, True, False)
                styled.append((character, wanted if character in wanted.characters else fallback, 0))
        runs = []
        # The shaper takes one script at a time.
        for (face, rise, _), group in groupby(styled, lambda each: (each[1], each[2], stand_in(each[0]))):
            text = "".join(character for character, _, _ in group)
            small = Run(text, face, SMALL_SCALE, rise, "".join(map(_RAISED.__getitem__, text))) if rise else None
            runs.append(small or Run(text, face))
        return runs

    def _is_writable(self, character: str) -> bool:
        if character in self._known:
            return character.isascii() or self._drawing(character)
        has_class = (stand_in(character) or UNKNOWN) in self._alphabet
        return has_class and bool(stand_in(character) or character in STRANGERS) and self._drawing(character)

    def _drawing(self, character: str) -> bool:
        return character in self._drawn

    def _can_teach(self, text: Text) -> bool:
        if not text.letters or not self._candidates(text.letters, False, False)[0]:
            return False
        if marker := stand_in(text.letters[0]):
            return marker in self._alphabet and self._known.isdisjoint(text.letters)
        return self._known.issuperset(text.letters)

    def _made_up_texts(self) -> list[Text]:
        """For the scripts of the alphabet that no text was given in, so that fine-tuning does not forget them."""
        rng = RandomGenerator("made up")
        vietnamese = [each for each in self._letters[LATIN, False] if each >= "ạ"]
        accented = [each for each in self._letters[LATIN, False] if "z" < each < "ạ"]
        words = [[made_up_word(rng) for _ in range(3000)]]
        words += [
            [word[:1] + rng.choice(marks) + word[2:] for word in words[0]] for marks in (accented, vietnamese) if marks
        ]
        for letters in filter(None, (self._letters[script, False] for script in (CYRILLIC, GREEK))):
            words.append(["".join(rng.choices(letters, k=len(word))) for word in words[0]])
        return [Text("made up", "\n".join(each), is_list=True) for each in words]

    def _with_rare_characters(self, rng: RandomGenerator, phrase: str, frequency: float) -> str:
        """Puts a letter in the place of another of its script and case, or a sign between or beside the words."""
        words = phrase.split()
        index = rng.randrange(len(words))
        at = rng.randrange(len(word := words[index]))
        if script_of(word[at]) and rng.happens(RARE_LETTERS * frequency):
            letters = self._letters.get((script_of(word[at]), word[at].isupper())) or word[at]
            words[index] = word[:at] + rng.choice(letters) + word[at + 1 :]
        elif self._signs and rng.happens(RARE_SIGNS * frequency):
            sign = rng.choice(self._signs)
            words[index] = rng.choice((sign + word, word + sign, f"{sign} {word}"))
        elif self._strangers and rng.happens(UNKNOWN_SHARE * frequency):
            stranger = rng.choice(self._strangers)
            at = at if stranger.isalpha() else rng.choice((0, len(word)))
            words[index] = word[:at] + (stranger if rng.happens(0.5) else f" {stranger} ") + word[at:]
        return " ".join(words)

    def _pick(self, rng: RandomGenerator, letters: str, everyday: bool, monospaced: bool) -> Font:
        for wish in ((everyday, monospaced), (False, monospaced), (False, False)):
            fonts, weights = self._candidates(letters, *wish)
            if fonts:
                return fonts[rng.weighted(weights)]
        return self._fonts[0]

    def _weighted_fonts(self, letters: str, everyday: bool, monospaced: bool) -> tuple[list[Font], list[float]]:
        fonts = [font for font in self._fonts if font.draws(letters) and (font.monospaced or not monospaced)]
        if not everyday:
            return fonts, list(accumulate(font.likeness**3 for font in fonts))
        weights = everyday_weights([font for font in fonts if font.monospaced == monospaced])
        return list(weights), list(accumulate(weights.values()))
