"""Running text and word lists in Chinese, Japanese and Korean, with English and code to set among them."""

import re
import shutil
from pathlib import Path

from lxml import html

from cfts_jax.text.east_asian import JAPANESE, KOREAN, LANGUAGES, SIMPLIFIED, TRADITIONAL
from cfts_jax.wide_characters import is_wide
from preparation import documents, text
from preparation.debian import files_in

PROSE_BYTES = 3_000_000
WEB_PAGES = {
    SIMPLIFIED: "gimp-help-zh-cn debian-faq-zh-cn debian-reference-zh-cn maint-guide-zh-cn",
    TRADITIONAL: "debian-reference-zh-tw maint-guide-zh-tw",
    JAPANESE: "gimp-help-ja debian-faq-ja debian-reference-ja maint-guide-ja",
    KOREAN: "gimp-help-ko debian-faq-ko",
}
# From the text of the first reader.
TAKEN_OVER = (
    "frequencies/ko/* frequencies/zh_*/* langdata/chi_*/* langdata/jpn/* langdata/kor/* prose/en_manuals.txt "
    "prose/en_help.txt prose/fr.txt prose/de.txt code/commands.txt code/shell.txt code/settings.txt code/python.txt"
)


def prepare(data: Path, validation: Path, cache: Path, general: Path) -> None:
    """`general` is the folder that the step `text` has written."""
    for language in LANGUAGES:
        genres = [*text.translations(language, cache), (files_in(WEB_PAGES[language], cache, "*.html"), _paragraphs)]
        if language == SIMPLIFIED:
            genres.append((files_in("fortunes-zh", cache, "tang300", "song100"), _verses))
        for root, held_out in ((data, False), (validation, True)):
            lines = dict.fromkeys(map(documents.tidy, text.lines_of(genres, held_out)))
            translated = (line for line in lines if 8 * sum(map(is_wide, line)) > len(line))
            text.write_lines(root / "text" / "prose" / f"{language}.txt", translated, PROSE_BYTES)
    (dictionary,) = files_in("edict", cache, "edict/edict")
    common = (line.split()[0] for line in dictionary.read_text("euc_jp", "replace").splitlines() if "(P)" in line)
    text.write_lines(data / "text" / "words" / "ja.txt", dict.fromkeys(common), PROSE_BYTES)
    for file in (file for pattern in TAKEN_OVER.split() for file in general.glob(pattern)):
        (copy := data / "text" / file.relative_to(general)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def _paragraphs(file: Path) -> list[str]:
    page = html.parse(file, html.HTMLParser(encoding="utf-8"))
    return [each.text_content() for each in page.iter("p", "h1", "h2", "h3")]


def _verses(file: Path) -> list[str]:
    return re.sub(r"\x1b\[\d*m", "", file.read_text("utf-8")).replace("\n", "").split("%")
