import ast
import csv
import io
import json
import signal
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from cfts_jax import Line
from cfts_jax.cli.main import main
from cfts_jax.data.datasets import find_data_sets
from cfts_jax.formats.results import FORMATS
from tests.helpers import SAMPLES, encoded, in_a_new_process, rrc_line, sign, start, write, write_icdar2015

STREET = str(SAMPLES / "street.jpg")


def overwritten(content, start, pattern):
    return content[:start] + pattern * 100 + content[start + 100 * len(pattern) :]


def read(capsys, *arguments):
    status = main(["read", *map(str, arguments)])
    return status, *capsys.readouterr()


def test_the_command_and_python_share_their_defaults(spotter, capsys):
    result = spotter.read(STREET)
    assert read(capsys, STREET) == (0, result.text + "\n", "")
    record = json.loads(read(capsys, STREET, "--format=jsonl")[1])
    assert record == json.loads(json.dumps({"image": STREET, **result.to_dict()}))
    assert json.loads(read(capsys, STREET, STREET, "--format=json")[1]) == [record, record]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.jpg", None, "No such file"),
        ("empty.jpg", b"", "the file is empty"),
        ("words.jpg", b"just some words", "not an image"),
        ("cut.jpg", encoded(sign(), "JPEG")[:2000], "truncated"),
        ("cut.png", encoded(sign())[:2000], "truncated"),
        ("cut.tif", encoded(sign(), "TIFF", compression="tiff_lzw")[:2000], "damaged"),
        ("torn.tif", overwritten(encoded(sign(), "TIFF", compression="tiff_lzw"), 200, b"\xff"), "damaged"),
        ("torn.jpg", overwritten(encoded(sign(), "JPEG"), 1500, b"\xff\xd3"), "Corrupt JPEG data"),
        ("cut.pdf", b"%PDF-1.4 and no more", "Failed to load"),
        ("cut.mp4", b"no video", "not a video"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gives_one_line_and_a_failing_status(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    process = start("read", tmp_path / name)
    output, errors = process.communicate()
    assert (process.returncode, output, errors.count("\n")) == (1, "", 1)
    assert errors.startswith(f"cfts: {tmp_path / name}: ")
    assert cause in errors


def test_a_batch_goes_on_past_a_bad_file(tmp_path, capsys):
    for name, content in (
        ("a.png", encoded(sign("Apple"))),
        ("b.png", b"?"),
        ("c.png", encoded(sign("Cherry"))),
        ("d.txt", b""),
    ):
        (tmp_path / name).write_bytes(content)
    status, output, errors = read(capsys, tmp_path)
    assert (status, output) == (1, f"==> {tmp_path}/a.png <==\nApple\n\n==> {tmp_path}/c.png <==\nCherry\n")
    assert sorted(line.split(": ")[1] for line in errors.splitlines()) == [str(tmp_path), f"{tmp_path}/b.png"]


def test_standard_input_and_a_picture_without_text():
    for image, expected in ((sign(), b"Garden Centre\n"), (Image.new("RGB", (99, 99)), b"")):
        process = start("read", "-", stdin=subprocess.PIPE, text=False)
        assert (process.communicate(encoded(image)), process.returncode) == ((expected, b""), 0)


def test_ctrl_c_leaves_whole_json():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on "ignore"
    process = start("read", *[STREET] * 3000, "--format=json")
    output = process.stdout.readline() + process.stdout.readline()
    process.send_signal(signal.SIGINT)
    output += process.stdout.read()
    assert (process.communicate()[1], process.returncode) == ("", 130)
    assert 0 < len(json.loads(output)) < 3000


def test_a_closed_pipe_ends_quietly():
    process = start("read", *[STREET] * 3000, "--format=json")
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_outputs_overwrite_nothing(tmp_path, capsys):
    inputs = [tmp_path / "a/shop.png", tmp_path / "b/shop.png", tmp_path / "a/shop_words.png"]
    for path in inputs:
        path.parent.mkdir(exist_ok=True)
        sign().save(path)
    out = tmp_path / "a"
    assert read(capsys, *inputs, "--draw", out, "--heatmaps", out, "--out", out, "--format=rrc") == (0, "", "")
    assert {path.read_bytes() for path in inputs} == {encoded(sign())}
    written = {
        "shop_words-2.png",
        "shop_words-3.png",
        "shop_maps.png",
        "shop_maps-2.png",
        "res_shop.txt",
        "res_shop-2.txt",
    }
    assert written < {path.name for path in out.iterdir()}
    assert (out / "res_shop.txt").read_text().splitlines()[0].endswith(",Garden")
    for name in ("shop_words-2.png", "shop_maps.png"):
        assert len(Image.open(out / name).getcolors(10**6)) > len(sign().getcolors())


@pytest.mark.parametrize("text", ["<b>&amp;", '=SUM("A1")', "@home", "+1", '"quoted'])
def test_read_text_stays_text(spotter, text):
    result = spotter.read(sign("Word"))
    result = replace(result, source='=<"a">.png', lines=(Line((replace(result.words[0], text=text),)),))

    def whole(name):
        return FORMATS[name].header + FORMATS[name].piece(result, 0) + FORMATS[name].footer

    assert ElementTree.fromstring(whole("hocr")).find(".//*[@class='ocrx_word']").text == text
    (row,) = csv.DictReader(io.StringIO(whole("tsv")), dialect="excel-tab")
    assert (row["image"], row["text"]) == ('\'=<"a">.png', text if text[0] in '<"' else "'" + text)
    assert "<b>" not in result._repr_html_()


def test_the_model_can_label_a_folder_for_fine_tuning(tmp_path, capsys):
    sign().save(tmp_path / "shop.png")
    (tmp_path / "Label.txt").write_text(read(capsys, tmp_path, "--format=ppocr")[1])
    (entry,) = find_data_sets(tmp_path)[0].entries
    assert (entry.image, [label.text for label in entry.labels()]) == (tmp_path / "shop.png", ["Garden", "Centre"])


def test_ppocrlabel_keeps_words_that_hold_true_and_false(spotter):
    result = replace(spotter.read(sign("untrue falsely")), source="a.png")
    boxes = FORMATS["ppocr"].piece(result, 0).split("\t")[1]
    as_it_parses = ast.literal_eval(boxes.replace("false", "False").replace("true", "True"))
    assert [box["transcription"] for box in as_it_parses] == ["untrue", "falsely"]
    assert as_it_parses == json.loads(boxes)


def test_a_tab_or_line_break_in_a_name_breaks_no_row(tmp_path, capsys):
    for name in ("a\tb\nc.png", "d.png"):
        sign("Word").save(tmp_path / name)
    rows = [line.split("\t") for line in read(capsys, tmp_path, "--format=tsv")[1].splitlines()]
    assert [(row[0], row[-1]) for row in rows[1:]] == [
        (rf"{tmp_path}/a\tb\nc.png", "Word"),
        (f"{tmp_path}/d.png", "Word"),
    ]
    status, output, errors = read(capsys, tmp_path, "--format=ppocr")
    assert (status, output.count("\n"), output.split("\t")[0], errors.count("\n")) == (
        1,
        1,
        f"{tmp_path.name}/d.png",
        1,
    )


def test_an_over_long_name_fails_alone(tmp_path, capsys):
    for name in ("a" * 251, "b"):
        sign().save(tmp_path / f"{name}.png")
    inputs = [tmp_path / f"{name}.png" for name in ("a" * 300, "a" * 251, "b")]
    status, _, errors = read(capsys, *inputs, "--out", tmp_path / "out", "--format=jsonl")
    assert (status, errors.count("File name too long\n")) == (1, 2)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.jsonl"]


def test_a_failed_write_leaves_no_half_file(tmp_path):
    process = in_a_new_process(f"""
import resource, sys
from cfts_jax.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
sys.exit(main(["read", {STREET!r}, "--format=json", "--out", {str(tmp_path)!r}]))
""")
    assert (process.returncode, process.stderr) == (1, f"cfts: {tmp_path}/street.json: File too large\n")
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
def test_output_to_a_full_device_gives_one_line():
    with Path("/dev/full").open("w") as full:
        process = start("read", STREET, "--format=json", stdout=full)
    assert (process.communicate()[1], process.returncode) == (
        "cfts: cannot write the output: No space left on device\n",
        1,
    )


def test_a_bucket_is_not_taken_for_a_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(["train", "--workdir=gs://bucket/run"])
    assert "gs://bucket/run is no local path" in capsys.readouterr().err


def test_partial_labels_leave_the_other_text_uncounted(tmp_path, capsys):
    image = Image.new("RGB", (420, 200), "white")
    wanted, _ = write(image, "KX4821", (30, 30), 40), write(image, "Dealer", (30, 120), 40)
    for name, text in (("right", wanted.text), ("wrong", "KX9999")):
        image.save(tmp_path / f"{name}.png")
        (tmp_path / f"{name}.txt").write_text(rrc_line(replace(wanted, text=text)))
    for flags, precision in (([], 0.25), (["--partial-labels"], 0.5)):
        assert main(["eval", "--model=fast", f"--data={tmp_path}", "--json", *flags]) == 0
        assert json.loads(capsys.readouterr().out)["word-f1"]["precision"] == precision


def test_a_lexicon_file_as_windows_saves_it(tmp_path, capsys):
    sign().save(tmp_path / "shop.png")
    (tmp_path / "words.txt").write_bytes("\ufeffGARDEN \r\n\r\n# Centre\r\ncentre".encode())
    assert read(capsys, tmp_path / "shop.png", "--lexicon", tmp_path / "words.txt")[1] == "GARDEN centre\n"


def test_eval_prints_the_papers_table_and_writes_zips_that_score_the_same(tmp_path, capsys):
    data = write_icdar2015(tmp_path / "icdar2015")
    assert main(["eval", "--model=fast", f"--data={data}", f"--out={tmp_path}", "--errors"]) == 0
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    table = {row[0]: row[1:] for row in rows if row}
    assert table["the paper"] == ["88.4", "77.1", "82.9", "", "74.3", "67.1", "54.6", "", "70.2", "63.4", "52.4", ""]
    assert table["all"][:2] == ["7", "1"]  # one label is wrong on purpose
    assert (tmp_path / "icdar2015_errors.png").exists()
    with zipfile.ZipFile(tmp_path / "icdar2015_detection.zip") as archive:
        assert archive.namelist() == [f"res_img_{number}.txt" for number in range(4)]
        assert all(len(list(map(int, line.split(b",")))) == 8 for line in archive.read("res_img_0.txt").split())
    truth = str(data / "Challenge4_Test_Task4_GT")
    assert main(["score", truth, f"{tmp_path}/icdar2015_words_none.zip", "--protocol=end-to-end"]) == 0
    assert (table["fast"][7], capsys.readouterr().out.split()[-1]) == ("87.5", "87.50")
