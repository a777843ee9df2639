"""A Chart as the competition wants it. Only here are gaps filled with guesses: an empty row scores nothing."""

import csv
from collections.abc import Iterable
from typing import TextIO

import numpy as np

from chartdata.benetech.annotations import Answer
from chartdata.chart import Axis, Chart
from chartdata.evidence import CHART_TYPES
from chartdata.io.csv import cell
from chartdata.numbers import parse


def _likeliest_type(chart: Chart) -> str:
    scores = chart.evidence.type_scores if chart.evidence else {}
    return chart.chart_type or max(CHART_TYPES, key=lambda kind: scores.get(kind, 0))


def answer(chart: Chart) -> Answer:
    kind, marks = _likeliest_type(chart), chart.series[0].marks if chart.series else []
    if kind == "scatter":
        x, y = ([float(getattr(mark, name)) for mark in marks] or [0.0] for name in "xy")
        return Answer(kind, [_as_printed(chart.x_axis, v) for v in x], [_as_printed(chart.y_axis, v) for v in y])
    turned = kind == "horizontal_bar"
    value_axis, label_axis = (chart.x_axis, chart.y_axis) if turned else (chart.y_axis, chart.x_axis)
    known = {
        m.category: _as_printed(value_axis, float(m.x if turned else m.y)) for m in marks if m.category is not None
    }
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


def _as_printed(axis: Axis, value: float) -> float:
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
