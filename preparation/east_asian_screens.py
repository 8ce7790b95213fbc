"""Chromium's screenshots of held-out Chinese, Japanese and Korean text, for validation."""

import random
from html import escape
from itertools import product
from pathlib import Path

from cfts_jax.text.east_asian import JAPANESE, KOREAN, LANGUAGES, SIMPLIFIED, TRADITIONAL
from cfts_jax.wide_characters import is_wide
from preparation import screens, sets
from preparation.browser import Browser, chromium
from preparation.debian import unpacked
from preparation.web_pages import Faces, Prose, WebPage
from preparation.words import running_text, words_of

PACKAGES = "noto-cjk wqy-microhei arphic-uming ipafont-gothic nanum dejavu-core liberation2 font-awesome".split()
PACKAGES += ["material-design-icons-iconfont"]
FAMILIES = {
    SIMPLIFIED: ["Noto Sans CJK SC", "Noto Serif CJK SC", "WenQuanYi Micro Hei"],
    TRADITIONAL: ["Noto Sans CJK TC", "Noto Serif CJK TC", "AR PL UMing TW"],
    JAPANESE: ["Noto Sans CJK JP", "Noto Serif CJK JP", "IPAPGothic"],
    KOREAN: ["Noto Sans CJK KR", "Noto Serif CJK KR", "NanumGothic"],
}
LATIN_FIRST = ("", "DejaVu Sans', '", "Liberation Sans', '", "Liberation Serif', '")
SIZES, WIDTH, COLUMNS, COLUMN_LENGTH = (13, 18), 1100, 9, 22


def prepare(validation: Path, cache: Path, code: Path) -> None:
    rng, listings = random.Random(0), screens.code_in(code)
    fonts = unpacked([f"fonts-{name}" for name in PACKAGES], cache)
    for number, display in enumerate(screens.DISPLAYS[:4]):
        with chromium(display, fonts, cache) as browser:
            for language, kind in product(LANGUAGES, ("article", "manual")):
                prose = screens.prose_in(validation / "text", language)
                faces = Faces([rng.choice(LATIN_FIRST) + rng.choice(FAMILIES[language])], ["DejaVu Sans Mono"])
                width = round(WIDTH / display.scale**0.5)
                page = WebPage(rng, prose, listings, rng.randint(*SIZES), width).html(kind, faces, blocks=9)
                image, characters = browser.show(page, width)
                text = running_text(words_of(characters, screens.WIDEST_GAP))
                sets.write_with_text(validation / language / f"{kind}_{number}", image, text)
                if kind == "article" and language != KOREAN:
                    _write_columns(rng, browser, prose, validation / "vertical" / f"{language}_{number}")


def _write_columns(rng: random.Random, browser: Browser, prose: Prose, stem: Path) -> None:
    text = "".join(rng.sample([each for each in prose.paragraphs if all(map(is_wide, each))], COLUMNS))
    columns = [text[start : start + COLUMN_LENGTH] for start in range(0, len(text), COLUMN_LENGTH)][:COLUMNS]
    font = f"{rng.randint(15, 24)}px/{rng.uniform(1.5, 2):.2f} '{rng.choice(FAMILIES[prose.language][:2])}'"
    block = f'<div style="writing-mode: vertical-rl; white-space: nowrap; padding: 2em; font: {font}">'
    page = f"<!doctype html><body lang={prose.language.replace('_', '-')}>{block}{'<br>'.join(map(escape, columns))}"
    sets.write_with_text(stem, browser.show(page, WIDTH // 2)[0], "\n".join(columns))
