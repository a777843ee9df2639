"""From one observed picture to its charts: it may hold several panels, or be of another type than it looked."""

from dataclasses import replace

import numpy as np

from chartdata.chart import Chart, Source
from chartdata.evidence import CHART_TYPES, Box, ChartType, Evidence
from chartdata.geometry.fitted import markers_are_the_data
from chartdata.geometry.panels import split, with_shared
from chartdata.geometry.reading import read
from chartdata.measure.gutters import Gutters
from chartdata.observer import Observer


def _doubt(chart: Chart) -> tuple[bool, bool, int]:
    return not chart.marks, any(issue.code == "unexplained_ink" for issue in chart.issues), len(chart.issues)


class Figure:
    def __init__(self, observer: Observer, picture: np.ndarray, whole: Evidence, known_type: ChartType | None) -> None:
        self.observer, self.picture, self.whole, self.known_type = observer, picture, whole, known_type

    def _observe(self, panel: Box | None, chart_type: ChartType | None) -> Evidence:
        (evidence,) = self.observer.observe([self.picture], chart_type, panel)
        return with_shared(evidence, self.whole) if panel else evidence

    def _read(self, evidence: Evidence, panel: Box | None) -> Chart:
        """Where the router is torn between two types, both are read, and the one with fewer doubts is kept."""
        scores = evidence.type_scores
        if not self.known_type and evidence.chart_type == "line" and markers_are_the_data(evidence):
            pooled = scores | {"scatter": round(scores["scatter"] + scores["line"], 4), "line": 0}
            if (points := read(replace(self._observe(panel, "scatter"), type_scores=pooled))).marks:
                return points
        chart = read(evidence)
        second = next((kind for kind in CHART_TYPES if kind in sorted(scores, key=scores.__getitem__)[-2:-1]), None)
        if not second or not any(issue.code == "type_unsure" for issue in chart.issues):
            return chart
        other = replace(self._observe(panel, second), type_scores=scores, tried_type=second)
        if second == "line" and evidence.chart_type == "scatter" and markers_are_the_data(other):
            return read(replace(evidence, tried_type="scatter"))
        first, rival = read(replace(evidence, tried_type=evidence.chart_type)), read(other)
        return chart if _doubt(first) == _doubt(rival) else min(first, rival, key=_doubt)

    def charts(self) -> list[Chart]:
        """As measured. The source of each of several panels has its box."""
        whole, everything = self.whole, Box(0, 0, self.whole.width, self.whole.height)
        panels = split(whole, everything, Gutters(self.picture, whole)) if whole.chart_type else []
        if not panels[1:]:
            return [self._read(whole, None)]
        return [replace(self._read(self._observe(box, self.known_type), box), source=Source(box=box)) for box in panels]
