"""Writes the port's constants from Python's, so that no named figure is typed twice. Run it after changing one."""

import json
import re
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from cfts_jax.models.fast.east_asian.engine import Settings as EastAsianSettings
from cfts_jax.models.fast.engine import Settings

SOURCES = Path(__file__).absolute().parent.parent / "src"
FILE = SOURCES / "constants.ts"
HEADER = "// Written by tools/write_constants.py, from the Python modules of these names. Do not edit.\n"
MODULES = {
    "alphabet": "text.alphabet",
    "architecture": "models.architecture",
    "arcs": "models.fast.arcs",
    "arrays": "arrays",
    "bands": "models.fast.bands",
    "characters": "models.fast.characters",
    "columns": "text.structure.columns",
    "eastAsianReader": "models.fast.east_asian.line_reader",
    "engine": "models.fast.engine",
    "glance": "models.fast.glance",
    "layout": "models.fast.layout",
    "lineReader": "models.fast.line_reader",
    "modelFolders": "runtime.model_folders",
    "naming": "models.fast.east_asian.naming",
    "paragraphs": "text.structure.paragraphs",
    "pieces": "text.structure.pieces",
    "rejoining": "models.fast.rejoining",
    "routing": "models.fast.routing",
    "row": "models.fast.row",
    "rows": "text.structure.rows",
    "spacing": "text.structure.spacing",
    "stripWords": "models.fast.strip_words",
    "strips": "strips",
    "textLines": "models.fast.text_lines",
    "twins": "text.twins",
    "unspaced": "text.structure.unspaced",
    "upright": "models.fast.east_asian.upright",
}


def _plain(value: object) -> object:
    if isinstance(value, slice):
        return value.start  # the first of its channels
    if isinstance(value, re.Pattern):
        return value.pattern
    return value.tolist() if hasattr(value, "tolist") else value


def _declaration(name: str, values: dict[str, object]) -> str:
    fields = "".join(f"  {key}: {json.dumps(_plain(value), ensure_ascii=False)},\n" for key, value in values.items())
    return f"\nexport const {name} = {{\n{fields}}};\n"


def constants() -> str:
    """Those of each module that the port names, and the settings that a `model.json` may leave out."""
    port = "".join(_port())
    named = set(re.findall(r"\b[A-Z][A-Z_]+\b", port)) - set(re.findall(r"const (\w+)", port))
    parts = [HEADER]
    for name, path in MODULES.items():
        module = import_module(f"cfts_jax.{path}")
        imports = "".join(
            re.findall(r"^from .*import (?:\([^)]*\)|.*)", Path(str(module.__file__)).read_text("utf-8"), re.M)
        )
        own = named.difference(re.findall(r"\w+", imports))
        parts.append(_declaration(name, {key: value for key, value in vars(module).items() if key in own}))
    parts += [
        _declaration("fastSettings", asdict(Settings())),
        _declaration("eastAsianSettings", asdict(EastAsianSettings())),
    ]
    return "".join(parts)


def _port() -> list[str]:
    return [file.read_text("utf-8") for file in SOURCES.rglob("*.ts") if file != FILE]


if __name__ == "__main__":
    FILE.write_text(constants(), "utf-8")
