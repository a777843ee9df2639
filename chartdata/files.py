"""Writing a file so that a failure leaves the earlier one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    draft.replace(path)  # if this fails, as on a file that Excel holds open, the error names the finished draft


@contextmanager
def replacing_all(folder: Path) -> Iterator[Path]:
    """Yields an empty folder. If the block ends well, each file in it takes the place of its namesake in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".part", ".", folder) as draft:
        yield Path(draft)
        for file in sorted(Path(draft).iterdir()):
            file.replace(folder / file.name)


def discard_drafts(folder: Path) -> None:
    """Those that a killed process left."""
    for draft in folder.glob(".*.part"):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
