"""Label formats, the layouts of the official downloads, and the TFDS and tf.data path."""

import json
import shutil

import numpy as np
import pytest
from scipy.io import savemat

from cfts_jax import InputError, geometry
from cfts_jax.annotation import Label
from cfts_jax.cli.main import main
from cfts_jax.data import builders, pipeline
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.sources import pack_folders
from cfts_jax.data.splitting import split_equally
from cfts_jax.formats import rrc
from tests.helpers import box, encoded, sign

QUAD = "10,10,90,10,90,30,10,30"
CORNERS = [[10, 10], [90, 10], [90, 30], [10, 30]]


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            savemat(folder / name, content)
        else:
            (folder / name).write_bytes(encoded(sign()) if content is None else content.encode())
    return folder


def cells(*rows):
    table = np.empty((len(rows), len(rows[0])), object)
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            table[row, column] = value
    return table


def synthtext(words, character_boxes, word_boxes):
    columns = {"imnames": "8/ballet_1_0.jpg", "txt": np.array(words), "charBB": character_boxes, "wordBB": word_boxes}
    return {"8/ballet_1_0.jpg": None, "gt.mat": {name: cells([value]) for name, value in columns.items()}}


HALVES = np.array([box("", 10, 10, 50, 30).polygon, box("", 50, 10, 90, 30).polygon]).T
LAYOUTS = {
    builders.Icdar2015: {
        "ch4_training_images/img_1.jpg": None,
        "ch4_training_localization_transcription_gt/gt_img_1.txt": f"\ufeff{QUAD},Hi\r\n",
    },
    builders.Icdar2013: {
        "Challenge2_Training_Task12_Images/101.jpg": None,
        "Challenge2_Training_Task1_GT/gt_101.txt": '10 10 90 30 "Hi"\n',
    },
    builders.TotalText: {
        "Images/Train/img11.jpg": None,
        "Groundtruth/Polygon/Train/poly_gt_img11.mat": {
            "polygt": cells(["x:", [[10, 90, 90, 10]], "y:", [[10, 10, 30, 30]], "Hi", "h"])
        },
    },
    builders.Mlt: {"ImagesPart1/tr_img_00001.jpg": None, "train_gt_t13/tr_img_00001.txt": f"{QUAD},Latin,Hi\n"},
    builders.SynthText: synthtext(["Hi   "], HALVES, np.array(CORNERS).T),
    builders.LabelledFolder: {"shop.png": None, "shop.txt": f"{QUAD},Hi\n"},
}


@pytest.mark.parametrize("builder_class", LAYOUTS)
def test_each_builder_reads_its_download_and_the_pipeline_splits_it(tmp_path, builder_class):
    builder = builder_class(lay_out(tmp_path / "set", LAYOUTS[builder_class]), data_dir=tmp_path / "tfds")
    builder.download_and_prepare()
    (example,) = pipeline.split_words(builder.as_dataset(split="train")).as_numpy_iterator()
    (label,) = builders.unflatten(example["labels"])
    assert (label.text, example["image"]) == ("Hi", encoded(sign()))
    np.testing.assert_allclose(label.polygon, CORNERS, atol=1e-3)
    np.testing.assert_allclose(label.characters, HALVES.T, atol=1e-3)


def test_a_builder_does_not_serve_labels_that_have_since_been_corrected(tmp_path):
    for text in ("Hi", "Ho"):
        (tmp_path / "shop.txt").write_text(f"{QUAD},{text}\n")
        if text == "Hi":
            sign().save(tmp_path / "shop.png")
        builder = builders.prepared(find_data_sets(tmp_path)[0], tmp_path / "tfds")
        assert next(builder.as_dataset(split="train").as_numpy_iterator())["labels"]["texts"] == [text.encode()]


def labels_in(folder):
    return find_data_sets(folder)[0].entries[0].labels()


def test_test_parts_never_reach_a_pack(tmp_path):
    files = {f"Challenge1_Training_Task12_Images/img_{number}.png": None for number in (1, 5, 10)}
    files |= {
        f"Challenge1_Training_Task1_GT/gt_img_{number}.txt": f'1, 1, 90, 30, "n{number}"' for number in (1, 5, 10)
    }
    samples = pipeline.split_samples(find_data_sets(lay_out(tmp_path / "set", files)), tmp_path)
    assert {sample.split: sample.labels[0].text for sample in samples} == {"train": "n1", "validation": "n10"}


def test_total_texts_text_form_may_wrap(tmp_path):
    text = "x: [[10 90\n 90 10]], y: [[10 10 30 30]], ornt: [u'h'], transcriptions: [u\"It's\"]\n"
    text += "x: [[5]], y: [[5]], ornt: [u'#'], transcriptions: [u'#']\n"
    labels = labels_in(lay_out(tmp_path, {"Images/Train/img11.jpg": None, "txt_format/Train/poly_gt_img11.txt": text}))
    assert [label.text for label in labels] == ["It's", "###"]
    assert labels[0].polygon.tolist() == CORNERS


def test_mlt_ignores_other_scripts(tmp_path):
    files = LAYOUTS[builders.Mlt] | {"train_gt_t13/tr_img_00001.txt": f"{QUAD},Korean,한글\n{QUAD},Latin,a,b\n"}
    assert [(each.text, each.foreign) for each in labels_in(lay_out(tmp_path, files))] == [
        ("###", True),
        ("a,b", False),
    ]


@pytest.mark.parametrize("fault", [lambda boxes: boxes * [[[0]], [[1]]], lambda boxes: boxes * 1e7])
def test_synthtext_ignores_a_word_with_faulty_boxes_and_keeps_the_rest(tmp_path, fault):
    characters = np.concatenate([HALVES, fault(HALVES)], 2)
    files = synthtext(["Hi\nno"], characters, HALVES)
    assert [label.text for label in labels_in(lay_out(tmp_path, files))] == ["Hi", "###"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": f"{QUAD},café, 12,50"},
        {"labels/gt_a.txt": f"\ufeff\r\n{QUAD.replace(',', ', ')},cafe\u0301, 12,50\r\n\r\n"},
        {"a.txt": QUAD.replace(",", "\t") + "\tcafé, 12,50"},
        {"a.txt": QUAD.replace(",", ";") + ";café, 12,50"},
        {"a.txt": '10, 10, 90, 30, "café, 12,50"\r'},
        {"a.json": json.dumps({"shapes": [{"label": "café, 12,50", "points": [[90, 30], [10, 10]]}]})},
        {"Label.txt": "old_name/a.png\t" + json.dumps([{"transcription": "café, 12,50", "points": CORNERS}])},
    ],
)
def test_every_form_of_own_labels_reads_the_same(tmp_path, files):
    (label,) = labels_in(lay_out(tmp_path, {"a.png": None, **files}))
    assert (label.text, label.polygon.tolist()) == ("café, 12,50", CORNERS)


def test_numbers_in_the_text_are_not_taken_for_corners(tmp_path):
    (label,) = labels_in(lay_out(tmp_path, {"a.png": None, "a.txt": f"{QUAD},1,000,000"}))
    assert (label.text, len(label.polygon)) == ("1,000,000", 4)
    (label,) = labels_in(lay_out(tmp_path, {"a.txt": "0,0,5,0,9,0,9,4,5,4,0,4,arc"}))
    assert (label.text, len(label.polygon)) == ("arc", 6)


@pytest.mark.parametrize("text", ["plain", '"quoted"', 'a"b\\', '"\\"', "1,000"])
def test_submission_lines_are_clockwise_and_keep_their_text(text):
    line = rrc.format_line(Label(text, np.array(CORNERS[::-1]) + 0.3), "quad", with_text=True)
    label = rrc.parse_line(line, "quad", "")
    assert (label.text, geometry.signed_area(label.polygon)) == (text, 1600)


def test_splitting_follows_a_curve():
    polygon = np.array([[0, 0], [50, 0], [50, 50], [40, 50], [40, 10], [0, 10]], np.float32)
    centres = split_equally(Label("abcdef", polygon)).characters.mean(1)
    np.testing.assert_allclose(centres, [[7.5, 5], [22.5, 5], [37.5, 5], [45, 12.5], [45, 27.5], [45, 42.5]], atol=1e-4)


def test_a_tall_box_gets_rails_along_it_but_no_characters():
    label = split_equally(box("hotel", 0, 0, 20, 100))
    assert (geometry.height_of(geometry.rails_of(label.polygon)), label.characters) == (20, None)


def test_check_names_every_problem(tmp_path, labelled_folder, capsys):
    folder = shutil.copytree(labelled_folder, tmp_path / "signs")
    assert main(["check", str(folder), "--draw", str(tmp_path)]) == 0
    assert "8 labels, 3 train pictures, 1 validation pictures" in capsys.readouterr().out
    assert (tmp_path / "signs_samples.png").exists()
    faults = [f"{QUAD},", "10,10,90,30,90,10,10,30,twisted", "10,10,900,10,900,30,10,30,far", f"{QUAD},Ω"]
    lay_out(
        folder, {"sign0.txt": "\n".join(faults), "sign1.txt": f"1;2\n{QUAD},ok\nx", "sign2.png": "", "new.png": None}
    )
    assert main(["check", str(folder), "--draw", str(tmp_path)]) == 1
    report = capsys.readouterr().out
    for problem in (
        "sign0.txt, line 1: has no text",
        "sign0.txt, line 2: its outline crosses itself",
        "sign0.txt, line 3: lies outside",
        "sign1.txt, line 1: expected",
        "sign1.txt, line 3: expected",
        "sign2.png: the file is empty",
        "new.png: has no label file",
        "will extend: Ω",
    ):
        assert problem in report


@pytest.mark.parametrize(("line", "cause"), [(QUAD.replace(",", " ") + " Hi", "expected x1"), (QUAD, "has no text")])
def test_a_doubtful_label_stops_packing(tmp_path, capsys, line, cause):
    assert main(["pack", f"{tmp_path}/out.pack", f"--data={lay_out(tmp_path, {'a.png': None, 'a.txt': line})}"]) == 1
    assert f"a.txt, line 1: {cause}" in capsys.readouterr().err


def test_a_folder_without_data_is_named(tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path}: no data set"):
        find_data_sets(tmp_path)


MSRA_TD500 = {
    "train/IMG_0031.JPG": None,
    "train/IMG_0031.gt": "0 0 30 40 280 40 0.000000\r\n",
    "test/IMG_0059.JPG": None,
    "test/IMG_0059.gt": "0 0 30 40 280 40 0.000000\r\n1 1 300 100 40 10 1.570796\r\n",
    "test/IMG_0060.JPG": None,
    "test/IMG_0060.gt": "",
}


def test_msra_rectangles_turn_about_their_centres(tmp_path):
    (data_set,) = find_data_sets(lay_out(tmp_path, MSRA_TD500))
    (_, difficult), nothing = (entry.labels() for entry in data_set.split("test"))
    assert (difficult.legible, nothing) == (False, [])
    np.testing.assert_allclose(difficult.polygon, [[325, 85], [325, 125], [315, 125], [315, 85]], atol=1e-3)


@pytest.mark.parametrize("line", ["0 0 30 40 280 40", "0 0 30 40 280 40 nan", "a b c d e f g"])
def test_a_faulty_msra_line_is_named(tmp_path, line):
    (data_set,) = find_data_sets(lay_out(tmp_path, MSRA_TD500 | {"train/IMG_0031.gt": line}))
    with pytest.raises(InputError, match=r"IMG_0031\.gt, line 1: expected index"):
        data_set.split("train")[0].labels()


def test_msra_is_scored_on_detection_alone_and_its_zip_scores_the_same(tmp_path, capsys):
    folder = lay_out(tmp_path / "msra", MSRA_TD500 | {"test/IMG_0059.gt": "0 0 30 48 130 36 0"})
    assert main(["eval", "--model=fast", f"--data={folder}", f"--out={tmp_path}", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["detection"]["recall"], "word-f1" in figures) == (1, False)
    assert main(["score", f"{folder}/test", f"{tmp_path}/msra_td500_detection.zip", "--protocol=iou", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == figures["detection"]


def test_msra_is_packed_alone_and_teaches_no_characters(tmp_path, capsys):
    folder = lay_out(tmp_path / "data/msra", MSRA_TD500)
    alone = pack_folders(tmp_path / "alone.pack", [folder], [], [])
    assert [record.words for record in alone.records] == [1]
    assert all(label.characters is None for label in alone.labels(alone.records[0].number))
    lay_out(tmp_path / "data/icdar", LAYOUTS[builders.Icdar2015])
    assert list(pack_folders(tmp_path / "mixed.pack", [folder.parent], [], []).sources) == ["icdar2015"]
    assert "Leaving out msra_td500" in capsys.readouterr().err


def test_born_digital_holds_back_a_test_part_only_without_the_official_one(tmp_path):
    def files(part):
        return {f"Challenge1_{part}_Task12_Images/img_5.png": None, f"Challenge1_{part}_Task1_GT/gt_img_5.txt": ""}

    for part, expected in (("Training", ["test"]), ("Test", ["train", "test"])):
        (data_set,) = find_data_sets(lay_out(tmp_path, files(part)))
        assert [entry.split for entry in data_set.entries] == expected


def test_crops_are_scored_on_reading_alone(tmp_path, capsys):
    crop = sign("Garden", (200, 110)).crop((22, 42, 170, 88))
    for name, text in (("right", "GARDEN!"), ("wrong", "Warden")):
        crop.save(tmp_path / f"{name}.png")
        (tmp_path / f"{name}.txt").write_text(f"{QUAD},{text}")
    assert main(["eval", "--model=fast", f"--data={tmp_path}", "--crops"]) == 0
    assert "Read right: 50.0%" in capsys.readouterr().out
