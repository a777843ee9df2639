"""Tells the dots of a dotted trend line or grid from data."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from chartdata.evidence import SURE, Marker, Spot

LEAST_DOTS = 15


def grid_dashes(markers: Sequence[Marker], x_ticks: Sequence[Spot], y_ticks: Sequence[Spot]) -> set[Marker]:
    """Weak markers in line with a tick, if there are far too many of them for chance."""
    xs, ys = np.array([tick.x for tick in x_ticks]), np.array([tick.y for tick in y_ticks])
    weak = [marker for marker in markers if marker.score < 0.6]
    in_line = {m for m in weak if np.abs(np.append(xs - m.x, ys - m.y)).min(initial=99) < max(0.4 * m.size, 2.5)}
    return in_line if len(in_line) >= max(6, 0.6 * len(weak)) else set()


def line_dots(markers: Sequence[Marker]) -> set[Marker]:
    """Markers in close, even, straight runs, if the chart has clearly larger ones that are not.

    Without such others the run is the data: a series at every year looks just the same.
    """
    if len(markers) < LEAST_DOTS:
        return set()
    centres, sizes = np.array([(m.x, m.y) for m in markers]), np.array([m.size for m in markers])
    gaps, nearest = (found[:, 1:] for found in KDTree(centres).query(centres, k=3))
    off_middle = np.linalg.norm(centres[nearest].mean(1) - centres, axis=1)
    in_run = (off_middle < 0.2 * gaps[:, 0]) & (gaps[:, 1] < 4 * sizes)
    if in_run.sum() < LEAST_DOTS:
        return set()
    small = sizes < 1.35 * np.median(sizes[in_run])
    larger = ~small & ~in_run & np.array([marker.score >= SURE for marker in markers])
    if larger.sum() < 3:
        return set()
    return {marker for marker, dot in zip(markers, small, strict=True) if dot}
