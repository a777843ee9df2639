"""Turns files and folders into a list of named inputs."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from chartdata.io.images import SUFFIXES

OVERLAY = ".overlay.png"  # our own output, passed over when its folder is read


@dataclass(frozen=True)
class Input:
    file: Path  # as given
    path: str  # below the folder that was given
    id: str


def _pictures_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if Path(name).suffix.lower() in SUFFIXES and not name.startswith(".") and not name.endswith(OVERLAY):
                yield Path(parent, name)


def named(file: Path, folder: Path | None = None) -> Input:
    below = file.relative_to(folder) if folder else Path(file.name)
    return Input(file, printable(below.as_posix()), printable(below.as_posix().removesuffix(below.suffix)))


def printable(name: str) -> str:
    """A file name that is not valid UTF-8 must not stop the results from being written."""
    return os.fsencode(name).decode(errors="backslashreplace")


def gather(paths: Iterable[Path]) -> list[Input]:
    """Each file once. Files that would share an id keep their suffix, and then their folder too."""
    found: dict[Path, Input] = {}
    for path in paths:
        for entry in [named(file, path) for file in _pictures_in(path)] if path.is_dir() else [named(path)]:
            found.setdefault(entry.file.absolute(), entry)
    inputs = list(found.values())
    for longer in (lambda entry: entry.path, lambda entry: printable(entry.file.as_posix())):
        uses = Counter(entry.id for entry in inputs)
        inputs = [replace(entry, id=longer(entry)) if uses[entry.id] > 1 else entry for entry in inputs]
    return inputs
