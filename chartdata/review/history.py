"""A chart as it was read, and all that was done to it since. The corrected chart follows from these."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from sqlite3 import Connection

from chartdata.chart import Chart, Issue
from chartdata.corrections import Corrections, as_named, outranks, same_place, speaks_of
from chartdata.errors import UsageError
from chartdata.evidence import Box
from chartdata.geometry.doubts import issue
from chartdata.geometry.reading import read
from chartdata.io import jsonl
from chartdata.io.wording import said
from chartdata.review.draft import Draft
from chartdata.review.edits import EDITS, Approve, Calibrate, Edit, ReadAs


@dataclass
class History:
    readings: list[Chart]  # the first, and one for each other type that was asked for
    edits: list[Edit] = field(default_factory=list)
    undone: list[Edit] = field(default_factory=list)
    reviewed: str = ""

    @classmethod
    def of(cls, chart: Chart) -> "History":
        """Results carry their edits, so the work can go on where there is no corrections file."""
        if not (chart.edits and chart.evidence):
            return cls([chart])
        if chart.table:  # its edits are already in its cells
            return cls([chart], reviewed=chart.reviewed)
        evidence = replace(chart.evidence, given={})
        first = read(evidence, "matcha" if chart.route == "matcha" else "auto").in_place_of(chart)
        return cls([first], EDITS.validate_python(chart.edits), reviewed=chart.reviewed)

    def reading(self, edit: ReadAs) -> Chart | None:
        if not edit.chart_type:
            nothing = Chart(status="unsupported", issues=[Issue("not_a_chart", "This was marked as no chart.")])
            return replace(nothing, evidence=self.readings[0].evidence).in_place_of(self.readings[0])
        return next((chart for chart in self.readings if chart.chart_type == edit.chart_type), None)

    def chart(self, strict: bool = False) -> Chart:
        """Geometry runs again under the latest axes, and the edits by hand are then made to its result.

        One that no longer fits is an issue of the chart's. If `strict` and it is the last, it is refused.
        """
        start = max((place for place, edit in enumerate(self.edits) if isinstance(edit, ReadAs)), default=0)
        edits, base, lost = self.edits[start:], self.readings[0], list[Issue]()
        if not edits:
            return replace(Draft(base).chart, reviewed=self.reviewed)
        base = (self.reading(edits[0]) if isinstance(edits[0], ReadAs) else None) or base
        axes = {side: axis for edit in edits if isinstance(edit, Calibrate) for side, axis in edit.axes.items()}
        if axes:
            if base.table or not (base.evidence and base.chart_type):
                raise UsageError("Choose the chart's type first.")
            given = {side: axis.given() for side, axis in axes.items()}
            base = read(replace(base.evidence, given=given)).in_place_of(base)
        draft = Draft(base)
        for place, edit in enumerate(edits, 1):
            try:
                if not isinstance(edit, Calibrate | ReadAs | Approve):
                    draft.make(edit)
            except UsageError:
                if strict and place == len(edits):
                    raise
                lost.append(_lost(edit))
        chart = replace(
            draft.chart,
            edits=EDITS.dump_python(edits, mode="json"),
            approved=isinstance(edits[-1], Approve),
            reviewed=self.reviewed,
        )
        return _judged(chart, lost) if chart.chart_type else chart

    def make(self, edit: Edit) -> None:
        self.edits, self.undone = [*self.edits, edit], []
        chart = self.chart(strict=True)
        if chart.approved and chart.chart_type and not chart.has_values:
            raise UsageError("There are no values to approve yet.")

    def undo(self) -> None:
        self.undone, self.edits = self.undone + self.edits[-1:], self.edits[:-1]

    def redo(self) -> None:
        self.edits, self.undone = self.edits + self.undone[-1:], self.undone[:-1]


def _lost(edit: Edit) -> Issue:
    mark = getattr(edit, "mark", None)
    at = mark.pixel if mark else getattr(edit, "at", None)
    things = {"add": "a mark that was added", "title": "a title"}
    what = f"the mark at {said(mark.x)}, {said(mark.y)}" if mark else things.get(edit.kind, "a series")
    return issue("correction_lost", Box.around([at], 8) if at else None, [what])


def _judged(chart: Chart, lost: list[Issue]) -> Chart:
    """Geometry's doubts stand until the chart is approved: an edit does not say that the rest was looked at."""
    issues = [doubt for doubt in chart.issues if not (doubt.code == "no_marks" and chart.marks)]
    issues += lost
    issues = [] if chart.approved and chart.has_values else issues or [issue("no_marks")] * (not chart.has_values)
    series = [own for own in chart.series if own.marks]
    return replace(chart, series=series, issues=issues, status="check" if issues else "ok")


def _stored(database: Connection, chart: Chart) -> tuple[str, History]:
    """With the key of its row."""
    source = chart.source
    rows = database.execute(
        "SELECT box, chart, history FROM corrections WHERE sha256 = ? AND page = ?", [source.sha256, source.page]
    )
    for box, result, saved in rows.fetchall():
        parts = json.loads(saved)
        readings = [as_named(jsonl.as_chart(record), chart) for record in parts["readings"]]
        if same_place(readings[0].source, source):
            stored = jsonl.as_chart(json.loads(result))
            if not speaks_of(stored, chart):
                return box, History.of(chart)
            edits, undone = (EDITS.validate_python(parts[name]) for name in ("edits", "undone"))
            # With every edit undone, they can still be redone on the same reading.
            holds = outranks(stored, chart) or (not chart.edits and readings[0].series == chart.series)
            return box, History(readings, edits, undone, stored.reviewed) if holds else History.of(chart)
    return json.dumps(source.box), History.of(chart)


def history_of(corrections: Corrections, chart: Chart) -> History:
    with corrections.opened() as database:
        return _stored(database, chart)[1]


@contextmanager
def changing(corrections: Corrections, chart: Chart) -> Iterator[History]:
    """If the block ends well, the history is on disk with the chart that it gives, which is all that exports read."""
    if not chart.source.sha256 or chart.status == "failed":
        raise UsageError("This file could not be read, so there is nothing to correct.")
    with corrections.opened(writing=True) as database:
        box, history = _stored(database, chart)
        yield history
        history.reviewed = max(datetime.now(UTC).isoformat(timespec="microseconds"), history.reviewed)  # clocks differ
        parts = {name: EDITS.dump_python(getattr(history, name), mode="json") for name in ("edits", "undone")}
        saved = json.dumps(parts | {"readings": list(map(jsonl.as_record, history.readings))})
        row = chart.source.sha256, chart.source.page, box, jsonl.line(history.chart()), saved
        database.execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)", row)
