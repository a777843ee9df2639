"""Whether a scatter plot's points are all there is to it."""

import statistics
from collections.abc import Iterator, Sequence

from scipy.spatial import KDTree

from chartdata.chart import Issue
from chartdata.evidence import SURE, Box, Evidence, Marker, place_of
from chartdata.geometry.coverage import Coverage
from chartdata.geometry.dotted import misfits
from chartdata.geometry.doubts import issue

CROWDED = 0.2  # where this share of the markers touch, some are likely to be hidden altogether
FEW = 10  # among so few points, one false one spoils the table


def _against_the_ink(evidence: Evidence, points: Sequence[Marker], size: float) -> tuple[list[Marker], list[Box]]:
    """Faint points that the ink does not bear out, and marker-sized ink that no point explains."""
    faint = [point for point in points if point.score < SURE + 0.1]
    if not evidence.ink:
        return faint, []
    coverage = Coverage(evidence, evidence.ink)
    inked = {p: coverage.inside(Box.around([(p.x, p.y)], 0.55 * p.size)).sum() * evidence.ink.cell**2 for p in points}
    usual = max(statistics.median(inked.values()), 4)
    coverage.explain_markers(points, 0.65)
    for trace in evidence.traces:
        coverage.explain_path(trace.points, min(trace.width, 0.4 * size) + 2.5)
    # A fitted curve, an arrow or a bracket is long and thin, and is not data.
    blots = [
        blot.box
        for blot in coverage.blots()
        if blot.area > 0.4 * usual
        and blot.breadth > max(0.35 * size, 1.25 * blot.thickness * (blot.thickness < 0.35 * size) + 1)
        and (max(blot.box.width, blot.box.height) < 2.5 * size or blot.thickness > max(0.6 * size, 4))
    ]
    least = SURE if len(points) < FEW else 0.75 * SURE
    return [point for point in faint if point.score < least or inked[point] < 0.4 * usual], blots


def _like_a_key(evidence: Evidence, points: Sequence[Marker], field: Box) -> Iterator[Marker]:
    """A lone legend entry in gnuplot's manner is a word near the plot's top or foot, and then a marker."""
    for text in evidence.texts:
        near_the_edge = 0 < min(text.y - field.top, field.bottom - text.y) < 3 * text.height
        if near_the_edge and field.holds(text.x, text.y) and not text.angle and text.text[:2].isalpha():
            level = (point for point in points if abs(point.y - text.y) < 0.3 * text.height)
            yield from (point for point in level if 2 < (point.x - text.bounds().right) / text.height < 4)


def point_doubts(evidence: Evidence, points: list[Marker], set_aside: list[Marker], field: Box) -> Iterator[Issue]:
    size = statistics.median(point.size for point in points)
    faint, blots = _against_the_ink(evidence, points, size)
    if unsure := {*faint, *set_aside, *misfits(points, field), *_like_a_key(evidence, points, field)}:
        sentence = f"Faint or unclear marks ({len(unsure)}) may or may not be points."
        yield Issue("points_unsure", sentence, place_of(unsure))
    if blots:
        yield issue("unexplained_ink", Box.enclosing(blots))
    centres = [(point.x, point.y) for point in points]
    tree = KDTree(centres)
    gaps = tree.query(centres, k=2)[0][:, 1]
    touching = [point for point, gap in zip(points, gaps, strict=True) if gap < 1.1 * size]
    if len(touching) > max(2, CROWDED * len(points)):
        yield Issue("points_overlap", "Markers overlap, so some points may be hidden.", place_of(touching))
