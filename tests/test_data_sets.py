"""Label formats, the layouts of the official downloads, and the TFDS and tf.data path."""

import json
import shutil

import numpy as np
import pytest
import tensorflow as tf
from scipy.io import savemat

from cfts_jax import InputError, geometry
from cfts_jax.annotation import Label, Source
from cfts_jax.cli.main import main
from cfts_jax.data import builders, pipeline
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.data.sources import Folders, pack_folders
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


def test_test_splits_never_reach_a_pack(tmp_path):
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
    files = LAYOUTS[builders.Mlt] | {
        "train_gt_t13/tr_img_00001.txt": f"{QUAD},Korean,한글\n{QUAD},Arabic,باب\n{QUAD},Latin,a,b\n"
    }
    assert [(each.text, each.foreign) for each in labels_in(lay_out(tmp_path, files))] == [
        ("###", False),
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
        {"a.txt": QUAD.replace(",", ", ") + ", café, 12,50 "},
        {"a.txt": "10.0,10.0,90.0,30.0,café, 12,50"},
        {"a.txt": '"' + QUAD.replace(",", '","') + '","café, 12,50"\n,,,,,,,,\n'},
        {"a.json": json.dumps({"shapes": [{"label": "café, 12,50", "points": [[90, 30], [10, 10]]}]})},
        {"Label.txt": "old_name/a.png\t" + json.dumps([{"transcription": "café, 12,50", "points": CORNERS}])},
    ],
)
def test_every_form_of_own_labels_reads_the_same(tmp_path, files):
    (label,) = labels_in(lay_out(tmp_path, {"a.png": None, **files}))
    assert (label.text, label.polygon.tolist()) == ("café, 12,50", CORNERS)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (" ###", "###"),
        ('"12"" pizza"', '12" pizza'),
        ('"12\\" pizza"', '12" pizza'),
        ('""hello""', '"hello"'),
        ("12,345,678 EUR", "12,345,678 EUR"),
        ("5,345,678,901,234", "5,345,678,901,234"),
        ("12,34,567", "12,34,567"),
        ("100,200,300 and up", "100,200,300 and up"),
        ('"12,20,arc"', "12,20,arc"),
        ("2024", "2024"),
        ("well,", "well,"),
    ],
)
@pytest.mark.parametrize("beside", ["", "0,0,5,0,9,0,9,4,5,4,0,4,arc"])
def test_a_text_is_read_as_it_was_meant(tmp_path, written, text, beside):
    label = labels_in(lay_out(tmp_path, {"a.png": None, "a.txt": f"{QUAD},{written}\n{beside}"}))[0]
    assert (label.text, label.polygon.tolist()) == (text, CORNERS)


def test_cells_that_a_spreadsheet_added_to_even_the_rows_are_no_text(tmp_path):
    rows = "".join(f"{QUAD},{text}\n" for text in ("a,", "b,c", "d,", "e,"))
    assert [label.text for label in labels_in(lay_out(tmp_path, {"a.png": None, "a.txt": rows}))] == [
        "a",
        "b,c",
        "d",
        "e",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{QUAD},8,20,5", "put the text in quotes"),
        (f"{QUAD},1,250".replace(",", ";"), "several cells"),
        (f"{'9' * 45},{QUAD[3:]},far", "a coordinate is not a number from"),
    ],
)
def test_a_line_that_cannot_be_settled_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"a.txt, line 1: .*{cause}"):
        labels_in(lay_out(tmp_path, {"a.png": None, "a.txt": line}))


def labelme(kind):
    return json.dumps({"shapes": [{"label": "Hi", "shape_type": kind, "points": CORNERS[::2]}]})


LISTED = "old/a.png\t" + json.dumps([{"transcription": "Hi", "points": CORNERS}]) + "\n"


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"Label.txt": LISTED, "b.png": None}, "b.png: is not in"),
        ({"Label.txt": LISTED * 2}, "lists old/a.png twice"),
        ({"Label.txt": LISTED, "a.txt": f"{QUAD},Ho"}, "a.png: has labels in both"),
        ({"a.json": labelme("rectangle"), "a.txt": f"{QUAD},Ho"}, "a.png: has labels in both"),
        ({"a.json": labelme("circle")}, "shape 1: is a circle"),
        ({"a.json": labelme("line")}, "shape 1: is a line"),
        ({"a.txt": f"{QUAD},Hi", "a.jpg": None}, "could be the labels of a.jpg or of a.png"),
        ({"a.txt": f"{QUAD},Hi", "b.txt": f"{QUAD},Hi"}, "b.txt: has no picture"),
    ],
)
def test_check_finds_labels_that_are_lost_or_in_doubt(tmp_path, capsys, files, problem):
    assert main(["check", str(lay_out(tmp_path / "set", {"a.png": None, **files})), "--draw", str(tmp_path)]) == 1
    assert problem in capsys.readouterr().out


def test_a_picture_that_ppocrlabel_confirmed_as_empty_has_no_text(tmp_path):
    files = {"a.png": None, "b.png": None, "Label.txt": LISTED, "fileState.txt": "C:\\old\\b.png\t1\n"}
    (data_set,) = find_data_sets(lay_out(tmp_path, files))
    assert ([len(entry.labels()) for entry in data_set.entries], data_set.problems) == ([1, 0], [])


def test_an_added_picture_moves_no_other_into_validation(tmp_path):
    def held_out(names):
        lay_out(tmp_path, {f"{name}.{suffix}": "" for name in names for suffix in ("png", "txt")})
        return {entry.image.stem for entry in find_data_sets(tmp_path)[0].split("validation")}

    before = held_out(range(100, 400))
    assert 20 < len(before) < 40
    assert held_out(["0"]) - {"0"} == before


def test_total_texts_current_labels_come_before_its_first(tmp_path):
    current = {"gt": cells(["x:", [[10, 90, 90, 10]], "y:", [[10, 10, 30, 30]], "Ho", "h"])}
    (label,) = labels_in(lay_out(tmp_path, LAYOUTS[builders.TotalText] | {"Train/gt_img11.mat": current}))
    assert (label.text, label.polygon.tolist()) == ("Ho", CORNERS)


def test_tensorflow_splits_words_as_numpy_does():
    bent = np.array([[0, 0], [50, 0], [50, 50], [40, 50], [40, 10], [0, 10]], np.float32)
    placed = Label("ok", np.array(CORNERS, np.float32), HALVES.T + 1)
    labels = [Label("é b", bent), box("###", 0, 0, 9, 9), placed, box("hotel", 0, 0, 20, 100), Label("abcde", bent[:5])]
    for some in (labels, labels[1:4], []):
        arrays = builders.flatten(some)
        examples = tf.data.Dataset.from_tensors(
            {"labels": arrays | {"texts": tf.constant(arrays["texts"].tolist(), tf.string)}}
        )
        (example,) = pipeline.split_words(examples).as_numpy_iterator()
        expected = builders.flatten([split_equally(label) for label in some])
        assert example["labels"]["character_counts"].tolist() == expected["character_counts"].tolist()
        np.testing.assert_allclose(example["labels"]["characters"], expected["characters"], atol=1e-3)


def test_a_damaged_picture_stops_packing_with_its_name(tmp_path, capsys):
    assert main(["pack", f"{tmp_path}/out.pack", f"--data={lay_out(tmp_path, {'a.png': '?', 'a.txt': ''})}"]) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith(f"cfts: {tmp_path}/a.png: damaged")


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
    faults = [f"{QUAD},", "10,10,90,30,90,10,10,30,twisted", "10,10,900,10,900,30,10,30,far", f"{QUAD},∀"]
    lay_out(
        folder, {"sign0.txt": "\n".join(faults), "sign3.txt": f"1;2\n{QUAD},ok\nx", "sign2.png": "", "new.png": None}
    )
    assert main(["check", str(folder), "--draw", str(tmp_path)]) == 1
    report = capsys.readouterr().out
    for problem in (
        "sign0.txt, line 1: has no text",
        "sign0.txt, line 2: its outline crosses itself",
        "sign0.txt, line 3: lies outside",
        "sign3.txt, line 1: expected",
        "sign3.txt, line 3: expected",
        "sign2.png: the file is empty",
        "new.png: has no label file",
        "will extend: ∀",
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
    alone = pack_folders(tmp_path / "alone.pack", Folders([folder]))
    assert alone.words.tolist() == [1]
    assert all(label.characters is None for label in alone.labels(0))
    lay_out(tmp_path / "data/icdar", LAYOUTS[builders.Icdar2015])
    assert [each.name for each in pack_folders(tmp_path / "mixed.pack", Folders([folder.parent])).sources] == [
        "icdar2015"
    ]
    assert "Leaving out msra_td500" in capsys.readouterr().err


def test_born_digital_holds_back_a_test_split_only_without_the_official_one(tmp_path):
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


def test_a_folder_may_describe_itself(tmp_path):
    labels = json.dumps({"shapes": [{"label": '"a,b"', "points": CORNERS}]})
    files = {"page_9.png": None, "page_10.png": None, "labels/page_9.json": labels, "labels/page_10.json": labels}
    lay_out(tmp_path / "print", files | {"source.json": '{"weight": 2, "tight": false, "complete": false}'})
    (found,) = find_data_sets(tmp_path)
    assert found.source == Source("print", 2, tight=False, complete=False)
    assert {entry.image.stem: entry.split for entry in found.entries} == {"page_9": "train", "page_10": "validation"}
    assert [label.text for label in found.entries[0].labels()] == ['"a,b"']


@pytest.mark.parametrize("description", ['{"model_labelled": true}', '{"tight": "no"}', "[]", "{"])
def test_a_wrong_description_is_refused(tmp_path, description):
    with pytest.raises(InputError, match=r"source\.json"):
        find_data_sets(lay_out(tmp_path, {"page_1.png": None, "source.json": description}))
