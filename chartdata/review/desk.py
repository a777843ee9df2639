"""The charts that are open for review: those of the inputs, and those that were added on the page."""

import json
import logging
import os
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING

from chartdata.batch.job import Job
from chartdata.batch.progress import with_saved
from chartdata.chart import Chart
from chartdata.corrections import Corrections
from chartdata.errors import ChartdataError, ImageError, UsageError
from chartdata.io import images, jsonl
from chartdata.io.csv import inert
from chartdata.io.inputs import Input
from chartdata.io.wide import distinct
from chartdata.pages import by_file, page_ranges
from chartdata.review.views import View, summary

if TYPE_CHECKING:
    from chartdata.pipeline import Extractor

log = logging.getLogger(__name__)


@dataclass
class Entry:
    packed: bytes  # a whole batch must fit in memory
    held: Path | bytes | None
    sha256: str
    id: str
    summary: View
    uploaded: bool

    @property
    def chart(self) -> Chart:
        chart = jsonl.as_chart(json.loads(zlib.decompress(self.packed)))
        return replace(chart, source=replace(chart.source, held=self.held))


class Desk:
    def __init__(self, job: Job, corrections: Corrections, paths: Sequence[Path] = ()) -> None:
        """What is added on the page comes back whenever the same `paths` are reviewed."""
        self.job, self.corrections = job, corrections
        self.review = json.dumps(sorted(map(os.path.realpath, paths)))
        self.entries: dict[int, Entry] = {}
        self.waiting, self.fault = 0, ""  # files that are still to be read, and why they will not be
        self.started = secrets.token_hex(4)  # tells the page that its numbers are those of an earlier run
        self._count, self._adding, self._loading = 0, Lock(), Lock()
        self._opener: Thread | None = None
        self._closed = Event()
        self._extractor: Extractor | None = None
        with corrections.opened(writing=True) as database:
            database.execute("INSERT OR IGNORE INTO settings VALUES ('key', ?)", [secrets.token_urlsafe(12)])
            (self.key,) = database.execute("SELECT value FROM settings WHERE name = 'key'").fetchone()
            uploads = database.execute(
                "SELECT contents, charts FROM uploads WHERE review = ? ORDER BY rowid", [self.review]
            ).fetchall()
        for contents, records in uploads:
            self._add(map(jsonl.as_chart, json.loads(records)), contents)

    @property
    def extractor(self) -> "Extractor":
        """Loaded when it is first needed, which saved results seldom do."""
        with self._loading:
            self._extractor = self._extractor or self.job.extractor()
        return self._extractor

    def _read(self, files: Iterable[Input | bytes]) -> Iterator[Chart]:
        return self.corrections.restored(self.extractor.extract_many(files), page_ranges(self.job.pages))

    def _add(self, charts: Iterable[Chart], upload: bytes | None = None) -> list[int]:
        numbers = []
        for chart in self.corrections.applied(charts):
            packed, source = zlib.compress(jsonl.line(chart).encode(), 1), chart.source
            with self._adding:
                numbers.append(number := self._count + 1)
                self.entries[number] = Entry(
                    packed, upload or source.held, source.sha256, chart.id, summary(chart), bool(upload)
                )
                self._count = number
        return numbers

    def open(self, inputs: Sequence[Input]) -> None:
        """Returns at once, and the page shows the charts as they come."""
        self.waiting, self._opener = len(inputs), Thread(target=self._open, args=[inputs])
        self._opener.start()

    def close(self) -> None:
        self._closed.set()
        if self._opener:
            self._opener.join()

    def _open(self, inputs: Sequence[Input]) -> None:
        def read() -> Iterator[Iterator[Chart]]:
            yield from by_file(self._read(entry for entry in inputs if not entry.is_saved))

        files = read()
        try:
            for entry in takewhile(lambda _: not self._closed.is_set(), inputs):
                self._add(takewhile(lambda _: not self._closed.is_set(), with_saved([entry], lambda _: next(files))))
                self.waiting -= 1
        except (ChartdataError, OSError) as error:
            self.fault = f"Not all files were opened: {error}"
            log.warning("%s", self.fault)
        finally:
            self.waiting = 0

    def listed(self, after: int = 0) -> list[View]:
        found = ((number, self.entries.get(number)) for number in range(after + 1, self._count + 1))
        return [entry.summary | {"number": number, "uploaded": entry.uploaded} for number, entry in found if entry]

    def changed(self, number: int, shown: View) -> None:
        entry = self.entries[number]
        entry.summary = {name: shown[name] for name in entry.summary}

    def upload(self, name: str, contents: bytes) -> list[int]:
        """A picture that is open already is not read again, and stands in for a file that has been moved."""
        sha256, path = images.digest(contents), PurePosixPath(inert(name).replace("\\", "/"))
        if path.suffix.lower() == ".jsonl":
            raise UsageError("open saved results from the command line, with chartdata review FILE.jsonl")
        if known := {number: entry for number, entry in list(self.entries.items()) if entry.sha256 == sha256}:
            for entry in known.values():
                entry.held = contents
            return list(known)
        charts = list(self._read([contents]))
        if all(chart.status == "failed" for chart in charts):
            raise ImageError(charts[0].issues[0].sentence)
        (own,) = distinct([path.stem or "picture"], [entry.id for entry in list(self.entries.values())])
        charts = [replace(c, id=own, source=replace(c.source, file=path.name, path=path.name)) for c in charts]
        with self.corrections.opened(writing=True) as database:
            row = self.review, sha256, path.name, contents, json.dumps(list(map(jsonl.as_record, charts)))
            database.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?, ?, ?, ?)", row)
        return self._add(charts, contents)

    def remove(self, number: int) -> None:
        """Forgets an added file. Its corrections stay, and come back with it."""
        if not (entry := self.entries[number]).uploaded:
            raise UsageError("Only a file that was added on this page can be removed.")
        with self.corrections.opened(writing=True) as database:
            database.execute("DELETE FROM uploads WHERE review = ? AND sha256 = ?", [self.review, entry.sha256])
        for other, own in list(self.entries.items()):
            if own.uploaded and own.sha256 == entry.sha256:
                del self.entries[other]

    def charts(self) -> Iterator[Chart]:
        return self.corrections.applied(entry.chart for entry in list(self.entries.values()))
