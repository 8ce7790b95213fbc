import json
import zipfile
from itertools import product

import numpy as np
import pytest

from cfts_jax import InputError
from cfts_jax.annotation import Label
from cfts_jax.cli.main import main
from cfts_jax.evaluation.errors import outcomes
from cfts_jax.evaluation.token_errors import wrong_characters, wrong_tokens
from cfts_jax.formats.collections import read_collection, write_submission
from cfts_jax.scoring.protocols import PROTOCOLS
from cfts_jax.scoring.texts import score_text
from tests.helpers import box, sign

ICDAR2015, ICDAR2013 = "icdar2015/Challenge4_Test_Task4_GT", "icdar2013/Challenge2_Test_Task{}_GT"


@pytest.mark.parametrize(
    ("results", "truth", "protocol", "expected"),
    [
        ("icdar2015_boxes", ICDAR2015, "iou", (0.677601, 0.636495, 0.656405)),
        ("icdar2015_words", ICDAR2015, "end-to-end", (0.553050, 0.519499, 0.535750)),
        ("icdar2015_words", ICDAR2015, "word-spotting", (0.540729, 0.515322, 0.527720)),
        ("icdar2015_words", ICDAR2015, "word-f1", (0.799598, 0.583659, 0.674774)),
        ("icdar2013_boxes", ICDAR2013.format(1), "deteval", (0.862107, 0.823379, 0.842298)),
        ("icdar2013_words", ICDAR2013.format(4), "end-to-end", (0.660340, 0.720829, 0.689260)),
        ("icdar2013_words", ICDAR2013.format(4), "word-spotting", (0.637131, 0.705607, 0.669623)),
    ],
)
def test_scores_equal_the_competition_scripts(benchmark_data, capsys, results, truth, protocol, expected):
    files = [str(benchmark_data / truth), str(benchmark_data / f"scoring/{results}.zip")]
    assert main(["score", *files, "--protocol", protocol, "--json"]) == 0
    assert tuple(round(value, 6) for value in json.loads(capsys.readouterr().out).values()) == expected


@pytest.mark.parametrize(
    ("truth", "read", "end_to_end", "spotting"),
    [
        ("Hello!", "HELLO", 1, 1),
        ("Hello!", "hello!", 1, 0),
        ("Hello", "Hello!", 0, 0),
        ("Hello!!", "HELLO", 0, 1),
        ("(Sale)", "sale", 1, 1),
        ("John's", "JOHN", 0, 1),
        ("it's", "it's", 1, None),
        ("don't", "don't", 1, None),
        ("B12", "b12", 1, None),
        ("e-mail", "E-MAIL", 1, 1),
        ("-abc-", "abc", 0, 1),
        ("(-abc)", "abc", 0, 0),
    ],
)
def test_text_rules(truth, read, end_to_end, spotting):
    pair = [box(truth, 0, 0, 50, 20)], [box(read, 0, 0, 50, 20)]
    spotted = PROTOCOLS["word-spotting"](*pair)
    assert PROTOCOLS["end-to-end"](*pair).recalled == end_to_end
    assert (spotted.recalled if spotted.truths else None) == spotting


def test_iou_is_strict_and_ignored_regions_absorb_detections():
    truths = [box("a", 0, 0, 100, 10), box("b", 0, 20, 100, 30), box("###", 0, 40, 100, 50)]
    found = [box("", 0, 0, 50, 10), box("", 0, 20, 51, 30), box("", 0, 40, 20, 50)]
    tally = PROTOCOLS["iou"](truths, found)
    assert (tally.recalled, tally.truths, tally.detections) == (1, 2, 2)


def test_deteval_charges_for_a_split_but_not_a_merge():
    whole, halves = [box("w", 0, 0, 99, 19)], [box("a", 0, 0, 49, 19), box("b", 50, 0, 99, 19)]
    assert PROTOCOLS["deteval"](whole, halves).hmean == pytest.approx(0.8)
    assert PROTOCOLS["deteval"](halves, whole).hmean == 1


def test_the_icdar_2013_metric_does_not_ask_how_many_boxes_touch():
    # The box fits an ignored region too, so it is no pair. DetEval also finds no group, since it touches one word.
    truths, found = [box("a", 0, 0, 99, 19), box("###", 0, 0, 99, 17)], [box("", 0, 0, 99, 44)]
    assert PROTOCOLS["deteval"](truths, found).recalled == 0
    assert PROTOCOLS["icdar2013"](truths, found).recalled == 1


def test_the_msra_script_forgives_only_the_difficult_lines_that_are_missed():
    truths = [box(text, 0, 30 * row, 100, 30 * row + 10) for row, text in enumerate(["a", "b", "###", "###"])]
    tally = PROTOCOLS["msra"](truths, [box("", 0, 0, 50, 10), box("", 0, 60, 100, 70), box("", 0, 200, 100, 210)])
    assert (tally.recall, tally.precision) == (2 / 3, 2 / 3)


def test_word_f1_splits_lines_and_ignores_short_words():
    truths = [box("Open", 0, 0, 40, 10), box("at", 50, 0, 70, 10), box("noon!", 80, 0, 120, 10)]
    tally = PROTOCOLS["word-f1"](truths, [box("OPEN it moon", 0, 0, 120, 10)])
    assert (tally.recalled, tally.truths, tally.detections) == (1, 2, 2)


def test_a_line_may_have_an_odd_number_of_corners():
    line = Label("north gate", np.array([[0, 0], [50, -2], [100, 0], [100, 10], [0, 10]], np.float32))
    assert PROTOCOLS["word-f1"]([box("north", 0, 0, 45, 10), box("gate", 60, 0, 100, 10)], [line]).hmean == 1


def test_errors_are_sorted_by_cause():
    texts = ["good", "wrong", "one", "two", "apart", "lost"]
    truths = [box(text, 100 * index, 0, 100 * index + 90, 20) for index, text in enumerate(texts)]
    found = [
        ("GOOD", 0, 90),
        ("wring", 100, 190),
        ("onetwo", 200, 390),
        ("ap", 400, 440),
        ("art", 445, 490),
        ("x", 700, 790),
    ]
    sorted_out = outcomes({"": truths}, {"": [box(text, left, 0, right, 20) for text, left, right in found]})
    assert [each.cause for each in sorted_out] == ["right", "misread", "merged", "merged", "split", "missed", "false"]
    assert not sorted_out[0].exact


def test_score_joins_a_zip_with_json_lines_and_refuses_strays(tmp_path, capsys):
    with zipfile.ZipFile(truth := tmp_path / "gt.zip", "w") as archive:
        archive.writestr("gt_img_1.txt", "\ufeff0,0,50,0,50,20,0,20,1,000\r\n")
        archive.writestr("gt_img_2.txt", "0,0,50,0,50,20,0,20,missed\r\n")
    record = {
        "image": "photos/img_1.jpg",
        "words": [{"text": "1,000", "polygon": [[0, 0], [50, 0], [50, 20], [0, 20]]}],
    }
    (results := tmp_path / "results.jsonl").write_text(json.dumps(record))
    arguments = ["score", str(truth), str(results), "--protocol", "end-to-end", "--json"]
    assert main(arguments) == 0
    assert json.loads(capsys.readouterr().out) == {"precision": 1, "recall": 0.5, "hmean": pytest.approx(2 / 3)}
    results.write_text(json.dumps(record | {"image": "img_3.jpg"}))
    assert main(arguments) == 1
    assert "the truth lacks: 3" in capsys.readouterr().err


def test_exact_f1_counts_case_signs_and_short_words():
    truths = [box("It\u2019s a Sale!", 0, 0, 90, 10), box("###", 0, 20, 90, 30), box("東京", 0, 40, 20, 50)]
    found = [
        box("It's a sale!", 0, 0, 90, 10),
        box("blur", 0, 20, 40, 30),
        box("東", 0, 40, 10, 50),
        box("x", 0, 90, 9, 99),
    ]
    tally = PROTOCOLS["exact-f1"](truths, found)
    assert (tally.recalled, tally.truths, tally.detections) == (3, 5, 5)


def test_no_flipped_bit_in_a_zip_of_results_gives_a_traceback_or_other_words(tmp_path):
    write_submission(path := tmp_path / "results.zip", {"1": [box("word", 0, 0, 50, 20)] * 3}, "quad", with_text=True)
    content, refused = path.read_bytes(), 0
    for place, bit in product(range(len(content)), range(8)):
        path.write_bytes(content[:place] + bytes([content[place] ^ 1 << bit]) + content[place + 1 :])
        try:
            assert [label.text for label in read_collection(path)["1"]] == ["word"] * 3
        except InputError:
            refused += 1
    assert refused > 400


@pytest.mark.parametrize(
    ("truth", "read", "f1", "edits", "exact"),
    [
        ("\u201cfine\u201d \u2014\n\ufb01n 東京", '"fine" - fin 東 京', 1, 0, True),
        ("a_b costs", "a b Costs", 0, 2, False),
        ("ab cd", "cd ab", 1, 4, False),
        ("Index 5", "Index.... 5", 0.5, 4, True),
        ("Index 5", "Index... 5", 0.5, 3, False),
    ],
)
def test_rules_for_plain_text(truth, read, f1, edits, exact):
    tally = score_text(truth, read)
    assert (tally.tokens.hmean, tally.edits, tally.exact_pictures) == (f1, edits, exact)


def test_wrong_tokens_are_paired_and_those_out_of_order_are_right():
    truths = {"a": "set a_b to costs or | now", "b": "first of all last"}
    mistakes = wrong_tokens(truths, {"a": "set a b to Costs or now", "b": "last of all first"})
    assert mistakes == {("a_b", "a b"): 1, ("costs", "Costs"): 1, ("|", ""): 1}
    assert wrong_characters(mistakes) == {("_", " "): 1, ("c", "C"): 1}


def with_texts(folder, *texts, pictures=False):
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, "utf-8")
        if pictures:
            sign().save(folder / f"{number}.png")
    return str(folder)


def test_score_takes_plain_text_against_any_form_of_results(tmp_path, capsys):
    truth = with_texts(tmp_path / "truth", "\ufeffopen\r\nlate", "1 2 3 4", "missed")
    records = [
        {"image": f"{number}.png", "words": [{"text": text, "polygon": [[0, 0], [9, 9]]}]}
        for number, text in enumerate(["open late", "1 2 3 A"])
    ]
    (lines := tmp_path / "results.jsonl").write_text("\n".join(map(json.dumps, records)))
    boxed = with_texts(tmp_path / "boxed", "0,0,9,9,open\n0,0,9,9,late", "0,0,9,9,1 2 3 A")
    for results in (str(lines), boxed, with_texts(tmp_path / "plain", "open late", "1 2 3 A")):
        assert main(["score", truth, results, "--protocol=exact-f1"]) == 0
        assert capsys.readouterr().out.endswith("H-mean 76.92  CER 31.82  exact pictures 1 of 3\n")
    assert main(["score", truth, boxed, "--protocol=word-f1"]) == 1
    assert "only --protocol exact-f1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        (["one", "two", "0,0,50,20,three"], "2.txt: looks like ICDAR labels"),
        (["0,0,50,20,one", "0 0 50 20 two", "three"], "2.txt, line 1: expected"),
        (["one,0,0,50,20"], "0.txt, line 1: expected"),
        (["1234 5678 9012 3456"], "0.txt: could be boxes or text"),
    ],
)
def test_text_and_labels_are_not_taken_for_each_other(tmp_path, capsys, texts, problem):
    folder, results = with_texts(tmp_path / "set", *texts, pictures=True), with_texts(tmp_path / "results", "")
    for command in (
        ["score", folder, results, "--protocol=exact-f1"],
        ["eval", "--data", folder, "--results", results],
    ):
        assert main(command) == 1
        assert problem in capsys.readouterr().err
        assert main([*command, "--plain-text", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["cer"] == 1


def test_eval_gives_each_set_of_plain_text_a_row(tmp_path, capsys):
    with_texts(tmp_path / "data/right", "Garden\nCentre", pictures=True)
    wrong = with_texts(tmp_path / "data/wrong", "Garden centre", pictures=True)
    assert main(["eval", "--model=fast", f"--data={tmp_path}/data", f"--out={tmp_path}", "--errors"]) == 0
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    assert rows[-2:] == [["right", *["100.0"] * 3, "0.0", "1 of 1"], ["wrong", *["50.0"] * 3, "7.7", "0 of 1"]]
    assert ["1", "`centre`", "`Centre`"] in rows
    assert main(["score", wrong, f"{tmp_path}/wrong_texts", "--protocol=exact-f1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cer"] == 1 / 13


def test_plain_text_cannot_be_trained_on(tmp_path, capsys):
    folder = with_texts(tmp_path / "pages", "Garden Centre", pictures=True)
    for command in (["check", folder], ["pack", f"{tmp_path}/out.pack", "--data", folder]):
        assert main(command) == 1
        assert f"{folder}: its .txt files are plain text" in "".join(capsys.readouterr())
