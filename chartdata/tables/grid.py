"""A table's rows and cells, from its lines of text."""

import statistics
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from chartdata.cells import Table
from chartdata.documents.captions import unwrapped
from chartdata.evidence import Box, Text
from chartdata.tables.columns import Signs, dividers, is_number


@dataclass
class Grid:
    lines: list[list[Text]]
    signs: Signs

    def __post_init__(self) -> None:
        pieces = [piece for line in self.lines for piece in line]
        self.box, self.height = (
            Box.enclosing(piece.bounds() for piece in pieces),
            statistics.median(p.height for p in pieces),
        )
        self.dividers = dividers(self.lines, self.signs, self.box, self.height)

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

    def _header_rows(self, rows: Sequence[Sequence[Text]], cells: Sequence[Sequence[str]]) -> int:
        """The first row is one unless it has numbers as the second has, with nothing to set it apart."""
        numeric = [{column for column, says in enumerate(row) if column and is_number(says)} for row in cells]
        heads = [
            self._in_header(row) and not (n and numeric[n] and all(cells[n - 1][1:])) for n, row in enumerate(rows)
        ]
        like_the_rest = numeric[0] and numeric[0] >= numeric[1] and not self._ruled(rows[0], rows[1])
        return min(max([*heads, False].index(False), int(not like_the_rest)), len(rows) - 1)

    def _doubts(self, row: Sequence[Text]) -> list[Box]:
        """Text that runs into the next cell, and two things in one."""
        across = [piece.bounds() for piece in row if row[1:] and self._columns(piece)[1:]]
        together = [
            (a, b)
            for a, b in pairwise(row)
            if self._columns(a) == self._columns(b) and abs(a.y - b.y) < self.height / 2
        ]
        two = [
            (a, b)
            for a, b in together
            if b.bounds().left - a.bounds().right > 4 * self.height
            or (is_number(a.text) and b.text[:1].isdigit() and a.text[-1] != "±")
        ]
        return across + [Box.enclosing([a.bounds(), b.bounds()]) for a, b in two]

    def read(self) -> tuple[str, Table | None, list[Box]]:
        """Its title if the first row is one, its cells, and its doubtful places."""
        rows, title = self.rows(), ""
        if rows[2:] and not rows[0][1:] and self._ruled(rows[0], rows[1], 0.9):
            title = rows.pop(0)[0].text
        if not (self.dividers and rows[1:]):
            return title, None, []
        cells = [[own.get(column, "") for column in range(len(self.dividers) + 1)] for own in map(self._filled, rows)]
        headed = self._header_rows(rows, cells)
        for row, says in zip(rows[: max(headed - 1, 0)], cells, strict=False):
            for piece in row:
                for column in self._under(piece):
                    says[column] = says[column] or says[self._columns(piece).start]
        return title, Table(cells, headed), [box for row in rows[max(headed - 1, 0) :] for box in self._doubts(row)]
