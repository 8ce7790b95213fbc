"""Each engine behind one interface. This runs in the engine's own environment, so it imports each one late."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import tesseract

Words = list[dict[str, Any]]  # with "text" and "polygon"

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
MODEL = os.environ.get("CFTS_BENCHMARK_MODEL", "fast")


@dataclass(frozen=True)
class Engine:
    read: Callable[[bytes], Any]
    words: Callable[[Any], Words]  # from what `read` returns; not timed
    read_files: Callable[[Sequence[Path]], object] | None = None
    tell_language: Callable[[str], object] = lambda _: None  # by Tesseract's name for it; the others need none


def _boxed(text: str, left: float, top: float, right: float, bottom: float) -> dict[str, Any]:
    return {"text": text, "polygon": [[left, top], [right, top], [right, bottom], [left, bottom]]}


def ours(threads: int | None) -> Engine:
    from cfts_jax import Spotter

    spotter = Spotter(MODEL, threads=threads)
    return Engine(spotter.read, lambda result: result.to_dict()["words"])


def faster_paddle(size: str, threads: int | None, **options: int) -> Engine:
    from faster_paddle import OcrEngine

    def words(result: Any) -> Words:
        lines = result["bounds"].values()
        return [
            _boxed(line["text"], *line["topLeftCoord"], *line["bottomRightCoord"]) | {"score": line["confidence"]}
            for line in lines
        ]

    engine = OcrEngine(model_size=size, threads=threads, **options)
    return Engine(engine.ocr, words, lambda files: engine.ocr_batch([file.read_bytes() for file in files]))


def rapid_ocr(_threads: int | None) -> Engine:
    from rapidocr import RapidOCR

    def words(result: Any) -> Words:
        lines = result.word_results if getattr(result, "txts", None) else ()
        return [{"text": text, "polygon": box} for line in lines for text, _, box in line if box is not None]

    engine = RapidOCR(params={"Global.log_level": "critical"})
    return Engine(lambda content: engine(content, return_word_box=True), words)


def tesseract_command(threads: int | None) -> Engine:
    told = {"language": "eng"}
    return Engine(
        lambda content: tesseract.read(content, told["language"], threads),
        lambda table: [_boxed(*word) for word in tesseract.words(table)],
        tell_language=lambda language: told.update(language=language),
    )


OURS, TINY, SMALL, RAPID = "cfts-jax", "PP-OCRv6 tiny", "PP-OCRv6 small", "PP-OCRv6 small (RapidOCR)"
TESSERACT = "Tesseract"
ENGINES: dict[str, Callable[[int | None], Engine]] = {
    OURS: ours,
    TINY: lambda threads: faster_paddle("tiny", threads),
    "PP-OCRv6 tiny at 640": lambda threads: faster_paddle("tiny", threads, det_max_side=640, det_min_side=0),
    SMALL: lambda threads: faster_paddle("small", threads),
    RAPID: rapid_ocr,
    TESSERACT: tesseract_command,
}
