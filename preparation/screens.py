"""Screenshots of generated pages, labelled from the DOM: whole ones for validation, and tiles for training."""

import random
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache as remembered
from pathlib import Path

import numpy as np

from cfts_jax.annotation import Sample, Source
from preparation import sets, words
from preparation.browser import Browser, Display, chromium
from preparation.web_pages import RIGHT_TO_LEFT, Faces, Prose, WebPage

DISPLAYS = [
    Display(1, "slight", "rgb"),
    Display(1, "full", "none"),
    Display(1.25, "slight", "none"),
    Display(2, "none", "none"),
    Display(1, "full", "rgb"),
    Display(1, "none", "none"),
    Display(1, "slight", "bgr"),
    Display(1.5, "none", "rgb"),
]
COMMON = Faces(
    "DejaVu Sans,DejaVu Serif,Liberation Sans,Liberation Serif,Noto Sans,Noto Serif".split(","),
    "DejaVu Sans Mono,Liberation Mono,Noto Sans Mono".split(","),
)
UNSEEN = Faces(
    "Go,Clear Sans,Charis SIL,Junicode Two Beta,Manrope".split(","), "Go Mono,mononoki,Fantasque Sans Mono".split(",")
)
TRAINING = Faces(
    [*COMMON.text, "Roboto", "Inter", "Open Sans", "Carlito", "Liberation Sans"] * 3
    + "Cantarell,Lato,Caladea,PT Sans,PT Serif,Tahoma,Nimbus Sans,Nimbus Roman,P052,C059,URW Gothic,URW Bookman,"
    "Linux Libertine O,Linux Biolinum O,CMU Serif,Gentium Plus,Vollkorn,Roboto Condensed,Oxygen-Sans,FreeSans".split(
        ","
    ),
    [*COMMON.monospaced] * 2
    + "Fira Code,JetBrains Mono,Hack,Inconsolata,PT Mono,Nimbus Mono PS,Courier Prime,Anonymous Pro,FreeMono".split(
        ","
    ),
)
ENGLISH = ["en"]
LATIN = "de fr pl cs tr hu ro lt es pt it sv da lv sk hr is et fi nl sl ca nb sq ga cy az eo sr@latin".split()
CYRILLIC = "ru uk bg sr be mk ru kk".split()
FOREIGN = "ar he hi th zh_CN ja ko zh_TW fa".split()
KINDS = "article manual application article code manual application terminal".split()
TILES, TILES_FROM_A_PAGE, SCREENS_HELD_OUT = 1200, 3, 16
_LARGEST_SIZE = 30  # in the picture's pixels
WIDEST_GAP = 0.4  # within a word: inline code is padded


@dataclass(frozen=True)
class Theme:
    """What the pages of a set are drawn from. Sizes are in CSS pixels."""

    languages: list[str]
    kinds: tuple[str, ...] = ("article", "manual", "article", "application")
    sizes: tuple[int, int] = (13, 17)
    largest_scale: float = 2
    screens: int = 8


VALIDATION = {
    "english": Theme(ENGLISH),
    "code": Theme(ENGLISH, ("code", "code", "terminal", "code")),
    "small": Theme(ENGLISH, ("article", "terminal", "application", "code"), (10, 12), largest_scale=1),
    "latin": Theme(LATIN),
    "vietnamese": Theme(["vi"]),
    "cyrillic": Theme(CYRILLIC),
    "greek": Theme(["el"]),
    "foreign": Theme(FOREIGN, ("article", "application"), screens=27),
}


@remembered
def prose_in(text: Path, language: str) -> Prose:
    files = sorted((text / "prose").glob("en_*.txt" if language == "en" else f"{language}.txt"))
    return Prose.of(language, [line for file in files for line in file.read_text(encoding="utf-8").splitlines()])


@remembered
def code_in(text: Path) -> dict[str, list[str]]:
    return {file.stem: file.read_text(encoding="utf-8").splitlines() for file in sorted(text.glob("code/*.txt"))}


def _screen(
    browser: Browser, rng: random.Random, text: Path, language: str, kind: str, faces: Faces, sizes: tuple[int, int]
) -> tuple[Sample, str]:
    """A picture, and its text in reading order."""
    size = round(min(rng.uniform(*sizes), _LARGEST_SIZE / browser.scale))
    width = round(rng.choice([640, 1280] if size * browser.scale < 17 else [1280]) / browser.scale)
    able = browser.families(language.partition("@")[0].partition("_")[0])
    faces = Faces([family for family in faces.text if family in able] or faces.text, faces.monospaced)
    page = WebPage(rng, prose_in(text, language), code_in(text), size, width).html(kind, faces, blocks=7)
    image, characters = browser.show(page, width)
    found = words.words_of(characters, WIDEST_GAP)
    sample = Sample(
        image, [words.label_of(word, language in RIGHT_TO_LEFT and _may_be_mirrored(word)) for word in found]
    )
    return sets.cropped(sample, np.zeros(2, int), np.array(image.shape[1::-1])), words.running_text(found)


def _may_be_mirrored(word: list[words.Character]) -> bool:
    """A line that runs leftward moves the signs around a Latin word or a number, and turns brackets round."""
    text = words.text_of(word)
    return not words.runs_leftward(text) and not (text[0] + text[-1]).isalnum()


def _browsers(displays: list[Display], fonts: list[Path], cache: Path) -> Iterator[tuple[Display, Browser]]:
    for display in displays:
        with chromium(display, fonts, cache) as browser:
            yield display, browser


def prepare_validation(data: Path, validation: Path, cache: Path) -> None:
    rng, displays = random.Random(0), DISPLAYS[:4]
    writers = {name: sets.SetWriter(validation / "screens" / name, Source(name, tight=False)) for name in VALIDATION}
    for display, browser in _browsers(displays, [data / "fonts" / "debian", validation / "fonts"], cache):
        for name, theme in VALIDATION.items():
            shown_on = [each for each in displays if each.scale <= theme.largest_scale]
            (texts := validation / "screens_text" / name).mkdir(parents=True, exist_ok=True)
            # In pairs, so that the unseen faces meet the same kinds of page and of display as the common ones.
            for number in (each for each in range(theme.screens) if shown_on[each // 2 % len(shown_on)] == display):
                group, faces = ("unseen", UNSEEN) if number % 2 and name != "foreign" else ("common", COMMON)
                language = theme.languages[number % len(theme.languages)]
                kind = theme.kinds[number // 2 % len(theme.kinds)]
                sample, text = _screen(browser, rng, validation / "text", language, kind, faces, theme.sizes)
                picture = writers[name].add(sample, f"{group}_{language}_{kind}", held_out=True)
                Path(shutil.copy(picture, texts)).with_suffix(".txt").write_text(text, encoding="utf-8")


def prepare(data: Path, validation: Path, cache: Path) -> None:
    rng, count = random.Random(1), 0
    writer = sets.SetWriter(data / "web_screens", Source("web_screens", 1.1, tight=False))

    def screen(browser: Browser, root: Path) -> tuple[Sample, str]:
        language = rng.choice(
            rng.choices([ENGLISH, LATIN, CYRILLIC, ["el"], ["vi"], FOREIGN], [25, 27, 18, 9, 9, 12])[0]
        )
        kind, sizes = rng.choice(KINDS), rng.choice([(10, 14), (12, 17), (13, 20)])
        return _screen(browser, rng, root / "text", language, kind, TRAINING, sizes)[0], f"{language}_{kind}"

    # The held-out fonts are not installed, or one could stand in for a missing letter.
    for display, browser in _browsers(DISPLAYS, [data / "fonts" / "debian"], cache):
        for _ in range(SCREENS_HELD_OUT // len(DISPLAYS)):
            writer.add(*screen(browser, validation), held_out=True)
        while count < TILES * (DISPLAYS.index(display) + 1) / len(DISPLAYS):
            sample, name = screen(browser, data)
            for tile in sets.tiles(sample, rng, least_words=6)[:TILES_FROM_A_PAGE]:
                writer.add(tile, name, held_out=False)
                count += 1
