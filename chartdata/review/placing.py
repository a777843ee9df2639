"""The value that a pixel has, and the pixel that a value has, for a mark that a person places."""

import math
from dataclasses import replace

import numpy as np

from chartdata.chart import Chart, Mark, Series
from chartdata.errors import UsageError
from chartdata.geometry.dates import value_at
from chartdata.numbers import supported
from chartdata.review.edits import Point, day, number


def with_label(chart: Chart, mark: Mark, label: float | str) -> Mark:
    return replace(mark, y=label) if chart.turned else replace(mark, x=label)


def with_value(chart: Chart, mark: Mark, value: float, precision: float) -> Mark:
    mark = replace(mark, origin="edited", precision=precision)
    return replace(mark, x=value) if chart.turned else replace(mark, y=value)


def measured(chart: Chart, series: Series, mark: Mark) -> Mark:
    """With the value at its pixel."""
    if not (mark.pixel and (scale := chart.value_scale(series))):
        raise UsageError("The value axis has no scale yet. Give it two ticks under Axes, or type the value.")
    level = mark.pixel[not chart.turned]
    if series.kind == "dots":
        return with_value(chart, mark, float(max(round(scale.value(level)), 0)), 0)
    value, precision = scale.value(level) - (scale.value(mark.foot) if mark.foot else 0), scale.precision(level)
    return with_value(chart, mark, supported(value, precision), float(f"{precision:.2g}"))


def category_at(chart: Chart, place: float, reach: float | None = None) -> int | None:
    if not (places := chart.label_axis.places):
        return None
    nearest = min(range(len(places)), key=lambda index: abs(places[index] - place))
    reach = reach or (0.6 * float(np.median(np.diff(places))) if places[1:] else math.inf)
    return nearest if abs(places[nearest] - place) <= reach else None


def labelled(chart: Chart, series: Series, mark: Mark, place: float) -> Mark:
    """With the label or the number at this pixel. A line's point that is all but at a tick has the tick's."""
    axis = chart.label_axis
    if not (scale := chart.label_scale(series)):
        if axis.scale != "category":
            raise UsageError("The other axis has no scale yet. Give it two ticks under Axes.")
        category = category_at(chart, place)
        own = chart.label_of(mark) if mark.category is None else ""
        return replace(with_label(chart, mark, own if category is None else axis.labels[category]), category=category)
    label, category = value_at(scale, place, axis.scale == "date"), category_at(chart, place, 2)
    if category is not None and not (series.x_calibration and series.x_calibration != axis.calibration):
        pixel, printed = min(scale.ticks, key=lambda tick: abs(tick[0] - place))
        exact = printed * scale.multiplier + scale.offset if abs(pixel - place) <= 2 else label
        return replace(
            with_label(chart, mark, axis.labels[category] if axis.scale == "date" else exact), category=category
        )
    return replace(with_label(chart, mark, label), category=None)


def typed_label(chart: Chart, says: str) -> float | str:
    scale = chart.label_axis.scale
    if scale == "date" and chart.chart_type == "scatter":
        return day(says).isoformat()
    return says if scale in ("category", "date") else number(says)


def pixel_of(chart: Chart, series: Series, mark: Mark) -> Point | None:
    """None where the axes cannot tell."""
    label, across, along = chart.label_of(mark), chart.value_scale(series), chart.label_scale(series)
    place, places = math.inf, chart.label_axis.places
    if mark.category is not None and mark.category < len(places):
        place = places[mark.category]
    elif along and not isinstance(label, str):
        place = along.pixel(label)
    level = across.pixel(chart.value_of(mark)) if across and not chart.is_stacked else math.inf
    if not max(abs(place), abs(level)) < 1e6:
        return None
    return (round(level, 2), round(place, 2)) if chart.turned else (round(place, 2), round(level, 2))
