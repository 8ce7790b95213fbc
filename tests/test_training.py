import asyncio
import errno
import json
import math
import os
import re
import shutil
import socket
import time
from dataclasses import replace

import numpy as np
import orbax.checkpoint as ocp
import pytest
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cfts_jax import geometry
from cfts_jax.annotation import Source
from cfts_jax.cli.main import main
from cfts_jax.data.pack import EncodedSample, Pack, write_pack
from cfts_jax.data.splitting import split_equally
from cfts_jax.models import registry
from cfts_jax.models.loading import open_model
from cfts_jax.models.paper.character_points import relabelled, word_crop
from cfts_jax.training import loop, workdir
from cfts_jax.training.checkpoints import saved_steps
from cfts_jax.training.presets import customised
from cfts_jax.training.schedule import Position, Schedule
from cfts_jax.training.step import clip_outliers
from cfts_jax.training.validation import validate
from tests.helpers import MICRO_FAST, MICRO_PAPER, box, encoded, start, write

COMPARES_PROCESSES = True  # so its runs use the convolutions that a new process would
STEPS = 12
ONE_SCALE = '--set=decoding={"enlarge_below": 0, "tallest": 999}'


def arguments(folder, pack, *more):
    return [
        "train",
        f"--workdir={folder}",
        f"--data={pack}",
        f"--steps={STEPS}",
        "--parts=2",
        *MICRO_FAST,
        ONE_SCALE,
        *more,
    ]


def assert_same_weights(folder, other, tolerance=0.0):
    ours, theirs = open_model(folder).weights(), open_model(other).weights()
    assert ours.keys() == theirs.keys()
    errors = np.concatenate([abs(ours[name].astype(float) - theirs[name]).ravel() for name in ours])
    assert errors.mean() <= tolerance


@pytest.fixture(scope="module")
def finished(tmp_path_factory, synthetic_pack):
    folder = tmp_path_factory.mktemp("run")
    assert main(arguments(folder, synthetic_pack)) == 0
    return folder


@pytest.fixture(scope="module")
def one_step(tmp_path_factory, synthetic_pack):
    folder = tmp_path_factory.mktemp("run")
    assert main(arguments(folder, synthetic_pack, "--stop-after=1e-9")) == 0
    assert saved_steps(folder) == [1]
    return folder


@pytest.fixture
def begun(tmp_path, one_step):
    return shutil.copytree(one_step, tmp_path / "run")


def test_a_run_writes_curves_and_pictures(finished):
    events = EventAccumulator(str(finished / "tensorboard")).Reload()
    assert {"train/loss", "train/step_seconds", "validation/word-f1", "synthetic/exact-f1"} <= set(
        events.Tags()["scalars"]
    )
    assert {"words/0", "maps/0"} <= set(events.Tags()["images"])


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, synthetic_pack, finished):
    with start(*arguments(tmp_path, synthetic_pack, "--save-every=1e-9")) as process:
        while process.poll() is None and not (saved_steps(tmp_path) and any(tmp_path.glob("checkpoints/*tmp*"))):
            time.sleep(0.002)
        process.kill()  # in the middle of a save
    assert 0 < saved_steps(tmp_path)[-1] < STEPS
    assert main(arguments(tmp_path, synthetic_pack)) == 0
    assert_same_weights(tmp_path, finished)


def test_two_devices_give_what_one_does_without_recompiling(tmp_path, synthetic_pack, finished):
    environment = {"JAX_NUM_CPU_DEVICES": "2", "JAX_LOG_COMPILES": "1"}
    _, log = start(*arguments(tmp_path, synthetic_pack), environment=environment).communicate()
    assert "on 2 x cpu" in log
    assert len(re.findall(r"Compiling (jit\()?step\b", log)) == 1
    assert_same_weights(tmp_path, finished, tolerance=2e-5)


def test_two_hosts_give_what_one_device_does(tmp_path, synthetic_pack, finished):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    commands = [arguments(tmp_path, synthetic_pack, "--distributed", address, 2, index) for index in range(2)]
    hosts = [start(*command) for command in commands]
    if hasattr(os, "sched_setaffinity"):  # on one core, each would spin while it waits for the other
        for host in hosts:
            os.sched_setaffinity(host.pid, os.sched_getaffinity(os.getppid()))
    logs = [host.communicate(timeout=300)[1] for host in hosts]
    assert [host.returncode for host in hosts] == [0, 0], logs
    assert_same_weights(tmp_path, finished, tolerance=2e-5)


def test_a_pack_trains_without_tensorflow_in_the_time_given(tmp_path, synthetic_pack):
    for name in ("tensorflow", "tensorflow_datasets", "tf2onnx", "onnxruntime"):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name='{name}')")
    timed = [each for each in arguments(tmp_path / "run", synthetic_pack, "--minutes=0.02") if "--steps" not in each]
    _, log = start(*timed, environment={"PYTHONPATH": str(tmp_path)}).communicate()
    assert "After training: validation word F1" in log
    # Starting and compiling take far longer than that time, and do not count.
    assert 2 < saved_steps(tmp_path / "run")[-1] < 1500


def test_the_accelerators_bfloat16_step_learns_the_same(tmp_path, synthetic_pack, finished, monkeypatch):
    monkeypatch.setattr("jax.default_backend", lambda: "gpu")
    assert main(arguments(tmp_path, synthetic_pack)) == 0
    assert_same_weights(tmp_path, finished, tolerance=5e-4)
    with pytest.raises(AssertionError):
        assert_same_weights(tmp_path, finished)


def test_a_changed_config_is_refused(finished, synthetic_pack, capsys):
    assert main(arguments(finished, synthetic_pack, "--set=learning_rate=0.5")) == 1
    assert "learning_rate was 0.006, is now 0.5" in capsys.readouterr().err
    assert saved_steps(finished) == [STEPS]


@pytest.mark.parametrize("preset", registry.presets().values(), ids=lambda preset: preset.name)
def test_every_preset_runs_to_its_end_with_a_rate_for_each_stage(preset):
    schedule = Schedule(customised(preset, preset.on_cpu))
    positions = [Position(step) for step in range(0, preset.steps, preset.steps // 100)]
    stages = [schedule.stage(position) for position in positions]
    assert stages == sorted(stages)
    assert all(0 < schedule.rate(position) <= 4 for position in positions)
    assert schedule.stage(Position(preset.steps)) is None


def test_validation_scores_each_source_as_its_labels_allow(tmp_path, assets):
    image = Image.new("RGB", (420, 200), "white")
    labels = [write(image, "Garden", (30, 30), 40), write(image, "Market", (30, 120), 40)]
    capitals = [replace(label, text=label.text.upper()) for label in labels]
    sources = {
        Source("cased"): capitals,
        Source("caseless", has_case=False): capitals,
        Source("some", complete=False): labels[:1],
    }
    samples = [EncodedSample(source, "validation", encoded(image), each) for source, each in sources.items()]
    write_pack(tmp_path / "a.pack", samples, assets)
    report = validate("fast", Pack(tmp_path / "a.pack"), "")
    scores = {name: (each["word-f1"], each["exact-f1"]) for name, each in report.by_source.items()}
    assert scores == {"cased": (1, 0), "caseless": (1, 1), "some": (1, 1)}


def test_a_second_run_in_one_directory_is_refused(tmp_path, synthetic_pack, capsys):
    with workdir.locked(tmp_path, 0):
        assert main(arguments(tmp_path, synthetic_pack)) == 1
    assert "another run is training here" in capsys.readouterr().err


@pytest.mark.parametrize(
    "setting",
    [
        "speed=1",
        "network.depth=3",
        "task.recipe.side=big",
        "optimiser=lion",
        "stages.7.until=1",
        "only=eyes",
        "task.recipe.text_heights=[9]",
    ],
)
def test_a_wrong_setting_is_named(tmp_path, synthetic_pack, capsys, setting):
    assert main(arguments(tmp_path, synthetic_pack, f"--set={setting}")) == 1
    assert setting.split("=")[0].split(".")[-1] in capsys.readouterr().err


def test_a_step_that_is_not_finite_is_skipped(begun, synthetic_pack, monkeypatch, capsys):
    before, usual = open_model(begun).weights(), Schedule.rate
    monkeypatch.setattr(Schedule, "rate", lambda self, at: math.nan if at.step == 1 else usual(self, at))
    assert main(arguments(begun, synthetic_pack, "--stop-after=1e-9")) == 0
    assert all((array == before[name]).all() for name, array in open_model(begun).weights().items())
    assert main(arguments(begun, synthetic_pack)) == 0
    assert re.search(rf"(?s)Step 2 is not finite.*{STEPS} in all, 1 of them skipped", capsys.readouterr().err)
    assert all(np.isfinite(array).all() for array in open_model(begun).weights().values())


def test_steps_that_stay_so_stop_the_run_and_harm_nothing(begun, synthetic_pack, finished, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(Schedule, "rate", lambda *_: math.nan)
        patch.setattr(loop, "MOST_SKIPPED", 5)
        assert main(arguments(begun, synthetic_pack)) == 1
    assert "5 steps in a row were not finite" in capsys.readouterr().err
    assert main(arguments(begun, synthetic_pack)) == 0
    assert_same_weights(begun, finished)


def test_only_outlying_gradients_are_clipped():
    for usual, expected in ((0.0, 5), (2.0, 5), (0.5, 2)):
        clipped, norm, _ = clip_outliers({"a": np.array([3.0, 4.0])}, np.float32(usual))
        assert (norm, np.linalg.norm(clipped["a"])) == pytest.approx((5, expected))


def test_a_model_without_checkpoints_is_not_overwritten(tmp_path, synthetic_pack, finished, capsys):
    shutil.copytree(finished / "model", tmp_path / "model")
    assert main(arguments(tmp_path, synthetic_pack)) == 1
    assert "holds a model, but no checkpoint" in capsys.readouterr().err
    assert_same_weights(tmp_path, finished)


def test_a_damaged_checkpoint_gives_way_to_the_one_before(begun, synthetic_pack, finished, capsys):
    def damage(step):
        largest = max((begun / f"checkpoints/{step}/state").glob("**/d/*"), key=lambda file: file.stat().st_size)
        largest.write_bytes(largest.read_bytes()[:100])

    shutil.copytree(finished / f"checkpoints/{STEPS}", begun / f"checkpoints/{STEPS}")
    damage(STEPS)
    assert main(arguments(begun, synthetic_pack)) == 0
    assert re.search(f"step {STEPS} is damaged .* set aside\nResuming from step 1\n", capsys.readouterr().err)
    assert_same_weights(begun, finished)
    damage(STEPS)
    damage(1)
    assert main(arguments(begun, synthetic_pack)) == 1
    assert "every checkpoint is damaged" in capsys.readouterr().err
    assert saved_steps(begun) == [1, STEPS]


def test_a_checkpoint_whose_values_have_changed_is_damaged(begun, synthetic_pack, capsys):
    notes = json.loads((file := begun / "checkpoints/1/position/metadata").read_text())
    file.write_text(json.dumps(notes | {"checksum": notes["checksum"] ^ 16}))
    assert main(arguments(begun, synthetic_pack)) == 1
    assert "its values have changed" in capsys.readouterr().err


def test_a_finished_run_is_lengthened_and_given_new_data(tmp_path, synthetic_pack, finished, labelled_folder, capsys):
    run, signs = shutil.copytree(finished, tmp_path / "run"), shutil.copytree(labelled_folder, tmp_path / "signs")
    (signs / "sign0.txt").write_text("10,10,150,10,150,50,10,50,Ωmega\n", "utf-8")
    assert main(arguments(run, signs, f"--steps={STEPS + 2}")) == 1
    assert main(arguments(run, synthetic_pack, "--steps=3")) == 1
    assert main(arguments(run, signs, f"--steps={STEPS + 2}", "--new-data")) == 0
    log = capsys.readouterr().err
    assert re.search(
        rf"(?s)add --new-data.*past that length.*alphabet: Ω.*Resuming from step {STEPS}.*Steps: 2 now", log
    )
    head = "params/reader/head/kernel"
    before, after = open_model(finished).weights()[head], open_model(run).weights()[head]
    assert 0 < abs(after[:, :-1] - before).max() < 1e-3


def test_a_cool_down_leaves_its_run_as_it_was(begun, synthetic_pack, finished):
    assert main(arguments(begun, synthetic_pack, "--cool-down=3")) == 0
    assert (saved_steps(begun), saved_steps(begun / "cool_down_1_3")) == ([1], [4])
    assert main(arguments(begun, synthetic_pack)) == 0
    assert_same_weights(begun, finished)


@pytest.mark.parametrize("trained", ["reader", "finder"])
def test_a_subnetwork_trains_alone(tmp_path, synthetic_pack, finished, trained):
    assert main(arguments(tmp_path, synthetic_pack, f"--init={finished}", f"--only={trained}")) == 0
    before, after = open_model(finished).weights(), open_model(tmp_path).weights()
    assert {name.split("/")[1] for name in before if (before[name] != after[name]).any()} == {trained}
    seeds = [json.loads((folder / "config.json").read_text())["batch_seed"] for folder in (finished, tmp_path)]
    assert seeds[0] != seeds[1], "it would replay the batches that the model has seen"


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.ENOSPC, "No space left on device"),
        ValueError(f"RESOURCE_EXHAUSTED: Error writing a/0 in OCDBT database [os_error_code='{errno.ENOSPC}']"),
    ],
)
def test_a_full_disk_stops_the_run_and_harms_nothing(begun, synthetic_pack, finished, monkeypatch, capsys, error):
    async def full(*_arguments, **_options):
        raise error

    async def write_late():
        await asyncio.sleep(1)
        written.append("state")

    async def slow(*_arguments, **_options):
        return [ocp.future.CommitFutureAwaitingContractedSignals(write_late())]

    written = []
    with monkeypatch.context() as patch:
        patch.setattr(ocp.JsonCheckpointHandler, "async_save", full)
        patch.setattr(ocp.StandardCheckpointHandler, "async_save", slow)
        assert main(arguments(begun, synthetic_pack)) == 1
    assert written, "a writer outlived the run"
    assert f"cannot save step {STEPS}: No space left on device" in capsys.readouterr().err
    assert saved_steps(begun) == [1]
    assert main(arguments(begun, synthetic_pack)) == 0
    assert_same_weights(begun, finished)


def test_fine_tuning_extends_the_alphabet_and_keeps_the_weights(tmp_path, labelled_folder, finished, capsys):
    folder = shutil.copytree(labelled_folder, tmp_path / "signs")
    (folder / "sign0.txt").write_text("10,10,150,10,150,50,10,50,Ωmega line\n", "utf-8")
    command = ["train", f"--workdir={tmp_path}/run", f"--init={finished}", f"--data={folder}", "--steps=1"]
    assert main([*command, *MICRO_FAST[1:], "--set=learning_rate=0"]) == 0
    assert re.search(r"(?s)add to the alphabet: Ω.*Before training.*After training", capsys.readouterr().err)
    before, after = open_model(finished), open_model(tmp_path / "run")
    assert after.description.alphabet == before.description.alphabet + "Ω"
    head = "params/reader/head/kernel"
    np.testing.assert_array_equal(after.weights()[head][:, :-1], before.weights()[head])


def test_the_paper_is_the_default_and_goes_through_both_stages(tmp_path, labelled_folder, capsys, monkeypatch):
    monkeypatch.setattr("cfts_jax.nn.convolution.multiplies_bfloat16", lambda: False)
    assert main(["train", f"--workdir={tmp_path}", f"--data={labelled_folder}", "--steps=10", *MICRO_PAPER]) == 0
    log = capsys.readouterr().err
    assert re.search(r"(?s)Training paper.*signs: 3 pictures with 6 labels.*to go", log)
    assert log.count("share of words kept") == 2
    assert len(json.loads((tmp_path / "self_labels_1.json").read_text())) == 3


@pytest.mark.parametrize(("text", "kept"), [("abc", True), ("ab c", True), ("abcd", False)])
def test_self_labelling_moves_characters_to_the_peaks_or_discards_the_word(text, kept):
    label = split_equally(box(text, 100, 100, 220, 140))
    crop = word_crop(np.zeros((300, 300, 3), np.uint8), label)
    region = np.zeros((crop.shape[0] // 4, crop.shape[1] // 4))
    region[8, [5, 10, 29]] = 0.9  # the crop is at the picture's scale, and starts 12 pixels before the word
    characters = relabelled(label, region).characters
    assert (characters is not None) == kept
    if kept:
        centres = characters[[index for index, each in enumerate(text) if each != " "]].mean(1)
        np.testing.assert_allclose(centres, [[110, 120], [130, 120], [206, 120]], atol=0.5)
        assert min(map(geometry.signed_area, characters)) > 0
