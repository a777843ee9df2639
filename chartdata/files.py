"""Writing a file so that a failure leaves the earlier one whole."""

import glob
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from chartdata.errors import UsageError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block ends well.

    A link stays a link, and a private file stays private.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.touch()
        if path.exists():
            draft.chmod(path.stat().st_mode | stat.S_IWUSR)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file)  # or a power cut could leave neither the old file nor the new
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    draft.replace(path)  # if this fails, as on a file that Excel holds open, the error names the finished draft


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """An earlier file of this name stays whole until the new one is complete."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder, not a file to write")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def replacing_all(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. If the block ends well, each file in it takes the place of its namesake in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".part", ".", folder) as draft:
        yield Path(draft)
        for file in sorted(Path(draft).iterdir()):
            file.replace(folder / file.name)


def discard_drafts(folder: Path, name: str = "") -> None:
    """Those that a killed process left: of one file, or of any."""
    for draft in folder.glob(f".{glob.escape(name)}.*.part" if name else ".*.part"):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
