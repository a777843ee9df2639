"""The markers on a line. A corner, or a dot of a dotted line, can look like one."""

import statistics
from collections.abc import Sequence

import numpy as np

from chartdata.evidence import SURE, Evidence, Marker
from chartdata.geometry.polyline import Polyline


def _without_dots(markers: list[Marker]) -> list[Marker]:
    """Many close markers on a broken stroke are its dots, unless they are larger than the rest."""
    if len(markers) <= 8:
        return markers
    size, centres = statistics.median(m.size for m in markers), np.array(sorted((m.x, m.y) for m in markers))
    close = np.median(np.hypot(*np.diff(centres, axis=0).T)) < 3 * size
    return [marker for marker in markers if marker.size > 1.3 * size] if close else markers


def markers_on(evidence: Evidence, pieces: Sequence[Polyline], width: float, dashed: bool) -> list[Marker]:
    """Left to right. A line that has markers has them at most of its corners."""
    if not pieces:
        return []
    points = np.concatenate([piece.points for piece in pieces])
    near = [m for m in evidence.markers if np.hypot(*(points - (m.x, m.y)).T).min() < 0.6 * m.size + 1]
    sure = [marker for marker in near if marker.score >= SURE]
    sure = _without_dots(sure) if dashed else sure
    least = max(
        1.4 * width,
        0.45 * evidence.text_height * dashed,
        0.6 * max((marker.size for marker in sure if marker.score > 0.6), default=0),
    )
    sure = [marker for marker in sure if marker.size > least]
    if len(sure) < 2 or statistics.median(marker.score for marker in sure) <= 0.5:
        return []
    corners = np.concatenate([piece.sharp_corners() for piece in pieces])
    marked = [any(abs(x - marker.x) < marker.size for marker in sure) for x, _ in corners]
    if len(corners) > 2 and np.mean(marked) < 0.5:
        return []
    for x in points[[0, -1], 0]:  # the frame makes a marker at the line's end look faint
        if all(abs(x - marker.x) > marker.size for marker in sure):
            sure += [marker for marker in near if abs(x - marker.x) < marker.size and marker.size > least][:1]
    return sorted(sure, key=lambda marker: marker.x)
