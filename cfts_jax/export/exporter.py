"""Exporting a model, and checking each exported network against JAX."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import jax
import numpy as np
import onnx

from cfts_jax import geometry
from cfts_jax.annotation import Sample
from cfts_jax.arrays import Rgb
from cfts_jax.augment.degrading import degrade
from cfts_jax.errors import InputError, blame
from cfts_jax.export.cpu_rewrites import rewrite_for_cpu
from cfts_jax.export.onnx_graphs import take_bytes, to_onnx
from cfts_jax.export.quantising import OUTPUT_STEPS, quantised, quantised_head
from cfts_jax.export.targets import Target
from cfts_jax.export.tracing import open_litert, run_saved_model, save_saved_model, to_int8_litert, to_litert
from cfts_jax.models import registry
from cfts_jax.models.loading import decoding_of, open_jax_backend
from cfts_jax.nn.layers import normalise
from cfts_jax.randomness import RandomGenerator
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.runtime.model_folders import Model, save_model
from cfts_jax.strips import straighten, strip_width
from cfts_jax.synth.assets import gather_assets
from cfts_jax.synth.scenes import draw_scene
from cfts_jax.text.alphabet import GATHERED

# Mean error against JAX, as a share of the outputs' spread.
TOLERANCES = {"float": 1e-3, "int8": 0.15}
TRACED_SIZE = (320, 448)
CALIBRATION_SIDE = 1024
DRAWN_SCENES = 12


@dataclass(frozen=True)
class Check:
    file: str
    error: float


class _Recorder:
    """Keeps what each network is given while pictures are read."""

    def __init__(self, model: Model) -> None:
        self.backend = open_jax_backend(model, "cpu")
        self.size_step = self.backend.size_step
        self.inputs: dict[str, list[np.ndarray]] = defaultdict(list)

    def run(self, network: str, pixels: np.ndarray) -> np.ndarray:
        self.inputs[network].append(pixels)
        return self.backend.run(network, pixels)


# An accelerator rounds its products, which the check would blame on the export.
@jax.default_matmul_precision("highest")
def export(model: Model, folder: Path, target: Target, pictures: Sequence[Rgb] = ()) -> list[Check]:
    """Writes a model folder. `pictures` calibrate int8 and serve the check; without any, scenes are drawn."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: exists already; export to a new or empty folder")
    networks = registry.architecture(model.description.architecture).networks
    recorder = _Recorder(model)
    engine = decoding_of(model).engine(recorder, model.description.alphabet)
    for picture in pictures or (scene.image for scene in _drawn_scenes(model)):
        engine.read(picture)
    if not all(recorder.inputs[name] for name in networks):  # no text was found, so nothing was read
        for crop in _drawn_words(model):
            engine.read_crop(crop)
    if idle := [name for name in networks if not recorder.inputs[name]]:
        raise InputError(f"{model.folder}: nothing came to its network {idle[0]}; give --pictures that it can read")
    with blame(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Built aside, so that a failed export leaves nothing that could be taken for a model.
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder.parent) as scratch:
            draft = save_model(Path(scratch, "model"), model.description, model.weights()).folder
            checks = [_export_network(model, recorder, name, draft, target) for name in networks]
            draft.replace(folder)
    return checks


def _export_network(model: Model, recorder: _Recorder, name: str, folder: Path, target: Target) -> Check:
    inputs = [pixels[:, :CALIBRATION_SIDE, :CALIBRATION_SIDE] for pixels in recorder.inputs[name]]
    function = partial(recorder.backend.network.apply, recorder.backend.variables, method=name)
    profile, pixels = registry.architecture(model.description.architecture).export, inputs[0]
    fixed = name in profile.fixed_networks
    takes_pixels = pixels.dtype == np.uint8
    quantise = takes_pixels and target.precision == "int8"
    limit = profile.int8_ranges.get(name) if quantise else None
    is_int8_head = name in profile.int8_heads and target.precision == "int8"
    if is_int8_head:
        onnx.save(quantised_head(function, pixels.shape[-1]), file := folder / f"{name}.onnx")
        outputs = OnnxBackend({name: file}).run(name, pixels)
    elif target.format == "onnx":
        # Traced at another size than it is checked at, so that a baked-in size cannot pass.
        traced = (1, min(pixels.shape[1], TRACED_SIZE[0]), TRACED_SIZE[1], pixels.shape[3])
        graph = to_onnx(function, pixels.shape, any_size=False) if fixed else to_onnx(function, traced)
        graph = quantised(graph, inputs, limit) if quantise else graph
        if takes_pixels:
            take_bytes(graph)
        if quantise and not target.portable:
            rewrite_for_cpu(graph.graph)
        onnx.save(graph, file := folder / f"{name}.onnx")
        outputs = OnnxBackend({name: file}).run(name, pixels)
    else:
        height = pixels.shape[1] if name in profile.row_networks else target.size[0]
        sized = [
            each if fixed else _at_size(each, height, target.size[1]) for each in (inputs if quantise else [pixels])
        ]
        pixels, floats = sized[0], np.asarray(normalise(sized[0]))
        if target.format == "savedmodel":
            save_saved_model(function, floats.shape, file := folder / name)
            outputs = run_saved_model(file, floats)
        else:
            content = to_int8_litert(function, sized, limit) if quantise else to_litert(function, floats.shape)
            (file := folder / f"{name}.tflite").write_bytes(content)
            outputs = open_litert(file)(floats)
    expected = np.asarray(recorder.backend.run(name, pixels))
    expected = expected.clip(-limit, limit) if limit else expected
    # Rounding to the outputs' own grid is no error, though it is most of an untrained network's spread.
    rounding = limit / OUTPUT_STEPS / 2 if limit else 0
    error = float((np.abs(outputs - expected) - rounding).clip(0).mean() / expected.std())
    if not error < TOLERANCES["int8" if quantise or is_int8_head else "float"]:
        raise InputError(f"{model.folder}: exported, {name} strays from JAX by {error:.2%} of its outputs' spread")
    return Check(file.name, error)


def _at_size(pixels: np.ndarray, height: int, width: int) -> np.ndarray:
    pixels = pixels[:, :height, :width]
    return np.pad(pixels, ((0, 0), (0, height - pixels.shape[1]), (0, width - pixels.shape[2]), (0, 0)), "edge")


def _drawn_scenes(model: Model) -> Iterator[Sample]:
    rng, alphabet = RandomGenerator("export"), model.description.alphabet
    assets = gather_assets(alphabet, system=GATHERED in alphabet)  # the built-in face is Latin
    for _ in range(DRAWN_SCENES):
        scene = draw_scene(rng, assets, alphabet, (512, 512), (10, 80))
        yield Sample(degrade(rng, scene.image, 1.0), scene.labels)


def _drawn_words(model: Model) -> Iterator[Rgb]:
    for scene in _drawn_scenes(model):
        for rails in (geometry.rails_of(label.polygon) for label in scene.labels[:2]):
            length = geometry.distances_along(rails)[-1]
            yield straighten(scene.image, rails, 0, length, strip_width(length, geometry.height_of(rails)))
