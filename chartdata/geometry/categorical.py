"""A bar, line or dot chart: Matcha's table, put in the axis's order and checked against the picture."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from chartdata.chart import Axis, Chart, Issue, Mark, Origin, Series
from chartdata.evidence import ACROSS, SURE, Box, Direction, Evidence, place_of
from chartdata.geometry.axes import numeric_axis
from chartdata.geometry.decoded import Row, Table, parse_table
from chartdata.geometry.gauge import Gauge
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.pairing import comparable, likeness, pair
from chartdata.geometry.slots import Slot, category_slots, unexplained
from chartdata.geometry.titles import axis_title

KINDS: dict[str, Literal["bars", "line", "dots"]] = {
    "vertical_bar": "bars",
    "horizontal_bar": "bars",
    "line": "line",
    "dot": "dots",
}
SENTENCES = {
    "no_decoder": "Matcha was not run, so the values are rough measurements.",
    "cut_off": "Matcha's table was cut off before its end.",
    "repeating": "Matcha began to repeat itself and was stopped.",
    "ragged": "Matcha's table has uneven rows, or cells that are not numbers.",
    "no_marks": "No values were found.",
    "no_axis_labels": "No category labels were found to check Matcha's table against.",
    "several_series": "There are several series; their names and values could not be checked.",
    "error_bars": "There seem to be error bars, which were not measured.",
    "unexplained_marks": "Some marks belong to no label, and are not in the table.",
    "ambiguous_numbers": "The values could be decimals or thousands, and no axis says which.",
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
    if slot.label[:1].isalpha() and row.label.startswith(slot.label + " ") and len(slot.label) > 5:
        doubts.add("labels_unsure", f"{slot.label} / {row.label}", slot.place)
        return row.label  # the detector probably missed a line of it
    digits_differ = re.findall(r"\d", slot.label) != re.findall(r"\d", row.label)
    if alike < 0.8 or digits_differ or slot.confidence > 0.7:
        doubts.add("labels_unsure", f"{slot.label} / {row.label}", slot.place)
    return slot.label if slot.confidence > (0.9 if alike > 0.6 else 0.3) or alike < 0.3 else row.label


def _entries(table: Table, slots: list[Slot], is_line: bool, doubts: _Doubts) -> list[_Entry]:
    """One entry for each category. The axis decides their order and number."""
    if sum(bool(slot.lines) for slot in slots) < min(2, max(len(table.rows), 1)):
        doubts.add("no_axis_labels")
        return [_Entry(row.label, None, row) for row in table.rows]
    alike = likeness([slot.label for slot in slots], [row.label for row in table.rows])
    pairs, entries = pair(alike), []
    for index, slot in enumerate(slots):
        within = min(pairs, default=-1) < index < max(pairs, default=len(slots))  # a line may stop short of the ends
        if index in pairs:
            row = table.rows[pairs[index]]
            entries.append(_Entry(_choose_label(slot, row, alike[index, pairs[index]], doubts), slot, row))
        elif slot.marks or slot.printed or (slot.lines and (within or not is_line)):
            entries.append(_Entry(slot.label, slot, None))
    for index, row in enumerate(table.rows):
        if index not in pairs.values():
            doubts.add("extra_rows", row.label)
    return entries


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


def _mark(entry: _Entry, column: int, gauge: Gauge | None, turned: bool, doubts: _Doubts) -> Mark | None:
    """There is no gauge where the picture's marks cannot be told to their series."""
    slot, value = entry.slot or Slot(0), entry.row.values[column] if entry.row else None
    gauge = gauge if entry.slot else None
    origin: Origin = "measured"
    precision = None
    if value is None:
        if gauge or not entry.row:
            doubts.add("missing_rows", entry.label, slot.place)
        if not (gauge and (measured := gauge.measure(slot))):
            return None
        value, precision = measured
    else:
        origin = "printed" if any(math.isclose(value, printed) for printed in slot.printed) else "model"
        miss = gauge.miss(slot, value) if gauge else None
        if origin == "model" and miss is None:
            doubts.add("uncorroborated", entry.label, slot.place)
        elif (miss or 0) > (3 if origin == "printed" else 1) or (origin == "model" and slot.printed):
            doubts.add("values_disagree", entry.label, slot.place)
    x, y = (value, entry.label) if turned else (entry.label, value)
    return Mark(x, y, origin, (slot.marks[0].x, slot.marks[0].y) if gauge and slot.marks else None, precision)


def _doubt_what_is_left_out(
    evidence: Evidence, slots: list[Slot], along: Direction, columns: int, doubts: _Doubts
) -> None:
    doubled = evidence.chart_type != "dot" and any(sum(m.score >= SURE for m in slot.marks) > 1 for slot in slots)
    if columns > 1 or legend_entries(evidence)[1:] or doubled:
        doubts.add("several_series", place=evidence.legend)
    elif slots and (spots := unexplained(evidence, slots, along)):
        doubts.add("unexplained_marks", place=place_of(spots))
    if sum(end.score >= SURE for end in evidence.error_ends) >= max(2, len(slots) / 2):
        doubts.add("error_bars")


def read_categorical(evidence: Evidence) -> Chart:
    doubts, kind, turned = _Doubts(), KINDS[str(evidence.chart_type)], evidence.chart_type == "horizontal_bar"
    along: Direction = "y" if turned else "x"
    across, table = ACROSS[along], _table(evidence, doubts)
    names = table.names or [""]
    slots, edges = category_slots(evidence, along, max(len(names), len(legend_entries(evidence))))
    entries = _entries(table, slots, kind == "line", doubts)
    value_axis, axis_issues = numeric_axis(evidence, across, [m.along(across) for slot in slots for m in slot.marks])
    gauge = Gauge.of(evidence, across, value_axis, slots) if len(names) == 1 else None
    category_axis = Axis(axis_title(evidence, along), "category", labels=[entry.label for entry in entries])
    x_axis, y_axis = (value_axis, category_axis) if turned else (category_axis, value_axis)
    chart = Chart(title=table.title, x_axis=x_axis, y_axis=y_axis)
    for column, name in enumerate(names):
        marks = [mark for entry in entries if (mark := _mark(entry, column, gauge, turned, doubts))]
        chart.series.append(Series(marks, kind, (name or f"Series {column + 1}") if names[1:] else "", edges=edges))
    _doubt_what_is_left_out(evidence, slots, along, len(names), doubts)
    if not chart.marks:
        doubts.add("no_marks")
    if gauge and gauge.out_of_proportion(chart.marks):
        doubts.add("values_disagree", "some marks")
    if table.ambiguous and not value_axis.calibration:
        doubts.add("ambiguous_numbers")
    # The axis vouches for values that are not printed, so its doubts are theirs. A multiplier concerns them all.
    relied_on = kind != "dots" and any(mark.origin != "printed" for mark in chart.marks)
    chart.issues = doubts.issues() + [issue for issue in axis_issues if relied_on or issue.code == "multiplier_unsure"]
    return chart
