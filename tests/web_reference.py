"""What Python makes of a few pictures, stage by stage, for the tests of the TypeScript port to compare against."""

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import matplotlib
import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFont

from benchmarks.camera import write_camera
from cfts_jax import Spotter
from cfts_jax.models.fast import bands
from cfts_jax.models.fast.engine import FastEngine
from cfts_jax.models.loading import decoding_of, partner_of
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.text.alphabet import EUROPEAN
from cfts_jax.text.assembly import result_of
from cfts_jax.text.east_asian import standard_alphabet
from cfts_jax.text.scripts import EUROPEAN_SCRIPTS, script_of
from cfts_jax.wide_characters import is_letter, is_unspaced, is_wide
from tests import east_asian
from tests.helpers import SAMPLES, sign
from tests.test_structure import WORDS, prose, reading_of, typeset

FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
PAGES = 60
CODE = ["def total(items):", "    result = 0", "    for item in items:", "        result  += item", "    return result"]


def write_reference(folder):
    whole, glanced = {"enlarge_below": 0, "glance_above": 10**9}, {"enlarge_below": 0, "glance_above": 50_000}
    street = Image.open(SAMPLES / "street.jpg")
    pictures = {
        "street": (street, {}),
        "notice": (Image.open(SAMPLES / "notice.jpg"), {}),
        "glanced": (_scattered(), glanced),
        "enlarged": (sign("Platform 9b", (301, 95)), {"enlarge_below": 10**6}),
        "tiled": (sign(" ".join(WORDS), (2201, 70), height=44), whole),
        "scripts": (_scripts(), whole),
        "turned": (_turned(), whole),
        "east-asian": (east_asian.page([*east_asian.LINES.values(), "Debian Linux"]), {}),
        "east-asian-page": (east_asian.page([*east_asian.LINES.values()] * 8, 18), {}),
        "vertical": (east_asian.columns(east_asian.COLUMNS), {}),
    }
    for name, (picture, settings) in pictures.items():
        write_picture(folder / "pictures" / name, Spotter(settings=settings), np.asarray(picture.convert("RGB")))
    _write_files(folder / "files")
    _write(folder / "pages.json", [_page(random.Random(seed)) for seed in range(PAGES)])
    _write(folder / "characters.json", list(map(_character, dict.fromkeys(EUROPEAN + standard_alphabet()))))


def write_picture(folder, spotter, image):
    """Every call of a network, the lines that were found, and the result."""
    folder.mkdir(parents=True)
    calls, levels, run, find = [], [], OnnxBackend.run, FastEngine.find

    def saved(array, name):
        array.tofile(folder / name)
        return {"file": name, "shape": array.shape[-3:], "isFloat": array.dtype != np.uint8}

    def recorded_run(backend, network, inputs):
        outputs, number = run(backend, network, inputs), len(calls)
        calls.append({"network": network, "inputs": saved(inputs, f"{number}.in")})
        calls[-1]["outputs"] = saved(outputs, f"{number}.out")
        return outputs

    def recorded_find(engine, pixels):
        for lines in (found := find(engine, pixels)):
            scored = zip(lines.bands, lines.scores, strict=True)
            levels.append([{"band": _rungs(band), "score": float(score)} for band, score in scored])
        return found

    with patch.object(OnnxBackend, "run", recorded_run), patch.object(FastEngine, "find", recorded_find):
        result = spotter.read(image)
    model = {"alphabet": spotter.model.description.alphabet, "settings": vars(spotter.settings)}
    if partner := partner_of(spotter.settings):
        model["second"] = {"alphabet": partner.description.alphabet, "settings": vars(decoding_of(partner))}
    stages = {"image": saved(image, "image"), "calls": calls, "levels": levels, "result": _record(result)}
    _write(folder / "stages.json", model | stages)


def _write_files(folder):
    """What a user may give the page."""
    folder.mkdir()
    sign().save(folder / "sign.png")
    sign("<b>bold</b> &amp; more", (560, 160)).save(folder / "markup.png")
    sign(mode="RGBA", paper=(255, 255, 255, 0), ink="white").save(folder / "transparent.png")
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    sign().transpose(Image.Transpose.ROTATE_90).save(folder / "turned.jpg", exif=exif, quality=95)
    Image.new("1", (12000, 9000)).save(folder / "huge.png")
    Image.new("RGB", (1, 1)).save(folder / "dot.png")
    east_asian.page([east_asian.LINES["simplified"]]).save(folder / "chinese.png")
    shutil.copy(SAMPLES / "notice.jpg", folder)
    write_camera(folder / "camera.y4m", [np.asarray(sign(size=(640, 480), height=64))])
    spotter, names = Spotter(), ("markup.png", "chinese.png", "notice.jpg")
    _write(folder / "results.json", {name: _record(spotter.read(folder / name)) for name in names})


def _write(file, content):
    file.write_text(json.dumps(content))


def _rungs(band):
    return band.swapaxes(0, 1).tolist()


def _record(result):
    return {name: value for name, value in result.to_dict().items() if name != "paragraphs"}


def _character(text):
    script = EUROPEAN_SCRIPTS.index(name) if (name := script_of(text)) in EUROPEAN_SCRIPTS else -1
    return {"text": text, "script": script, "kinds": [is_wide(text), is_letter(text), is_unspaced(text)]}


def _draw(picture, text, place, size, face="DejaVuSans.ttf", **options):
    ImageDraw.Draw(picture).text(place, text, "black", ImageFont.truetype(FONTS / face, size), **options)


def _scattered():
    """Odd sides; small text for a closer look, and text too tall for the first scale."""
    picture = Image.new("RGB", (1203, 901), (225, 220, 205))
    _draw(picture, "SALE", (60, 480), 370, "DejaVuSans-Bold.ttf")
    _draw(picture, "Garden Centre", (500, 300), 70)
    for number, text in enumerate(["opening hours", "closed on Sunday", "no parking here", "ring the bell"]):
        _draw(picture, text, (40 + 290 * number, 40 + 55 * number), 15 + number)
    return picture


def _scripts():
    """Letters with twins, a script that is left unread, and faint print that is read twice."""
    picture = Image.new("RGB", (640, 300), "white")
    lines = [
        "Скоро на реке сорока, а OPEC в Москве",
        "Το ΚΑΤΩ νερό ΕΙΝΑΙ εδώ 25 μs",
        "Hotel საქართველოში ყველა Tbilisi",
    ]
    for number, text in enumerate(lines):
        _draw(picture, text, (20, 20 + 50 * number), 26)
    small = Image.new("RGB", (200, 40), "white")
    _draw(small, "illegible minimum rnm 1Il|\nfaint filling, barely there", (4, 4), 9)
    picture.paste(small.resize((600, 120), Image.Resampling.BILINEAR), (20, 175))
    return picture


def _turned():
    picture = Image.new("RGB", (760, 520), "white")
    for text, degrees, place in (
        ("upside down", 180, (430, 20)),
        ("Northbound", 90, (690, 150)),
        ("tilted way", 25, (420, 300)),
    ):
        picture.paste(
            sign(text, (260, 50), height=36).rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white"), place
        )
    for number, letter in enumerate("INTERNATIONALBREWERS"):
        layer = Image.new("RGBA", (420, 420))
        _draw(layer, letter, (210, 60), 40, "DejaVuSansMono-Bold.ttf", anchor="mm")
        layer = layer.rotate(100 - 10.5 * number, Image.Resampling.BICUBIC)
        picture.paste(layer, (0, 60), layer)
    return picture


def _page(rng):
    """Words placed by hand, in a few sections of the kinds that the page's structure tells apart."""
    words, top = [], 0
    for _ in range(rng.randint(1, 4)):
        section = _section(rng, top, rng.randint(2, 11))
        words, top = words + section, max(middle for _, _, middle, _ in section) / 20 + rng.choice([1.3, 2, 3, 5])
    turn = np.radians(rng.choice([0, 0, 90, 180]) + rng.uniform(-3, 3))
    matrix = np.array([[np.cos(turn), np.sin(turn), 3000], [-np.sin(turn), np.cos(turn), 3000]])
    readings = []
    for text, edges, middle, size in rng.sample(words, len(words)):
        # No two measures are then equal, so that no rounding settles a tie.
        reading = reading_of((text, edges + rng.uniform(-0.5, 0.5), middle + rng.uniform(-1, 1), size), matrix)
        known = {
            "line_height": size * rng.uniform(0.95, 1.05),
            "surely_text": True,
            "score": float(rng.random() > 0.02),
        }
        readings.append(replace(reading, rails=bands.band_of(reading.rails), **known))
    return {"readings": list(map(_reading, readings)), "result": _record(_assembled(readings))}


def _assembled(readings):
    return result_of(
        [each for each in readings if each.score], [each for each in readings if not each.score], 6000, 6000
    )


def _section(rng, top, rows):
    def running(width, left, count=rows, drop=0):
        return typeset(prose(rng.random(), count, width), left, top + drop, width=width * (rng.random() < 0.3))

    def numbers(left):
        return typeset([str(rng.randint(1, 999)) for _ in range(rows)], left, top)

    terms = sorted(rng.sample(sorted(set(WORDS)), rows))
    match rng.choice(["prose", "heading", "columns", "columns", "table", "index", "terms", "list", "cells", "code"]):
        case "prose":
            return running(44, 0) + running(42, 2, 1, 1.3 * rows) + running(44, 0, 2, 1.3 * rows + 1.3)
        case "heading":
            return typeset([" ".join(terms[:3]).title()], rng.choice([0, 12]), top + 1, scale=rng.choice([1, 1.5]))
        case "columns":
            count, gutter = rng.choice([2, 3]), rng.choice([1, 2])
            lefts = [number * 45 / count for number in range(count)]
            return [word for left in lefts for word in running(45 / count - gutter, left, drop=rng.choice([0, 0, 0.5]))]
        case "table":
            return typeset([term.title() for term in terms], 0, top) + numbers(9) + numbers(rng.choice([12, 20]))
        case "index":
            return typeset(terms, 0, top) + numbers(14) + typeset(terms, 18, top) + numbers(32)
        case "terms":
            return typeset([f"--{term}" for term in terms], 0, top) + running(26, 8)
        case "list":
            return typeset([f"{number}." for number in range(1, rows + 1)], 0, top) + running(30, rng.choice([1.5, 3]))
        case "cells":
            return [word for row in range(3) for left in (0, 22) for word in running(19, left, 3, 5 * row)]
        case _:
            return typeset([*CODE, "", *CODE[: rows // 2]], 0, top, monospaced=True)


def _reading(reading):
    placed = zip(reading.text, reading.points.tolist(), strict=True)
    return {
        "line": 0,
        "characters": [{"text": text, "score": 1, "point": point} for text, point in placed],
        "band": _rungs(reading.rails),
        "score": reading.score,
        "exactScore": reading.exact_score,
        "surelyText": reading.surely_text,
        "lineHeight": reading.line_height,
        "attached": reading.attached,
    }
