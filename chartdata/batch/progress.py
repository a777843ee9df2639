"""The results of an unfinished job, on disk: ordinary .jsonl records, each with a note of the job that made it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from chartdata.batch.job import Identity, difference
from chartdata.chart import Chart
from chartdata.errors import ImageError, UsageError
from chartdata.io import images, jsonl
from chartdata.io.inputs import Input, printable

Key = tuple[str, str, str]
OPENING = b'{"format_version"'  # of every record


class _Saved(NamedTuple):
    start: int
    charts: int
    sha256: str | None  # None if it is worth another try


def progress_file(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial.jsonl")


def _key(entry: Input) -> Key:
    return entry.id, entry.path, printable(str(entry.file))


def _whole_records(file: BinaryIO, path: Path) -> Iterator[dict[str, Any]]:
    """Up to a line that a kill, a full disk or a power cut left unfinished."""
    foreign = UsageError(f"{path} is in the way, and is not an unfinished job of this chartdata; move it")
    for number, line in enumerate(file):
        try:
            record = json.loads(line)
        except ValueError:
            if not number and not OPENING.startswith(line[: len(OPENING)].partition(b"\0")[0]):
                raise foreign from None
            return
        if not isinstance(record, dict) or "progress" not in record or record["format_version"] > jsonl.FORMAT_VERSION:
            raise foreign
        if line.endswith(b"\n"):
            yield record


class Progress:
    """Only ever added to, so a run that forgets --resume loses nothing of the one before."""

    def __init__(self, file: BinaryIO, identity: Identity, with_evidence: bool) -> None:
        self.file, self.identity, self.with_evidence = file, identity, with_evidence
        self.saved: dict[Key, _Saved] = {}
        self.other_job: Identity | None = None

    def recover(self, path: Path) -> None:
        start = self.file.seek(0)
        failed = False
        for record in _whole_records(self.file, path):
            note, source, failed = record["progress"], record["source"], failed or record["status"] == "failed"
            if record["chart"] == note["charts"]:
                if note["job"] == self.identity:
                    saved = _Saved(start, note["charts"], None if failed else source["sha256"])
                    self.saved[record["id"], source["path"], source["file"]] = saved
                else:
                    self.other_job = note["job"]
                start, failed = self.file.tell(), False
        self.file.truncate(start)

    def remaining(self, inputs: Sequence[Input]) -> list[Input]:
        """Files that were not read, that failed, or that have changed since."""
        if self.other_job and not self.saved:
            raise UsageError(
                f"cannot resume: {difference(self.other_job, self.identity)}. "
                "Change it back, or leave out --resume to start again."
            )
        return [entry for entry in inputs if not self._is_done(entry)]

    def _is_done(self, entry: Input) -> bool:
        saved = self.saved.get(_key(entry))
        try:
            return bool(saved and saved.sha256 == images.digest(images.read_file(entry.file)))
        except ImageError:
            return False

    def add(self, entry: Input, charts: Sequence[Chart]) -> None:
        start, note = self.file.seek(0, 2), {"job": self.identity, "charts": len(charts)}
        for chart in charts:
            kept = self.with_evidence or not chart.chart_type  # `submit` guesses a type from the router's scores
            self.file.write(jsonl.line(chart if kept else replace(chart, evidence=None), progress=note).encode())
        self.file.flush()
        failed = any(chart.status == "failed" for chart in charts)
        self.saved[_key(entry)] = _Saved(start, len(charts), None if failed else charts[0].source.sha256)

    @property
    def is_worth_keeping(self) -> bool:
        return bool(self.other_job) or any(saved.sha256 for saved in self.saved.values())

    def charts(self, entry: Input) -> list[Chart]:
        saved = self.saved[_key(entry)]
        self.file.seek(saved.start)
        return [jsonl.as_chart(json.loads(self.file.readline())) for _ in range(saved.charts)]


@contextmanager
def progress_of(out: Path, identity: Identity, with_evidence: bool) -> Iterator[Progress]:
    """The file is removed if the block ends well, or if nothing was read."""
    path, lock = progress_file(out), FileLock(out.with_name(f".{out.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"another chartdata is writing {out}") from None
    kept = True
    try:
        with path.open("a+b") as file:
            progress = Progress(file, identity, with_evidence)
            progress.recover(path)
            try:
                yield progress
            finally:
                kept = progress.is_worth_keeping
        kept = False
    finally:
        if not kept:
            path.unlink()
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()
