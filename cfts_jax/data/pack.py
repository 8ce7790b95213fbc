"""Packs: split and labelled samples, with the assets for synthesis, in one zip file.

docs/architecture.md describes the members.
"""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cfts_jax.annotation import UNTRANSCRIBED, Label, Sample, Source
from cfts_jax.errors import InputError, blame
from cfts_jax.files import replacing
from cfts_jax.inputs.images import encode_image, load_image
from cfts_jax.synth.assets import Assets
from cfts_jax.synth.fonts import Font, Glyph

FORMAT_VERSION = 1
_DAMAGE = (zipfile.BadZipFile, KeyError, ValueError, EOFError)


@dataclass(frozen=True)
class EncodedSample:
    source: Source
    split: str
    image: bytes
    labels: list[Label]


@dataclass(frozen=True)
class Record:
    """A pack's index entry for one sample."""

    number: int
    source: str
    split: str
    words: int  # those whose characters are placed, or that are only to be found


def encode_labels(labels: list[Label]) -> str:
    def rounded(points: np.ndarray | None) -> list[int] | None:
        return None if points is None else np.rint(points * 4).astype(int).ravel().tolist()

    rows = [[label.text, rounded(label.polygon), rounded(label.characters), label.foreign] for label in labels]
    return json.dumps(rows, separators=(",", ":"))


def decode_labels(text: str | bytes) -> list[Label]:
    def points(quarters: list[int], *shape: int) -> np.ndarray:
        return np.array(quarters, np.float32).reshape(-1, *shape) / 4

    return [
        Label(word, points(polygon, 2), None if characters is None else points(characters, 4, 2), foreign)
        for word, polygon, characters, foreign in json.loads(text)
    ]


def write_pack(path: Path, samples: Iterable[EncodedSample], assets: Assets, quality: int = 90) -> None:
    """`quality` is that of the background photographs."""
    sources, records = {}, []
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, sample in enumerate(samples):
            archive.writestr(f"images/{number}", sample.image, zipfile.ZIP_STORED)
            archive.writestr(f"labels/{number}", encode_labels(sample.labels))
            sources[sample.source.name] = asdict(sample.source)
            words = sum(label.characters is not None or label.text == UNTRANSCRIBED for label in sample.labels)
            records.append([sample.source.name, sample.split, words])
        for number, font in enumerate(assets.fonts):
            archive.writestr(f"fonts/{number}", encode_image(font.sheet, "WEBP", lossless=True, method=1))
        for number, background in enumerate(assets.backgrounds):
            archive.writestr(f"backgrounds/{number}", encode_image(background, "WEBP", quality=quality, method=1))
        fonts = [
            [font.name, font.likeness, {character: astuple(glyph) for character, glyph in font.glyphs.items()}]
            for font in assets.fonts
        ]
        contents = {"fonts": fonts, "words": list(assets.words), "backgrounds": len(assets.backgrounds)}
        archive.writestr("materials.json", json.dumps(contents))
        index = {"format_version": FORMAT_VERSION, "sources": list(sources.values()), "samples": records}
        archive.writestr("pack.json", json.dumps(index))


class Pack:
    def __init__(self, path: Path) -> None:
        self.path = path
        with blame(f"{path}: cannot be read as a pack", *_DAMAGE):
            self._archive = zipfile.ZipFile(path)
            index = json.loads(self._archive.read("pack.json"))
            if index["format_version"] != FORMAT_VERSION:
                raise InputError(f"{path}: pack format {index['format_version']} needs a newer cfts-jax")
        self.sources = {source["name"]: Source(**source) for source in index["sources"]}
        self.records = [Record(number, *row) for number, row in enumerate(index["samples"])]

    def _read(self, member: str) -> bytes:
        with blame(f"{self.path}: damaged pack", *_DAMAGE):
            return self._archive.read(member)

    def _image(self, member: str) -> np.ndarray:
        return load_image(self._read(member), as_displayed=False, name=f"{self.path}, {member}")

    def labels(self, number: int) -> list[Label]:
        return decode_labels(self._read(f"labels/{number}"))

    def sample(self, number: int) -> Sample:
        return Sample(self._image(f"images/{number}"), self.labels(number))

    def fingerprint(self) -> str:
        return hashlib.sha256(str([member.CRC for member in self._archive.infolist()]).encode()).hexdigest()[:16]

    def contents(self) -> dict[str, Any]:
        """The index of the assets."""
        return json.loads(self._read("materials.json"))

    def assets(self) -> Assets:
        contents = self.contents()
        fonts = [
            Font(
                name,
                self._image(f"fonts/{number}")[..., 0].copy(),
                {character: Glyph(*values) for character, values in glyphs.items()},
                likeness,
            )
            for number, (name, likeness, glyphs) in enumerate(contents["fonts"])
        ]
        backgrounds = [self._image(f"backgrounds/{number}") for number in range(contents["backgrounds"])]
        return Assets(fonts, contents["words"], backgrounds)
