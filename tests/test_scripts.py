"""Scripts: what the reader is taught of them, how a word's is settled, and what is left unread."""

import json

import numpy as np
import pytest

from cfts_jax import Spotter, geometry
from cfts_jax.augment.cutting import Strip
from cfts_jax.cli.main import main
from cfts_jax.models.fast import bands, layout
from cfts_jax.models.fast.engine import FastEngine
from cfts_jax.models.fast.reader_targets import Frame, strip_rows, transcribe
from cfts_jax.models.fast.row import Row
from cfts_jax.models.fast.strip_words import RowWords
from cfts_jax.text.alphabet import EAST_ASIAN, EUROPEAN, OTHER_SCRIPT, UNKNOWN, WESTERN
from cfts_jax.text.reading import Reading
from cfts_jax.text.scripts import script_of
from cfts_jax.text.twins import TWINS
from tests.helpers import SAMPLES


def strip(text, pitch=12):
    edges = np.arange(len(text) + 1) * pitch
    return Strip(np.zeros((32, edges[-1]), np.uint8), text, np.stack([edges[:-1], edges[1:]], 1), 2)


def test_another_script_is_taught_by_its_frames_and_an_unknown_character_by_its_class():
    frames, classes, _ = transcribe(strip("☃a שלום, 中b"), EUROPEAN)
    assert "".join(EUROPEAN[index] for index, _ in classes) == f"{UNKNOWN}ab"
    assert frames[::3].tolist()[2:] == [*[Frame.OTHER_SCRIPT] * 7, Frame.EAST_ASIAN, Frame.UPRIGHT]
    assert transcribe(strip("a☃"), WESTERN) is None


def test_a_strip_without_room_is_left_out_and_a_long_one_is_kept():
    assert transcribe(strip("abcd", pitch=4), WESTERN) is not None
    strips = iter([strip("aaaa", pitch=4), strip("abcdefghij" * 6), strip("ok", pitch=32)])
    assert strip_rows(lambda _: next(strips), WESTERN, 1, 768)["lengths"].tolist() == [60]


def test_twins_are_of_different_scripts():
    assert all(len({script_of(letter) for letter in group}) == len(group) for group in TWINS)
    assert set("".join(TWINS)) <= set(EUROPEAN)


def read(*frames):
    """Each of `frames` is a character, or the chances of several. A blank frame follows each that is spelled."""
    row = Row(bands.band_of(geometry.rails_of(geometry.box_polygon(0, 0, 400, 24)))[None])
    outputs = np.zeros((len(row.owners), layout.READER_CLASSES.start + len(EUROPEAN)), np.float32)
    outputs[:, layout.READER_REGION], place = -20, 2
    for chances in frames:
        chances = chances if isinstance(chances, dict) else {chances: 1}
        outputs[place, layout.READER_REGION] = 20
        for character, chance in chances.items():
            outputs[place, layout.READER_CLASSES.start + EUROPEAN.index(character)] = 25 + np.log(chance)
        place += 1 if OTHER_SCRIPT in chances else 2
    words = RowWords(row, outputs, EUROPEAN, (0.5, 0.5))
    return [words.reading(index, 1, 1, True, 0).text for index in range(len(words.scores))], words


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ("PECTOPAЖ", "РЕСТОРАЖ"),  # one letter decides
        ("hеllо", "hello"),
        ("λoγoς", "λογος"),
        ("Debian-cиcтeмы", "Debian-системы"),  # each run of letters is settled by itself
        ("5Ωm 9a3c58f6e2b4 hQ4RgTnEbA", "5Ωm 9a3c58f6e2b4 hQ4RgTnEbA"),
    ],
)
def test_a_word_has_one_script_unless_its_letters_say_otherwise(seen, expected):
    assert " ".join(read(*seen)[0]) == expected


@pytest.mark.parametrize(("before", "expected"), [("книги ", "с"), ("things ", "c")])
def test_the_line_settles_a_word_of_twins(before, expected):
    texts, words = read(*before, {"c": 0.5, "с": 0.5})
    assert texts[-1] == expected
    assert words.exact_scores[-1] > 0.99


def test_a_doubt_of_case_lowers_the_exact_score_alone():
    _, words = read({"o": 0.6, "O": 0.4}, "k")
    assert (words.scores[0], words.exact_scores[0]) == pytest.approx((1, 0.6), abs=0.01)


def test_a_stretch_of_another_script_parts_the_words_beside_it():
    texts, words = read(*"ab", *OTHER_SCRIPT * 12, *"cd")
    assert (texts[0], set(texts[1]), texts[2]) == ("ab", {OTHER_SCRIPT}, "cd")
    assert words.is_spelled == [True, False, True]


def reading(text, score, top, **details):
    rails = geometry.rails_of(geometry.box_polygon(10, top, 90, top + 20))
    return Reading(text, score, rails, np.zeros((len(text), 2)), np.ones((len(text), 1)), **details)


@pytest.fixture
def fake_readings(monkeypatch):
    readings = [
        reading("cOse", 0.9, 0, exactness=0.2),
        reading(EAST_ASIAN * 3, 0.9, 30),
        reading("smudge", 0.1, 60, surely_text=True),
        reading("twig", 0.1, 90),
        reading(OTHER_SCRIPT, 0.1, 120),
    ]
    monkeypatch.setattr(FastEngine, "read", lambda *_: readings)


@pytest.mark.usefixtures("fake_readings")
def test_what_is_found_but_not_read_is_outlined_and_counted(capsys):
    assert main(["read", str(SAMPLES / "notice.jpg"), "--format=jsonl"]) == 0
    output = capsys.readouterr()
    record = json.loads(output.out)
    assert [(word["text"], word["score"]) for word in record["words"]] == [("cOse", 0.18)]
    assert [polygon[0] for polygon in record["unread"]] == [[10, 30], [10, 60]]
    assert output.err == "cfts: text was found but not read in 2 places; --format json outlines it\n"


@pytest.mark.usefixtures("fake_readings")
def test_a_least_score_is_held_against_the_score_that_is_reported():
    assert [len(Spotter(least_score=least).read(SAMPLES / "notice.jpg").words) for least in (0.15, 0.2)] == [1, 0]
