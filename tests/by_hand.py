"""Evidence built by hand: a 500 x 400 picture whose plot area runs from (60, 40) to (460, 340)."""

import numpy as np

from chartdata.evidence import Box, Decoded, Evidence, Marker, Spot, Text

AREA = Box(60, 40, 460, 340)


def text(says, x, y, role="other", **changes):
    return Text(x, y, **{"width": 7 * len(says), "height": 10, "role": role, "text": says} | changes)


def blank(kind="scatter"):
    return Evidence(500, 400, {kind: 1.0}, AREA)


def with_x(evidence, labels, pixels=None, ticks=True, row=355):
    for says, x in zip(labels, pixels or np.linspace(60, 460, len(labels)).tolist(), strict=True):
        evidence.texts.append(text(says, x, row, "x_label"))
        evidence.x_ticks += [Spot(x, 340 if row > 200 else 40)] * ticks
    return evidence


def with_y(evidence, labels, pixels=None, ticks=True, right=False):
    for says, y in zip(labels, pixels or np.linspace(340, 40, len(labels)).tolist(), strict=True):
        half = 3.5 * len(says)
        evidence.texts.append(text(says, 468 + half if right else 52 - half, y, "y_label"))
        evidence.y_ticks += [Spot(460 if right else 60, y)] * ticks
    return evidence


def scatter(points=((160, 265), (360, 115)), x=("0", "1", "2", "3", "4"), y=("0", "10", "20", "30", "40")):
    evidence = with_y(with_x(blank(), x), y)
    evidence.markers = [Marker(*point) for point in points]
    return evidence


def bars(table, labels=("Ash", "Birch", "Cedar", "Oak"), values=(10, 20, 30, 15), ending="complete"):
    """Vertical bars on an axis from 0 to 40, with what Matcha wrote. Rows of `table` end in a semicolon."""
    pixels = [60 + 400 * (index + 0.5) / len(labels) for index in range(len(labels))]
    evidence = with_y(with_x(blank("vertical_bar"), labels, pixels), ("0", "10", "20", "30", "40"))
    evidence.bar_ends = [Spot(x, 340 - 7.5 * value) for x, value in zip(pixels, values, strict=False)]
    evidence.decoded = Decoded(table.replace(";", "<0x0A>"), ending)
    return evidence


def pairs(chart):
    return [(mark.x, mark.y) for mark in chart.marks]


def codes(chart):
    return {issue.code for issue in chart.issues}
