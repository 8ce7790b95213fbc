"""Fitting a pack under a size, by giving up what training misses least."""

import random
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cfts_jax.annotation import Sample
from cfts_jax.data.pack import ROW, EncodedSample, Pack, encode_labels, write_pack
from cfts_jax.data.shrinking import crop_to_text, shrink
from cfts_jax.errors import InputError
from cfts_jax.inputs.images import encode_image
from cfts_jax.machine import usable_cores
from cfts_jax.resizing import rescaled
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.everyday import everyday_group
from cfts_jax.synth.fonts import Font

ASSETS_SHARE, VALIDATION_SHARE = 0.35, 0.04
FONTS_SHARE, BACKGROUNDS_SHARE, TEXTS_SHARE = 0.68, 0.12, 0.2  # of the assets
BACKGROUND_BYTES, CHARACTER_BYTES = 7_000, 0.5
LARGEST_FONT = 0.06  # of the room for fonts


@dataclass(frozen=True)
class Fidelity:
    text_height: float
    least_side: int
    surroundings: float  # kept around the words, in pixels
    quality: int


FIDELITIES = (
    Fidelity(40, 960, np.inf, 85),
    Fidelity(30, 480, np.inf, 70),
    Fidelity(26, 320, 160, 60),
    Fidelity(22, 200, 80, 50),
    Fidelity(20, 128, 48, 40),
)


def fit_pack(source: Pack, path: Path, most_bytes: int) -> Pack:
    """Keeps every sample at the best fidelity that fits. If none does, drops samples at random."""
    draft = path.with_name(f".{path.name}.assets")
    try:
        assets = _thinned(source.assets(), most_bytes * ASSETS_SHARE)
        write_pack(draft, [], assets, quality=50)
        room = most_bytes - draft.stat().st_size - 2000
    finally:
        draft.unlink(missing_ok=True)
    if room < (ROW.itemsize if len(source) else 0):
        raise InputError(f"{path}: {most_bytes:,} bytes is too small for a pack")
    numbers = random.Random(0).sample(range(len(source)), len(source))
    held_out = [number for number in numbers if source.split_of(number) != "train"]
    validation = list(_within(source, held_out, Fidelity(np.inf, 1280, np.inf, 70), room * VALIDATION_SHARE))
    room -= sum(map(_size, validation))
    training = [number for number in numbers if source.split_of(number) == "train"]
    for fidelity in FIDELITIES:
        trial = [_size(_encode(source, number, fidelity)) for number in training[:60]]
        if sum(trial) * len(training) <= room * len(trial):
            break
    # Receipts and pages cost many times what a sign does, so they are the first to go.
    training.sort(key=lambda number: source.words[number] > 30)
    write_pack(path, [*validation, *_within(source, training, fidelity, room)], assets, quality=50)
    return Pack(path)


def _thinned(assets: Assets, room: float) -> Assets:
    count = min(len(assets.backgrounds), int(BACKGROUNDS_SHARE * room / BACKGROUND_BYTES))
    photographs = random.Random(0).sample(list(assets.backgrounds), count)
    backgrounds = [rescaled(image, min(1, 320 / max(image.shape))) for image in photographs]
    kept = TEXTS_SHARE * room / CHARACTER_BYTES / max(sum(len(text.content) for text in assets.texts), 1)
    texts = [replace(text, content=text.content[: 200 + int(kept * len(text.content))]) for text in assets.texts]
    return Assets(list(_some_fonts(assets.fonts, FONTS_SHARE * room)), texts, backgrounds)


def _some_fonts(fonts: Sequence[Font], room: float) -> Iterator[Font]:
    """The first, and then others at random, with everyday faces likelier than the rest."""
    rng, largest = random.Random(0), LARGEST_FONT * room
    yield fonts[0]
    for font in sorted(fonts[1:], key=lambda font: rng.random() / (4 if everyday_group(font.name) else 1)):
        if (size := len(zlib.compress(font.content())) + len(font.characters)) <= largest:
            if (room := room - size) < 0:
                return
            yield font


def _within(source: Pack, numbers: list[int], fidelity: Fidelity, room: float) -> Iterator[EncodedSample]:
    with (
        ThreadPoolExecutor(usable_cores()) as pool,
        tqdm(total=int(room), unit="B", unit_scale=True, leave=False, disable=None) as bar,
    ):
        for start in range(0, len(numbers), 32):
            for sample in pool.map(lambda number: _encode(source, number, fidelity), numbers[start : start + 32]):
                size = _size(sample)
                if (room := room - size) < 0:
                    return
                bar.update(size)
                yield sample


def _encode(source: Pack, number: int, fidelity: Fidelity) -> EncodedSample:
    sample: Sample = shrink(source.sample(number), fidelity.text_height, fidelity.least_side, 2048)
    sample = crop_to_text(sample, fidelity.surroundings)
    image = encode_image(sample.image, "WEBP", quality=fidelity.quality, method=3)
    return EncodedSample(source.source_of(number), source.split_of(number), image, sample.labels)


def _size(sample: EncodedSample) -> int:
    return len(sample.image) + len(zlib.compress(encode_labels(sample.labels).encode())) + ROW.itemsize
