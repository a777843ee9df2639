"""Measures bars, lines and dots well enough to check a value against them."""

import math
from dataclasses import dataclass

from chartdata.chart import Axis, Calibration, Mark
from chartdata.evidence import Direction, Evidence
from chartdata.geometry.fit import fit_scale
from chartdata.geometry.slots import Slot
from chartdata.numbers import supported

AGREEMENT = 0.012  # of the value axis's length, or of a line's own rise


@dataclass
class Gauge:
    """Compares Matcha's values with the marks, in pixels, so that log and truncated axes are judged fairly."""

    evidence: Evidence
    direction: Direction
    scale: Calibration | None
    tolerance: float

    @classmethod
    def of(cls, evidence: Evidence, direction: Direction, axis: Axis, slots: list[Slot]) -> "Gauge":
        pixels = [slot.marks[0].along(direction) for slot in slots if slot.marks]
        if axis.calibration and evidence.chart_type != "line":
            pixels = [pixel for pixel, _ in axis.calibration.ticks]
        reach = max(pixels) - min(pixels) if pixels else 0
        return cls(evidence, direction, axis.calibration, max(AGREEMENT * reach, evidence.height / 300))

    def measure(self, slot: Slot) -> tuple[float, float] | None:
        """The value and its precision."""
        if self.evidence.chart_type == "dot":
            return float(len(slot.marks)), 0.0
        if not (self.scale and slot.marks):
            return None
        pixel = slot.marks[0].along(self.direction)
        precision = self.scale.precision(pixel)
        return supported(self.scale.value(pixel), precision), float(f"{precision:.2g}")

    def miss(self, slot: Slot, value: float) -> float | None:
        """How far a value is from the slot's mark, in tolerances."""
        if self.evidence.chart_type == "dot":
            return 0 if value == len(slot.marks) else math.inf
        if not (self.scale and slot.marks):
            return None
        return abs(self.scale.pixel(value) - slot.marks[0].along(self.direction)) / self.tolerance

    def out_of_proportion(self, marks: list[Mark]) -> bool:
        """With no axis to measure against, the values must at least fit one scale."""
        along = self.direction == "x"
        placed = [(mark.pixel[not along], float(mark.x if along else mark.y)) for mark in marks if mark.pixel]
        if self.scale or self.evidence.chart_type == "dot" or len({value for _, value in placed}) < 2:
            return False
        pixels, values = zip(*placed, strict=True)
        fit = fit_scale(pixels, values, [1] * len(placed), 3 * self.tolerance)
        return bool(fit and (len(fit.inliers) < len(placed) or (fit.calibration.slope > 0) != along))
