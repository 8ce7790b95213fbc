"""Pages of Chinese, Japanese and Korean PDFs, labelled from their text layers in pieces of lines."""

import random
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from cfts_jax.annotation import ILLEGIBLE, Label, Sample, Source
from cfts_jax.synth.texts import FOLDED
from cfts_jax.text.east_asian import standard_alphabet
from cfts_jax.wide_characters import is_wide, width_of
from preparation import sets, text_layer, words
from preparation.words import Character

DOCUMENTS = re.compile(r"Chinese|Japanese|Korea|-(ja|ko|zh-cn)\.pdf|/zh(-tw)?/(?!super)")
HELD_OUT = re.compile(r"2017-ko|2010 Japanese|4\.0\.3-zh|zh-tw/.*deep")
LEFT_OUT = re.compile("2013 Chinese")  # its text layer is not what it shows
PAGES, PAGES_HELD_OUT, TILES_FROM_A_PAGE = 24, 5, 6
TYPE_SIZES, PIECE_LENGTHS = (12, 28), (6, 22)  # in pixels; in ems
# Gaps, in ems. Between the first two it is anyone's guess whether the page shows a space.
NO_SPACE, SPACE, NEW_COLUMN = 0.1, 0.17, 1.0


def prepare(data: Path, validation: Path, pdfs: Path) -> None:
    writer = sets.SetWriter(data / "east_asian_pages", Source("east_asian_pages", 4, has_lines=True, tight=False))
    for file in sorted(pdfs.rglob("*.pdf")):
        name = file.relative_to(pdfs).as_posix()
        if not DOCUMENTS.search(name) or LEFT_OUT.search(name):
            continue
        rng, held_out = random.Random(name), bool(HELD_OUT.search(name))
        for number, (page, text) in enumerate(_pages(file, rng, PAGES_HELD_OUT if held_out else PAGES)):
            if held_out:
                sets.write_with_text(validation / "pages" / f"{file.stem.replace('.', '')}_{number}", page.image, text)
            for tile in sets.tiles(page, rng, least_words=6)[: 1 if held_out else TILES_FROM_A_PAGE]:
                writer.add(tile, file.stem, held_out)


def _pages(file: Path, rng: random.Random, count: int) -> Iterator[tuple[Sample, str]]:
    document = pdfium.PdfDocument(file)
    for number in rng.sample(range(len(document)), min(count, len(document))):
        page = document[number]
        sizes = [each.size for each in text_layer.characters_of(page, 1) if is_wide(each.text[0])]
        if len(sizes) < 80 or page.get_rotation():
            continue
        scale = np.exp(rng.uniform(*np.log(TYPE_SIZES))) / np.median(sizes)
        bitmap = page.render(scale, grayscale=True)
        stretch = np.divide((bitmap.width, bitmap.height), page.get_size()) / scale
        lines = list(_lines(text_layer.characters_of(page, scale)))
        labels = [label.moved(stretch.__mul__) for line in lines for label in _pieces(rng, line)]
        yield Sample(np.array(bitmap.to_pil().convert("RGB")), labels), "\n".join(map(_text_of, lines))
    document.close()


def _lines(characters: Iterator[Character]) -> Iterator[list[Character]]:
    """`after_space` comes to say what the page shows: typesetters part scripts by gaps that no character stands for."""
    line: list[Character] = []
    for each in characters:
        if line and not (
            line[-1].is_level_with(each) and line[-1].left < each.left and line[-1].gap_to(each) < NEW_COLUMN
        ):
            yield line
            line = []
        gap = line[-1].gap_to(each) if line else 0
        is_justified = bool(line) and is_wide(each.text[0]) and is_wide(line[-1].text[0]) and not each.after_space
        is_unclear = (NO_SPACE < gap < SPACE and not is_justified) or gap < -0.55
        line.append(
            replace(each, after_space=bool(gap >= SPACE) and not is_justified, doubtful=each.doubtful or is_unclear)
        )
    yield line


def _text_of(characters: list[Character]) -> str:
    text = "".join(" " * each.after_space + each.text for each in characters).strip().translate(FOLDED)
    # Text layers often give an ideograph the code of the radical that is drawn like it.
    return re.sub("[\u2f00-\u2fdf\uf900-\ufaff]", lambda match: unicodedata.normalize("NFKC", match[0]), text)


def _pieces(rng: random.Random, line: list[Character]) -> Iterator[Label]:
    """Short enough for a row of training. A Latin word is not cut."""
    piece: list[Character] = []
    room = rng.uniform(*PIECE_LENGTHS)
    for each in line:
        if room < 0 and (each.after_space or is_wide(each.text[0])):
            yield _label_of(piece)
            piece, room = [], rng.uniform(*PIECE_LENGTHS)
        piece.append(each)
        room -= width_of(each.text[0])
    yield _label_of(piece)


def _label_of(piece: list[Character]) -> Label:
    label, text = words.label_of(piece), _text_of(piece)
    is_true = label.legible and text and "___" not in text and all(map(standard_alphabet().__contains__, text))
    return replace(label, text=text if is_true else ILLEGIBLE)
