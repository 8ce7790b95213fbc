import io
import os
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cfts_jax.annotation import Label
from cfts_jax.geometry import box_polygon

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "data/samples"
HELD_OUT = "sign8"  # its hash puts it in the validation split
SIGNS = [("OPEN", "daily"), ("EXIT", "north"), ("SALE", "today"), ("Bakery", "24")]


def box(text, left, top, right, bottom):
    return Label(text, box_polygon(left, top, right, bottom))


def write(image, text, place, size, ink="black"):
    """Draws the text and returns its label."""
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    pen.text(place, text, ink, font)
    left, top, right, bottom = pen.textbbox(place, text, font)
    return box(text, left - 2, top - 2, right + 2, bottom + 2)


def sign(text="Garden Centre", size=(420, 160), mode="RGB", paper="white", ink="black", height=40):
    image = Image.new(mode, size, paper)
    write(image, text, (30, 40), height, ink)
    return image


def encoded(image, image_format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def rrc_line(label):
    return ",".join([*map(str, label.polygon.astype(int).ravel()), label.text])


def write_labelled_folder(folder, signs=SIGNS):
    folder.mkdir(parents=True)
    for number, words in enumerate(signs):
        image = Image.new("RGB", (192, 128), (235, 225 - 20 * (number % 4), 190))
        labels = [write(image, word, (14 + 6 * (number % 4), 14 + 52 * row), 32) for row, word in enumerate(words)]
        name = HELD_OUT if number == 1 else "sign1" if number == 8 else f"sign{number}"
        image.save(folder / f"{name}.png")
        (folder / f"{name}.txt").write_text("".join(rrc_line(label) + "\n" for label in labels), "utf-8")
    return folder


def write_video(path, texts, codec, container=None, rate=2, **options):
    muxing = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", container, muxing) as video:
        stream = video.add_stream(codec, rate, options=options)
        stream.cctx.width, stream.cctx.height = sign().size
        stream.cctx.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for text in texts:
            video.mux(stream.encode(av.VideoFrame.from_image(sign(text))))
        video.mux(stream.encode())
    return path


def in_a_new_process(program, **options):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=ROOT, text=True, capture_output=True, timeout=120, **options)


def start(*arguments, environment=None, **options):
    command = [sys.executable, "-m", "cfts_jax", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | (environment or {}), **pipes | options)


def centre(word):
    return np.mean(word.polygon, 0)


def settings(**groups):
    return [f"--set={group}.{name}={value}" for group, values in groups.items() for name, value in values.items()]


# The smallest networks and batches that still go through every part of a run.
MICRO_FAST = [
    "--preset=tiny",
    *settings(
        network={"finder_widths": "[16,16]", "dense_layers": "[0,0]", "decoder_widths": "[16]", "line_layers": 0}
    ),
    *settings(**{"task.recipe": {"pictures": 1, "side": 64, "rows": 2, "row_width": 192}}),
    "--set=optimiser=adam",
]
MICRO_PAPER = [
    *settings(
        network={"dense_layers": "[1,1]", "bottlenecks": "[8,8]", "decoder_widths": "[16]", "feature_channels": 16}
    ),
    *settings(**{"task.recipe": {"real": 1, "synthetic": 1, "side": 64}}, decoding={"longer_side": 192}),
]


def write_icdar2015(folder):
    """Four signs in the layout of the official download."""
    signs = write_labelled_folder(folder / "signs")
    splits = {
        "ch4_training_images": "ch4_training_localization_transcription_gt",
        "ch4_test_images": "Challenge4_Test_Task4_GT",
    }
    for name in (*splits, *splits.values(), "ch4_test_vocabularies_per_image"):
        (folder / name).mkdir()
    vocabulary = "\n".join(word.upper() for words in SIGNS for word in words)
    for number, name in enumerate(["sign0", HELD_OUT, "sign2", "sign3"]):
        truth = (signs / f"{name}.txt").read_text().replace("north", "south")
        for images, labels in splits.items():
            Image.open(signs / f"{name}.png").save(folder / images / f"img_{number}.jpg", quality=95)
            (folder / labels / f"gt_img_{number}.txt").write_text(truth)
        (folder / f"ch4_test_vocabularies_per_image/voc_img_{number}.txt").write_text(vocabulary)
    for name in ("ch4_test_vocabulary.txt", "GenericVocabulary.txt"):
        (folder / name).write_text(vocabulary)
    return folder


MICRO_PELEE_TEXT = [
    *settings(
        network={"dense_layers": "[0,0,1,0]", "source_width": 32, "crnn_widths": "[16,16,32,32]", "lstm_width": 32},
        decoding={"sides": "[384]"},
    ),
    *settings(**{"task.recipe": {"pictures": 1, "side": 384, "reading_side": 384, "words": 12}}),
]
