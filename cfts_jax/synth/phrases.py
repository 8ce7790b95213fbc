"""What synthetic text says: a few words for a sign, or a line of print."""

import string

from cfts_jax.randomness import RandomGenerator
from cfts_jax.synth import invented
from cfts_jax.synth.invented import WordSource, fill, made_up_word

SHORT_WORDS = (
    "a I an as at be by do go if in is it me my no of on or so to up us we and the for you all new not our off "
    "are was with from this that your de la el le et du en und der à"
).split()
ENDINGS = ".....,,,,,:::!!?;"
BRACKETS = ("()", "()", "[]", '""', '""', "''", "“”", "“”", "“”", "‘’", "‘’", "«»", "„“", "‚‘", "„”", "»«", "‹›")
DASHES = ("—", "—", " — ", " — ", "–", " – ", " – ", " – ", " - ", "-", "/", " / ", " | ", " · ", " • ", " > ", " & ")
INVENTED_KINDS = (invented.NUMBERS, invented.CODES, invented.PROGRAMS, invented.MATHEMATICS, invented.LEADERS)
INVENTED_SHARES = (2.5, 2.2, 3.0, 1.2, 0.15)


def sign_phrase(rng: RandomGenerator, count: int, word: WordSource = made_up_word) -> str:
    """`count` words in one style of capitals."""
    case = rng.choices((str.upper, _capitalise, str.lower), (0.44, 0.28, 0.28))[0]
    words = []
    for _ in range(count):
        if (kind := rng.random()) < 0.18:
            words.append(fill(rng, rng.choice(invented.ON_SIGNS), word) if kind < 0.14 else lone_mark(rng))
        elif kind < 0.24:
            words.append(case("".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 7)))))
        else:
            words.append(_punctuated(rng, case(rng.choice(SHORT_WORDS) if kind < 0.32 else word(rng))))
    return " ".join(words)


def lone_mark(rng: RandomGenerator) -> str:
    """One or two characters that stand alone, as on a door, a key or a dial."""
    return (
        rng.choice(SHORT_WORDS)[:2] if rng.happens(0.08) else fill(rng, rng.choice(invented.LONE_MARKS), made_up_word)
    )


def plate_number(rng: RandomGenerator) -> str:
    return fill(rng, rng.choice(invented.PLATES), made_up_word).replace("_", " ")


def invented_line(rng: RandomGenerator, length: int, word: WordSource) -> str:
    """Tokens of mostly one kind, among some words."""
    usual, line = rng.choices(INVENTED_KINDS, INVENTED_SHARES)[0], ""
    while len(line) < max(length - 3, 1):
        patterns = usual if rng.happens(0.8) else rng.choices(INVENTED_KINDS, INVENTED_SHARES)[0]
        line += " " + (word(rng) if line and rng.happens(0.2) else fill(rng, rng.choice(patterns), word))
    return line[1 : length + 14].strip()


def typographic(rng: RandomGenerator, passage: str, word: WordSource) -> str:
    """Prose with more of what plain text files lack: quotes, dashes, figures, note marks and capitals."""
    words = (passage.replace("'", "’").replace(" - ", " – ") if rng.happens(0.55) else passage).split()
    first = rng.randrange(len(words))
    last = min(first + rng.choice((0, 0, 1, 2)), len(words) - 1)
    if rng.happens(0.15):
        words[last] += rng.choice(ENDINGS)
    if rng.happens(0.22):
        opening, closing = tuple(rng.choice(BRACKETS))
        words[first] = opening + words[first]
        words[last] += closing + (rng.choice(ENDINGS) if rng.happens(0.25) else "")
    if rng.happens(0.16) and len(words) > 1:
        at = rng.randrange(len(words) - 1)
        words[at : at + 2] = [rng.choice(DASHES).join(words[at : at + 2])]
    if rng.happens(0.2):
        words.insert(rng.randint(0, len(words)), invented_line(rng, 1, word))
    line = " ".join(words)
    return line.upper() if rng.happens(0.07) else string.capwords(line) if rng.happens(0.06) else line


def _capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def _punctuated(rng: RandomGenerator, word: str) -> str:
    if rng.happens(0.11):
        return word + rng.choice(ENDINGS)
    return word.join(rng.choice(BRACKETS)) if rng.happens(0.025) else word
