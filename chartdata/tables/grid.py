"""A table's cells from its pieces of text. Rules decide where there are any, then white space, then the network."""

import re
import statistics
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from chartdata.cells import Table
from chartdata.documents.captions import unwrapped
from chartdata.evidence import Box, Text

Span = tuple[float, float]
_NUMBER = re.compile(r"[-+<>~≈(\[$€£ ]*\.?\d[-\d.,%()\[\]±*†:/ eE×⁻⁰¹²³⁴-⁹]*")
_SIGN = re.compile(r"[$€£]|.*±")


def is_number(says: str) -> bool:
    return bool(_NUMBER.fullmatch(says))


def by_line(pieces: Sequence[Text]) -> list[list[Text]]:
    rows: list[list[Text]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if not rows or piece.y - rows[-1][0].y > 0.45 * max(piece.height, rows[-1][0].height):
            rows.append([])
        rows[-1].append(piece)
    return [sorted(row, key=lambda piece: piece.x) for row in rows]


def channels(lines: Sequence[Sequence[Text]]) -> list[Span]:
    """The white space between columns. Headings may run across it, and so may a few other lines."""
    spans = [(number, *piece.bounds().span("x")) for number, line in enumerate(lines) for piece in line]
    if not spans:
        return []
    numbers, starts, ends = np.array(spans).T
    edges = np.unique([starts, ends])
    middles = (edges[1:] + edges[:-1])[:, None] / 2
    over = (starts < middles) & (middles < ends)
    weights = np.where(numbers < min(2, len(lines) // 3), 0.5, 1)
    crossing, height, found = over @ weights, statistics.median(piece.height for line in lines for piece in line), []
    open_enough = np.flatnonzero(crossing <= max(0.12 * len(lines), 0.5))
    for run in np.split(open_enough, np.flatnonzero(np.diff(open_enough) > 1) + 1) if len(open_enough) else ():
        clearest = run[crossing[run] == crossing[run].min()]
        for part in np.split(clearest, np.flatnonzero(np.diff(clearest) > 1) + 1):
            start, end = float(edges[part[0]]), float(edges[part[-1] + 1])
            parted = len(set(numbers[ends <= start]) & set(numbers[starts >= end]))
            if end - start > 0.08 * height and parted > crossing[part[0]]:
                found.append((start, end))
    return found


@dataclass
class Signs:
    """What else says where a table's rows and columns are, in the page's pixels."""

    level_rules: Sequence[Box] = ()
    upright_rules: Sequence[Box] = ()
    rows: Sequence[Box] = ()  # this and the rest are the network's
    columns: Sequence[Box] = ()
    headers: Sequence[Box] = ()
    spans: Sequence[Box] = ()


@dataclass
class Grid:
    lines: list[list[Text]]
    signs: Signs
    doubts: list[Box] = field(default_factory=list)

    def __post_init__(self) -> None:
        pieces = [piece for line in self.lines for piece in line]
        self.box, self.height = (
            Box.enclosing(piece.bounds() for piece in pieces),
            statistics.median(p.height for p in pieces),
        )
        self.dividers = self._dividers()

    def _dividers(self) -> list[float]:
        box, signs = self.box, self.signs
        rules = [(rule.left + rule.right) / 2 for rule in signs.upright_rules if rule.height > 0.5 * box.height]
        rules = sorted(x for x in rules if box.left < x < box.right)
        seen = [x for column in signs.columns for x in column.span("x")]
        found = [x for x, after in zip(rules, [*rules[1:], np.inf], strict=False) if after - x > self.height]
        gaps = [gap for gap in channels(self.lines) if not any(gap[0] - 1 <= x <= gap[1] + 1 for x in rules)]
        for start, end in gaps:
            backed = any(start - self.height < x < end + self.height for x in seen)
            flush = [
                p
                for line in self.lines
                for p in line
                if p.is_exact and min(abs(p.bounds().right - start), abs(p.bounds().left - end)) < 0.1 * self.height
            ]
            wide = end - start > 1.3 * self.height or len(flush) > 0.8 * len(self.lines)
            if (backed and wide) if len(found) > len(gaps) else (backed or wide):
                found.append((start + end) / 2)
        found.sort()
        for x in [
            x for x in found if x not in rules
        ]:  # a heading that is set left of its numbers has no column of its own
            place = found.index(x)
            filled = [{bisect(found, piece.x) for piece in line} & {place, place + 1} for line in self.lines]
            sides = [[n for n, own in enumerate(filled) if side in own] for side in (place, place + 1)]
            if all(len(own) < 2 for own in filled) and (
                min(map(len, sides)) < 2 or not any(abs(x - s) < 2 * self.height for s in seen)
            ):
                found.remove(x)
        for x in [x for x in found if x not in rules]:  # nor has the sign before a number
            before = [
                own[-1].text
                for line in self.lines[1:]
                if (own := [p for p in line if bisect(found, p.x) == found.index(x)])
            ]
            if before and all(_SIGN.fullmatch(says) for says in before):
                found.remove(x)
        return found

    def _columns(self, piece: Text) -> range:
        """More than one, if it runs across a divider."""
        left, right = piece.bounds().span("x")
        slack = min(0.3 * self.height, piece.width / 2)
        return range(bisect(self.dividers, left + slack), bisect(self.dividers, right - slack) + 1)

    def _filled(self, line: Sequence[Text]) -> dict[int, str]:
        cells: dict[int, str] = {}
        for piece in line:
            column = self._columns(piece).start
            cells[column] = unwrapped(cells.get(column, ""), piece.text)
        return cells

    def _ruled(self, upper: Sequence[Text], lower: Sequence[Text], share: float = 0.5) -> bool:
        rules = self.signs.level_rules
        return any(upper[0].y < rule.top < lower[0].y and rule.width > share * self.box.width for rule in rules)

    def _in_header(self, line: Sequence[Text]) -> bool:
        return any(header.top < line[0].y < header.bottom for header in self.signs.headers)

    def _joins(self, row: list[list[Text]], bundle: list[list[Text]], leading: float | None, ruled: bool) -> bool:
        """Whether some lines go on with the row above them."""
        upper, lower, drop = row[-1], bundle[0], bundle[0][0].y - row[-1][0].y
        above, below = (self._filled([piece for line in own for piece in line]) for own in (row, bundle))
        if self._ruled(upper, lower, 0.12):
            return False
        if ruled:
            return not any(is_number(says) and is_number(above.get(column, "")) for column, says in below.items())
        if any(len(self._columns(piece)) > 1 for piece in (*upper, *lower)):
            return False
        if row[0] is self.lines[0] and self._in_header(lower) and not any(map(is_number, below.values())):
            return len(below) < len(self.dividers) + 1 or any(
                own.top < upper[0].y and lower[0].y < own.bottom for own in self.signs.rows
            )
        if any(is_number(says) and column in above for column, says in below.items()):
            return False
        if leading:
            return drop < leading
        wrapped = all(column in above and not is_number(above[column]) for column in below)
        if not wrapped or len(below) > len(self.dividers):
            return False
        together = any(own.top < upper[0].y and lower[0].y < own.bottom for own in self.signs.rows)
        return (
            together
            or all(says[0].islower() or says[0] == "(" for says in below.values())
            or (0 not in below and all(" " in above[column] for column in below))
        )

    def _leading(self) -> float | None:
        """A drop from line to line that parts rows from wrapped lines, if the two are set differently."""
        drops = [
            (b[0].y - a[0].y, min(len(a), len(b)) > len(self.dividers))
            for a, b in pairwise(self.lines)
            if not self._ruled(a, b)
        ]
        own = [drop for drop, _ in drops if drop >= 1.2 * self.height]
        tight = min(own, default=0) + 0.12 * self.height
        apart = [drop for drop in own if drop > tight]
        partial = not any(full and drop < tight for drop, full in drops)
        return tight if partial and len(apart) > 1 and min(apart) > tight + 0.04 * self.height else None

    def rows(self) -> list[list[Text]]:
        pairs = list(pairwise(self.lines))
        bundles = [self.lines[:1]]
        for upper, lower in pairs:  # cells that are centred beside a wrapped one stand half a line off
            bundles += [] if lower[0].y - upper[0].y < 1.2 * self.height and not self._ruled(upper, lower) else [[]]
            bundles[-1].append(lower)
        leading, rows = self._leading(), bundles[:1]
        rules = sum(self._ruled(*pair) for pair in pairs)
        ruled = rules > 1 and rules + 1 >= 0.7 * sum(len(line) > max(len(self.dividers), 1) for line in self.lines)
        for bundle in bundles[1:]:
            rows += [] if self._joins(rows[-1], bundle, leading, ruled) else [[]]
            rows[-1] += bundle
        return [[piece for line in row for piece in line] for row in rows]

    def _under(self, piece: Text) -> range:
        """The columns that a heading spans: by a short rule below it, by the network's word, or by its own width."""
        rules = [
            r
            for r in self.signs.level_rules
            if 0 < r.top - piece.y < 2 * self.height and r.width < 0.9 * self.box.width
        ]
        spans = [s for s in self.signs.spans if s.top < piece.y < s.bottom]
        middles = [(a + b) / 2 for a, b in pairwise([self.box.left, *self.dividers, self.box.right])]
        for box in (box for box in (*rules, *spans) if box.left < piece.x < box.right):
            if covered := [
                column for column, x in enumerate(middles) if box.left - self.height < x < box.right + self.height
            ]:
                return range(covered[0], covered[-1] + 1)
        return self._columns(piece)

    def table(self) -> Table:
        """A heading is repeated over each column that it spans."""
        rows, width = self.rows(), len(self.dividers) + 1
        cells = [[self._filled(row).get(column, "") for column in range(width)] for row in rows]
        numeric = [{column for column, says in enumerate(row) if column and is_number(says)} for row in cells]
        headed = next(
            (
                n
                for n, row in enumerate(rows)
                if not self._in_header(row) or (n and numeric[n] and all(cells[n - 1][1:]))
            ),
            1,
        )
        headed = max(
            headed,
            int(
                not (numeric[0] and numeric[1:] and numeric[0] >= numeric[1])
                or self._ruled(rows[0], rows[min(1, len(rows) - 1)])
            ),
        )
        for number, row in enumerate(rows):
            for piece in row:
                own = self._columns(piece)
                for column in self._under(piece) if number < headed - 1 else ():
                    cells[number][column] = cells[number][column] or cells[number][own.start]
                if own[1:] and number >= headed - 1 and row[1:]:
                    self.doubts.append(piece.bounds())
            starts = [self._columns(piece).start for piece in row if is_number(piece.text)]
            self.doubts += [Box.enclosing(piece.bounds() for piece in row)] * (
                len(set(starts)) < len(starts) and number >= headed
            )
        return Table(cells, min(headed, len(cells) - 1))
