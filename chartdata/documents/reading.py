"""All that one page of a PDF yields."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from chartdata.chart import Chart, Region, Source
from chartdata.documents.captions import TABLE, caption_of, captions
from chartdata.documents.finder import Find, proposed, region_of, snapped
from chartdata.documents.leaf import Leaf
from chartdata.documents.order import reading_order
from chartdata.evidence import SURE, Box, Text
from chartdata.models.detections import Detector

# From a picture, its exact text and a test for what is worth keeping, to its charts.
Reading = Callable[[np.ndarray, Sequence[Text], Callable[[Chart], bool]], list[Chart]]
CAPTION_REACH = 14  # capitals


def is_a_chart(chart: Chart, score: float) -> bool:
    """The less sure the page detector was, the more the chart must show for itself."""
    if not (chart.chart_type and chart.evidence):
        return False
    scaled = sum(len(axis.calibration.ticks) > 2 for axis in chart.axes.values() if axis.calibration)
    named = sum(map(bool, chart.label_axis.labels)) > 1
    labels = sum(text.role.endswith("_label") for text in chart.evidence.texts)
    if score >= 0.6:
        return bool(scaled or labels > 3 or (chart.marks and named))
    counted = chart.chart_type == "dot" and named
    return len(chart.marks) > 1 and bool(scaled or counted) and (score >= SURE or scaled + named + counted > 1)


def _placed(chart: Chart, region: Region) -> Chart:
    panel = chart.evidence and chart.evidence.panel
    box = region.on_page(panel).within(region.box) if panel else region.box
    return replace(chart, source=Source(box=Box(*(round(edge, 1) for edge in box)), region=region))


def _around(leaf: Leaf, boxes: Sequence[Box]) -> list[Text]:
    """The text that could be a caption. In a scan, only this is read."""
    if leaf.phrases and not leaf.is_scan:
        return leaf.phrases
    reach, found = CAPTION_REACH * leaf.letter, list[Text]()
    for box in boxes:
        for strip in (
            box._replace(top=box.bottom - 2 * leaf.letter, bottom=box.bottom + reach),
            box._replace(top=box.top - 0.7 * reach, bottom=box.top + 2 * leaf.letter),
        ):
            near = [blot for blot in leaf.blots if blot.height < 2.8 * leaf.letter and strip.shared_with(blot)]
            if near and (wide := Box.enclosing([strip, *near], leaf.letter / 2).within(leaf.box)).area:
                texts = [text for text in leaf.text_in(wide) if not any(other.covers(text) for other in found)]
                found += texts
    return found


def _charts(leaf: Leaf, finds: Sequence[Find], read: Reading) -> Iterator[Chart]:
    found = captions(_around(leaf, [find.box for find in finds])) if finds else []
    boxes = [snapped(find, leaf, [other.box for other in finds if other is not find], found) for find in finds]
    for find, box in zip(finds, boxes, strict=True):
        region = region_of(find, box, leaf)
        exact = [text for text in leaf.phrases if text.is_exact and region.box.holds(text.x, text.y)]
        layer = [text.mapped(region.matrix()) for text in exact]
        for chart in read(leaf.pdf.render(region), layer, partial(is_a_chart, score=find.score)):
            yield replace(_placed(chart, region), caption=caption_of(box, found, boxes, leaf.letter))


def read_page(
    leaf: Leaf, detector: Detector, read: Reading, tables: Callable[[Leaf], list[Chart]] | None
) -> list[Chart]:
    """In reading order."""
    charts = list(_charts(leaf, proposed(leaf, detector), read))
    boxes = [chart.source.region.box for chart in charts if chart.source.region]
    listed = [(table, table.source.box) for table in (tables(leaf) if tables else ()) if table.source.box]
    listed = [(table, box) for table, box in listed if all(box.shared_with(other) < 0.3 * box.area for other in boxes)]
    if listed:
        own = [box for _, box in listed]
        found = captions(_around(leaf, own), TABLE)
        charts += [
            replace(table, caption=caption_of(box, found, own, leaf.letter, above=True)) for table, box in listed
        ]
        boxes += own
    if not charts[1:]:
        return charts
    key = reading_order(list(dict.fromkeys(boxes)), list(filter(leaf.is_prose, leaf.blots)), leaf.letter)
    return [chart for _, chart in sorted(zip(boxes, charts, strict=True), key=lambda pair: key(pair[0]))]
