"""Results as text. A format is a header, a piece for each picture, and a footer, so that it can stream."""

import csv
import html
import io
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cfts_jax.annotation import Label
from cfts_jax.errors import InputError
from cfts_jax.formats import rrc
from cfts_jax.formats.text import on_one_line
from cfts_jax.result import Result, Word

TSV_COLUMNS = ("image", "page", "time", "line", "left", "top", "right", "bottom", "angle", "score", "text")
HOCR_HEADER = """<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<meta charset="utf-8"/>
<title>cfts-jax</title>
<meta name="ocr-system" content="cfts-jax"/>
<meta name="ocr-capabilities" content="ocr_page ocr_par ocr_line ocrx_word ocrp_wconf"/>
</head>
<body>
"""


@dataclass(frozen=True)
class Format:
    piece: Callable[[Result, int], str]  # takes a result and the number of results before it
    header: str = ""
    footer: str = ""


def labels_of(result: Result) -> list[Label]:
    return [Label(word.text, np.array(word.polygon, np.float32)) for word in result.words]


def title_of(result: Result) -> str:
    place = f" at {result.time:g} s" if result.time is not None else f", page {result.page}" if result.page else ""
    return on_one_line(f"{result.source}{place}")


def _text(result: Result, _index: int) -> str:
    return result.text + "\n" if result.lines else ""


def _titled_text(result: Result, index: int) -> str:
    return ("\n" if index else "") + f"==> {title_of(result)} <==\n" + _text(result, index)


def _json_line(result: Result, _index: int) -> str:
    return json.dumps(result.to_dict(), ensure_ascii=False) + "\n"


def _json_item(result: Result, index: int) -> str:
    return ("," if index else " ") + _json_line(result, index)


def _bounds(words: Sequence[Word]) -> list[int]:
    xs, ys = zip(*(point for word in words for point in word.polygon), strict=True)
    return [math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys))]


def _as_cell(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula; an apostrophe makes it text."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@", "'")) else text


def _tsv(result: Result, _index: int) -> str:
    table = io.StringIO()
    origin = (_as_cell(on_one_line(result.source or "")), result.page, result.time)
    csv.writer(table, "excel-tab", lineterminator="\n").writerows(
        (*origin, index, *_bounds([word]), word.angle, word.score, _as_cell(word.text))
        for index, line in enumerate(result.lines)
        for word in line.words
    )
    return table.getvalue()


def _hocr(result: Result, index: int) -> str:
    def box(words: Sequence[Word]) -> str:
        return "bbox " + " ".join(map(str, _bounds(words)))

    source = json.dumps(result.source or "", ensure_ascii=False)
    title = html.escape(f"image {source}; bbox 0 0 {result.width} {result.height}; ppageno {index}")
    pieces = [f'<div class="ocr_page" id="page_{index + 1}" title="{title}">\n']
    for paragraph in result.paragraphs:
        pieces.append(f'<p class="ocr_par" title="{box(paragraph.words)}">\n')
        for line in paragraph.lines:
            words = "".join(
                f'{gap}<span class="ocrx_word" title="{box([word])}; x_wconf {100 * word.score:.0f}">'
                f"{html.escape(word.text)}</span>"
                for gap, word in line.spaced_words()
            )
            pieces.append(f'<span class="ocr_line" title="{box(line.words)}">{words}</span><br/>\n')
        pieces.append("</p>\n")
    return "".join([*pieces, "</div>\n"])


def _rrc(result: Result, _index: int) -> str:
    return "".join(rrc.format_line(label, "quad", with_text=True) + "\n" for label in labels_of(result))


def _ppocr(result: Result, _index: int) -> str:
    boxes = ", ".join(
        f'{{"transcription": {_for_ppocrlabel(word.text)}, "points": {np.rint(word.polygon).astype(int).tolist()}, '
        '"difficult": false}'
        for word in result.words
    )
    # PPOCRLabel knows a picture by its folder's name and its own.
    path = Path(result.source or "").absolute()
    name = f"{path.parent.name}/{path.name}"
    if any(character in name for character in "\t\n\r"):
        raise InputError(f"{result.source}: PPOCRLabel's format cannot hold a name with a tab or a line break")
    return f"{name}\t[{boxes}]\n"


def _for_ppocrlabel(text: str) -> str:
    """It capitalises every "true" and "false" in a line before it parses it, even those inside words."""
    return json.dumps(text, ensure_ascii=False).replace("true", r"tr\u0075e").replace("false", r"fal\u0073e")


TITLED_TEXT = Format(_titled_text)
FORMATS = {
    "text": Format(_text),
    "json": Format(_json_item, "[\n", "]\n"),
    "jsonl": Format(_json_line),
    "tsv": Format(_tsv, "\t".join(TSV_COLUMNS) + "\n"),
    "hocr": Format(_hocr, HOCR_HEADER, "</body>\n</html>\n"),
    "rrc": Format(_rrc),
    "ppocr": Format(_ppocr),
}
