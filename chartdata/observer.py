"""Runs the four small networks on a batch of pictures and gathers what they saw."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from chartdata.evidence import OTHER, SURE, Box, ChartType, Direction, Evidence, Ink, Marker
from chartdata.geometry.legend import legend_entries
from chartdata.measure import peaks
from chartdata.measure.findings import find_lettering, find_marks
from chartdata.measure.fusion import fused
from chartdata.measure.maps import Maps
from chartdata.measure.margins import content
from chartdata.measure.text_boxes import text_boxes
from chartdata.models.detections import likeliest, marker_spots
from chartdata.models.networks import Networks
from chartdata.models.tesseract import Tesseract
from chartdata.reader import read_texts, second_opinion

# The series detector is at its best on things of these sizes, in pixels, so it looks again at that scale.
FIRST_SIDE, TEXT_HEIGHT, MARKER_SIZE, BAR_PITCH = 560, 10.0, 10.0, 50.0
CLOSER = 1.3  # a thorough observer's further look at a scatter plot
MOST_PIXELS = 3_000_000


@dataclass
class Observer:
    networks: Networks
    thorough: bool = False
    tesseract: Tesseract | None = None

    def observe(
        self, pictures: Sequence[np.ndarray], chart_type: ChartType | None = None, panel: Box | None = None
    ) -> list[Evidence]:
        """Looks only at `panel`, if one is given. Positions are always those of the whole picture."""
        seen = [Evidence(picture.shape[1], picture.shape[0], {OTHER: 1.0}) for picture in pictures]
        windows = {index: window for index, picture in enumerate(pictures) if (window := content(picture, panel))}
        views = {index: np.ascontiguousarray(pictures[index][window]) for index, window in windows.items()}
        if views:
            types = (
                [{str(chart_type): 1.0} for _ in views]
                if chart_type
                else self.networks.router.classify(list(views.values()))
            )
            for index, scores in zip(views, types, strict=True):
                seen[index].type_scores = {name: round(score, 4) for name, score in scores.items()}
        if charts := [index for index in views if seen[index].chart_type]:
            self._detect([views[index] for index in charts], [seen[index] for index in charts])
            self._read([views[index] for index in charts], [seen[index] for index in charts])
        for index in charts:
            _move(seen[index], windows[index][1].start, windows[index][0].start)
        return seen

    def _look_again(self, views: list[np.ndarray], maps: list[Maps], wanted: list[float]) -> list[Maps]:
        """New maps for the pictures whose wanted scale is far from the one that they were seen at."""
        scales = list(map(_affordable, views, wanted))
        far = [index for index, scale in enumerate(scales) if abs(math.log(scale / maps[index].scale)) > 0.18]
        again = self.networks.series.survey([views[index] for index in far], [scales[index] for index in far])
        return list((dict(enumerate(maps)) | dict(zip(far, again, strict=True))).values())

    def _detect(self, views: list[np.ndarray], seen: list[Evidence]) -> None:
        detector = self.networks.plot_area
        for evidence, boxes in zip(seen, detector.detect(views), strict=True):
            evidence.plot_area, evidence.legend = (likeliest(boxes, detector, name) for name in ("plot_area", "legend"))
        maps = self.networks.series.survey(views, [min(FIRST_SIDE / math.sqrt(view.size / 3), 3) for view in views])
        maps = self._look_again(views, maps, [_scale_for_text(first) for first in maps])
        for view, evidence, found in zip(views, seen, maps, strict=True):
            find_lettering(view, evidence, found)
        others = self._look_again(views, maps, list(map(_scale_for_marks, views, seen, maps)))
        for view, evidence, found, other in zip(views, seen, maps, others, strict=True):
            if self.thorough and evidence.chart_type == "scatter":
                other = fused([other, *self.networks.series.survey([view], [_affordable(view, other.scale * CLOSER)])])
            scatter = evidence.chart_type == "scatter"
            evidence.markers = self._points(view, other) if scatter else peaks.markers(found, view)
            find_marks(view, evidence, found, other, [entry.sample for entry in legend_entries(evidence)])

    def _points(self, view: np.ndarray, maps: Maps) -> list[Marker]:
        """A scatter plot's markers. A box head says where they are, and the dense one what they look like."""
        if not (detector := self.networks.markers):
            return peaks.rescored(peaks.markers(maps, view), self.networks.series.threshold)
        spots = peaks.rescored(marker_spots(detector.detect([view])[0], detector.labels), detector.threshold)
        return [peaks.marker_at(spot, maps, view) for spot in spots]

    def _read(self, views: list[np.ndarray], seen: list[Evidence]) -> None:
        greys = [cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in views]
        read = read_texts(self.networks.donut, greys, [evidence.texts for evidence in seen])
        for evidence, grey, texts in zip(seen, greys, read, strict=True):
            evidence.texts = second_opinion(self.tesseract, grey, texts) if self.tesseract else texts


def _affordable(view: np.ndarray, scale: float) -> float:
    return min(scale, 4, math.sqrt(MOST_PIXELS * 3 / view.size))


def _scale_for_text(maps: Maps) -> float:
    heights = [text.height for text in text_boxes(maps) if text.role.endswith("_label")]
    return TEXT_HEIGHT / statistics.median(heights) if heights else maps.scale * 1.6


def _scale_for_marks(view: np.ndarray, evidence: Evidence, maps: Maps) -> float:
    """Closer for small markers. Further off for wide bars, whose middles cannot be judged from close by."""
    if evidence.chart_type == "scatter":
        sizes = [marker.size for marker in peaks.markers(maps, view) if marker.score >= SURE]
        return min(MARKER_SIZE / statistics.median(sizes), maps.scale * 2.2) if sizes else maps.scale * 2
    if evidence.chart_type not in ("vertical_bar", "horizontal_bar"):
        return maps.scale
    along: Direction = "y" if evidence.chart_type == "horizontal_bar" else "x"
    (start, end), count = evidence.area.span(along), sum(tick.score >= SURE for tick in evidence.ticks(along))
    return min(max(BAR_PITCH * max(count, 2) / max(end - start, 1), 0.25 * maps.scale), 0.7 * maps.scale)


def _move(evidence: Evidence, right: int, down: int) -> None:
    """From the trimmed view's pixels to the whole picture's."""
    for name, held in vars(evidence).items():
        if isinstance(held, Box):
            setattr(evidence, name, Box(*(round(edge, 2) for edge in np.add(held, (right, down) * 2).tolist())))
        elif isinstance(held, Ink):
            evidence.ink = replace(held, left=held.left + right, top=held.top + down)
        elif name == "traces":
            held[:] = [
                replace(trace, points=tuple((round(x + right, 2), round(y + down, 2)) for x, y in trace.points))
                for trace in held
            ]
        elif isinstance(held, list):
            held[:] = [replace(spot, x=round(spot.x + right, 3), y=round(spot.y + down, 3)) for spot in held]
    evidence.whiskers = [
        replace(tip, root=(round(tip.root[0] + right, 3), round(tip.root[1] + down, 3))) for tip in evidence.whiskers
    ]
