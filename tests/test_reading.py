"""The shipped model, on the pictures that other OCR tools get wrong."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from cfts_jax import InputError, Spotter
from cfts_jax.cli.main import main
from cfts_jax.formats import rrc
from cfts_jax.formats.results import labels_of
from cfts_jax.models.loading import open_model
from cfts_jax.randomness import RandomGenerator
from cfts_jax.runtime import jax_backend
from cfts_jax.runtime.model_folders import save_model
from cfts_jax.scoring.protocols import score
from cfts_jax.synth.scenes import draw_scored_scene
from cfts_jax.text.alphabet import ASCII
from tests.helpers import ROOT, SAMPLES, centre, sign, write

TEXT = "Garden Centre"


@pytest.mark.parametrize("name", ["street", "notice"])
def test_the_samples_read_exactly(spotter, name):
    truths, found = (
        rrc.read_labels(SAMPLES / f"truth/{name}.txt", "any"),
        labels_of(spotter.read(SAMPLES / f"{name}.jpg")),
    )
    assert sorted(label.text for label in found) == sorted(label.text for label in truths)
    assert score("end-to-end", {name: truths}, {name: found}).hmean == 1


def test_real_photographs(benchmark_data, capsys):
    assert main(["eval", "--model=fast", f"--data={benchmark_data}/icdar2015", "--lexicon=none", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["pictures"] == 500
    assert figures["word-f1"]["hmean"] > 0.68
    assert figures["detection"]["hmean"] > 0.79


def test_drawn_scenes(spotter, assets):
    scenes = {seed: draw_scored_scene(RandomGenerator(seed), assets, ASCII, (384, 512), (14, 60)) for seed in range(60)}
    truths = {seed: scene.labels for seed, scene in scenes.items()}
    found = {seed: labels_of(spotter.read(scene.image)) for seed, scene in scenes.items()}
    assert score("word-f1", truths, found).hmean > 0.92
    assert score("exact-f1", truths, found).hmean > 0.85


@pytest.mark.parametrize(
    ("size", "place", "height"),
    [
        ((800, 6500), (300, 6000), 14),
        ((1920, 44), (800, 4), 28),
        ((4000, 3000), (1400, 1390), 20),
        ((1300, 4800), (600, 4000), 11),
        ((40_000, 60), (39_000, 10), 28),
        ((1500, 400), (40, 20), 300),
        ((300, 100), (20, 40), 11),
    ],
)
def test_every_shape_of_picture(spotter, size, place, height):
    truth = write(image := Image.new("RGB", size, "white"), "Harbour", place, height)
    assert score("end-to-end", {"": [truth]}, {"": labels_of(spotter.read(image))}).hmean == 1


@pytest.mark.parametrize("height", [16, 40, 200])
def test_a_tight_crop(spotter, height):
    truth = write(image := Image.new("RGB", (1000, 300), "white"), "Market", (10, 10), height)
    crop = image.crop(truth.polygon[[0, 2]].ravel().tolist())
    assert spotter.read(crop).text == spotter.read_crops([crop])[0].text == "Market"


@pytest.mark.parametrize("character", ["7", "1", "3", "a", "A", "I"])
def test_a_lone_character(spotter, character):
    # In this face "I" is a bare stroke, which alone could as well be "l", "1" or "|".
    assert spotter.read(sign(character)).text in (["I", "l", "1", "|"] if character == "I" else [character])


@pytest.mark.parametrize("degrees", [90, 180, 270, 40, 215])
def test_direction_is_found_for_each_word(spotter, degrees):
    image = Image.new("RGB", (800, 580), "white")
    image.paste(sign("Bakery", (400, 400)).rotate(-degrees, Image.Resampling.BICUBIC, True, fillcolor="white"))
    write(image, "level", (620, 200), 40)
    words = {word.text: word for word in spotter.read(image).words}
    assert words.keys() == {"Bakery", "level"}
    turned = words["Bakery"]
    assert abs((turned.angle - degrees + 180) % 360 - 180) < 8
    assert abs(words["level"].angle) < 8
    x, y = turned.polygon[0] - centre(turned)
    in_its_own_frame = complex(x, y) * np.exp(-1j * np.radians(degrees))
    assert max(in_its_own_frame.real, in_its_own_frame.imag) < 0


def test_stacked_letters(spotter):
    image = Image.new("RGB", (400, 400), "white")
    for row, letter in enumerate("HOTEL"):
        ImageDraw.Draw(image).text((200, 100 + 38 * row), letter, "black", ImageFont.load_default(44), "mm")
    assert spotter.read(image).text == "HOTEL"


def test_a_tilted_paragraph_keeps_its_order(spotter):
    lines = ["The ferry leaves at nine", "and returns before dark", "unless the wind turns"]
    image = Image.new("RGB", (640, 300), "white")
    for row, line in enumerate(lines):
        write(image, line, (80, 80 + 38 * row), 30)
    assert spotter.read(image.rotate(7, Image.Resampling.BICUBIC, fillcolor="white")).text.splitlines() == lines


def test_character_positions_and_heat_maps(spotter):
    word = spotter.read(sign()).words[0]
    font = ImageFont.load_default(40)
    middles = [
        30 + (font.getlength("Garden"[:index]) + font.getlength("Garden"[: index + 1])) / 2 for index in range(6)
    ]
    assert "".join(character.text for character in word.characters) == "Garden"
    np.testing.assert_allclose([character.point[0] for character in word.characters], middles, atol=12)
    region = cv2.resize(spotter.heat_maps(sign())[0], (420, 160))
    x, y = centre(word).astype(int)
    assert region[y, x] > 0.5 > 10 * region[140, 380]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (640, 480)])
def test_a_picture_without_text(spotter, size):
    result = spotter.read(Image.new("RGB", size, "skyblue"))
    assert (result.text, result.words, result.width) == ("", [], size[0])


def test_results_are_plain_values_and_show_themselves(spotter):
    result = spotter.read(sign("Fish & Chips"))
    assert json.loads(json.dumps(result.to_dict()))["words"][0]["text"] == "Fish"
    word = result.words[0]
    assert {type(each) for each in (word.score, word.angle, *word.polygon[0], word.characters[0].score)} == {float}
    assert "Fish &amp; Chips" in result._repr_html_()


def test_threads_get_what_one_would(spotter):
    pictures = [np.asarray(sign(f"Gate {number}", (300 + 9 * number, 160))) for number in range(10, 34)]
    serial = [spotter.read(picture) for picture in pictures]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(spotter.read, pictures)) == serial
    assert list(spotter.read_many(pictures)) == serial


def test_lexicon_characters_and_least_score():
    label = sign("Ampicillin 500mg 2025 illegal -100", (720, 160))
    entries = ["Amoxicillin", "250mg", "2024", "legal", "100", "ILLEGAL"]
    assert Spotter(lexicon=entries).read(label).text == "Ampicillin 500mg 2025 ILLEGAL -100"
    assert Spotter(characters="0123456789").read(sign("Room 214")).text == "214"
    assert Spotter(least_score=1).read(sign()).text == ""
    with pytest.raises(InputError, match="cannot read these characters: א"):
        Spotter(characters="aא")
    with pytest.raises(InputError, match="no device abacus here; there are cpu"):
        Spotter(device="abacus")


def test_jax_compiles_for_a_bounded_set_of_shapes(monkeypatch):
    shapes = set()

    def record(_self, _network, pixels):
        shapes.add(pixels.shape)
        return np.full((1, pixels.shape[1] // 4, pixels.shape[2] // 4, 11), -9, np.float32)

    monkeypatch.setattr(jax_backend.JaxBackend, "run", record)
    spotter = Spotter(device="jax")
    for height, width in np.random.default_rng(0).integers(20, 2500, (150, 2)):
        spotter.read(np.zeros((height, width, 3), np.uint8))
    assert 0 < len(shapes) <= 64


def test_a_model_that_holds_a_pickle_is_refused(tmp_path):
    save_model(tmp_path, open_model("fast").description, {"params/x": np.array([print], object)})
    with pytest.raises(InputError, match=r"weights\.npz: .*allow_pickle"):
        Spotter(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"architecture": "slow"}, "no architecture slow"),
        ({"alphabet": 7}, "alphabet cannot be 7"),
        ({"alphabet": " ab"}, "its alphabet has 3 characters"),
        ({"decoding": []}, "decoding cannot be"),
        ({"decoding": {"tallest": 0}}, "tallest must be from 1"),
        ({"decoding": {"region_threshold": 1}}, "region_threshold must be from"),
        ({"decoding": {"least_score": float("nan")}}, "least_score takes a value like"),
        ({"decoding": {"glance_above": "many"}}, "glance_above takes a value like"),
    ],
)
def test_a_wrong_value_in_a_models_description_is_named(tmp_path, change, cause):
    folder = shutil.copytree(open_model("fast").folder, tmp_path / "model")
    (folder / "model.json").write_text(json.dumps(json.loads((folder / "model.json").read_bytes()) | change))
    with pytest.raises(InputError, match=rf"model\.json: .*{cause}"):
        Spotter(folder)


def test_reading_uses_no_network_and_no_training_framework():
    program = f"""
import os, sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
from cfts_jax import Spotter
assert "BAKERY" in Spotter().read({str(SAMPLES / "street.jpg")!r}).text
print(events, sorted({{"jax", "tensorflow", "jaxtyping"}} & sys.modules.keys()), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "[] [] 1\n"


def test_the_shipped_paper_model_reads_a_notice():
    result = Spotter("paper", settings={"longer_side": 1280}).read(SAMPLES / "notice.jpg")
    assert "before the end of March" in result.text
