"""Pages of PDF documents, labelled from their text layers."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from cfts_jax.annotation import Sample, Source
from preparation import checking, sets, text_layer

# With all their translations.
HELD_OUT = re.compile(r"top10/2017/|cheat_sheets/.*(deep|profond|profundo)")
# Those that repeat others, two that map the ligature "ti" to any character, and one whose quotes hide a space.
LEFT_OUT = re.compile(r"/super-|/drafts/|/archive/|2013 (Chinese|Spanish)|5\.0\.0_en")
# Pages from each document, by the letters that make up at least a hundredth of its text.
PAGES = {
    "[\u0410-\u044f]": 24,
    "[\u03ac-\u03ce]": 36,
    "[\u1ea0-\u1ef9]": 16,
    "[\u0100-\u017f]": 12,
    "[\u00c0-\u00ff]": 4,
}
OTHER_PAGES, TILES_FROM_A_PAGE, PAGES_HELD_OUT = 2, 5, 2
TYPE_SIZES = (10, 32)  # in pixels


def _pages(file: Path, rng: random.Random, most: int | None) -> Iterator[Sample]:
    document = pdfium.PdfDocument(file)
    numbers = rng.sample(range(len(document)), len(document))
    text = "".join(document[number].get_textpage().get_text_bounded() for number in numbers[:4])
    wanted = (count for letters, count in PAGES.items() if 100 * len(re.findall(letters, text)) > len(text))
    for number in numbers[: most or next(wanted, OTHER_PAGES)]:
        page = document[number]
        sizes = [each.size for each in text_layer.characters_of(page, 1)]
        if len(sizes) < 200 or page.get_rotation():
            continue
        scale = np.exp(rng.uniform(*np.log(TYPE_SIZES))) / np.median(sizes)
        # The picture has a whole number of pixels, to which the page is stretched.
        bitmap = page.render(scale, rev_byteorder=True, optimize_mode=rng.choice([None, None, "lcd"]))
        stretch = np.divide((bitmap.width, bitmap.height), page.get_size()) / scale
        labels = [label.moved(stretch.__mul__) for label in text_layer.labels_of(page, scale)]
        yield Sample(np.array(bitmap.to_pil().convert("RGB")), labels)
    document.close()


def prepare(data: Path) -> None:
    writer = sets.SetWriter(data / "pdf_pages", Source("pdf_pages", 0.9, tight=False))
    for file in sorted((data / "pdfs").rglob("*.pdf")):
        name = file.relative_to(data / "pdfs").as_posix()
        if LEFT_OUT.search(name):
            continue
        rng, held_out = random.Random(name), bool(HELD_OUT.match(name))
        for page in _pages(file, rng, PAGES_HELD_OUT if held_out else None):
            for part in [page] if held_out else sets.tiles(page, rng, least_words=10)[:TILES_FROM_A_PAGE]:
                if sets.is_useful(sample := checking.checked(part), least_words=10):
                    writer.add(sample, name.removesuffix(".pdf").replace("/", "_"), held_out)
