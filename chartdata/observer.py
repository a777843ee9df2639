"""Runs the four shipped networks on a batch of pictures and gathers what they saw."""

import logging
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import torch

from chartdata.errors import ModelError
from chartdata.evidence import OTHER, SURE, Box, ChartType, Evidence, Text
from chartdata.measure import peaks
from chartdata.measure.crops import cut
from chartdata.measure.maps import Maps
from chartdata.measure.margins import content
from chartdata.measure.text_boxes import text_boxes
from chartdata.models import store
from chartdata.models.donut import Donut
from chartdata.models.efficientdet import PlotAreaDetector, SeriesDetector
from chartdata.models.router import Router

log = logging.getLogger(__name__)

# The series detector is at its best on text and markers of these sizes, in pixels, so it looks again at that scale.
FIRST_SIDE, TEXT_HEIGHT, MARKER_SIZE = 560, 10.0, 10.0
MOST_PIXELS = 3_000_000


@dataclass
class Observer:
    router: Router
    plot_area: PlotAreaDetector
    series: SeriesDetector
    donut: Donut
    fingerprints: dict[str, str]

    @classmethod
    def load(cls, device: torch.device, weights: Path | None = None) -> Self:
        """Takes the networks that `weights` holds, and the shipped ones for the rest."""
        names = [kind.name for kind in (Router, PlotAreaDetector, SeriesDetector, Donut)]
        own = {name: weights / name for name in names if weights and (weights / name).is_dir()}
        if weights and not own:
            raise ModelError(f"{weights} holds no network: it needs a folder named one of {', '.join(names)}")
        if own:
            log.info("using %s from %s", ", ".join(own), weights)
        folders = {name: own.get(name, store.shipped() / name) for name in names}

        def load(kind: type[store.N]) -> store.N:
            return store.read(kind, folders[kind.name]).to(device)

        networks = load(Router), load(PlotAreaDetector), load(SeriesDetector), load(Donut)
        return cls(*networks, {name: store.fingerprint(folder) for name, folder in folders.items()})

    def observe(self, pictures: Sequence[np.ndarray], chart_type: ChartType | None = None) -> list[Evidence]:
        seen = [Evidence(picture.shape[1], picture.shape[0], {OTHER: 1.0}) for picture in pictures]
        windows = {index: window for index, picture in enumerate(pictures) if (window := content(picture))}
        views = {index: np.ascontiguousarray(pictures[index][window]) for index, window in windows.items()}
        if views:
            types = (
                [{str(chart_type): 1.0} for _ in views] if chart_type else self.router.classify(list(views.values()))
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
        scales = [
            min(scale, 4, math.sqrt(MOST_PIXELS * 3 / view.size)) for view, scale in zip(views, wanted, strict=True)
        ]
        far = [index for index, scale in enumerate(scales) if abs(math.log(scale / maps[index].scale)) > 0.18]
        again = self.series.survey([views[index] for index in far], [scales[index] for index in far])
        return list((dict(enumerate(maps)) | dict(zip(far, again, strict=True))).values())

    def _detect(self, views: list[np.ndarray], seen: list[Evidence]) -> None:
        for evidence, boxes in zip(seen, self.plot_area.find(views), strict=True):
            evidence.plot_area, evidence.legend = boxes.get("plot_area"), boxes.get("legend")
        maps = self.series.survey(views, [min(FIRST_SIDE / math.sqrt(view.size / 3), 3) for view in views])
        maps = self._look_again(views, maps, [_scale_for_text(first) for first in maps])
        for view, evidence, found in zip(views, seen, maps, strict=True):
            evidence.texts = text_boxes(found)
            evidence.markers = peaks.markers(found, view)
            for name in ("x_tick", "y_tick", "bar_end", "error_end", "legend_sample"):
                setattr(evidence, f"{name}s", peaks.spots(found, name))
            if evidence.chart_type == "line":
                evidence.line_crossings = peaks.line_crossings(found, evidence.x_ticks)
        closer = self._look_again(views, maps, list(map(_scale_for_markers, seen, maps)))
        for view, evidence, before, found in zip(views, seen, maps, closer, strict=True):
            if found is not before:
                evidence.markers = peaks.markers(found, view)

    def _read(self, views: list[np.ndarray], seen: list[Evidence]) -> None:
        """Steep text is read both ways up. Each role then takes the way that reads better as a whole."""
        greys = [cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in views]
        tries = [
            (index, replace(text, angle=text.angle - math.copysign(180, text.angle)) if turned else text, turned)
            for index, evidence in enumerate(seen)
            for text in evidence.texts
            for turned in ((False, True) if _steep(text) else (False,))
        ]
        readings = self.donut.read([cut(greys[index], text) for index, text, _ in tries])
        merit: dict[tuple[int, str, bool], float] = defaultdict(float)
        for (index, text, turned), (_, confidence) in zip(tries, readings, strict=True):
            if _steep(text):
                merit[index, text.role, turned] += math.log(confidence + 1e-3) - 0.1 * turned
        for evidence in seen:
            evidence.texts = []
        for (index, text, turned), (says, confidence) in zip(tries, readings, strict=True):
            better_turned = merit[index, text.role, True] > merit[index, text.role, False]
            if says and (not _steep(text) or turned == better_turned):
                seen[index].texts.append(replace(text, text=says, confidence=round(confidence, 4)))


def _steep(text: Text) -> bool:
    return abs(text.angle) > 70


def _scale_for_text(maps: Maps) -> float:
    heights = [text.height for text in text_boxes(maps) if text.role.endswith("_label")]
    return TEXT_HEIGHT / statistics.median(heights) if heights else maps.scale * 1.6


def _scale_for_markers(evidence: Evidence, maps: Maps) -> float:
    if evidence.chart_type != "scatter":
        return maps.scale
    sizes = [marker.size for marker in evidence.markers if marker.score >= SURE]
    return min(MARKER_SIZE / statistics.median(sizes), maps.scale * 2.2) if sizes else maps.scale * 2


def _move(evidence: Evidence, right: int, down: int) -> None:
    """From the trimmed view's pixels to the whole picture's."""
    for name, held in vars(evidence).items():
        if isinstance(held, Box):
            setattr(evidence, name, Box(*(round(edge, 2) for edge in np.add(held, (right, down) * 2).tolist())))
        elif isinstance(held, list):
            held[:] = [replace(spot, x=round(spot.x + right, 3), y=round(spot.y + down, 3)) for spot in held]
