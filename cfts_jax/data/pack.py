"""Packs: split and labelled samples, with the assets for synthesis, in one file.

docs/architecture.md describes the format.
"""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cfts_jax.annotation import UNTRANSCRIBED, Label, Sample, Source
from cfts_jax.errors import ZIP_ERRORS, InputError, blame
from cfts_jax.files import replacing
from cfts_jax.inputs.images import encode_image, load_image
from cfts_jax.synth.assets import Assets, gather_assets
from cfts_jax.synth.fonts import Font
from cfts_jax.synth.texts import Text
from cfts_jax.text.alphabet import EUROPEAN

FORMAT_VERSION = 3
SPLITS = ("train", "validation")
# A sample's row of the index. Its words are those whose characters are placed, or that are only to be found.
ROW = np.dtype(
    [
        *(("offset", "<u8"), ("image_bytes", "<u4"), ("label_bytes", "<u4"), ("crc", "<u4")),
        *(("source", "<u2"), ("split", "u1"), ("words", "<u4")),
    ]
)


@dataclass(frozen=True)
class EncodedSample:
    source: Source
    split: str
    image: bytes
    labels: list[Label]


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
    sources: dict[Source, int] = {}
    index = bytearray()
    with replacing(path) as draft, draft.open("wb") as file:
        for sample in samples:
            labels = zlib.compress(encode_labels(sample.labels).encode())
            words = sum(label.characters is not None or label.text == UNTRANSCRIBED for label in sample.labels)
            place = (file.tell(), len(sample.image), len(labels), zlib.crc32(sample.image + labels))
            kind = (sources.setdefault(sample.source, len(sources)), SPLITS.index(sample.split), words)
            index += np.array(place + kind, ROW).tobytes()
            file.writelines((sample.image, labels))
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("index", index)
            _write_assets(archive, assets, quality)
            header = {"format_version": FORMAT_VERSION, "sources": [asdict(source) for source in sources]}
            archive.writestr("pack.json", json.dumps(header))


def _write_assets(archive: zipfile.ZipFile, assets: Assets, quality: int) -> None:
    for number, font in enumerate(assets.fonts):
        archive.writestr(f"fonts/{number}", font.content())
    for number, text in enumerate(assets.texts):
        archive.writestr(f"texts/{number}", text.content)
    for number, background in enumerate(assets.backgrounds):
        archive.writestr(f"backgrounds/{number}", encode_image(background, "WEBP", quality=quality, method=1))
    fonts, texts = (
        [{field.name: getattr(each, field.name) for field in fields(each) if field.name != "content"} for each in kind]
        for kind in (assets.fonts, assets.texts)
    )
    contents = {"fonts": fonts, "texts": texts, "backgrounds": len(assets.backgrounds)}
    archive.writestr("materials.json", json.dumps(contents))


class Pack:
    """Samples are known by their numbers, and nothing is held for each but its row of the index."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with blame(f"{path}: cannot be read as a pack", *ZIP_ERRORS):
            self._archive = zipfile.ZipFile(path)
            header = json.loads(self._archive.read("pack.json"))
            if (version := header["format_version"]) not in (1, 2, FORMAT_VERSION):
                raise InputError(f"{path}: pack format {version} needs a newer cfts-jax")
            self.sources = [Source(**source) for source in header["sources"]]
            self._has_glyph_sheets = version < 3
            self._has_members = version == 1  # two in the zip for each sample
            self._index = self._listed(header) if self._has_members else np.frombuffer(self._archive.read("index"), ROW)
        self.words = self._index["words"]

    def _listed(self, header: dict[str, Any]) -> np.ndarray:
        names = [source.name for source in self.sources]
        rows = [(0, 0, 0, 0, names.index(name), SPLITS.index(split), words) for name, split, words in header["samples"]]
        return np.array(rows, ROW)

    def __len__(self) -> int:
        return len(self._index)

    def numbers(self, source: Source, split: str) -> np.ndarray:
        index = self._index
        return np.flatnonzero((index["source"] == self.sources.index(source)) & (index["split"] == SPLITS.index(split)))

    def source_of(self, number: int) -> Source:
        return self.sources[self._index["source"][number]]

    def split_of(self, number: int) -> str:
        return SPLITS[self._index["split"][number]]

    def labels(self, number: int) -> list[Label]:
        row = self._index[number]
        with self._blamed():
            if self._has_members:
                return decode_labels(self._read(f"labels/{number}"))
            return decode_labels(
                zlib.decompress(self._bytes_at(row["offset"] + row["image_bytes"], row["label_bytes"]))
            )

    def sample(self, number: int) -> Sample:
        if self._has_members:
            return Sample(self._image(f"images/{number}"), self.labels(number))
        row = self._index[number]
        with self._blamed():
            content = self._bytes_at(row["offset"], row["image_bytes"] + row["label_bytes"])
            if zlib.crc32(content) != row["crc"]:
                raise ValueError(f"sample {number} has changed")
        image = load_image(content[: row["image_bytes"]], as_displayed=False, name=f"{self.path}, sample {number}")
        return Sample(image, self.labels(number))

    def _bytes_at(self, offset: np.integer, count: np.integer) -> bytes:
        assert self._archive.fp is not None
        return os.pread(self._archive.fp.fileno(), int(count), int(offset))

    def _blamed(self) -> AbstractContextManager[None]:
        return blame(f"{self.path}: damaged pack", *ZIP_ERRORS)

    def _read(self, member: str) -> bytes:
        with self._blamed():
            return self._archive.read(member)

    def _image(self, member: str) -> np.ndarray:
        return load_image(self._read(member), as_displayed=False, name=f"{self.path}, {member}")

    def fingerprint(self) -> str:
        return hashlib.sha256(str([member.CRC for member in self._archive.infolist()]).encode()).hexdigest()[:16]

    def contents(self) -> dict[str, Any]:
        """The index of the assets."""
        return json.loads(self._read("materials.json"))

    def assets(self) -> Assets:
        contents = self.contents()
        backgrounds = [self._image(f"backgrounds/{number}") for number in range(contents["backgrounds"])]
        if self._has_glyph_sheets:  # from which no type can be set, so the machine's fonts take their place
            assets = gather_assets(EUROPEAN)
            words = [Text("words", "\n".join(contents["words"]), is_list=True)] if contents["words"] else []
            return replace(assets, texts=words, backgrounds=backgrounds)
        fonts = [
            Font(**font, content=partial(self._read, f"fonts/{number}"))
            for number, font in enumerate(contents["fonts"])
        ]
        texts = [
            Text(**text, content=self._read(f"texts/{number}").decode())
            for number, text in enumerate(contents["texts"])
        ]
        return Assets(fonts, texts, backgrounds)
