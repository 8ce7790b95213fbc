"""The package inside someone else's program: its iterators, threads, forks, settings and container."""

import math
import os
import threading
import time

import numpy as np
import pytest

from cfts_jax import machine
from cfts_jax.inputs import streaming
from cfts_jax.inputs.page import Page
from tests.helpers import SAMPLES, in_a_new_process, sign


def test_a_camera_may_reuse_its_buffer_and_is_not_waited_for(spotter):
    words, taken = ["Ready", "Steady", "Start", "Finish"], []

    def camera():
        buffer = np.zeros((160, 420, 3), np.uint8)
        for number, word in enumerate(words):
            assert (len(taken), threading.current_thread()) == (number, threading.main_thread())
            buffer[:] = sign(word)
            yield buffer

    for result in spotter.read_many(camera()):
        taken.append(result.text)
    assert taken == words


@pytest.mark.parametrize(("pixels", "most_at_once"), [(1_000_000, 8), (20_000_000, 2), (100_000_000, 1)])
def test_the_pixels_in_flight_are_bounded(monkeypatch, pixels, most_at_once):
    pages = [Page(list, pixels) for _ in range(2 * most_at_once)]
    monkeypatch.setattr(streaming, "usable_memory", lambda: math.inf)
    together, running = threading.Barrier(most_at_once, timeout=20), set()

    def work(page, _alone):
        running.add(id(page))
        together.wait()
        time.sleep(0.02)
        count = len(running)
        together.wait()
        running.remove(id(page))
        return count

    assert max(streaming.Stream(work, 8, None, list).over([pages])) == most_at_once


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/pod/job", {"pod/cpu.max": "50000 100000", "pod/job/cpu.max": "max 100000", "pod/job/memory.max": "1000"}),
        (
            "3:cpu,cpuacct:/docker/a\n2:memory:/docker/a",
            {
                "cpu/cpu.cfs_quota_us": "100000",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "1000",
            },
        ),
    ],
)
def test_a_containers_limits_are_heeded(tmp_path, monkeypatch, own, files):
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    assert (machine.usable_cores(), machine.usable_memory()) == (1, 1000)


def test_many_threads_read_pdfs():
    process = in_a_new_process("""
from concurrent.futures import ThreadPoolExecutor
from cfts_jax import Spotter
from tests.helpers import encoded, sign
spotter, document = Spotter(), encoded(sign(size=(600, 500)), "PDF", resolution=200)
with ThreadPoolExecutor(8) as pool:
    print({result.text for result in pool.map(spotter.read, [document] * 120)})
""")
    assert (process.returncode, process.stdout) == (0, "{'Garden Centre'}\n")


def test_a_forked_child_reads_and_ends():
    process = in_a_new_process("""
import os, signal, sys
from cfts_jax import Spotter
from tests.helpers import sign
spotter = Spotter(threads=4)
list(spotter.read_many([sign(), sign()]))
for reads in (False, True):
    if not (child := os.fork()):
        signal.alarm(30)
        sys.exit(reads and spotter.read(sign()).text != "Garden Centre")
    print(os.waitpid(child, 0)[1], flush=True)
""")
    assert process.stdout == "0\n0\n"


def test_pillows_guard_and_plugins_stay_as_the_host_has_them(tmp_path):
    process = in_a_new_process(f"""
import warnings
import cv2, numpy, pillow_heif
from PIL import Image
pillow_heif.from_pillow(Image.new("RGB", (64, 64))).save({str(tmp_path / "a.heic")!r})
def state():
    return Image.MAX_IMAGE_PIXELS, "HEIF" in Image.OPEN, [each for each in warnings.filters if "PIL" in str(each)]
before = state()
from cfts_jax import Spotter
list(Spotter().read_many([{str(SAMPLES / "street.jpg")!r}, {str(tmp_path / "a.heic")!r}]))
print(state() == before)
""")
    assert (process.stdout, process.stderr) == ("True\n", "")
