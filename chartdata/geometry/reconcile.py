"""Brings Matcha's table and the measured reading together."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from chartdata.evidence import ACROSS, Decoded, Evidence, Route
from chartdata.geometry import printed
from chartdata.geometry.decoded import Row, Table, parse_table
from chartdata.geometry.doubts import issue
from chartdata.geometry.drawn import Measured
from chartdata.geometry.legend import Entry, legend_entries
from chartdata.geometry.measured import Measurement
from chartdata.geometry.pairing import comparable, likeness, pair
from chartdata.geometry.slots import LEGIBLE, Slot
from chartdata.numbers import spell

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
    value = printed.in_axis_units(scale, value, slot.level(across))
    if slot.origin == "printed" and math.isclose(value, slot.value or 0):
        return
    measured, counted = slot.value, slot.precision == 0
    if counted or slot.origin == "printed":
        fits = value == measured
    else:
        fits = bool(scale and slot.spot and printed.agrees(scale, value, slot.level(across) or 0))
    slot.precision = float(
        f"{ESTIMATE * spread if measured is None else abs(value - measured) + (slot.precision or 0):.2g}"
    )
    slot.value, slot.origin = value, "model"
    slot.doubts -= {"missing_marks", "empty_bars", "marks_unsure", "marks_hidden", "count_unsure", "values_disagree"}
    if not fits:
        slot.doubts.add("uncorroborated" if measured is None else "values_disagree")


def _confirm(slot: Slot, value: float, found: Measured) -> None:
    """The measurement stands. Matcha can settle a doubt about it, or read a printed value that Donut could not."""
    scale, across = found.value_axis.calibration, ACROSS[found.along]
    if value == slot.value:
        slot.doubts.discard("count_unsure")
    if scale and slot.spot and slot.precision and printed.agrees(scale, value, slot.level(across) or 0):
        slot.doubts -= {"marks_unsure", "marks_hidden"}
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


def _values(rows: Sequence[Row | None], column: int | None) -> list[float]:
    cells = [row.values[column] if row and column is not None else None for row in rows]
    return [math.nan if cell is None else cell for cell in cells]


def _columns(
    series: Sequence[Measured], rows: Sequence[Sequence[Row | None]], table: Table, spread: float
) -> dict[int, int]:
    """Matcha's column for each series that has one, by their names and their values."""
    if len(table.names) < 2 and len(series) == 1:
        return {0: 0}
    gain = likeness([found.name for found in series], table.names)
    for (index, column), _ in np.ndenumerate(gain):
        pairs = zip(series[index].slots, _values(rows[index], column), strict=True)
        near = [abs(slot.value - value) <= 0.03 * spread for slot, value in pairs if slot.value is not None]
        gain[index, column] += sum(near) / max(len(near), 1)
    return dict(np.column_stack(linear_sum_assignment(gain, maximize=True)).tolist())


def _reconcile_series(
    evidence: Evidence, found: Measured, values: Sequence[float], spread: float, route: Route
) -> bool:
    """Returns whether Matcha's word stands for any of it."""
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
    return overruled or any(slot.origin == "model" for slot in found.slots)


def _part_merged_segments(
    series: Sequence[Measured], written: Sequence[Sequence[float]], gaps: Sequence[Slot], spread: float
) -> None:
    """Where a joint was missed, one segment was measured with its neighbour. Matcha's two values then add up to it."""
    filled = {slot.pixel: slot.value for slot in gaps if slot.origin == "model" and slot.value}
    for found, values in zip(series, written, strict=True) if all(found.base is not None for found in series) else ():
        for slot, value in zip(found.slots, values, strict=False):
            rest = filled.get(slot.pixel) if slot.origin == "measured" else None
            if rest and slot.value and abs(value + rest - slot.value) < min(0.02 * spread, abs(value - slot.value)):
                slot.value, slot.origin = value, "model"


def _drop_invented(series: Sequence[Measured], written: Sequence[list[float]], spread: float) -> None:
    """Matcha fills every cell. A mark that does not show can only be tiny, or a part of one measured too long."""
    cells = [
        (slot, values, i) for found, values in zip(series, written, strict=False) for i, slot in enumerate(found.slots)
    ]
    excess = {s.pixel: s.value - values[i] for s, values, i in cells if s.value and s.value - values[i] > 0.02 * spread}
    for slot, values, index in cells:
        if not slot.spot and not (values[index] and abs(values[index] - excess.get(slot.pixel, 0)) < 0.025 * spread):
            values[index] = math.nan


def _settle_name(found: Measured, says: str, entries: Sequence[Entry]) -> None:
    unsure = any(entry.name == found.name and min(t.confidence for t in entry.lines) < LEGIBLE for entry in entries)
    if not found.name or (unsure and Levenshtein.normalized_similarity(found.name, says) > 0.5):
        found.name = says


def reconcile(evidence: Evidence, decoded: Decoded, measurement: Measurement, route: Route) -> str:
    """Mends the measurement, and returns the title that Matcha read. On the `matcha` route its values always stand."""
    table, series, entries = _table(evidence, decoded), measurement.series, legend_entries(evidence)
    first, slots = series[0], [slot for found in series for slot in found.slots]
    if route == "auto" and decoded.ending == "repeating" and any(slot.value is not None for slot in slots):
        return ""
    rows, spares = (list(parts) for parts in zip(*(_rows(found, table) for found in series), strict=True))
    spread = max((abs(value) for row in table.rows for value in row.values if value), default=0)
    doubts = {doubt.code for doubt in measurement.issues + [doubt for found in series for doubt in found.issues]}
    doubts = doubts.union(*(slot.doubts for slot in slots))
    columns = _columns(series, rows, table, spread) if table.names else {}
    incomplete = doubts & {"several_series", "series_missing"} or ("unexplained_ink" in doubts and not series[1:])
    measured_series = len(series)
    unmeasured = [column for column in range(len(table.names)) if column not in columns.values()]
    for column in unmeasured if route == "matcha" or incomplete else ():
        blanks = [Slot(slot.pixel, slot.lines, slot.label, slot.confidence, slot.number) for slot in first.slots]
        columns[len(series)] = column
        series.append(replace(first, slots=blanks, issues=[], name="", colour=None, line=None))
        rows.append(rows[0])
    relied_on, gaps = False, [slot for found in series for slot in found.slots if not slot.spot]
    written = [_values(own, columns.get(index)) for index, own in enumerate(rows)]
    if route == "auto" and measured_series > 1 and "unexplained_ink" not in doubts:
        _drop_invented(series[:measured_series], written, spread)
    for index, found in enumerate(series):
        relied_on |= _reconcile_series(evidence, found, written[index], spread, route)
        if series[1:] and index in columns:
            _settle_name(found, table.names[columns[index]], entries)
    _part_merged_segments(series, written, gaps, spread)
    faults = [decoded.ending] * (decoded.ending != "complete") + ["ragged"] * table.ragged
    faults += ["ambiguous_numbers"] * (table.ambiguous and not first.value_axis.calibration)
    measurement.issues += [issue(code, evidence.plot_area) for code in faults if relied_on]
    if spares[0] and (relied_on or not first.category_axis.calibration):  # rows between numeric labels are no surprise
        measurement.issues.append(issue("extra_rows", evidence.plot_area, [row.label for row in spares[0]]))
    return table.title
