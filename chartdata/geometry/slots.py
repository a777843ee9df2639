"""The places along a category axis, in the order drawn, each with what the picture shows there."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from chartdata.evidence import ACROSS, LABEL_ROLE, SURE, Box, Direction, Evidence, Marker, Spot, Text
from chartdata.geometry.labels import aligned_families, positions
from chartdata.geometry.legend import legend_entries
from chartdata.geometry.titles import joined
from chartdata.numbers import CONVENTIONS, parse, parse_any

REACH = 0.3  # how far from its label a lone mark may stand, in pitches


@dataclass
class Slot:
    pixel: float
    lines: list[Text] = field(default_factory=list)  # empty where a label was skipped or missed
    marks: list[Spot] = field(default_factory=list)  # bar ends, dots, or a line's crossings
    printed: list[float] = field(default_factory=list)  # every way to read the values printed here

    @property
    def label(self) -> str:
        return joined(self.lines)

    @property
    def confidence(self) -> float:
        return min((line.confidence for line in self.lines), default=0)

    @property
    def place(self) -> Box | None:
        points = [corner for line in self.lines for corner in line.corners()] + [(m.x, m.y) for m in self.marks]
        return Box.around(points, 3) if points else None


def _label_lines(evidence: Evidence, direction: Direction) -> list[Text]:
    """The largest aligned family of labels, with the further lines of those that are wrapped."""
    lines = evidence.texts_in_role(LABEL_ROLE[direction])
    if not lines:
        return []
    family = max(aligned_families(lines, direction), key=len)
    for line in sorted(lines, key=lambda line: min(math.dist((line.x, line.y), (f.x, f.y)) for f in family)):
        if line not in family and any(_follows(line, member) for member in family):
            family.append(line)
    return family


def _follows(line: Text, other: Text) -> bool:
    """Whether two lines are stacked as closely as those of one wrapped label."""
    along, down = other.offset_of(line)
    return abs(down) < 2.15 * other.height and abs(along) < max(line.width, other.width) / 2 + other.height


def _labelled(evidence: Evidence, direction: Direction) -> list[Slot]:
    lines = _label_lines(evidence, direction)
    if not lines:
        return []
    height = statistics.median(line.height for line in lines)
    places = np.array(positions(evidence, lines, direction))
    side_by_side = direction == "x" and lines[0].angle == 0
    ticks = np.array([tick.along(direction) for tick in evidence.ticks(direction) if tick.score >= SURE / 2])
    if len(ticks) and not side_by_side:  # the lines of a wrapped label lie to either side of its tick
        nearest = ticks[np.abs(places[:, None] - ticks).argmin(1)]
        pitch = np.median(np.diff(np.sort(ticks))) if len(ticks) > 1 else 4 * height
        places = np.where(np.abs(nearest - places) < min(0.45 * pitch, 3.5 * height), nearest, places)
    slots: list[Slot] = []
    for place, line in sorted(zip(places.tolist(), lines, strict=True), key=lambda pair: pair[0]):
        if slots and place - slots[-1].pixel < height * (1.1 if side_by_side else 0.7):
            slots[-1].lines.append(line)
        else:
            slots.append(Slot(place, [line]))
    return _rejoined(slots, direction)


def _rejoined(slots: list[Slot], direction: Direction) -> list[Slot]:
    """Stacked lines that stand much closer than labels usually do are one wrapped label."""
    if len(slots) < 3:
        return slots
    usual, joined_up = np.percentile(np.diff([slot.pixel for slot in slots]), 75), slots[:1]
    for before, slot in pairwise(slots):
        stacked = any(_follows(line, other) for line in slot.lines for other in before.lines)
        if stacked and slot.pixel - before.pixel < 0.45 * usual:
            lines = joined_up[-1].lines + slot.lines
            middle = statistics.mean(line.y for line in lines) if direction == "y" else joined_up[-1].pixel
            joined_up[-1] = Slot(middle, lines)
        else:
            joined_up.append(slot)
    return joined_up


def _pitch(slots: Sequence[Slot]) -> float:
    return statistics.median(b.pixel - a.pixel for a, b in pairwise(slots)) if slots[1:] else float("inf")


def _with_gaps_filled(slots: list[Slot]) -> list[Slot]:
    """Categories are evenly spaced, so a gap of two pitches hides one whose label was missed."""
    pitch, filled = _pitch(slots), slots[:1]
    for before, after in pairwise(slots):
        steps = (after.pixel - before.pixel) / pitch
        if len(slots) > 3 and abs(steps - round(steps)) < 0.15 and steps < 4:
            filled += [Slot(pixel) for pixel in np.linspace(before.pixel, after.pixel, round(steps) + 1)[1:-1].tolist()]
        filled.append(after)
    return filled


def _marks(evidence: Evidence) -> list[Spot]:
    if evidence.chart_type == "line":
        found: Sequence[Spot] = evidence.line_crossings
    else:
        found = evidence.markers if evidence.chart_type == "dot" else evidence.bar_ends
    area = evidence.area
    least = SURE / 2 if evidence.chart_type == "line" else SURE
    return [spot for spot in found if spot.score >= least and area.holds(spot.x, spot.y, 0.06 * area.width)]


def unexplained(evidence: Evidence, slots: Sequence[Slot], direction: Direction) -> list[Spot]:
    """Sure marks in the plot area that belong to no category, or are of another chart type's kind."""
    area = evidence.area
    pitch = _pitch(slots)
    samples = [sample for sample, _ in legend_entries(evidence)]

    def explained(spot: Spot) -> bool:
        own_kind = isinstance(spot, Marker) == (evidence.chart_type in ("line", "dot"))
        at_label = any(abs(spot.along(direction) - slot.pixel) < REACH * pitch for slot in slots)
        in_legend = any(math.dist((spot.x, spot.y), (sample.x, sample.y)) < 8 for sample in samples)
        in_text = any(text.covers(spot) for text in evidence.texts)
        return (own_kind and at_label) or in_legend or in_text

    spots = [spot for spot in (*evidence.markers, *evidence.bar_ends) if spot.score >= SURE]
    return [spot for spot in spots if area.holds(spot.x, spot.y) and not explained(spot)]


def _bins(slots: list[Slot], bars: list[Spot]) -> list[Slot] | None:
    """A histogram's labels stand at the edges of its bars. Each bin takes its left edge's label."""
    bins = [Slot((left.pixel + right.pixel) / 2, left.lines) for left, right in pairwise(slots)]
    if len(bins) < 2 or not all(parse_any(slot.label) for slot in slots):
        return None
    centred = sum(any(abs(bar.x - slot.pixel) < 0.15 * _pitch(slots) for slot in bins) for bar in bars)
    return bins if centred >= max(0.8 * len(bars), 2) else None


def category_slots(evidence: Evidence, direction: Direction, series: int) -> tuple[list[Slot], list[str]]:
    """The slots, and a histogram's bin edges (empty for any other chart)."""
    slots, marks, edges = _labelled(evidence, direction), _marks(evidence), []
    if evidence.chart_type == "vertical_bar" and (bins := _bins(slots, marks)):
        slots, edges = bins, [slot.label for slot in slots]
    slots = _with_gaps_filled(slots)
    if not slots:
        return [], []
    reach = min(_pitch(slots) * (0.5 if series > 1 else REACH), max(evidence.width, evidence.height) / 4)
    apart = {"line": 0.03, "dot": 0.0}.get(str(evidence.chart_type), 0.01) * evidence.height
    for mark in sorted(marks, key=lambda mark: -mark.score):
        slot = min(slots, key=lambda slot: abs(slot.pixel - mark.along(direction)))
        if abs(slot.pixel - mark.along(direction)) < reach:
            level = mark.along(ACROSS[direction])
            # A wide bar's end, or a line near two ticks, can be found twice.
            if not any(abs(level - other.along(ACROSS[direction])) < apart for other in slot.marks):
                slot.marks.append(mark)
        elif series == 1 and mark in evidence.bar_ends and mark.score > 0.6 and not edges:
            slots.append(Slot(mark.along(direction), marks=[mark]))  # a bar whose label the axis skips
    for text in evidence.texts_in_role("value"):
        slot = min(slots, key=lambda slot: abs(slot.pixel - text.along(direction)))
        slot.printed += [number.value for convention in CONVENTIONS if (number := parse(text.text, convention))]
    return sorted(slots, key=lambda slot: slot.pixel), edges
