import os
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest

from cfts_jax import Spotter
from cfts_jax.text.alphabet import ASCII
from tests.helpers import ROOT, write_labelled_folder

_STEPS = {}


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        _keep_to_own_cores(int(config.workerinput["workerid"][2:]), config.workerinput["workercount"])
        return  # it has the first process's environment
    # Many tests compile the same small step, some in processes of their own.
    cache = tempfile.TemporaryDirectory(prefix="cfts-jax-cache-")
    config.add_cleanup(cache.cleanup)
    os.environ |= {
        "JAX_PLATFORMS": "cpu",
        "JAX_COMPILATION_CACHE_DIR": cache.name,
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0.1",
        "JAX_DISABLE_MOST_OPTIMIZATIONS": "1",
        "TF_CPP_MIN_LOG_LEVEL": "3",
    }


def pytest_collection_modifyitems(items):
    """The longest files first, so that the workers end together."""
    longest = [
        "test_learning.py",
        "test_training.py",
        "test_docs.py",
        "test_notebook.py",
        "test_export.py",
        "test_web.py",
    ]
    items.sort(key=lambda item: [*longest, item.path.name].index(item.path.name))


def _keep_to_own_cores(worker, workers):
    """The libraries then start fewer threads, whose idle spinning would slow the other workers."""
    if hasattr(os, "sched_setaffinity") and (cores := sorted(os.sched_getaffinity(0))[worker::workers]):
        os.sched_setaffinity(0, cores)


@pytest.fixture(scope="session")
def spotter():
    return Spotter()


@pytest.fixture(scope="session")
def assets():
    from cfts_jax.synth.assets import gather_assets  # not in an install that only reads

    return gather_assets(ASCII, system=False)


@pytest.fixture(scope="session")
def synthetic_pack(tmp_path_factory, assets):
    from cfts_jax.data.pack import write_pack

    path = tmp_path_factory.mktemp("pack") / "synthetic.pack"
    write_pack(path, [], assets)
    return path


@pytest.fixture(scope="session")
def labelled_folder(tmp_path_factory):
    return write_labelled_folder(tmp_path_factory.mktemp("data") / "signs")


@pytest.fixture(scope="session")
def benchmark_data():
    folder = Path(os.environ.get("CFTS_TEST_DATA", ROOT.parent / "shared/data"))
    if not (folder / "icdar2015").is_dir():
        pytest.skip("needs ICDAR 2015 and the scoring fixtures; set CFTS_TEST_DATA to their folder")
    return folder


@pytest.fixture(autouse=True, scope="session")
def no_system_fonts():
    """Tests draw with Pillow's own face, so that they do the same on every machine."""
    with pytest.MonkeyPatch.context() as patch:
        if find_spec("uharfbuzz"):
            patch.setattr("cfts_jax.synth.assets.system_font_folders", list)
            patch.setattr("cfts_jax.synth.assets.system_texts", list)
        yield


@pytest.fixture(autouse=True, scope="module")
def quick_training(request):
    """Runs of a few steps spend their time on tracing and compiling, so that is done once, and hastily.

    A module whose runs are long enough to learn says `LEARNS = True`, and its steps have XLA's optimisations.
    """
    if "jax" not in sys.modules:
        yield
        return

    from cfts_jax.training import loop, validation

    build = _optimised if getattr(request.module, "LEARNS", False) else _built_once
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "build_step", partial(build, loop.build_step))
        if not getattr(request.module, "COMPARES_PROCESSES", False):
            patch.setattr("cfts_jax.nn.convolution.multiplies_bfloat16", lambda: False)  # XLA's own compile sooner
        patch.setattr(validation, "DRAWN_PICTURES", 1)
        patch.setattr(validation, "MOST_PICTURES", 1)
        yield


def _optimised(build, *arguments):
    import jax

    options = {"xla_backend_optimization_level": 2, "xla_llvm_disable_expensive_passes": True}
    return jax.jit(build(*arguments).__wrapped__, donate_argnums=0, compiler_options=options)


def _built_once(build, network, preset, alphabet, task):
    import jax

    optimiser, loss = (
        (preset.optimiser, preset.learning_rate, preset.weight_decay),
        (type(task), vars(task) | {"recipe": None}),
    )
    key = repr((network, optimiser, alphabet, loss, jax.default_backend()))
    if key not in _STEPS:
        _STEPS[key] = build(network, preset, alphabet, task)
    return _STEPS[key]
