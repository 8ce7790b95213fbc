"""Which package may import which."""

import ast

import pytest

from cfts_jax.models.registry import PACKAGES
from tests.helpers import ROOT

MODELS = set(PACKAGES.values())
# Each may import those of earlier layers. Files at the top of the package come first, unless they are named here.
LAYERS = [
    {"text", "inputs", "nn"},
    {"formats", "scoring", "runtime", "synth"},
    {"models", "data"},
    {"augment", "spotter"},
    {"training", "evaluation", "export"},
    MODELS,
    {"cli", "__init__"},
    {"__main__"},
]
WITHOUT_RUNTIME = ("formats", "data", "synth", "augment")


def owner(module):
    names = module.split(".")
    return model if (model := ".".join(names[:3])) in MODELS else names[1]


def layer(package):
    return next((number for number, packages in enumerate(LAYERS) if package in packages), -1)


def imported(node):
    """Imports for annotations alone do not count."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


@pytest.fixture(scope="module")
def edges():
    found = set()
    for file in (ROOT / "cfts_jax").rglob("*.py"):
        source = owner(".".join(file.relative_to(ROOT).with_suffix("").parts))
        targets = [name for name in imported(ast.parse(file.read_text("utf-8"))) if name.startswith("cfts_jax.")]
        found |= {(source, owner(target)) for target in targets if owner(target) != source}
    assert ("cfts_jax.models.fast", "nn") in found
    return found


def test_imports_run_down_the_layers(edges):
    assert not {(source, target) for source, target in edges if 0 <= layer(target) >= layer(source)}


def test_only_the_registry_knows_the_models(edges):
    assert not {(source, target) for source, target in edges if target in MODELS}


def test_files_and_data_do_without_the_runtime(edges):
    assert not {source for source, target in edges if source in WITHOUT_RUNTIME and target in ("runtime", "models")}
