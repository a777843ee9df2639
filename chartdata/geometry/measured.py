"""A bar, line or dot chart as the picture alone gives it."""

from dataclasses import dataclass, field, replace

from chartdata import numbers
from chartdata.chart import Axis, Calibration, Issue
from chartdata.evidence import ACROSS, LABEL_ROLE, SURE, Box, Direction, Evidence, place_of
from chartdata.geometry import printed
from chartdata.geometry.axes import end_note, numeric_axis
from chartdata.geometry.bars import bar_slots, baseline, measure_bars
from chartdata.geometry.dots import dot_slots, dots_of
from chartdata.geometry.doubts import issue
from chartdata.geometry.label_lines import with_values_told_apart
from chartdata.geometry.lines import Line, corners_left_out, line_slots, numeric_scale
from chartdata.geometry.progression import mend
from chartdata.geometry.slots import Slot, labelled_slots
from chartdata.geometry.titles import axis_title
from chartdata.geometry.unexplained import unexplained

LEAST_RISE = 50  # pixels; one pixel is then 2% of the range
LEGIBLE = 0.6  # the reader's confidence in a line of a label


@dataclass
class Measured:
    along: Direction
    slots: list[Slot]
    category_axis: Axis
    value_axis: Axis
    axis_issues: list[Issue]  # of the value axis: they matter only to values that rest on it
    issues: list[Issue] = field(default_factory=list)
    edges: list[str] = field(default_factory=list)
    base: float | None = None  # where bars start
    colour: str | None = None


def _value_axis(evidence: Evidence, across: Direction) -> tuple[Axis, list[Issue]]:
    spots = dots_of(evidence) if evidence.chart_type == "dot" else evidence.bar_ends
    pixels = [spot.along(across) for spot in spots if spot.score >= SURE]
    return numeric_axis(evidence, across, pixels + [y for trace in evidence.traces[:1] for _, y in trace.points])


def _read_line(evidence: Evidence, found: Measured, line: Line) -> None:
    slots = labelled_slots(evidence, "x")
    mend(slots)
    if scale := numeric_scale(slots, evidence.text_height):
        scale, issues = end_note(evidence, "x", scale, [text for slot in slots for text in slot.lines])
        found.category_axis.scale, found.category_axis.calibration = scale.scale, scale
        found.issues += issues
        for slot in slots:
            slot.confidence = 1  # they all fit one scale
    found.slots = line_slots(evidence, slots, line, scale)
    if not scale and (corners := corners_left_out(found.slots, line, evidence.text_height)):
        found.issues.append(issue("marks_between_labels", place_of(corners)))
    found.colour = line.traces[0].colour if line.traces else None


def _scaled_edges(evidence: Evidence, found: Measured) -> list[Issue]:
    """A histogram's edges are given as printed, so a multiplier at their axis's end is for a person to apply."""
    labels = evidence.texts_in_role("x_label")
    if not (found.edges and labels):
        return []
    plain = Calibration("linear", 1, 0, ())
    scaled, issues = end_note(
        evidence, "x", plain, [label for label in labels if not numbers.parse_offset(label.text)] or labels
    )
    return issues + [issue("multiplier_unsure", evidence.plot_area)] * (scaled != plain)


def _measure(found: Measured) -> None:
    if not (scale := found.value_axis.calibration):
        return
    if found.base is not None:
        measure_bars(found.slots, found.along, found.base, scale)
        return
    for slot in found.slots:
        if slot.spot:
            slot.measure(scale, slot.spot.y)


def _read_values(evidence: Evidence, found: Measured) -> None:
    across, slots = ACROSS[found.along], found.slots
    printed.attach(evidence, slots, found.along, found.base)
    if not found.value_axis.calibration and (
        scale := printed.printed_scale(slots, across, found.base, evidence.text_height)
    ):
        found.value_axis.scale, found.value_axis.calibration, found.axis_issues = scale.scale, scale, []
        if numbers.ambiguous([slot.printed.text for slot in slots if slot.printed]):
            found.issues.append(issue("ambiguous_numbers", evidence.plot_area))
    _measure(found)
    printed.prefer_printed(slots, across, found.value_axis.calibration, found.base)


def _doubt_rows(evidence: Evidence, found: Measured) -> None:
    marked = [slot.pixel for slot in found.slots if slot.spot]
    all_printed = all(slot.printed for slot in found.slots if slot.spot and slot.spot.score)
    for slot in found.slots:
        if not slot.lines and slot.number is None and not found.edges:
            slot.doubts.add("unlabelled_marks")
        elif slot.lines and slot.confidence < LEGIBLE:
            slot.doubts.add("labels_unsure")
        if slot.origin == "printed" or evidence.chart_type == "dot":
            continue
        if not slot.spot:
            if found.base is not None or min(marked, default=0) < slot.pixel < max(marked, default=0):
                slot.doubts.add("missing_marks")
        elif not slot.spot.score and not found.edges:
            if all_printed and len(marked) > 1:  # a bar of no height would have had its 0
                slot.spot = slot.value = None
            slot.doubts.add("empty_bars" if slot.spot else "missing_marks")
        elif 0 < slot.spot.score < SURE:
            slot.doubts.add("marks_unsure")


def _too_small(found: Measured) -> list[Issue]:
    """A line that is not level, but rises so little that a pixel is a large share of its range."""
    scale, spots = found.value_axis.calibration, [slot.spot for slot in found.slots if slot.spot]
    if not scale or not spots or all(slot.origin == "printed" for slot in found.slots if slot.spot):
        return []
    rise = max(spot.y for spot in spots) - min(spot.y for spot in spots)
    return [issue("low_resolution", place_of(spots))] if 1.5 < rise < LEAST_RISE else []


def _unused_labels(evidence: Evidence, found: Measured) -> list[Issue]:
    """A second tier of labels, such as years under quarters. One alone is more likely the axis's title."""
    used = [line for slot in found.slots for line in slot.lines]
    if not used:
        return [] if found.edges else [issue("no_axis_labels", evidence.plot_area)]
    (low, high), across = evidence.area.span(found.along), ACROSS[found.along]
    near, far = Box.around(corner for line in used for corner in line.corners()).span(across)
    spare = [
        text
        for text in evidence.texts_in_role(LABEL_ROLE[found.along])
        if text not in used and text.confidence > LEGIBLE and low < text.along(found.along) < high
        if near - 5 * text.height < text.along(across) < far + 5 * text.height
    ]
    place = Box.around(corner for text in spare for corner in text.corners()) if spare else None
    return [issue("unused_labels", place)] if spare[1:] and not found.edges else []


def _title(evidence: Evidence, found: Measured) -> str:
    """The detector can take a label's last line for the axis's title, and the title for a label."""
    used = {text for slot in found.slots for text in slot.lines}
    spare = [text for text in evidence.texts if text not in used]
    lone = [text.text for text in spare if text.role == "x_label" and found.along == "x" and not found.edges]
    return axis_title(replace(evidence, texts=spare), found.along) or (lone[0] if len(lone) == 1 else "")


def measure(evidence: Evidence) -> Measured:
    along: Direction = "y" if evidence.chart_type == "horizontal_bar" else "x"
    evidence = with_values_told_apart(evidence, along)
    value_axis, axis_issues = _value_axis(evidence, ACROSS[along])
    found = Measured(along, [], Axis(scale="category"), value_axis, axis_issues)
    line = Line.of(evidence) if evidence.chart_type == "line" else None
    if line:
        _read_line(evidence, found, line)
    elif evidence.chart_type == "dot":
        found.slots = dot_slots(evidence, value_axis.calibration)
        found.axis_issues = [doubt for doubt in axis_issues if doubt.code in ("second_axis", "ticks_disagree")]
        found.value_axis = replace(value_axis, scale=value_axis.scale or "linear")
    else:
        found.base = baseline(evidence, along, value_axis.calibration)
        found.slots, found.edges = bar_slots(evidence, along, found.base)
        found.issues += _scaled_edges(evidence, found)
    if not found.category_axis.calibration and not found.edges:
        mend(found.slots)
    if evidence.chart_type != "dot":
        _read_values(evidence, found)
    _doubt_rows(evidence, found)
    found.issues += _too_small(found) if line else []
    found.category_axis.title = _title(evidence, found)
    found.issues += [
        *_unused_labels(evidence, found),
        *unexplained(evidence, found.slots, along, found.base or 0, line),
    ]
    return found
