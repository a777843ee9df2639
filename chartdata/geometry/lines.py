"""A line's value at each tick label and, along a numeric axis, between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from chartdata import numbers
from chartdata.chart import Calibration
from chartdata.evidence import SURE, Evidence, Marker, Spot, Trace
from chartdata.geometry.fit import fit_scale
from chartdata.geometry.line_markers import markers_on
from chartdata.geometry.polyline import Polyline
from chartdata.geometry.slots import Lattice, Slot, pitch_of

SAMPLES = 60  # across a smooth curve


def _span(trace: Trace) -> tuple[float, float]:
    return trace.points[0][0], trace.points[-1][0]


def _through_markers(evidence: Evidence) -> list[Trace]:
    """Where no stroke was found, a doubtful one that joins the markers."""
    area = evidence.data_area
    found = sorted((m.x, m.y) for m in evidence.markers if m.score >= SURE and area.holds(m.x, m.y, m.size))
    if len(found) < 2 or np.diff([x for x, _ in found]).min() < 3:
        return []
    xs = np.arange(found[0][0], found[-1][0] + 1)
    return [Trace(tuple(zip(xs.tolist(), np.interp(xs, *np.transpose(found)).tolist(), strict=True)), 0)]


@dataclass(frozen=True)
class Line:
    """The chart's first line: its unbroken pieces, the markers on it, and the traces that are not part of it."""

    traces: list[Trace]
    pieces: list[Polyline]
    markers: list[Marker]
    others: list[Trace]
    dashed: bool = False

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        own: list[Trace] = []
        others: list[Trace] = []
        height = evidence.text_height
        for trace in evidence.traces or _through_markers(evidence):
            start, end = _span(trace)
            shared = max((min(end, _span(other)[1]) - max(start, _span(other)[0]) for other in own), default=0)
            alike = not own or math.dist(*(bytes.fromhex(t.colour[1:]) for t in (trace, own[0]))) < 90
            (own if alike and shared <= height else others).append(trace)
        if not own:
            return cls([], [], [], [])
        points = np.array([point for trace in own for point in trace.points])
        points = points[np.unique(points[:, 0], return_index=True)[1]]
        steps = np.diff(points[:, 0])
        dashed = bool(len(steps) and np.mean(steps > 1.5 * steps.min()) > 0.02)
        gaps = np.flatnonzero(steps > 3 * height + 4 * own[0].width) + 1
        pieces = [Polyline.through(piece, own[0].width) for piece in np.split(points, gaps) if len(piece) > 3]
        return cls(own, pieces, markers_on(evidence, pieces, own[0].width, dashed), others, dashed)

    @property
    def span(self) -> tuple[float, float]:
        xs = [x for piece in self.pieces for x in piece.span]
        if self.markers:  # the ink ends at a marker's rim
            first, last = self.markers[0], self.markers[-1]
            xs[0] = first.x if first.x - xs[0] < first.size else xs[0]
            xs[-1] = last.x if xs[-1] - last.x < last.size else xs[-1]
        return xs[0], xs[-1]

    def at(self, x: float, reach: float) -> Spot | None:
        """The marker or corner within `reach` of x, else the line's height there. None beyond its ends."""
        marker = min(self.markers, key=lambda marker: abs(marker.x - x), default=None)
        if marker and abs(marker.x - x) < reach + 1:
            return marker
        for piece in self.pieces:
            (start, end), nearest = piece.span, piece.corners[np.abs(piece.corners[:, 0] - x).argmin()]
            if self.dashed and not start < x < end and abs(nearest[0] - x) < reach:  # it can end in a gap
                return Spot(x, piece.continued(x))
            if abs(nearest[0] - x) < reach and not piece.smooth:
                return Spot(*piece.tip_near(x, reach))
            if start - reach < x < end + reach:
                return Spot(x, piece.height(x))
        return None


def numeric_scale(slots: Sequence[Slot], height: float) -> Calibration | None:
    """The scale of an x axis whose labels are all numbers, spaced as such."""
    labelled = [slot for slot in slots if slot.lines]
    says, pixels = [slot.label for slot in labelled], [slot.pixel for slot in labelled]
    for convention in numbers.conventions(says) if len(labelled) > 2 else ():
        values = [number.value if number else math.nan for number in numbers.parse_all(says, convention)]
        fit = fit_scale(pixels, values, [1] * len(values), max(0.4 * height, 0.05 * pitch_of(labelled)))
        if fit and len(fit.inliers) == len(labelled):
            return fit.calibration
    return None


def _with_missed_labels(slots: list[Slot], evidence: Evidence) -> list[Slot]:
    """Even places with no label. Between numbers, which need not be even, only those with a tick."""
    lattice = Lattice.through([slot.pixel for slot in slots]) if len(slots) > 3 else None
    if not lattice:
        return slots
    ticks = np.array([tick.x for tick in evidence.x_ticks if evidence.area.left - 3 < tick.x < evidence.area.right + 3])
    filled = list(slots)
    for before, after in pairwise(slots):
        steps = round((after.pixel - before.pixel) / lattice.pitch)
        for pixel in np.linspace(before.pixel, after.pixel, steps + 1)[1:-1].tolist():
            if not numbers.parse_any(before.label) or np.abs(ticks - pixel).min(initial=math.inf) < lattice.pitch / 5:
                filled.append(Slot(pixel))
    return sorted(filled, key=lambda slot: slot.pixel)


def _align(slots: list[Slot], line: Line, height: float) -> None:
    """A line that runs from the first label to the last says where they point, which slanted labels do not."""
    if len(slots) < 2 or len(line.pieces) != 1:
        return
    slanted = any(text.angle % 90 for slot in slots for text in slot.lines)
    if line.dashed and not slanted:
        return
    places = np.linspace(*line.span, len(slots))
    slips = places - [slot.pixel for slot in slots]
    third, slack = max(len(slots) // 3, 1), (1.0 if slanted else 0.3) * height
    drift = np.median(slips[:third]) - np.median(slips[-third:])
    even = np.percentile(np.abs(slips - np.median(slips)), 85) < slack and abs(drift) < slack
    corners = line.pieces[0].corners[1:-1, 0]
    bends_there = len(corners) > 2 and np.mean(np.abs(corners[:, None] - places).min(1) < 0.4 * height) > 0.8
    if (even and abs(np.median(slips)) < min(0.6 * pitch_of(slots), 2 * slack)) or (
        slanted and bends_there and np.abs(slips).max() < 0.8 * np.diff(places).mean()
    ):
        for slot, place in zip(slots, places.tolist(), strict=True):
            slot.pixel = place


def _between(line: Line, reach: float) -> list[Slot]:
    """Its markers; failing those its corners, or samples if it has none."""
    if line.markers:
        clear = [Spot(*corner) for piece in line.pieces for corner in piece.sharp_corners().tolist()]
        missed = [spot for spot in clear if all(abs(spot.x - marker.x) > 1.2 * marker.size for marker in line.markers)]
        return [Slot(spot.x, spot=spot) for spot in (*line.markers, *missed)]
    slots, step = [], max((line.span[1] - line.span[0]) / SAMPLES, 2 * reach)
    for piece in line.pieces:
        if piece.smooth:
            xs = np.linspace(*piece.span, round((piece.span[1] - piece.span[0]) / step) + 1).tolist()
            slots += [Slot(x, spot=Spot(x, piece.height(x)), origin="sampled") for x in xs]
        else:
            slots += [Slot(x, spot=Spot(x, y)) for x, y in piece.corners.tolist()]
    return slots


def _bend(a: Spot, b: Spot, c: Spot) -> float:
    """How far b lies from the straight line through a and c."""
    return abs((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / max(math.hypot(c.x - a.x, c.y - a.y), 1)


def _without_false_corners(slots: list[Slot]) -> list[Slot]:
    """A slight bend is hard to place, and is often found a little way from the tick that it belongs to."""
    kept = slots[:1]
    for slot, after in pairwise(slots[1:]):
        a, b, c = kept[-1].spot, slot.spot, after.spot
        corner = not slot.lines and slot.origin == "measured" and not isinstance(b, Marker)
        if not (corner and a and b and c and (kept[-1].lines or after.lines) and _bend(a, b, c) < 0.8):
            kept.append(slot)
    return kept + slots[1:][-1:]


def corners_left_out(slots: Sequence[Slot], line: Line, height: float) -> list[Spot]:
    """Along categories only the labelled points are given. These are the clear corners and ends that lie elsewhere."""
    spots = [slot.spot for slot in slots if slot.spot]
    if not spots:
        return []
    xs = np.array([spot.x for spot in spots])
    found = []
    for piece in line.pieces:
        for x, y in piece.corners[[0, -1] if piece.smooth else slice(None)].tolist():
            after = int(np.searchsorted(xs, x))
            beyond = not 0 < after < len(spots)
            if np.abs(xs - x).min() > max(1.2 * height, 0.2 * pitch_of(slots) if slots[1:] else 0) and (
                beyond or _bend(spots[after - 1], Spot(x, y), spots[after]) > 0.4 * height
            ):
                found.append(Spot(x, y))
    return found


def line_slots(evidence: Evidence, slots: list[Slot], line: Line, scale: Calibration | None) -> list[Slot]:
    """`scale` is that of a numeric x axis."""
    if not line.pieces:
        return slots
    height = evidence.text_height
    slots = slots if scale else _with_missed_labels(slots, evidence)
    _align(slots, line, height)
    reach = min(max(0.45 * height, 2.5), 0.3 * pitch_of(slots))
    for slot in slots:
        slot.spot = line.at(slot.pixel, reach)
        if not slot.spot and not scale:  # a category's label need not point exactly at the line's end
            slot.spot = line.at(slot.pixel, min(2 * height, 0.4 * pitch_of(slots)))
        if slot.spot and line.traces[0].score < SURE:
            slot.doubts.add("marks_unsure")
        if slot.spot and slot.spot not in line.markers and any(piece.smooth for piece in line.pieces):
            slot.origin = "sampled"
    between = [extra for extra in _between(line, reach) if all(abs(extra.pixel - s.pixel) > reach + 1 for s in slots)]
    if scale:
        printed = iter(value for _, value in scale.ticks)
        for slot in slots:
            slot.number = next(printed) * scale.multiplier + scale.offset
        for slot in between:
            slot.number = numbers.supported(scale.value(slot.pixel), scale.precision(slot.pixel))
    else:
        between = between if line.markers else []
    return _without_false_corners(sorted(slots + between, key=lambda slot: slot.pixel))
