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


def _mark(slot: Slot, value: float, turned: bool, category: int | None) -> Mark:
    name = slot.label if slot.number is None else slot.number
    x, y = (value, name) if turned else (name, value)
    pixel = (round(slot.spot.x, 2), round(slot.spot.y, 2)) if slot.spot else None
    return Mark(x, y, slot.origin, pixel, slot.precision, category=category)


def _on_the_axis(found: Measured) -> list[Slot]:
    """A few places with no label are taken to have had one that was missed; many, to be skipped by the axis."""
    places = [slot for slot in found.slots if slot.lines or slot.number is None]
    labelled = [slot for slot in places if slot.lines]
    return labelled if 2 < len(labelled) < 0.72 * len(places) and not found.edges else places


def _issues(evidence: Evidence, found: Measured, marks: list[Mark]) -> list[Issue]:
    """Each once. Printed values that all fit the axis settle whether its labels were read right."""
    confirmed = found.value_axis.calibration and marks[1:] and all(mark.origin == "printed" for mark in marks)
    settled = ("few_ticks", "labels_unsure") if confirmed else ()
    issues = [doubt for doubt in found.axis_issues if doubt.code not in settled]
    issues += [*found.issues, *slot_issues(found.slots)] + [issue("no_marks", evidence.plot_area)] * (not marks)
    return list({doubt.sentence: doubt for doubt in issues}.values())


def read_categorical(evidence: Evidence, route: Route) -> Chart:
    found, entries = measure(evidence), legend_entries(evidence)
    columns, title = [("", found.slots)], ""
    if evidence.decoded:
        columns, title = reconcile(evidence, evidence.decoded, found, route)
    turned, kind, listed = found.along == "y", KINDS[str(evidence.chart_type)], _on_the_axis(found)
    found.category_axis.labels = [slot.label for slot in listed]
    categories = {slot.pixel: index for index, slot in enumerate(listed)}
    x_axis, y_axis = (found.value_axis, found.category_axis) if turned else (found.category_axis, found.value_axis)
    chart = Chart(title=title, x_axis=x_axis, y_axis=y_axis)
    for name, slots in columns:
        marks = [_mark(s, s.value, turned, categories.get(s.pixel)) for s in slots if s.value is not None]
        name = name or (entries[0][1].text if len(entries) == 1 else "")
        chart.series.append(Series(marks, kind, name, colour=None if columns[1:] else found.colour, edges=found.edges))
    chart.issues = _issues(evidence, found, chart.marks)
    return chart
