"""Chinese, Japanese and Korean: the shipped second reader on drawn pictures, and what is done with unspaced text."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from cfts_jax import InputError, Result, Spotter
from cfts_jax.cli.main import main
from cfts_jax.geometry import box_polygon, rails_of
from cfts_jax.models.fast import bands, duplicates
from cfts_jax.models.fast.east_asian.naming import likely_classes
from cfts_jax.models.fast.rejoining import rejoined
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.runtime.model_folders import SHIPPED
from cfts_jax.text.assembly import result_of
from cfts_jax.text.east_asian import LANGUAGES, letters_of, standard_alphabet, word_starts
from cfts_jax.text.lexicon import Lexicon
from cfts_jax.text.restriction import restricted
from tests.east_asian import COLUMNS, LINES, columns, page, write_labelled_folder
from tests.helpers import sign
from tests.readings import reading


@pytest.mark.parametrize("text", LINES.values(), ids=LINES)
def test_a_line_is_read_with_its_own_spaces_and_punctuation(spotter, text):
    result = spotter.read(page([text]))
    assert result.text == text
    characters = [character for word in result.words for character in word.characters]
    assert "".join(each.text for each in characters) == text.replace(" ", "")
    assert np.diff([each.point[0] for each in characters]).min() > 0
    assert min(each.score for each in characters) > 0.5
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))).text == text


def test_columns_are_read_downward_and_from_the_right(spotter):
    result = spotter.read(columns(COLUMNS))
    assert [line.text for line in result.lines] == COLUMNS
    assert all(abs(word.angle - 90) < 5 for word in result.words)


def test_a_line_upside_down_and_a_crop_are_read(spotter):
    picture = page([text := LINES["simplified"]])
    assert spotter.read(picture.rotate(180)).text == text
    left, top, right, bottom = picture.point(lambda value: 255 - value).getbbox()
    assert spotter.read_crops([picture.crop((left - 4, top - 4, right + 4, bottom + 4))])[0].text == text


def test_on_a_long_page_each_line_has_the_right_reader(spotter):
    lines = [*LINES.values(), "A line with señor and café in it"] * 7
    assert [line.text for line in spotter.read(page(lines)).lines] == lines


def test_the_second_reader_is_opened_when_first_needed(monkeypatch):
    opened, open_sessions = [], OnnxBackend._open_sessions
    monkeypatch.setattr(OnnxBackend, "_open_sessions", lambda self: opened.append(self) or open_sessions(self))
    reader = Spotter()
    assert (reader.read(sign()).text, len(opened)) == ("Garden Centre", 1)
    for _ in range(2):
        reader.read(page([LINES["korean"]]))
    assert len(opened) == 2
    assert pickle.loads(pickle.dumps(reader)).read(page([LINES["korean"]])).text == LINES["korean"]


def test_without_a_second_reader_such_lines_are_outlined():
    result = Spotter(settings={"second_reader": ""}).read(page(COLUMNS[:1]))
    assert (result.text, bool(result.unread)) == ("", True)
    with pytest.raises(InputError, match="architecture is paper, not east-asian"):
        Spotter(settings={"second_reader": "paper"})


def test_the_second_reader_is_a_model_that_reads_latin_too():
    reader = Spotter("east-asian")
    assert [reader.read(each).text for each in (sign(), page([LINES["japanese"]]))] == [
        "Garden Centre",
        LINES["japanese"],
    ]


def test_the_shipped_reader_is_small_and_has_the_standard_sets():
    assert sum(file.stat().st_size for file in (SHIPPED / "east-asian").glob("*.onnx")) < 4_000_000
    assert Spotter("east-asian").model.description.alphabet == standard_alphabet()
    assert [len(set(letters_of(each))) for each in LANGUAGES] == [6765, 5401, 3168, 2350]


def test_allowed_characters_pick_a_number_or_a_clause_out_of_a_line():
    picture = page([LINES["simplified"]])
    assert Spotter(characters="0123456789").read(picture).text == "128"
    assert Spotter(characters="这本书的价格是").read(picture).text == "这本书的价格是"
    with pytest.raises(InputError, match="cannot read these characters: ก"):
        Spotter(characters="价ก")


def test_a_phrase_is_found_within_a_clause_and_across_lines(spotter):
    result = spotter.read(page(["我们明天上午一起去北京大学的图", "书馆看书，下午再去公园散步。"], size=30))
    (inside,), (across,) = result.find("北京大学"), result.find("图书馆")
    assert (inside.text, across.text) == ("北京大学", "图书馆")
    np.testing.assert_allclose(np.array(inside.polygon)[:2, 0], [30 + 9 * 30, 30 + 13 * 30], atol=6)
    assert [match.errors for match in result.find("北京小学", errors=1)] == [1]
    assert not result.find("南京")


def test_spaces_beside_east_asian_letters_do_not_count_in_a_search():
    result = result_of([reading("使用", 10, 20), reading("Debian", 60, 20), reading("系统", 185, 20)], [], 400, 50)
    assert [match.text for match in result.find("用debian系")] == ["用 Debian 系"]
    assert not result.find("用deb")


def test_a_searchable_pdf_has_the_text_without_new_spaces(spotter, tmp_path):
    pdfium = pytest.importorskip("pypdfium2")
    page(LINES.values()).save(tmp_path / "page.png")
    document = pdfium.PdfDocument(spotter.write_pdf(tmp_path / "page.png", tmp_path / "page.pdf"))
    assert [line.strip() for line in document[0].get_textpage().get_text_bounded().splitlines()] == list(LINES.values())


@pytest.mark.parametrize(
    "words",
    [
        ["你好，", "世界。"],
        ["价格", "128", "元"],
        ["「はい。」と言った"],
        ["Debian", "은"],
        ["运行", "apt-get", "命令"],
        ["a，b"],
    ],
)
def test_a_clause_is_a_word_and_so_is_a_latin_word_in_it(words):
    text = "".join(words)
    starts = np.flatnonzero(word_starts(text, [True] + [False] * (len(text) - 1)))
    assert [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)] == words


def test_attached_words_have_no_gap_unless_one_between_them_was_dropped():
    words = [
        reading("价格", 10, 20),
        *(replace(reading(*each, 20), attached=True) for each in [("12", 46), ("元", 82)]),
    ]
    result = result_of([*words, replace(reading("整", 190, 20), attached=True)], [], 400, 50)
    assert result.text.split() == ["价格12元", "整"]
    assert [run.text for run in result.lines[0].runs] == result.text.split()


def test_words_found_at_a_coarse_scale_keep_their_order():
    coarse = [reading("价格", 10, 20), reading("12800", 46, 20), reading("元", 140, 20)]
    assert duplicates.merge([fine := reading("整", 10, 90)], coarse) == [fine, *coarse]


@pytest.mark.parametrize(
    ("lines", "joint"), [(["中文" * 9, "文字" * 9, "完"], ""), (["한국" * 9, "국어" * 9, "끝"], " ")]
)
def test_a_paragraph_joins_its_lines_as_its_script_does(lines, joint):
    result = result_of([reading(text, 10, 20 + 26 * row, height=20) for row, text in enumerate(lines)], [], 400, 150)
    assert [paragraph.text for paragraph in result.paragraphs] == [joint.join(lines)]


def doubted(text, score, place, runner_up):
    alphabet = "".join(dict.fromkeys(text + runner_up))
    probabilities = np.eye(len(alphabet), dtype=np.float32)[list(map(alphabet.index, text))]
    probabilities[place] *= 0.6
    probabilities[place, alphabet.index(runner_up)] = 0.4
    return replace(reading(text, 0, 0, score=score), probabilities=probabilities, alphabet=alphabet, attached=True)


def test_a_lexicon_settles_a_doubt_within_a_clause_and_nothing_else():
    word = doubted("我去北京太学看书", 0.5, 4, "大")
    matched = Lexicon(["北京大学", "看画"]).match(word, word.alphabet)
    assert (matched.text, matched.attached) == ("我去北京大学看书", True)
    assert matched.character_scores[4] == pytest.approx(0.4)
    assert Lexicon(["北京小学"]).match(word, word.alphabet) is None
    assert Lexicon(["北京小学"]).match(replace(word, score=0.95), word.alphabet).text == word.text


def test_a_restriction_to_what_the_reader_never_considered_drops_the_word():
    word = doubted("太学", 0.5, 0, "大")
    assert restricted(word, word.alphabet, "大学").text == "大学"
    assert restricted(word, word.alphabet, "小") is None


def test_only_the_likely_classes_are_kept_with_their_true_probabilities():
    kernel = np.random.default_rng(0).normal(size=(8, 5000)).astype(np.float32) * 6

    class Head:
        size_step = 256

        def run(self, _network, features):
            return features @ kernel

    features = np.random.default_rng(1).normal(size=(70, 8)).astype(np.float32)
    classes, probabilities = likely_classes(Head(), features)
    odds = np.exp((features @ kernel).astype(float))
    assert len(classes) < 2000
    np.testing.assert_allclose(probabilities, (odds / odds.sum(1, keepdims=True))[:, classes], atol=0.01)
    assert probabilities.sum(1).min() > 0.95


def test_pieces_of_a_line_are_joined_and_its_neighbours_are_not():
    boxes = [(0, 0, 200, 20), (208, 1, 230, 19), (225, 0, 400, 20), (440, 0, 600, 20), (0, 24, 400, 44)]
    lines = np.array([bands.band_of(rails_of(box_polygon(*box))) for box in boxes])
    lines[2:3] = bands.turned_over(lines[2:3])
    groups, wholes = rejoined(lines, np.array([False, True, False, True, False]))
    assert groups == [[0, 1, 2], [3]]
    np.testing.assert_allclose(wholes[0], bands.band_of(rails_of(box_polygon(0, 0, 400, 20))), atol=0.5)


def test_check_takes_columns_and_names_the_model_to_start_from(tmp_path, capsys):
    folder = write_labelled_folder(tmp_path / "signs")
    assert main(["check", str(folder), "--draw", str(tmp_path)]) == 0
    output = capsys.readouterr().out
    assert "--init east-asian" in output
    assert "which training will extend: 龘\n" in output
    assert Image.open(next(tmp_path.glob("*_samples.png"))).width
