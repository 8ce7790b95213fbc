"""Debian's packages, unpacked and never installed."""

import subprocess
import tempfile
from collections.abc import Iterable
from functools import cache as remembered
from pathlib import Path


def unpacked(packages: Iterable[str], cache: Path) -> list[Path]:
    """A folder for each package. Only those that the cache lacks are downloaded."""
    folders = [cache / package for package in packages]
    if missing := [folder.name for folder in folders if not folder.exists()]:
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            subprocess.run(["apt-get", "download", "-qq", *missing], cwd=scratch, check=True)
            for archive in list(Path(scratch).glob("*.deb")):
                subprocess.run(["dpkg-deb", "--raw-extract", archive, archive.with_suffix("")], check=True)
                archive.with_suffix("").rename(cache / archive.name.partition("_")[0])
    return folders


def files_in(packages: str, cache: Path, *patterns: str) -> list[Path]:
    """Of packages whose names are separated by blanks. Links are left out, as they repeat other files."""
    folders = unpacked(packages.split(), cache)
    return [file for folder in folders for pattern in patterns for file in _matching(folder, pattern)]


@remembered
def _matching(folder: Path, pattern: str) -> list[Path]:
    return sorted(file for file in folder.rglob(pattern) if file.is_file() and not file.is_symlink())
