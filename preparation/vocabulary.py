"""The filter of common words by which a paragraph's broken words are mended."""

import unicodedata
from collections import Counter
from pathlib import Path

from cfts_jax.prose import vocabulary
from cfts_jax.prose.hyphens import WORD
from cfts_jax.text.scripts import EUROPEAN_SCRIPTS, script_of

SHORTEST = 5  # letters; a shorter word is seldom broken
FROM_A_LIST, FROM_THE_ENGLISH_LIST = 16_000, 50_000
LEAST_COUNT, LEAST_COUNT_WITH_A_HYPHEN = 2, 3


def prepare(data: Path) -> None:
    """Of hyphenated words it needs only those that are written without the hyphen too, and less often so."""
    words = set(Path("/usr/share/dict/american-english").read_text(encoding="utf-8").split())
    for file in data.glob("text/frequencies/*/*_50k.txt"):
        most = FROM_THE_ENGLISH_LIST if file.parent.name == "en" else FROM_A_LIST
        words.update(file.read_text(encoding="utf-8").split()[: 2 * most : 2])
    counts = Counter[str]()
    for file in data.glob("text/prose/*.txt"):
        counts.update(WORD.findall(file.read_text(encoding="utf-8").casefold()))
    words.update(word for word, count in counts.items() if count >= LEAST_COUNT)
    known = {
        unicodedata.normalize("NFC", word.casefold()) for word in words if len(word) >= SHORTEST and word.isalpha()
    }
    known = {word for word in known if script_of(word[0]) in EUROPEAN_SCRIPTS}
    for word, count in counts.items():
        whole = word.replace("-", "", 1)
        if whole != word and whole in known and count >= max(LEAST_COUNT_WITH_A_HYPHEN, counts[whole] / 3):
            known.add(word)
    vocabulary.FILE.write_bytes(vocabulary.table_of(known))
