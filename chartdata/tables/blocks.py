"""Where a page's tables are. The detector passes over those without rules, and cuts others short."""

import re
import statistics
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components

from chartdata.documents.captions import FIGURE, TABLE, captions, lines
from chartdata.documents.order import gutters
from chartdata.evidence import Box, Text
from chartdata.tables.columns import by_line, channels, is_number

SURE = 0.9  # of the detector, with no aligned text to bear it out
MOST_PIECES = 6000
_LEADER = re.compile(r"(\. ?){5}")


def _prose(pieces: Sequence[Text]) -> list[Box]:
    def reads_on(says: str, box: Box) -> bool:
        words = says.split()
        return box.width > 20 * box.height and len(words) > 5 and sum(w[:2].isalpha() for w in words) > 0.6 * len(words)

    found = [line.box for line in lines(pieces, 1.5) if reads_on(line.says, line.box) or _LEADER.search(line.says)]

    def goes_on(box: Box) -> bool:
        """A justified line can be so loose that it falls apart."""
        near = [line for line in found if 0 < abs(line.bottom - box.bottom) < 2.1 * box.height]
        return any(
            abs(line.right - box.right) < box.height / 3 and abs(line.left - box.left) < 3 * box.height for line in near
        )

    return found + [line.box for line in lines(pieces) if line.box not in found and goes_on(line.box)]


def _linked(pieces: Sequence[Text], prose: Sequence[Box], walls: Sequence[float] = ()) -> list[list[Text]]:
    """Pieces that stand in one row, or flush under each other, with no prose between."""
    left, top, right, bottom = np.array([piece.bounds() for piece in pieces], np.float32).reshape(-1, 4).T
    height, side = bottom - top, np.searchsorted(walls, (left + right) / 2)
    down, alike = np.abs(bottom[:, None] - bottom), np.abs(np.log(height[:, None] / height)) < 0.3
    overlap = np.minimum(right[:, None], right) > np.maximum(left[:, None], left)
    links = ((down < 0.9 * height) | (overlap & (down < 3.6 * height))) & alike & (side[:, None] == side)
    for line in prose:
        middle, across = (line.top + line.bottom) / 2, (right > line.left) & (left < line.right)
        links[np.ix_(across & (bottom < middle), across & (top > middle))] = False
        links[np.ix_(across & (top > middle), across & (bottom < middle))] = False
    count, labels = connected_components(links, directed=False)
    return [[piece for piece, own in zip(pieces, labels, strict=True) if own == label] for label in range(count)]


def _runs(pieces: Sequence[Text], prose: Sequence[Box]) -> list[list[Text]]:
    """A block that has a column of prose beside it is not as wide as the page."""
    walls, found = gutters(prose, statistics.median(piece.height for piece in pieces)), []
    for block in (block for block in _linked(pieces, prose) if block[3:]):
        box = Box.enclosing(piece.bounds() for piece in block)
        beside = any(box.top < line.bottom and line.top < box.bottom for line in prose)
        found += _linked(block, prose, walls) if beside and any(box.left < x < box.right for x in walls) else [block]
    return found


def trimmed(block: Sequence[Text]) -> list[Text]:
    """Without a heading or a paragraph's last line above it, or a note below."""
    rows = by_line(block)
    full = [place for place, row in enumerate(rows) if row[1:]]
    if len(full) < 2:
        return []
    first, last, gaps = full[0], full[-1], channels([rows[place] for place in full])
    pitch = statistics.median(after[0].y - before[0].y for before, after in pairwise(rows[first : last + 1]))

    def belongs(row: list[Text], beside: list[Text], over: bool) -> bool:
        """A wrapped cell, or a heading that spans the later columns."""
        box = row[0].bounds()
        crosses = any(box.left < start and end < box.right for start, end in gaps[: 1 if over else None])
        in_the_first = bool(gaps) and box.left < gaps[0][0]
        wraps = (
            not in_the_first or (not over and row[0].text[:1].islower()) or abs(row[0].y - beside[0].y) < 0.7 * pitch
        )
        wraps |= not over and abs(row[0].y - beside[0].y - pitch) < 0.05 * pitch  # or a last row that is all but empty
        return not crosses and wraps and abs(row[0].y - beside[0].y) < 1.35 * pitch

    while first and belongs(rows[first - 1], rows[first], True):
        first -= 1
    while rows[last + 1 :] and belongs(rows[last + 1], rows[last], False):
        last += 1
    return [piece for row in rows[first : last + 1] for piece in row]


def _speaks_for_itself(block: Sequence[Text]) -> bool:
    """With a column of numbers, or three columns that are mostly filled."""
    rows = by_line(block)
    full = [row for row in rows if row[1:]]
    columns = len(channels(full)) + 1
    numeric = sum(any(is_number(piece.text) for piece in row[1:]) for row in full)
    filled = sum(len(row) >= columns - 1 - columns // 5 for row in full) >= 0.7 * len(rows)
    words = [piece.width / piece.height / len(piece.text) for piece in block if sum(map(str.isalpha, piece.text)) > 1]
    if words[1:] and np.ptp(words) < 0.04:  # every letter is as wide as the next: code, or what a program printed
        return False
    return columns > 1 and len(full) > 2 and filled and (numeric >= 0.6 * len(full) or (columns > 2 and len(full) > 3))


def tables_among(pieces: Sequence[Text], detected: Sequence[tuple[Box, float]]) -> list[list[Text]]:
    """The pieces of each table."""
    titles = [caption.box for caption in captions(pieces, TABLE)]
    headed = titles + [caption.box for caption in captions(pieces, FIGURE)]
    prose = _prose(pieces) + headed
    pieces = [piece for piece in pieces if not piece.angle and not any(box.holds(piece.x, piece.y) for box in headed)]
    loose = [piece for piece in pieces if not any(line.holds(piece.x, piece.y) for line in prose)][:MOST_PIECES]
    blocks = list(filter(None, map(trimmed, _runs(loose, prose) if loose else ())))
    extents, found = [Box.enclosing(piece.bounds() for piece in block) for block in blocks], list[list[Text]]()

    def keep(block: list[Text]) -> None:
        if block and not any(set(block) & set(other) for other in found):
            found.append(block)

    for box, score in sorted(detected, key=lambda pair: -pair[1]):
        own = [extent for extent in extents if extent.shared_with(box) > 0.3 * min(extent.area, box.area)]
        whole = Box.enclosing([box, *own])
        inside = [piece for piece in pieces if whole.shared_with(piece.bounds()) > 0.4 * piece.bounds().area]
        flush = whole.left + 2 * inside[0].height if inside else whole.left
        across = [
            line for line in prose if whole.shared_with(line) and line.width > 0.85 * whole.width and line.left < flush
        ]
        parted = any(
            min(e.bottom for e in own) < line.bottom and line.top < max(e.top for e in own)
            for line in across + headed
            if own and whole.shared_with(line)
        )
        if parted:
            for extent in own:
                keep(blocks[extents.index(extent)])
        elif own or score >= SURE:
            keep(trimmed([piece for piece in inside if not any(line.holds(piece.x, piece.y) for line in across)]))
    for block, extent in zip(blocks, extents, strict=True):
        reach = Box.enclosing([extent], 5 * block[0].height)
        if any(map(reach.shared_with, titles)) or _speaks_for_itself(block):
            keep(block)
    return [block for block in found if not any(_LEADER.search(piece.text) for piece in block[::4])]
