"""Brings Matcha's table and the measured reading together."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from chartdata.evidence import ACROSS, Decoded, Evidence, Route
from chartdata.geometry import printed
from chartdata.geometry.decoded import Row, Table, parse_table
from chartdata.geometry.doubts import issue
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.measured import LEGIBLE, Measured
from chartdata.geometry.pairing import comparable, likeness, pair
from chartdata.geometry.slots import Slot
from chartdata.numbers import spell

Columns = list[tuple[str, list[Slot]]]  # each series' name and rows
ESTIMATE = 0.1  # how far Matcha's unconfirmed values may be off, as a share of the table's largest
SURE_OF_LABEL = 0.9
UNSOUND = {"axis_uncalibrated", "ticks_disagree", "reversed_axis", "few_ticks", "labels_unsure"}


def _table(evidence: Evidence, decoded: Decoded) -> Table:
    table = parse_table(decoded.text, cut_off=decoded.ending != "complete")
    # A heading that runs on makes Matcha write each value several times.
    if not legend_entries(evidence) and (table.ragged or all(len(set(row.values)) == 1 for row in table.rows)):
        table.names = table.names[:1]
    return table


def _settle_label(slot: Slot, says: str, alike: float) -> None:
    """Matcha reads hard text better, but also invents. Only two readers that agree settle a doubt."""
    if not slot.lines:
        slot.label = slot.label or says
    elif comparable(slot.label) == comparable(says):
        slot.label = slot.label if slot.confidence > SURE_OF_LABEL else says
        slot.doubts.discard("labels_unsure")
    elif slot.label[:1].isalpha() and says.startswith(slot.label + " ") and len(slot.label) > 5:
        slot.label = says  # the detector probably missed a line of it
        slot.doubts.add("labels_unsure")
    elif slot.confidence < SURE_OF_LABEL:
        slot.doubts.add("labels_unsure")
        if (slot.confidence < LEGIBLE and alike > 0.5) or (slot.confidence < 0.1 and alike > 0.25):
            slot.label = says


def _rows_without_labels(found: Measured, rows: list[Row]) -> list[Row | None]:
    """Matcha's rows name the marks if they are as many, in whichever direction their values fit better."""
    measured = [slot.value for slot in found.slots]
    if len(rows) != len(measured):
        if not rows or sum(value is not None for value in measured) > 1:
            return [None] * len(measured)
        found.slots = [Slot(place) for place in range(len(rows))]

    def misfit(order: list[Row]) -> float:
        return sum(abs(value - (row.values[0] or 0)) for value, row in zip(measured, order, strict=False) if value)

    rows = min(rows, rows[::-1], key=misfit)
    for slot, row in zip(found.slots, rows, strict=True):
        slot.label = row.label
    return [*rows]


def _rows(found: Measured, table: Table) -> tuple[list[Row | None], list[Row]]:
    """Matcha's row for each slot, and the rows that have no slot. The axis decides their order and number."""
    if sum(bool(slot.lines) for slot in found.slots) < min(2, max(len(table.rows), 1)):
        return [None] * len(found.slots) if found.edges else _rows_without_labels(found, table.rows), []
    named = [slot for slot in found.slots if slot.lines or slot.number is None]
    alike = likeness([slot.label for slot in named], [row.label for row in table.rows])
    pairs = pair(alike)
    for index, row_index in pairs.items():
        if named[index].number is None and not found.edges:
            _settle_label(named[index], table.rows[row_index].label, alike[index, row_index])
    own = {id(named[index]): table.rows[row_index] for index, row_index in pairs.items()}
    spare = [row for index, row in enumerate(table.rows) if index not in pairs.values()]
    return [own.get(id(slot)) for slot in found.slots], spare


def _take(slot: Slot, value: float, found: Measured, spread: float) -> None:
    """Makes Matcha's value the slot's, and says whether the picture bears it out."""
    scale, across = found.value_axis.calibration, ACROSS[found.along]
    value = printed.in_axis_units(scale, value, slot.spot.along(across) if slot.spot else None)
    if slot.origin == "printed" and math.isclose(value, slot.value or 0):
        return
    measured, counted = slot.value, slot.precision == 0
    if counted or slot.origin == "printed":
        fits = value == measured
    else:
        fits = bool(scale and slot.spot and printed.agrees(scale, value, slot.spot.along(across)))
    slot.precision = float(
        f"{ESTIMATE * spread if measured is None else abs(value - measured) + (slot.precision or 0):.2g}"
    )
    slot.value, slot.origin = value, "model"
    slot.doubts -= {"missing_marks", "empty_bars", "marks_unsure", "count_unsure", "values_disagree"}
    if not fits:
        slot.doubts.add("uncorroborated" if measured is None else "values_disagree")


def _confirm(slot: Slot, value: float, found: Measured) -> None:
    """The measurement stands. Matcha can settle a doubt about it, or read a printed value that Donut could not."""
    scale, across = found.value_axis.calibration, ACROSS[found.along]
    if value == slot.value:
        slot.doubts.discard("count_unsure")
    if scale and slot.spot and slot.precision and printed.agrees(scale, value, slot.spot.along(across)):
        slot.doubts.discard("marks_unsure")
        digits = [
            re.sub(r"\D", "", says).strip("0") for says in (spell(value), slot.printed.text if slot.printed else "")
        ]
        if (
            slot.printed
            and slot.origin != "printed"
            and slot.spot.score
            and Levenshtein.distance(digits[0], digits[1]) <= 1
        ):
            slot.value, slot.precision, slot.origin = value, printed.last_digit(spell(value), "point") / 2, "printed"
            slot.doubts.discard("values_disagree")


def _distrusts_the_axis(evidence: Evidence, found: Measured, values: Sequence[float]) -> bool:
    """An axis in doubt gives way only to values that are in proportion to the marks."""
    if not UNSOUND & {doubt.code for doubt in found.axis_issues}:
        return False
    return bool(printed.scale_of(found.slots, values, ACROSS[found.along], None, 2.5 * evidence.text_height))


def reconcile(evidence: Evidence, decoded: Decoded, found: Measured, route: Route) -> tuple[Columns, str]:
    """Returns the series, and the title that Matcha read. On the `matcha` route its values always stand."""
    table = _table(evidence, decoded)
    if route == "auto" and decoded.ending == "repeating" and any(slot.value is not None for slot in found.slots):
        return [("", found.slots)], ""
    rows, spare = _rows(found, table)
    spread = max((abs(value) for row in table.rows for value in row.values if value), default=0)
    doubts = {doubt.code for doubt in found.issues}.union(*(slot.doubts for slot in found.slots))
    faults = [decoded.ending] * (decoded.ending != "complete") + ["ragged"] * table.ragged
    faults += ["ambiguous_numbers"] * (table.ambiguous and not found.value_axis.calibration)
    remarks = [issue(code, evidence.plot_area) for code in faults]
    remarks += [issue("extra_rows", evidence.plot_area, [row.label for row in spare])] if spare else []
    if table.names[1:] and (route == "matcha" or doubts & {"several_series", "unexplained_ink"}):
        found.issues = [issue("several_series", evidence.legend or evidence.plot_area), *found.issues, *remarks]
        columns: Columns = []
        precision = float(f"{ESTIMATE * spread:.2g}")
        for column, name in enumerate(table.names):
            own = [(slot, row.values[column]) for slot, row in zip(found.slots, rows, strict=True) if row]
            slots = [replace(slot, value=v, spot=None, origin="model", precision=precision) for slot, v in own]
            columns.append((name or f"Series {column + 1}", slots))
        for slot in found.slots:
            slot.doubts &= {"labels_unsure"}
        return columns, table.title
    values = [math.nan if not row or row.values[0] is None else row.values[0] for row in rows]
    overruled = route == "matcha" or _distrusts_the_axis(evidence, found, values)
    nothing_found = not any(slot.spot for slot in found.slots)
    for slot, value in zip(found.slots, values, strict=True):
        if math.isnan(value):
            if overruled and slot.value is not None and (slot.lines or slot.number is None):
                slot.doubts.add("missing_rows")
        elif overruled or (slot.value is None and (slot.spot or "missing_marks" in slot.doubts or nothing_found)):
            _take(slot, value, found, spread)
        elif slot.value is not None:
            _confirm(slot, value, found)
    if overruled:
        found.slots = [slot for slot in found.slots if slot.lines or slot.number is None]
    relied_on = overruled or any(slot.origin == "model" for slot in found.slots)
    between = found.category_axis.calibration  # rows between numeric labels are no surprise
    found.issues += [remark for remark in remarks if relied_on or (remark.code == "extra_rows" and not between)]
    return [("", found.slots)], table.title
