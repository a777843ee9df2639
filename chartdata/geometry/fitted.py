"""Tells points that only look like a line chart: the markers are the data, and the lines are fits or mere links."""

import numpy as np

from chartdata.evidence import SURE, Evidence
from chartdata.geometry.axes import numeric_axis
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.line import lines_of


def markers_are_the_data(evidence: Evidence) -> bool:
    """On a numeric x axis: many markers lie off the lines, or several lines have none at the tick labels."""
    area, height = evidence.data_area, evidence.text_height
    samples = [entry.sample for entry in legend_entries(evidence)]
    markers = [
        marker
        for marker in evidence.markers
        if marker.score > SURE + 0.1 and area.holds(marker.x, marker.y, height)
        if all(abs(marker.x - sample.x) + abs(marker.y - sample.y) > height for sample in samples)
    ]
    scale = numeric_axis(evidence, "x")[0].calibration if len(markers) >= 6 else None
    if not scale or not (lines := lines_of(evidence)):
        return False
    courses = np.concatenate([line.course for line in lines])
    off = [m for m in markers if np.hypot(*(courses - (m.x, m.y)).T).min() > 0.5 * m.size + 1]
    if len(off) >= max(4, 0.2 * len(markers)):
        return True
    marked = [line for line in lines if len(line.markers) > 2]
    xs, bare = np.array([marker.x for marker in markers]), []
    for line in marked:
        own = xs if line.tangled else np.array([marker.x for marker in line.markers])
        bare += [np.abs(own - at).min() > 0.5 * height for at, _ in scale.ticks if line.span[0] < at < line.span[1]]
    smooth = any(piece.smooth for line in marked for piece in line.pieces)
    return len(marked) > 1 and (
        np.mean(bare or [0]) > 0.2
        or any(line.tangled for line in marked)
        or (smooth and len(markers) > 3 * len(marked) * len(scale.ticks))
    )
