import io
import math
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageCms, ImageOps

from cfts_jax import InputError
from cfts_jax.cli.main import main
from cfts_jax.formats.pdf import write_searchable
from cfts_jax.inputs.pixels import ORIENTATION
from cfts_jax.text.assembly import result_of
from tests.helpers import centre, encoded, sign, write_video
from tests.readings import reading

TEXT = "Garden Centre"
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def poppler(path, *options):
    return subprocess.run(["pdftotext", *options, path, "-"], capture_output=True, encoding="utf-8", check=True).stdout


def poppler_places(path):
    """The centre of each word, in the units of the page as displayed."""
    words = ElementTree.fromstring(poppler(path, "-bbox", "-cropbox")).findall(".//{*}word")
    return {
        word.text: [(float(word.get(f"{axis}Min")) + float(word.get(f"{axis}Max"))) / 2 for axis in "xy"]
        for word in words
    }


def pdfium_texts(path):
    texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return ["\n".join(map(str.strip, text.splitlines())) for text in texts]


def pdfium_place(path, word):
    """The centre of what a search finds, likewise."""
    page = pypdfium2.PdfDocument(path)[0]
    text = page.get_textpage()
    first, count = text.search(word).get_next()
    boxes = np.array([text.get_charbox(index) for index in range(first, first + count)])
    return page.render().get_posconv(page).to_bitmap(*(boxes[:, :2].min(0) + boxes[:, 2:].max(0)) / 2)


def drawn(path, size=None, number=0):
    page = pypdfium2.PdfDocument(path)[number]
    return np.asarray(page.render(size / page.get_width() - 1e-6 if size else 1).to_pil().convert("RGB"), int)


def images_of(path):
    with pikepdf.open(path) as document:
        return [page.Resources.XObject.Picture.read_raw_bytes() for page in document.pages]


def scan(*images):
    return pikepdf.open(io.BytesIO(encoded(images[0], "PDF", resolution=200, save_all=True, append_images=images[1:])))


def with_readings(readings, path, size=(1000, 1000)):
    """A page at 72 dots an inch, so that pixels are points."""
    result = result_of(readings, [], *size)

    def read(finish, groups):
        return (finish(page, result, page.load()) for page in groups[0])

    return result, write_searchable(read, encoded(Image.new("1", size), "TIFF", dpi=(72, 72)), path, None)


@needs_poppler
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_scan_keeps_its_look_and_gets_its_words_in_their_places(spotter, tmp_path, turn):
    with scan(sign().rotate(turn, expand=True)) as document:
        page = document.pages[0]
        _, _, right, top = map(float, page.MediaBox)
        page.MediaBox, page.CropBox, page.Rotate, page.UserUnit = (
            [-50, -30, 400, 400],
            [-9, -4, right, top + 7],
            turn,
            2,
        )
        page.contents_add(b"\nq 3 0 0 3 50 50 cm q 0 0 1 1 re W n")  # never undone
        document.save(source := tmp_path / "scan.pdf")
    path, result = spotter.write_pdf(source, tmp_path / "out.pdf"), spotter.read(source)
    assert (pdfium_texts(path), poppler(path).strip()) == ([TEXT], TEXT)
    assert (drawn(path) == drawn(source)).all()
    for word in result.words:
        assert pdfium_place(path, word.text) == pytest.approx(centre(word) * 72 / 400, abs=2)
        assert poppler_places(path)[word.text] == pytest.approx(centre(word) * 72 / 400, abs=2)
    with pikepdf.open(source) as before, pikepdf.open(path) as after:
        assert len({each.pages[0].Resources.XObject.image.read_raw_bytes() for each in (before, after)}) == 1


@needs_poppler
def test_every_script_is_copied_with_its_spaces_in_order(tmp_path):
    lines = ["Crème brûlée (2) \\ <€5>", "Съешь ещё этих булок", "Καλημέρα κόσμε", "𠮷野家の牛丼", "안녕하세요 세계"]
    lines += ["".join(chr(0x4E00 + 40 * row + column) for column in range(40)) for row in range(7)]
    readings = []
    for row, line in enumerate(lines):
        left = 50
        for number, word in enumerate(line.split()):
            readings.append(reading(word, left, 60 + 50 * row + number % 2 * 3, height=30 - number % 2 * 6))
            left += 18 * len(word) + 1
    _, path = with_readings(readings, tmp_path / "a.pdf")
    for text in (pdfium_texts(path)[0], poppler(path), poppler(path, "-raw")):
        assert [line.strip() for line in text.splitlines() if line.strip()] == lines


@needs_poppler
@pytest.mark.parametrize("angle", [1, -3, 12, 30, 45, 90, 135, 180, -90, -60])
def test_turned_words_are_found_in_their_places(tmp_path, angle):
    ahead, words = (
        np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))]),
        ["Harbour", "Ευθεία", "street"],
    )
    readings = [reading(word, *(500 + 140 * number * ahead), angle=angle) for number, word in enumerate(words)]
    result, path = with_readings(readings, tmp_path / "a.pdf")
    assert pdfium_texts(path)[0].split() == poppler(path, "-raw").split() == words
    for word in result.words:
        assert pdfium_place(path, word.text) == pytest.approx(centre(word), abs=11)
        # Poppler knows only level boxes, and lays a slanted word's from its start.
        assert math.dist(poppler_places(path)[word.text], centre(word)) < 11 + 70 * abs(
            math.sin(math.radians(2 * angle))
        )


@pytest.mark.parametrize("image_format", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_shown_upright(spotter, tmp_path, orientation, image_format):
    (exif := Image.Exif())[ORIENTATION] = {6: 8, 8: 6}.get(orientation, orientation)
    turned = sign()
    turned.info["exif"], exif[ORIENTATION] = exif.tobytes(), orientation
    content = encoded(ImageOps.exif_transpose(turned), image_format, exif=exif, dpi=(144, 144))
    path = spotter.write_pdf(content, tmp_path / "a.pdf")
    assert (pdfium_texts(path), pypdfium2.PdfDocument(path)[0].get_size()) == ([TEXT], (210, 80))
    assert abs(drawn(path, 420) - np.asarray(sign())).mean() < 1
    assert image_format != "JPEG" or images_of(path) == [content]


@pytest.mark.parametrize(
    ("mode", "image_format"),
    [
        *((mode, kind) for mode in ("1", "L", "P", "RGB", "RGBA") for kind in ("PNG", "TIFF")),
        *[
            ("1", "BMP"),
            ("P", "GIF"),
            ("RGB", "WEBP"),
            ("RGB", "HEIF"),
            ("CMYK", "JPEG"),
            ("CMYK", "TIFF"),
            ("I;16", "PNG"),
            ("I;16", "TIFF"),
        ],
    ],
)
def test_pictures_go_in_without_loss(spotter, tmp_path, mode, image_format):
    pytest.importorskip("pillow_heif").register_heif_opener()
    image = sign(size=(421, 160), paper="#fed", ink="#103").convert("L" if mode == "I;16" else mode, dither=0)
    deep = Image.fromarray(np.asarray(image, np.uint16) * 257) if mode == "I;16" else image
    content = encoded(deep, image_format)
    path = spotter.write_pdf(content, tmp_path / "a.pdf")
    expected = np.asarray((image if mode == "I;16" else Image.open(io.BytesIO(content))).convert("RGB"))
    assert pdfium_texts(path) == [TEXT]
    (picture,) = pypdfium2.PdfDocument(path)[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    error = abs(np.asarray(picture.get_bitmap().to_pil().convert("RGB"), int) - expected)
    assert error.mean() < 15 if mode == "CMYK" else error.max() <= (mode == "I;16")  # inks have no one look


def test_a_colour_profile_is_kept(spotter, tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    with pikepdf.open(spotter.write_pdf(encoded(sign(), "JPEG", icc_profile=profile), tmp_path / "a.pdf")) as document:
        assert document.pages[0].Resources.XObject.Picture.ColorSpace[1].read_bytes() == profile


def test_a_fax_keeps_its_pages_shape_and_size(spotter, tmp_path):
    pages = [
        sign(word, (816, 408), "L", height=70).resize((816, 196)).convert("1", dither=0) for word in ("First", "Second")
    ]
    content = encoded(pages[0], "TIFF", compression="group4", dpi=(204, 98), save_all=True, append_images=pages[1:])
    path = spotter.write_pdf(content, tmp_path / "a.pdf")
    assert pdfium_texts(path) == ["First", "Second"]
    assert pypdfium2.PdfDocument(path)[1].get_size() == pytest.approx((288, 144))
    assert sum(map(len, images_of(path))) < len(content)
    assert pdfium_place(path, "First")[1] == pytest.approx(85 * 72 / 204, abs=3)


def test_a_page_with_text_is_not_read(spotter, tmp_path, monkeypatch, caplog):
    with pikepdf.open(spotter.write_pdf(sign("First"), tmp_path / "a.pdf")) as document:
        document.pages.extend((second := scan(sign("Second"))).pages)
        document.save(tmp_path / "b.pdf")
        second.close()
    path = spotter.write_pdf(tmp_path / "b.pdf", tmp_path / "c.pdf")
    assert pdfium_texts(path) == ["First", "Second"]
    assert "passed over 1 page with text already" in caplog.text
    monkeypatch.delattr(pypdfium2.PdfPage, "render")
    again = spotter.write_pdf(path, path)
    assert (again.name, again.read_bytes()) == ("c-2.pdf", path.read_bytes())


def test_a_page_that_fails(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("cfts_jax.inputs.pdf.PAGES_FOR_AN_OPENING", 2)
    with scan(*map(sign, ["First", "Second", "Third"])) as document:
        document.pages[1].MediaBox = [0, 0, 14000, 14000]
        document.save(tmp_path / "huge.pdf")
    content = bytearray(encoded(sign(), "TIFF", compression="tiff_lzw", save_all=True, append_images=[sign()]))
    content[len(content) // 2 + 200 : len(content) // 2 + 300] = b"\xff" * 100
    (tmp_path / "torn.tif").write_bytes(content)
    write_video(tmp_path / "film.avi", ["Film"], "mjpeg")
    assert main(["read", str(tmp_path), "--format=pdf", f"--out={tmp_path}/out"]) == 1
    huge, torn, film = capsys.readouterr().err.splitlines()
    assert ("huge.pdf, page 2" in huge, "torn.tif: damaged" in torn, "passed over 1 file" in film) == (True,) * 3
    assert [pdfium_texts(path) for path in (tmp_path / "out").iterdir()] == [["First", "", "Third"]]


def test_encryption_stays_and_a_password_is_refused(spotter, tmp_path):
    with scan(sign()) as document:
        for name, password in (("open", ""), ("locked", "secret")):
            limits = pikepdf.Encryption(owner="owner", user=password, allow=pikepdf.Permissions(print_highres=False))
            document.save(tmp_path / f"{name}.pdf", encryption=limits)
    path = spotter.write_pdf(tmp_path / "open.pdf", tmp_path / "out.pdf")
    with pikepdf.open(path) as document:
        assert (document.is_encrypted, document.allow.print_highres, pdfium_texts(path)) == (True, False, [TEXT])
    with pytest.raises(InputError, match=r"locked\.pdf: .*password"):
        spotter.write_pdf(tmp_path / "locked.pdf", tmp_path / "none.pdf")
    assert not (tmp_path / "none.pdf").exists()
