"""Where a page's charts are. The detector says roughly, and the ink or a raster's own edges say exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from chartdata.chart import Region
from chartdata.documents.captions import Caption
from chartdata.documents.leaf import Leaf
from chartdata.evidence import Box
from chartdata.io.pdf import Raster
from chartdata.models.detections import Detector

FAINTEST = 0.2  # of the detector's boxes; the router and the axes then have their say
LEAST_SIDE = 45  # points
DRAWN_SIDE, MOST_PIXELS = 800, 12_000_000  # the mean side of a vector chart's picture; any picture's area


@dataclass
class Find:
    box: Box
    score: float  # 0 for a raster that the detector passed over
    raster: Raster | None = None  # if the chart is the whole of one


def _share(box: Box, within: Box) -> float:
    return box.shared_with(within) / max(box.area, 1e-6)


def proposed(leaf: Leaf, detector: Detector) -> list[Find]:
    found, kept = detector.detect(leaf.picture), list[Find]()
    for corners, score in zip(found.corners.tolist(), found.scores.tolist(), strict=True):
        box = leaf.region.on_page(Box(*corners))
        apart = all(max(_share(box, own.box), _share(own.box, box)) < 0.4 for own in kept)
        if score >= FAINTEST and apart and min(box.width, box.height) > 0.7 * LEAST_SIDE:
            kept.append(Find(box, score))
    for raster in leaf.rasters:
        box = raster.box
        inside = [own for own in kept if not own.raster and _share(own.box, box) > 0.7]
        filled = Box.enclosing(own.box for own in inside).shared_with(box) / box.area if inside else 0
        if min(box.width, box.height, *raster.size) < LEAST_SIDE or _share(box, leaf.box) < 0.9:
            continue
        a_page = box.area > 0.7 * leaf.box.area
        if filled > (0.8 if a_page else 0.4) or not (a_page or any(_share(box, own.box) > 0.1 for own in kept)):
            score = max((own.score for own in inside), default=0)
            kept = [own for own in kept if own not in inside] + [Find(box, score, raster)]
    return kept


def _in_a_paragraph(blot: Box, leaf: Leaf, prose: Sequence[Box]) -> bool:
    reach = Box.enclosing([blot], 1.1 * leaf.letter)
    return blot.height < 2.8 * leaf.letter and any(line != blot and reach.shared_with(line) for line in prose)


def snapped(find: Find, leaf: Leaf, others: Sequence[Box], captions: Sequence[Caption]) -> Box:
    """The ink that is mostly in the box, and then the labels that stand just outside it."""
    rough, letter = find.box, leaf.letter
    limit = Box.enclosing([rough], max(0.14 * math.sqrt(rough.area), 3 * letter))
    prose = [blot for blot in leaf.blots if leaf.is_prose(blot) and _share(blot, rough) < 0.6]
    prose += [caption.box for caption in captions]
    free = [
        blot
        for blot in leaf.blots
        if _share(blot, limit) > 0.7 and all(_share(blot, other) <= _share(blot, rough) for other in others)
        if not any(_share(blot, Box.enclosing([caption.box], 0.5 * letter)) > 0.5 for caption in captions)
    ]
    own = [
        blot
        for blot in free
        if _share(blot, rough) > 0.5 and not (_share(blot, rough) < 1 and _in_a_paragraph(blot, leaf, prose))
    ]
    cut = [blot for blot in leaf.blots if blot not in own and _share(rough, blot) > 0.15 and _share(blot, rough) <= 0.5]
    box = Box.enclosing(own + [blot.within(rough) for blot in cut] or [rough])  # what touches its neighbour is cut
    box = rough if find.raster else box
    spare = [
        blot
        for blot in free
        if not leaf.is_prose(blot) and _share(blot, limit) == 1 and not _in_a_paragraph(blot, leaf, prose)
    ]
    if find.raster:  # labels that were typeset around a picture
        spare = [blot for blot in spare if not _share(blot, rough)]
    for _ in range(3):
        reach = Box.enclosing([box], 1.3 * letter)
        box = Box.enclosing([box, *(blot for blot in spare if reach.shared_with(blot))])
    for caption in (caption.box for caption in captions if _share(caption.box, box) > 0.5 and not find.raster):
        if caption.top > box.bottom - 0.3 * box.height:  # both are in one frame
            box = box._replace(bottom=caption.top - letter)
    return box


def region_of(find: Find, box: Box, leaf: Leaf) -> Region:
    """A raster is read in its own pixels, and a drawing at the size of the charts that the networks know."""
    labelled = [text for text in leaf.phrases if text.is_exact and box.holds(text.x, text.y)]
    if find.raster and not labelled[2:] and math.prod(find.raster.size) <= MOST_PIXELS:
        return Region(find.raster.box, find.raster.size)
    box = Box.enclosing([box], 0.3 * leaf.letter).within(leaf.box)
    zoom = DRAWN_SIDE / math.sqrt(box.area)
    if labelled:
        zoom = max(zoom, 11 / sorted(text.height for text in labelled)[len(labelled) // 4])
    elif under := [raster for raster in leaf.rasters if _share(box, raster.box) > 0.3]:
        zoom = min(max(math.sqrt(math.prod(raster.size) / raster.box.area) for raster in under), 2 * zoom)
    return Region.of(box, min(zoom, math.sqrt(MOST_PIXELS / 4 / box.area)))
