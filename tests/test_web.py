"""Runs the tests of `web/` against what Python makes of the same pictures, now and with the shipped weights."""

import os
import runpy
import shutil
import subprocess

import pytest

from tests.helpers import ROOT
from tests.web_reference import write_reference

WEB = ROOT / "web"


def lacks(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the tests of web/ need {what}")


def run(*command, **environment):
    # A worker of pytest-xdist keeps to one core, where the page would start no threads.
    cores = ",".join(map(str, os.sched_getaffinity(os.getppid()))) if shutil.which("taskset") else ""
    command = ["taskset", "--cpu-list", cores, *command] if cores else command
    done = subprocess.run(command, cwd=WEB, env=os.environ | environment, text=True, capture_output=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    if not shutil.which("node") or int(run("node", "--print", "parseInt(process.versions.node)")) < 26:
        lacks("Node.js 26")
    run(WEB / "tools/install")
    write_reference(folder := tmp_path_factory.mktemp("reference"))
    return str(folder)


def test_the_constants_are_pythons():
    written = runpy.run_path(str(WEB / "tools/write_constants.py"))
    assert written["FILE"].read_text("utf-8") == written["constants"](), "run: python web/tools/write_constants.py"


@pytest.mark.parametrize("name", ["parity", "package", "transcript"])
def test_in_node(name, reference):
    run("node", f"test/{name}.test.ts", CFTS_REFERENCE=reference)


def test_in_chromium(reference):
    if not shutil.which("chromium"):
        lacks("chromium on PATH")
    run("node", "test/page.test.ts", CFTS_REFERENCE=reference)
