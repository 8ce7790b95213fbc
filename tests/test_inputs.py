"""Files, pages and folders, as users really have them."""

import io
import json
import os
import struct
import zlib

import cv2
import numpy as np
import pikepdf
import pillow_heif
import pytest
from PIL import Image

from cfts_jax import InputError
from cfts_jax.cli.main import main
from cfts_jax.inputs import page
from cfts_jax.inputs.pages import only_page
from tests.helpers import centre, encoded, sign, write

TEXT = "Garden Centre"


@pytest.mark.parametrize(
    "image_format", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PDF", "HEIF", "AVIF", "JPEG2000", "PPM"]
)
def test_every_file_format(spotter, image_format):
    pillow_heif.register_heif_opener()
    options = {"resolution": 200} if image_format == "PDF" else {}
    assert spotter.read(encoded(sign(), image_format, **options)).text == TEXT


TURNS = Image.Transpose
STORED_AS = [None, TURNS.FLIP_LEFT_RIGHT, TURNS.ROTATE_180, TURNS.FLIP_TOP_BOTTOM]
STORED_AS += [TURNS.TRANSPOSE, TURNS.ROTATE_90, TURNS.TRANSVERSE, TURNS.ROTATE_270]


@pytest.mark.parametrize("image_format", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(spotter, tmp_path, orientation, image_format):
    exif, turn = Image.Exif(), STORED_AS[orientation - 1]
    exif[0x0112] = orientation
    content = encoded(sign() if turn is None else sign().transpose(turn), image_format, exif=exif)
    (path := tmp_path / "photo").write_bytes(content)
    expected = [centre(word) for word in spotter.read(sign()).words]
    for picture in (path, content, Image.open(io.BytesIO(content))):
        result = spotter.read(picture)
        assert (result.text, result.width, result.height) == (TEXT, 420, 160)
        np.testing.assert_allclose([centre(word) for word in result.words], expected, atol=5)


@pytest.mark.parametrize("ink", [0, 255])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparent_pictures(spotter, mode, ink):
    image = sign(mode="RGBA", paper=(ink, ink, ink, 0), ink=(ink, ink, ink, 255))
    assert spotter.read(encoded(image.convert(mode))).text == TEXT


@pytest.mark.parametrize(
    ("mode", "image_format"), [("P", "PNG"), ("1", "PNG"), ("CMYK", "JPEG"), ("LA", "PNG"), ("L", "JPEG")]
)
def test_colour_modes(spotter, mode, image_format):
    assert spotter.read(encoded(sign().convert(mode, dither=Image.Dither.NONE), image_format)).text == TEXT


def test_deep_pixels(spotter):
    grey = np.asarray(sign(mode="L", paper=230, ink=60))
    deep = grey.astype(np.uint16) * 257
    files = [encoded(Image.fromarray(deep)), encoded(Image.fromarray(deep // 16), "TIFF")]
    for picture in (*files, deep, deep // 64, grey / 255, grey.astype(np.float32), grey[..., None], grey > 128):
        assert spotter.read(picture).text == TEXT


@pytest.mark.parametrize(
    ("array", "cause"),
    [(np.zeros((3, 40, 40)), "shape"), (np.zeros((0, 5, 3)), "pixels"), (np.full((9, 9), np.nan), "values run from")],
)
def test_bad_arrays(spotter, array, cause):
    with pytest.raises(InputError, match=cause):
        spotter.read(array)


def test_a_name_outside_ascii(spotter, tmp_path):
    sign().save(path := tmp_path / "看板 é.png")
    assert spotter.read(path).text == spotter.read(str(path)).text == TEXT


@pytest.mark.parametrize("image_format", ["TIFF", "PDF", "HEIF"])
def test_every_page_is_read_or_the_file_is_refused(spotter, image_format, monkeypatch):
    pillow_heif.register_heif_opener()
    options = {"save_all": True, "append_images": [sign("Second"), sign("Third")], "resolution": 200}
    content = encoded(sign("First"), image_format, **options)
    assert [(each.page, each.text) for each in spotter.read_many(content)] == [
        (1, "First"),
        (2, "Second"),
        (3, "Third"),
    ]
    with pytest.raises(InputError, match="read_many reads them all"):
        spotter.read(content)
    monkeypatch.setattr(page, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="too many pages"):
        next(spotter.read_many(content))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [13_200, 60_000])
def test_too_many_pixels_are_refused_from_the_header(spotter, side):
    content = bytearray(encoded(Image.new("L", (1, 1))))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(InputError, match="170,000,000"):
        spotter.read(bytes(content))


def texts(results):
    return [(each.page, each.text) for each in results]


def test_open_files_and_pipes(spotter, tmp_path):
    content, (reading_end, writing_end) = encoded(sign()), os.pipe()
    os.write(writing_end, content)
    os.close(writing_end)
    sign().save(just_written := io.BytesIO(), "PNG")
    sign().save(tmp_path / "a.pdf", resolution=200)
    with (tmp_path / "a.pdf").open("rb") as file, os.fdopen(reading_end, "rb") as pipe:
        for picture in (just_written, pipe, file, bytearray(content), memoryview(content)):
            assert spotter.read(picture).text == TEXT
        assert [(each.source, each.text) for each in spotter.read_many(file)] == [(file.name, TEXT)]


@pytest.mark.parametrize(
    "formats", [["JPEG"] * 3, ["PNG", "JPEG", "WEBP"], ["PPM", "BMP", "PNG"], ["WEBP", "MPO", "MPO"]], ids="-".join
)
def test_pictures_that_follow_one_another(spotter, formats):
    words, preview = ["First", "Second", "Third"], {"save_all": True, "append_images": [sign("Preview")]}
    stream = b"".join(
        encoded(sign(word), kind, **(preview if kind == "MPO" else {}))
        for word, kind in zip(words, formats, strict=True)
    )
    assert texts(spotter.read_many(stream)) == list(enumerate(words, 1))
    with pytest.raises(InputError, match="read_many reads them all"):
        spotter.read(stream)


def test_a_photographs_preview_and_trailer_are_no_pictures(spotter):
    with_preview = encoded(sign(), "MPO", save_all=True, append_images=[sign("Preview")])
    for content in (with_preview, encoded(sign(), "JPEG") + b"\0\0SEFT" + encoded(sign("Trailer"), "JPEG")):
        assert texts(spotter.read_many(content)) == [(None, TEXT)]


def test_a_folder_is_read_by_content_and_the_rest_is_counted(tmp_path, capsys):
    kinds = {"a.jfif": "JPEG", "b.avif": "AVIF", "c.pbm": "PPM", "d.jp2": "JPEG2000", "e": "PNG", "f.dat": "PDF"}
    for name, kind in kinds.items():
        sign(name[0] + "team", mode="1" if kind == "PPM" else "RGB").save(tmp_path / name, kind, resolution=200)
    (tmp_path / "cars.txt").write_text("BMW and others")
    (tmp_path / "app.ts").write_text("GO = 1")
    (tmp_path / "older").mkdir()
    assert main(["read", str(tmp_path), "--format=jsonl"]) == 0
    output, errors = capsys.readouterr()
    assert [json.loads(line)["image"] for line in output.splitlines()] == [str(tmp_path / name) for name in kinds]
    assert errors == f"cfts: {tmp_path}: passed over 2 other files and 1 subfolder\n"


@pytest.mark.parametrize("image_format", ["TIFF", "PNG"])
def test_a_fax_is_read_in_its_true_shape_and_reported_in_its_own_pixels(spotter, image_format):
    lines = ["Please return the signed form", "before the end of the month"]
    paper = Image.new("L", (612, 204), "white")
    truths = [write(paper, line, (30, 40 + 50 * row), 20) for row, line in enumerate(lines)]
    fax = paper.resize((612, 98), Image.Resampling.BOX)
    result = spotter.read(encoded(fax, image_format, dpi=(204, 98)))
    assert ([line.text for line in result.lines], result.height) == (lines, 98)
    assert centre(result.words[-1])[1] == pytest.approx(truths[1].polygon[:, 1].mean() * 98 / 204, abs=2)
    assert only_page(encoded(fax, image_format, dpi=(204, 98)))[1] == pytest.approx(204 / 98, 0.01)


def test_a_pdf_with_a_user_unit_after_a_byte_order_mark(spotter):
    with pikepdf.open(io.BytesIO(encoded(sign(), "PDF", resolution=2000))) as document:
        document.pages[0].UserUnit = 10
        document.save(file := io.BytesIO())
    result = spotter.read(b"\xef\xbb\xbf" + file.getvalue())
    assert (result.text, result.width) == (TEXT, pytest.approx(420, abs=1))


@pytest.mark.parametrize("suffix", [".tiff", ".png"])
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_deep_colour(suffix, bits):
    colours = np.asarray(sign(paper=(255, 230, 200), ink=(200, 140, 150)))
    deep = (colours[..., ::-1] / 255 * (2**bits - 1)).astype(np.uint16)
    assert abs(only_page(cv2.imencode(suffix, deep)[1].tobytes())[0].astype(int) - colours).max() <= 1


def test_a_tiffs_thumbnail_is_no_page(spotter):
    thumbnail = sign().resize((42, 16))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    assert texts([spotter.read(encoded(sign(), "TIFF", save_all=True, append_images=[thumbnail]))]) == [(None, TEXT)]
