import numpy as np
import onnx
import pytest
from PIL import Image

from benchmarks.native import LitertBackend, read_with
from cfts_jax import Spotter
from cfts_jax.cli.main import main
from cfts_jax.export import exporter, onnx_graphs
from cfts_jax.export.cpu_rewrites import rewrite_for_cpu
from cfts_jax.inputs.images import load_image
from cfts_jax.models.loading import open_jax_backend, open_model
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.runtime.jax_backend import JaxBackend
from tests.helpers import SAMPLES

STREET = SAMPLES / "street.jpg"


def export(folder, *options):
    return main(["export", "fast", str(folder), "--pictures", str(STREET), *options])


def test_float_onnx_equals_jax_at_any_size(tmp_path):
    assert export(tmp_path, "--precision=float") == 0
    image, reference = load_image(STREET), open_jax_backend(open_model("fast"))
    exported = OnnxBackend({name: tmp_path / f"{name}.onnx" for name in ("find", "read")})
    for name, pixels in (("find", image[:32, :416]), ("find", image[:288, :96]), ("read", image[110:142, :20, :1])):
        np.testing.assert_allclose(exported.run(name, pixels[None]), reference.run(name, pixels[None]), atol=2e-3)


def test_int8_onnx_reads_what_the_shipped_files_do(tmp_path, spotter):
    assert export(tmp_path) == 0
    assert Spotter(tmp_path).read(SAMPLES / "notice.jpg").text == spotter.read(SAMPLES / "notice.jpg").text


def test_portable_onnx_gives_the_same_values_without_arithmetic_on_sizes(tmp_path):
    assert export(tmp_path, "--portable") == 0
    graph = onnx.load(tmp_path / "find.onnx")
    assert "Shape" not in {node.op_type for node in graph.graph.node}
    rewrite_for_cpu(graph.graph)
    onnx.save(graph, tmp_path / "rewritten.onnx")
    backend = OnnxBackend({name: tmp_path / f"{name}.onnx" for name in ("find", "rewritten")})
    pixels = load_image(STREET)[None, :288, :416]
    assert abs(backend.run("find", pixels) - backend.run("rewritten", pixels)).mean() < 0.01


def test_int8_litert_reads_what_the_shipped_files_do(tmp_path, spotter):
    assert export(tmp_path, "--format=tflite", "--precision=int8", "--size", "384", "384") == 0
    weights = sum(each.size for each in open_model("fast").weights().values())
    assert sum(file.stat().st_size for file in tmp_path.glob("*.tflite")) < 2 * weights
    notice = load_image(SAMPLES / "notice.jpg")
    assert read_with(LitertBackend(tmp_path, 384), spotter, notice).text == spotter.read(notice).text


def test_the_shipped_flax_weights_agree_with_the_shipped_onnx_files(spotter):
    pixels = load_image(STREET)[None, :512]
    model = open_model("fast")
    exported = OnnxBackend({"find": model.folder / "find.onnx"}).run("find", pixels)
    assert abs(exported - np.clip(open_jax_backend(model).run("find", pixels), -4, 4)).mean() < 0.05
    assert Spotter(device="jax").read(SAMPLES / "notice.jpg").text == spotter.read(SAMPLES / "notice.jpg").text
    assert sum(file.stat().st_size for file in model.folder.glob("*.onnx")) < 6e6


def test_a_saved_model_passes_its_check(tmp_path):
    assert export(tmp_path, "--format=savedmodel", "--size", "256", "128") == 0
    assert (tmp_path / "read/saved_model.pb").is_file()
    assert open_model(tmp_path).description == open_model("fast").description


def test_a_wrong_export_fails_its_check_and_leaves_nothing(tmp_path, monkeypatch, capsys):
    def dimmed(function, shape):
        return onnx_graphs.to_onnx(lambda x: function(x * 0.5), shape)

    monkeypatch.setattr(exporter, "to_onnx", dimmed)
    assert export(tmp_path / "out", "--precision=float") == 1
    assert "strays from JAX" in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_a_model_that_finds_no_text_yet_is_checked_all_the_same(tmp_path, capsys):
    Image.new("RGB", (64, 64)).save(tmp_path / "black.png")
    assert main(["export", "fast", str(tmp_path / "out"), "--pictures", str(tmp_path / "black.png")]) == 0
    assert "read.onnx: mean error" in capsys.readouterr().err


def test_litert_passes_a_check_that_is_not_made_at_an_accelerators_precision(tmp_path, monkeypatch):
    def rounding(model, platform=None):
        backend = open_jax_backend(model, "cpu")
        if platform != "cpu":
            backend.run = lambda *given: JaxBackend.run(backend, *given).astype("bfloat16").astype("float32")
        return backend

    monkeypatch.setattr(exporter, "open_jax_backend", rounding)
    monkeypatch.setitem(exporter.TOLERANCES, "float", 1e-5)
    assert export(tmp_path, "--format=tflite", "--size", "256", "128") == 0
    assert (tmp_path / "read.tflite").is_file()


def test_a_folder_gives_its_pictures_whatever_else_it_holds(tmp_path, monkeypatch, capsys):
    def note(_model, _folder, _target, pictures):
        given.extend(pictures)
        return []

    given, page = [], Image.new("RGB", (40, 30))
    monkeypatch.setattr(exporter, "export", note)
    command = ["export", "fast", str(tmp_path / "out"), "--pictures", str(tmp_path)]
    page.save(tmp_path / "report.pdf", save_all=True, append_images=[page])
    assert main(command) == 1
    assert "no pictures in this folder" in capsys.readouterr().err
    page.save(tmp_path / "scan.tiff", save_all=True, append_images=[page])
    assert main(command) == 0
    assert [picture.shape for picture in given] == [(30, 40, 3)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format=savedmodel", "--precision=int8"], "int8 is not for fast as savedmodel"),
        (["--format=tflite", "--portable"], "--portable is for int8 ONNX"),
        (["--size", "64", "50"], "of 32"),
    ],
)
def test_a_target_that_cannot_be_made_is_refused(tmp_path, capsys, options, message):
    assert export(tmp_path, *options) == 1
    assert message in capsys.readouterr().err


def test_export_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    assert export(tmp_path) == 1
    assert "exists already" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["find", "read"])
def test_the_shipped_int8_weights_cannot_saturate_a_cpu_without_vnni(name):
    graph = onnx.load(open_model("fast").folder / f"{name}.onnx").graph
    arrays = [onnx.numpy_helper.to_array(each) for each in graph.initializer]
    largest = max(abs(array.astype(int)).max() for array in arrays if array.dtype == np.int8)
    assert 0 < 2 * 255 * largest < 2**15
