"""Runs every `sh` and `python` block of the manual, with toy data and each training run cut to a few steps."""

import json
import re
import runpy
import shlex
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from cfts_jax.cli.main import main
from tests.helpers import MICRO_FAST, MICRO_PAPER, MICRO_PELEE_TEXT, ROOT, SAMPLES, write_icdar2015

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SMALLER = {"paper": "--set=longer_side=192", "pelee-text": "--set=sides=[384]"}
BLOCK = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)


def at_toy_size(arguments):
    for flag in ("--minutes", "--steps"):
        if flag in arguments:
            del arguments[arguments.index(flag) : arguments.index(flag) + 2]
    if "pelee-text" in arguments:
        return [*arguments, "--steps=12", *MICRO_PELEE_TEXT, "--set=task.negative_ratio=3", "--set=task.alpha=1"]
    if "paper-cpu" in arguments:
        return [*arguments, "--steps=10", *MICRO_PAPER, "--set=optimiser=adam", "--set=learning_rate=0.001"]
    if "--init" in arguments:
        return [*arguments, "--steps=2", *(each for each in MICRO_FAST if "recipe" in each or "optimiser" in each)]
    return [*arguments, "--steps=10", *(MICRO_FAST[1:] if "--preset" in arguments else MICRO_PAPER)]


def run(line, monkeypatch):
    smaller = [change for model, change in SMALLER.items() if model in line]
    match shlex.split(line.replace("displays 200", "displays 13"), comments=True):
        case ["python", "train.py", *arguments]:
            assert main(["train", *at_toy_size(arguments)]) == 0, line
        case ["python", "eval.py", *arguments]:
            assert main(["eval", *arguments, *smaller]) == 0, line
        case ["cfts", *arguments]:
            assert main([*arguments, *smaller]) == 0, line
        case ["python", script, *arguments]:
            monkeypatch.setattr(sys, "argv", [script, *arguments])
            runpy.run_path(str(ROOT / script), run_name="__main__")
        case _:
            pytest.fail(f"no way to run: {line}")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cfts_jax.export.exporter.DRAWN_SCENES", 1)
    write_icdar2015(tmp_path / "data/icdar2015")
    shutil.copytree(SAMPLES, tmp_path / "data/samples")
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, {})
        else:
            for line in code.splitlines():
                run(line, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", page.read_text()):
        assert (page.parent / target).exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in (page.parent / target).read_text().lower()


def test_the_worked_example_is_what_the_shipped_model_gives():
    stages, strips = runpy.run_path(str(ROOT / "examples/trace_reading.py"))["trace"](ROOT / "docs/porting/input.png")
    stored = json.loads((ROOT / "docs/porting/trace.json").read_text())
    assert [word[0] for word in stages["words"]] == [word[0] for word in stored["words"]] == ["Gate", "24"]
    for name, tolerance in (("find, cell row 12, column 20", 0.1), ("band, corners", 0.5), ("read, region logits", 1)):
        np.testing.assert_allclose(stages[name], stored[name], atol=tolerance)
    assert abs(strips - np.asarray(Image.open(ROOT / "docs/porting/strips.png"), float)).mean() < 2
