"""A Chart as the competition wants it. Only here are gaps filled with guesses: an empty row scores nothing."""

import csv
from collections.abc import Iterable
from datetime import date
from typing import TextIO

import numpy as np

from chartdata.benetech.annotations import Answer
from chartdata.chart import Axis, Chart, Mark
from chartdata.evidence import CHART_TYPES
from chartdata.io.csv import cell
from chartdata.numbers import parse


def _likeliest_type(chart: Chart) -> str:
    scores = chart.evidence.type_scores if chart.evidence else {}
    return chart.chart_type or max(CHART_TYPES, key=lambda kind: scores.get(kind, 0))


def _number(value: float | str, mark: Mark) -> float:
    """For a label or a date, where the competition wants a number."""
    if not isinstance(value, str):
        return value
    if number := parse(value):
        return number.value
    return float(mark.category if mark.category is not None else date.fromisoformat((value + "-01")[:10]).toordinal())


def _first_line(chart: Chart) -> list[Mark]:
    return [mark for series in chart.series if series.name == chart.series[0].name for mark in series.marks]


def answer(chart: Chart) -> Answer:
    """The competition has one series, so a further one is taken to be a part of it or a mistake."""
    kind, marks = _likeliest_type(chart), chart.marks
    if kind == "scatter":
        points = [(_number(mark.x, mark), _number(mark.y, mark)) for mark in marks] or [(0.0, 0.0)]
        x, y = zip(*(sorted(points) if chart.series[1:] else points), strict=True)
        return Answer(kind, [as_printed(chart.x_axis, v) for v in x], [as_printed(chart.y_axis, v) for v in y])
    turned = kind == "horizontal_bar"
    value_axis, label_axis = (chart.x_axis, chart.y_axis) if turned else (chart.y_axis, chart.x_axis)
    known = {
        mark.category: as_printed(value_axis, float(mark.x if turned else mark.y))
        for mark in reversed(_first_line(chart) if kind == "line" else marks)
        if mark.category is not None
    }
    known = dict(sorted(known.items()))
    places, guesses = range(len(label_axis.labels)), [0.0] * len(label_axis.labels)
    if known and kind == "line":
        places = range(min(known), max(known) + 1)
        guesses = np.interp(places, [*known], [*known.values()]).tolist()
    labels: list[float | str] = [label_axis.labels[place] for place in places] or ["0"]
    values: list[float | str] = [known.get(*pair) for pair in zip(places, guesses, strict=True)] or [0.0]
    if chart.series and chart.series[0].edges:
        labels = [*chart.series[0].edges]
    if kind == "dot" and all(parsed := [parse(str(label)) for label in labels]):
        labels = [number.value for number in parsed if number]
    return Answer(kind, values, labels) if turned else Answer(kind, labels, values)


def as_printed(axis: Axis, value: float) -> float:
    """The competition does not apply a multiplier at an axis's end."""
    scale = axis.calibration
    return (value - scale.offset) / scale.multiplier if scale else value


def write(answers: Iterable[tuple[str, Answer]], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["id", "data_series", "chart_type"])
    for name, given in answers:
        for axis, values in (("x", given.x), ("y", given.y)):
            # Only the first value starts a spreadsheet's cell, so only it can be taken for a formula.
            cells = [cell(value).replace(";", ",") or "?" for value in values]
            series = ";".join(
                [cells[0], *(later.removeprefix("'") if later[1:2] in "=+-@" else later for later in cells[1:])]
            )
            writer.writerow([cell(f"{name}_{axis}"), series, given.chart_type])
