"""What a bar, line or dot chart shows beyond the series that were read."""

from collections.abc import Sequence

from chartdata.chart import Issue
from chartdata.evidence import SURE, BarEnd, Box, Evidence, place_of
from chartdata.geometry.bars import bar_box
from chartdata.geometry.coverage import Blot, Coverage
from chartdata.geometry.dots import dots_of
from chartdata.geometry.doubts import issue
from chartdata.geometry.drawn import Measured
from chartdata.geometry.fitted import off_the_lines, plotted_markers


def _could_be_data(blot: Blot, height: float) -> bool:
    """Something solid, or a long stroke that is neither level nor upright. `height` is the text's."""
    short, long = sorted((blot.box.width, blot.box.height))
    return (blot.thickness > 0.5 * height and blot.area > 0.5 * height**2) or (
        short > 1.5 * height and long > 5 * height
    )


def _hollow(box: Box, coverage: Coverage, axis: int) -> bool:
    """A bar whose ink does not reach its foot."""
    inked = coverage.inside(Box.enclosing([box], 2)).max(axis, initial=0)
    return bool(len(inked) * coverage.ink.cell > 3 * coverage.evidence.text_height and inked.mean() < 0.55)


def unexplained(evidence: Evidence, series: Sequence[Measured]) -> list[Issue]:
    if not evidence.ink:
        return []
    coverage, height, places = Coverage(evidence, evidence.ink), evidence.text_height, []
    for found in series:
        for slot in found.slots:
            if isinstance(slot.spot, BarEnd):
                box = bar_box(slot.spot, found.along, slot.foot or found.base or 0)
                coverage.explain_box(box, 0.4 * height)
                places += [box] * _hollow(box, coverage, int(found.along == "x"))
        if found.line:
            for trace in found.line.traces:
                coverage.explain_path(trace.points, trace.width + 0.9 * height)
            coverage.explain_markers(found.line.markers)
    if evidence.chart_type == "line":
        lines = [found.line for found in series if found.line]
        strays = off_the_lines([m for m in plotted_markers(evidence) if m.score > SURE + 0.05], lines) if lines else []
        places += [place_of(strays)] if strays[1:] else []  # they may be the data, and the line only a fit
    if evidence.chart_type == "dot":
        coverage.explain_markers(dots_of(evidence))
    places += [blot.box for blot in coverage.blots() if _could_be_data(blot, height)]
    return [issue("unexplained_ink", Box.enclosing(places))] if places else []
