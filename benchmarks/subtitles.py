"""Draws a film of 20 subtitles over moving footage, and scores what `cfts read --format srt` makes of it.

python -m benchmarks.subtitles FOLDER_OF_PHOTOGRAPHS [--seed N] [OPTIONS OF cfts read]
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.arrays import Rgb
from cfts_jax.formats.subtitles.cues import Cue
from cfts_jax.inputs.images import images_in, load_image

RATE, SUBTITLES = 25, 20
OPENINGS = ("I told you", "Nobody knew", "She said that", "Are you sure", "We all hoped", "Listen,", "It seems")
MIDDLES = ("the train", "my brother", "their boat", "Doctor Evans", "your letter", "the old man", "Maria", "our guide")
ENDINGS = ("would be late", "had left at 6", "was in room 214", "never came back", "is waiting", "went north")
SRT_CUE = re.compile(r"\d+\n(\S+) --> (\S+)\n(.*?)\n\n", re.DOTALL)


def script(random: np.random.Generator) -> list[Cue]:
    """One or two lines; some with no gap, some a digit or a line from the last, and some repeated after a pause."""

    def sentence() -> str:
        return " ".join(random.choice(parts) for parts in (OPENINGS, MIDDLES, ENDINGS)) + random.choice([*"..?!"])

    cues, frame, text = [], RATE // 2, ""
    for number in range(SUBTITLES):
        gap = int(random.choice([0, 0, 2, 10, 30]))
        match number % 10:
            case 2:
                text = "Take the {}:{} from platform {}.".format(*random.integers((1, 10, 1), (10, 60, 5)))
            case 3:
                text, gap = f"{text[:-2]}{random.integers(5, 10)}.", 0
            case 5:
                text = f"{sentence()}\n{sentence()}"
            case 6:
                text, gap = f"{text.splitlines()[0]}\n{sentence()}", 0
            case 8:
                gap = RATE // 2
            case 9:
                text = str(random.choice(["No.", "Why not?", "Thank you.", "Come here!", "Yes, sir."]))
            case _:
                text = "\n".join(sentence() for _ in range(random.integers(1, 3)))
        start, frame = frame + gap, frame + gap + int(random.integers(RATE, 3 * RATE))
        cues.append(Cue(start / RATE, frame / RATE, text))
    return cues


def footage(photographs: Sequence[Path], size: tuple[int, int], random: np.random.Generator) -> Iterator[Rgb]:
    """Shots that pan and zoom."""
    while True:
        image = load_image(photographs[int(random.integers(len(photographs)))])
        whole = np.array(image.shape[1::-1])
        scales = (size / whole).max() * random.uniform(1.15, 1.6, (2, 1))
        views = np.hstack([scales, (size - scales * whole) * random.random((2, 2))])
        for scale, x, y in np.linspace(views[0], views[1], random.integers(2 * RATE, 5 * RATE)):
            yield cv2.warpAffine(image, np.array([[scale, 0, x], [0, scale, y]]), size)


def draw_film(
    path: Path, cues: Sequence[Cue], frames: Iterator[Rgb], size: tuple[int, int], font_file: Path | None
) -> float:
    """Returns its length in seconds."""
    height, length = size[1] // 18, round(cues[-1].end * RATE) + RATE // 2
    font = ImageFont.truetype(font_file, height) if font_file else ImageFont.load_default(height)
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", RATE, {"preset": "veryfast"}, width=size[0], height=size[1])
        for number, frame in enumerate(islice(frames, length)):
            image = Image.fromarray(frame)
            for text in (cue.text for cue in cues if cue.start <= number / RATE < cue.end):
                place, outline = (size[0] / 2, size[1] - height), height // 16
                pen = ImageDraw.Draw(image)
                pen.text(place, text, "white", font, "md", align="center", stroke_width=outline, stroke_fill="black")
            video.mux(stream.encode(av.VideoFrame.from_image(image)))
        video.mux(stream.encode())
    return length / RATE


def parsed(srt: str) -> list[Cue]:
    def seconds(stamp: str) -> float:
        return float(np.array(stamp.replace(",", ".").split(":"), float) @ (3600, 60, 1))

    return [Cue(seconds(start), seconds(end), text) for start, end, text in SRT_CUE.findall(srt)]


def report(truths: Sequence[Cue], cues: Sequence[Cue]) -> Iterator[str]:
    nothing = Cue(np.inf, np.inf, "")
    errors = [
        min(
            ((max(abs(cue.start - truth.start), abs(cue.end - truth.end)), cue) for cue in [*cues, nothing]),
            key=lambda pair: pair[0],
        )
        for truth in truths
    ]
    exact = [cue for truth, (_, cue) in zip(truths, errors, strict=True) if cue.text == truth.text]
    yield from (f"Not in the film: {cue}" for cue in cues if cue not in exact)
    yield f"{len(cues)} cues for {len(truths)} subtitles, {len(exact)} exact"
    yield f"Worst timing: {RATE * max(error for error, _ in errors):.1f} frames"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("photographs", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--font", type=Path, help="(default: Pillow's own)")
    parser.add_argument("--keep", type=Path, metavar="FILE.mp4", help="write the film here")
    options, reading = parser.parse_known_args()
    random, size = np.random.default_rng(options.seed), (options.height * 8 // 9 * 2, options.height)
    with tempfile.TemporaryDirectory() as folder:
        film, truths = options.keep or Path(folder, "film.mp4"), script(random)
        length = draw_film(film, truths, footage(images_in(options.photographs), size, random), size, options.font)
        command, start = (
            [sys.executable, "-m", "cfts_jax", "read", str(film), "--format=srt", *reading],
            time.monotonic(),
        )
        srt = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        seconds, processor = time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(*report(truths, parsed(srt)), sep="\n")
    print(f"{seconds:.1f} s ({processor:.1f} s of CPU time) for a film of {length:.1f} s, {size[0]} x {size[1]}")


if __name__ == "__main__":
    main()
