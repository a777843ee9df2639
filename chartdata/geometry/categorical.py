"""A bar, line or dot chart: Matcha's table, put in the axis's order and checked against the picture."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from chartdata.chart import Axis, Calibration, Chart, Issue, Mark, Origin, Series
from chartdata.evidence import ACROSS, SURE, Box, Direction, Evidence
from chartdata.geometry.axes import numeric_axis
from chartdata.geometry.decoded import Row, Table, parse_table
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.pairing import comparable, likeness, pair
from chartdata.geometry.slots import Slot, category_slots
from chartdata.geometry.titles import axis_title
from chartdata.numbers import supported

AGREEMENT = 0.012  # of the values' span
SENTENCES = {
    "no_decoder": "Matcha was not run, so the values are rough measurements.",
    "cut_off": "Matcha's table was cut off before its end.",
    "repeating": "Matcha began to repeat itself and was stopped.",
    "ragged": "Matcha's table has uneven rows, or cells that are not numbers.",
    "no_marks": "No values were found.",
    "no_axis_labels": "No category labels were found to check Matcha's table against.",
    "several_series": "There are several series; their names and values could not be checked.",
    "error_bars": "There seem to be error bars, which were not measured.",
    "extra_rows": "Matcha wrote rows that are not on the axis, and they were left out: {}.",
    "missing_rows": "Matcha gave no value for {}.",
    "labels_unsure": "The two readers disagree on these labels: {}.",
    "values_disagree": "Matcha's value is not what the picture shows for {}.",
    "uncorroborated": "Nothing in the picture confirms Matcha's value for {}.",
}


class _Doubts:
    """Gathers one issue for each code, however many labels it concerns."""

    def __init__(self) -> None:
        self.found: dict[str, list[tuple[str, Box | None]]] = defaultdict(list)

    def add(self, code: str, label: str = "", place: Box | None = None) -> None:
        self.found[code].append((label or "an unlabelled mark", place))

    def issues(self) -> list[Issue]:
        issues = []
        for code, entries in self.found.items():
            labels = list(dict.fromkeys(label for label, _ in entries))
            listed = ", ".join(labels[:4]) + (f" and {len(labels) - 4} more" if labels[4:] else "")
            corners = [corner for _, place in entries if place for corner in (place[:2], place[2:])]
            issues.append(Issue(code, SENTENCES[code].format(listed), Box.around(corners) if corners else None))
        return issues


@dataclass
class _Entry:
    label: str
    slot: Slot | None
    row: Row | None


def _choose_label(slot: Slot, row: Row, alike: float, doubts: _Doubts) -> str:
    """Matcha reads hard text better, but also invents; Donut wins where it is sure or the two are far apart."""
    if not slot.lines or comparable(slot.label) == comparable(row.label):
        return slot.label if slot.confidence > 0.97 else row.label
    digits_differ = re.findall(r"\d", slot.label) != re.findall(r"\d", row.label)
    if alike < 0.8 or digits_differ or slot.confidence > 0.7:
        doubts.add("labels_unsure", f"{slot.label} / {row.label}", slot.place)
    return slot.label if slot.confidence > (0.9 if alike > 0.6 else 0.3) or alike < 0.3 else row.label


def _entries(table: Table, slots: list[Slot], doubts: _Doubts) -> list[_Entry]:
    """One entry for each category. The axis decides their order and number."""
    if sum(bool(slot.lines) for slot in slots) < min(2, max(len(table.rows), 1)):
        doubts.add("no_axis_labels")
        return [_Entry(row.label, None, row) for row in table.rows]
    alike = likeness([slot.label for slot in slots], [row.label for row in table.rows])
    pairs, entries = pair(alike), []
    for index, slot in enumerate(slots):
        if index in pairs:
            row = table.rows[pairs[index]]
            entries.append(_Entry(_choose_label(slot, row, alike[index, pairs[index]], doubts), slot, row))
        elif slot.marks or (slot.lines and (min(pairs, default=-1) < index < max(pairs, default=len(slots)))):
            entries.append(_Entry(slot.label, slot, None))
    for index, row in enumerate(table.rows):
        if index not in pairs.values():
            doubts.add("extra_rows", row.label)
    return entries


def _shown(
    evidence: Evidence, slot: Slot, direction: Direction, scale: Calibration | None
) -> list[tuple[float, float]]:
    """The values that the picture shows at a slot, each with its precision, likeliest first."""
    if evidence.chart_type == "dot":
        return [(len(slot.marks), 0)]
    pixels = [mark.along(direction) for mark in slot.marks]
    return [(scale.value(pixel), scale.precision(pixel)) for pixel in pixels] if scale else []


def _table(evidence: Evidence, doubts: _Doubts) -> Table:
    if not evidence.decoded:
        doubts.add("no_decoder")
        return Table()
    if evidence.decoded.ending != "complete":
        doubts.add(evidence.decoded.ending)
    table = parse_table(evidence.decoded.text, cut_off=evidence.decoded.ending != "complete")
    if table.ragged:
        doubts.add("ragged")
    # A heading that runs on makes Matcha write each value several times.
    if not legend_entries(evidence) and (table.ragged or all(len(set(row.values)) == 1 for row in table.rows)):
        table.names = table.names[:1]
    return table


def read_categorical(evidence: Evidence) -> Chart:
    doubts = _Doubts()
    along: Direction = "y" if evidence.chart_type == "horizontal_bar" else "x"
    table = _table(evidence, doubts)
    names = table.names or [""]
    slots, edges = category_slots(evidence, along, max(len(names), len(legend_entries(evidence))))
    entries = _entries(table, slots, doubts)
    value_axis, axis_issues = numeric_axis(evidence, ACROSS[along])
    values = [0.0, *(value for row in table.rows for value in row.values if value is not None)]
    values = values[1:] if evidence.chart_type == "line" and values[1:] else values
    tolerance = AGREEMENT * (max(values) - min(values))
    kind: Literal["line", "dots", "bars"] = "bars"
    kind = "line" if evidence.chart_type == "line" else "dots" if evidence.chart_type == "dot" else kind
    series = []
    for column, name in enumerate(names):
        marks = []
        for entry in entries:
            shown = _shown(evidence, entry.slot, ACROSS[along], value_axis.calibration) if entry.slot else []
            written = entry.row.values[column] if entry.row else None
            if found := _value(entry, written, shown if len(names) == 1 else None, tolerance, doubts):
                value, origin, precision = found
                spot = entry.slot.marks[0] if entry.slot and entry.slot.marks and len(names) == 1 else None
                x, y = (entry.label, value) if along == "x" else (value, entry.label)
                marks.append(Mark(x, y, origin, (spot.x, spot.y) if spot else None, precision))
        series.append(Series(marks, kind, (name or f"Series {column + 1}") if names[1:] else "", edges=edges))
    if (
        names[1:]
        or legend_entries(evidence)[1:]
        or (kind != "dots" and sum(sum(m.score >= SURE for m in s.marks) > 1 for s in slots) > len(slots) / 3)
    ):
        doubts.add("several_series", place=evidence.legend)
    if sum(end.score >= SURE for end in evidence.error_ends) >= max(2, len(entries) / 2):
        doubts.add("error_bars")
    category_axis = Axis(axis_title(evidence, along), "category", labels=[entry.label for entry in entries])
    x_axis, y_axis = (category_axis, value_axis) if along == "x" else (value_axis, category_axis)
    chart = Chart(title=table.title, x_axis=x_axis, y_axis=y_axis, series=series)
    if not chart.marks:
        doubts.add("no_marks")
    chart.issues = doubts.issues()
    if kind != "dots" and any(mark.origin != "printed" for mark in chart.marks):
        chart.issues += axis_issues  # the axis vouched for these values, so its doubts are theirs
    return chart


def _value(
    entry: _Entry, written: float | None, shown: list[tuple[float, float]] | None, tolerance: float, doubts: _Doubts
) -> tuple[float, Origin, float | None] | None:
    """A mark's value, origin and precision. `shown` is None where marks cannot be told to their series."""
    place = entry.slot.place if entry.slot else None
    if written is None:
        if shown is not None:
            doubts.add("missing_rows", entry.label, place)
        return (supported(*shown[0]), "measured", float(f"{shown[0][1]:.2g}")) if shown else None
    printed = entry.slot.printed if entry.slot else []
    miss = min((abs(written - value) - precision for value, precision in shown or []), default=None)
    if any(math.isclose(written, value) for value in printed):
        if miss is not None and miss > 3 * tolerance:
            doubts.add("values_disagree", entry.label, place)
        return written, "printed", None
    if miss is None:
        doubts.add("uncorroborated", entry.label, place)
    elif miss > tolerance or printed:
        doubts.add("values_disagree", entry.label, place)
    return written, "model", None
