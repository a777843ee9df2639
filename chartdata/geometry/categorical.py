"""A bar, line or dot chart: measured, reconciled with Matcha's table if there is one, and judged."""

from typing import Literal

from chartdata.chart import Chart, Issue, Mark, Series
from chartdata.evidence import Evidence, Route
from chartdata.geometry.doubts import issue, slot_issues
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.measured import Measured, measure
from chartdata.geometry.reconcile import reconcile
from chartdata.geometry.slots import Slot

KINDS: dict[str, Literal["bars", "line", "dots"]] = {
    "vertical_bar": "bars",
    "horizontal_bar": "bars",
    "line": "line",
    "dot": "dots",
}


def _mark(slot: Slot, value: float, turned: bool) -> Mark:
    name = slot.label if slot.number is None else slot.number
    x, y = (value, name) if turned else (name, value)
    pixel = (round(slot.spot.x, 2), round(slot.spot.y, 2)) if slot.spot else None
    return Mark(x, y, slot.origin, pixel, slot.precision, label=slot.label)


def _axis_labels(found: Measured) -> list[str]:
    """A few places with no label are taken to have had one that was missed; many, to be skipped by the axis."""
    places = [slot for slot in found.slots if slot.lines or slot.number is None]
    labelled = [slot for slot in places if slot.lines]
    skips = 2 < len(labelled) < 0.72 * len(places) and not found.edges
    return [slot.label for slot in (labelled if skips else places)]


def _issues(evidence: Evidence, found: Measured, marks: list[Mark]) -> list[Issue]:
    """The first of each code. The axis vouches for values that are not printed, so its doubts are theirs."""
    confirmed = found.value_axis.calibration and marks and all(mark.origin == "printed" for mark in marks)
    of_axis = [
        doubt for doubt in found.axis_issues if not confirmed or doubt.code in ("multiplier_unsure", "second_axis")
    ]
    issues = [*of_axis, *found.issues, *slot_issues(found.slots)]
    issues += [] if marks else [issue("no_marks", evidence.plot_area)]
    return list({(doubt.code, doubt.sentence): doubt for doubt in reversed(issues)}.values())[::-1]


def read_categorical(evidence: Evidence, route: Route) -> Chart:
    found, entries = measure(evidence), legend_entries(evidence)
    columns, title = [("", found.slots)], ""
    if evidence.decoded:
        columns, title = reconcile(evidence, evidence.decoded, found, route)
    turned, kind = found.along == "y", KINDS[str(evidence.chart_type)]
    found.category_axis.labels = _axis_labels(found)
    x_axis, y_axis = (found.value_axis, found.category_axis) if turned else (found.category_axis, found.value_axis)
    chart = Chart(title=title, x_axis=x_axis, y_axis=y_axis)
    for name, slots in columns:
        marks = [_mark(slot, slot.value, turned) for slot in slots if slot.value is not None]
        name = name or (entries[0][1].text if len(entries) == 1 else "")
        chart.series.append(Series(marks, kind, name, colour=None if columns[1:] else found.colour, edges=found.edges))
    chart.issues = _issues(evidence, found, chart.marks)
    return chart
