"""Tells points that only look like a line chart: the markers are the data, and the lines are fits or mere links."""

import numpy as np

from chartdata.chart import Calibration
from chartdata.evidence import SURE, Evidence, Marker
from chartdata.geometry.axes import numeric_axis
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.line import Line, lines_of


def _parts(evidence: Evidence, least: int) -> tuple[list[Marker], Calibration, list[Line]] | None:
    """The sure markers, the x scale and the lines, if the chart has enough of them."""
    area, height = evidence.data_area, evidence.text_height
    samples = [entry.sample for entry in legend_entries(evidence)]
    markers = [
        marker
        for marker in evidence.markers
        if marker.score > SURE + 0.05 and area.holds(marker.x, marker.y, height)
        if all(abs(marker.x - sample.x) + abs(marker.y - sample.y) > height for sample in samples)
    ]
    if len(markers) < least:
        return None
    axis, issues = numeric_axis(evidence, "x")
    sound = axis.calibration and not any(doubt.code == "ticks_disagree" for doubt in issues)
    lines = lines_of(evidence) if sound else []
    return (markers, axis.calibration, lines) if axis.calibration and lines else None


def _off_the_lines(markers: list[Marker], lines: list[Line]) -> bool:
    courses = np.concatenate([line.course for line in lines])
    off = sum(np.hypot(*(courses - (m.x, m.y)).T).min() > 0.5 * m.size + 1 for m in markers)
    smooth = any(piece.smooth for line in lines for piece in line.pieces)
    return bool(off >= (max(2, 0.15 * len(markers)) if smooth else max(4, 0.2 * len(markers))))


def _off_the_ticks(markers: list[Marker], scale: Calibration, lines: list[Line], height: float) -> bool:
    """A line chart has a value at every tick label. Several lines whose markers stand elsewhere only link points."""
    marked = [line for line in lines if len(line.markers) > 2 or line.tangled]
    bare = [
        min(abs(marker.x - at) for marker in (markers if line.tangled else line.markers)) > 0.5 * height
        for line in marked
        for at, _ in scale.ticks
        if line.span[0] < at < line.span[1]
    ]
    return len(marked) > 1 and (sum(bare) > 0.2 * len(bare) or any(line.tangled for line in marked))


def may_be_points(evidence: Evidence) -> bool:
    """Whether a closer look at a line chart's markers is worth its time."""
    if not (parts := _parts(evidence, 3)):
        return False
    markers, scale, lines = parts
    return _off_the_lines(markers, lines) or _off_the_ticks(markers, scale, lines, evidence.text_height)


def markers_are_the_data(evidence: Evidence) -> bool:
    return bool(_parts(evidence, 6)) and may_be_points(evidence)
