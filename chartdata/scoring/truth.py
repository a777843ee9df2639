"""A long table of true marks, and the optional table that describes each chart."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from chartdata.errors import UsageError
from chartdata.evidence import CHART_TYPES
from chartdata.io.tables import Row, rows
from chartdata.numbers import parse, parse_any

SCALES = ("category", "linear", "log", "ignore")


@dataclass(frozen=True)
class TrueMark:
    series: str
    x: str
    y: str


@dataclass
class Truth:
    marks: list[TrueMark] = field(default_factory=list)
    chart_type: str = ""
    scales: dict[str, str] = field(default_factory=dict)  # by "x" and "y", where they are stated
    named: bool | None = None  # whether the series' names are the printed ones


def number(cell: str) -> float:
    """NaN for a label."""
    try:
        return float(cell)
    except ValueError:
        return parsed.value if (parsed := parse(cell, "point")) else math.nan


def _describe(truth: Truth, row: Row, where: str) -> None:
    allowed = {"chart_type": CHART_TYPES, "x_scale": SCALES, "y_scale": SCALES, "series_named": ("0", "1")}
    for column, values in allowed.items():
        if row.get(column, "") not in ("", *values):
            raise UsageError(f"{where}: {column} is {row[column]!r}; use one of {', '.join(values)}")
    truth.chart_type = row.get("chart_type") or truth.chart_type
    truth.scales |= {axis: row[f"{axis}_scale"] for axis in "xy" if row.get(f"{axis}_scale")}
    truth.named = row["series_named"] == "1" if row.get("series_named") else truth.named


def _key(row: Row, where: str) -> tuple[str, int]:
    chart = row.get("chart") or "1"
    if not row["id"] or not chart.isdecimal():
        raise UsageError(f"{where}: a row needs an id, and its chart must be a whole number")
    return row["id"], int(chart)


def _holds_labels(truth: Truth, axis: str) -> bool:
    by_type = truth.chart_type not in ("", "scatter") and axis == ("y" if truth.chart_type == "horizontal_bar" else "x")
    words = not all(parse_any(cell) for mark in truth.marks if "," in (cell := getattr(mark, axis)))
    return truth.scales[axis] in ("category", "ignore") if axis in truth.scales else by_type or words


def _with_points(truths: Iterable[Truth], path: Path) -> None:
    """Values with a decimal comma, as many spreadsheets save them. 1,250 alone could be read either way."""
    places = [(truth, axis) for truth in truths for axis in "xy" if not _holds_labels(truth, axis)]
    cells = {cell for truth, axis in places for mark in truth.marks if "," in (cell := getattr(mark, axis))}
    if cells and all(parse(cell, "point") for cell in cells):
        raise UsageError(f"{path}: {min(cells)} may be a decimal or thousands; save numbers with a point and no commas")
    spelt = {cell: repr(parsed.value) for cell in cells if (parsed := parse(cell, "comma"))}
    for truth, axis in places:
        truth.marks = [replace(m, **{axis: spelt.get(getattr(m, axis), getattr(m, axis))}) for m in truth.marks]


def read_truth(folder: Path) -> dict[tuple[str, int], Truth]:
    """By each chart's id and number, from the folder's truth.csv and, if it has one, charts.csv."""
    path, truths = folder / "truth.csv", dict[tuple[str, int], Truth]()
    for where, row in rows(path, ("id", "x", "y")):
        if row["x"] or row["y"]:
            truth = truths.setdefault(_key(row, where), Truth())
            truth.marks.append(TrueMark(row.get("series", ""), row["x"], row["y"]))
            _describe(truth, row, where)
    if not truths:
        raise UsageError(f"{path} has no marks")
    for where, row in rows(folder / "charts.csv", ("id",)) if (folder / "charts.csv").exists() else ():
        _describe(truths.get(_key(row, where), Truth()), row, where)
    _with_points(truths.values(), path)
    for (name, _), truth in truths.items():
        words = [
            [cell for m in truth.marks if (cell := getattr(m, axis)) and math.isnan(number(cell))] for axis in "xy"
        ]
        if all(words):
            raise UsageError(f"{path}: {min(words, key=len)[0]!r} in the chart {name!r} is not a number")
    return truths
