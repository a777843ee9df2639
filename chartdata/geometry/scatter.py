"""A scatter plot: markers that are data, mapped from pixels to values."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from scipy.spatial import KDTree

from chartdata.chart import Axis, Chart, Issue, Mark, Series
from chartdata.evidence import SURE, Box, Evidence, Marker
from chartdata.geometry.axes import numeric_axis
from chartdata.geometry.dotted import grid_dashes, line_dots
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.point_doubts import point_doubts
from chartdata.numbers import supported

MOST_POINTS = 2000
RELATIVE = 0.5


def _field(evidence: Evidence, x_axis: Axis, y_axis: Axis) -> Box:
    """Where data can be: the detected plot area, which is rough, grown to hold every calibrated tick."""
    xs, ys = ([pixel for pixel, _ in axis.calibration.ticks] if axis.calibration else [] for axis in (x_axis, y_axis))
    left, top, right, bottom = evidence.area
    return Box(min([left, *xs]), min([top, *ys]), max([right, *xs]), max([bottom, *ys]))


def _candidates(evidence: Evidence, field: Box) -> tuple[list[Marker], list[Marker]]:
    """Markers that may be data, and sure ones set aside as bits of dotted lines, or as just off the plot."""
    samples = [sample for sample, _ in legend_entries(evidence)]
    side = max(field.width, field.height)
    words = [text for text in evidence.texts if text.confidence > 0.5 and text.width > text.height * 0.5]
    kept, set_aside = [], []
    for marker in evidence.markers:
        if any(math.dist((marker.x, marker.y), (s.x, s.y)) < max(marker.size * 0.7, 4) for s in samples):
            continue
        lettering = marker.score < 0.7 and any(text.covers(marker) for text in words)
        if field.holds(marker.x, marker.y, 0.035 * side) and not lettering:
            kept.append(marker)
        elif marker.score >= SURE + 0.1 and not lettering and field.holds(marker.x, marker.y, 0.1 * side):
            set_aside.append(marker)
    dots = line_dots(kept) | grid_dashes(kept, evidence.x_ticks, evidence.y_ticks)
    return [marker for marker in kept if marker not in dots], set_aside + [dot for dot in dots if dot.score >= SURE]


def _likely(candidates: Sequence[Marker]) -> list[Marker]:
    """A chart's markers are alike, so where all are faint they are judged against the best of them."""
    best = sorted((marker.score for marker in candidates), reverse=True)[: max(len(candidates) // 4, 3)]
    least = min(SURE, RELATIVE * statistics.median(best)) if best else SURE
    return [marker for marker in candidates if marker.score >= least]


def _near_misses(candidates: Sequence[Marker], points: Sequence[Marker]) -> list[Marker]:
    """Markers that were almost taken, and stand clear of those that were. They may be too pale to count as ink."""
    size, tree = statistics.median(point.size for point in points), KDTree([(point.x, point.y) for point in points])
    return [m for m in candidates if m.score > 0.7 * SURE and m.size > 0.7 * size and tree.query((m.x, m.y))[0] > size]


def read_scatter(evidence: Evidence) -> Chart:
    sure = [marker for marker in evidence.markers if marker.score >= SURE]
    x_axis, x_issues = numeric_axis(evidence, "x", [marker.x for marker in sure])
    y_axis, y_issues = numeric_axis(evidence, "y", [marker.y for marker in sure])
    chart = Chart(x_axis=x_axis, y_axis=y_axis, issues=x_issues + y_issues)
    field = _field(evidence, x_axis, y_axis)
    candidates, set_aside = _candidates(evidence, field)
    points = _likely(candidates)
    if not points:
        chart.issues.append(Issue("no_marks", "No points were found.", evidence.plot_area))
    elif len(points) > MOST_POINTS:
        chart.issues.append(
            Issue("too_many_points", f"There are more than {MOST_POINTS:,} points.", evidence.plot_area)
        )
    elif (across := x_axis.calibration) and (up := y_axis.calibration):
        marks = [
            Mark(
                supported(across.value(point.x), across.precision(point.x)),
                supported(up.value(point.y), up.precision(point.y)),
                "measured",
                (point.x, point.y),
                float(f"{up.precision(point.y):.2g}"),
            )
            for point in _left_to_right(points)
        ]
        entries = legend_entries(evidence)
        name = entries[0][1].text if len(entries) == 1 else ""
        shape, colour = statistics.mode(point.shape for point in points), max(points, key=lambda p: p.score).colour
        chart.series = [Series(marks, "points", name, colour=colour, marker=shape)]
        chart.issues += point_doubts(evidence, points, set_aside + _near_misses(candidates, points), field)
    return chart


def _left_to_right(points: Sequence[Marker]) -> list[Marker]:
    """Points that share an x, as near as pixels can tell, get the same x and go from the bottom up."""
    columns: list[list[Marker]] = []
    for point in sorted(points, key=lambda point: point.x):
        if columns and point.x - columns[-1][0].x < 0.6:
            columns[-1].append(point)
        else:
            columns.append([point])
    return [
        replace(point, x=round(statistics.mean(member.x for member in column), 3))
        for column in columns
        for point in sorted(column, key=lambda point: -point.y)
    ]
