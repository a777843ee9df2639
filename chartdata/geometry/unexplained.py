"""What a bar, line or dot chart shows beyond the one series that was read."""

import math
from collections.abc import Iterator, Sequence

from chartdata.chart import Issue
from chartdata.evidence import ACROSS, SURE, BarEnd, Box, Direction, Evidence, Spot, place_of
from chartdata.geometry.bars import bar_box
from chartdata.geometry.coverage import Blot, Coverage
from chartdata.geometry.dots import dots_of
from chartdata.geometry.doubts import issue
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.lines import Line
from chartdata.geometry.slots import Slot


def _could_be_data(blot: Blot, height: float) -> bool:
    """Something solid, or a long stroke that is neither level nor upright. `height` is the text's."""
    short, long = sorted((blot.box.width, blot.box.height))
    return (blot.thickness > 0.5 * height and blot.area > 0.5 * height**2) or (
        short > 1.5 * height and long > 5 * height
    )


def _whiskers(evidence: Evidence, slots: Sequence[Slot], along: Direction, base: float) -> list[Spot]:
    """The ends of error bars, or else the bars from whose middles a stem leads some way on."""
    area, across, height = evidence.data_area, ACROSS[along], evidence.text_height
    found = [end for end in evidence.error_ends if end.score >= SURE and area.holds(end.x, end.y, 5)]
    if not evidence.ink:
        return found
    coverage, stems = Coverage(evidence, evidence.ink), []
    for end in (slot.spot for slot in slots if isinstance(slot.spot, BarEnd)):
        level = end.along(across)
        outwards = math.copysign(height, level - base)
        reach = area.span(across)[outwards > 0] - level

        def inked(start: float, stop: float, end: BarEnd = end, level: float = level) -> float:
            corners = [(end.along(along) - 4, level + start), (end.along(along) + 4, level + stop)]
            cells = coverage.unexplained_in(Box.around(corners if along == "x" else [c[::-1] for c in corners]))
            thin = cells.mean() < 0.8 if cells.size else False
            return float(cells.any(1 if along == "x" else 0).mean()) if thin else 0

        a_grid_line = reach / outwards < 3 or inked(0.7 * reach, 0.95 * reach) > 0.2
        if inked(0.25 * outwards, 0.8 * outwards) == 1 and not a_grid_line:
            stems.append(end)
    return max(found, list[Spot](stems), key=len)


def _ink(evidence: Evidence, slots: Sequence[Slot], along: Direction, base: float, line: Line | None) -> list[Box]:
    """The places of ink that no mark explains, and of bars whose ink does not reach their baseline."""
    if not evidence.ink:
        return []
    coverage, height, places = Coverage(evidence, evidence.ink), evidence.text_height, []
    for end in (slot.spot for slot in slots if isinstance(slot.spot, BarEnd)):
        box = bar_box(end, along, base)
        coverage.explain_box(box, 0.4 * height)
        inked = coverage.inside(Box.enclosing([box], 2)).max(1 if along == "x" else 0, initial=0)
        if len(inked) * evidence.ink.cell > 3 * height and inked.mean() < 0.55:
            places.append(box)
    if line:
        for trace in line.traces:
            coverage.explain_path(trace.points, trace.width + 0.9 * height)
        coverage.explain_markers(line.markers)
    elif evidence.chart_type == "dot":
        coverage.explain_markers(dots_of(evidence))
    return places + [blot.box for blot in coverage.blots() if _could_be_data(blot, height)]


def unexplained(
    evidence: Evidence, slots: Sequence[Slot], along: Direction, base: float, line: Line | None
) -> Iterator[Issue]:
    area = evidence.data_area
    others = [t for t in (line.others if line else []) if math.dist(t.points[0], t.points[-1]) > 0.12 * area.width]
    if legend_entries(evidence)[1:] or others:
        yield issue("several_series", Box.around(others[0].points) if others else evidence.legend)
    if len(whiskers := _whiskers(evidence, slots, along, base)) >= max(2, len(slots) / 3):
        yield issue("error_bars", place_of(whiskers))
    if places := _ink(evidence, slots, along, base, line):
        yield issue("unexplained_ink", Box.enclosing(places))
