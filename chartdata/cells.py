"""A printed table: its cells as text, and what can be made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from chartdata.numbers import Convention, parse


@dataclass
class Table:
    cells: list[list[str]]  # row by row, and as printed
    header_rows: int = 1

    @property
    def body(self) -> list[list[str]]:
        return self.cells[self.header_rows :]

    def headings(self) -> list[str]:
        """One for each column, with its tiers joined."""
        tiers = [[row[place] for row in self.cells[: self.header_rows]] for place in range(len(self.cells[0]))]
        return [" ".join(filter(None, dict.fromkeys(own))) or f"Column {number}" for number, own in enumerate(tiers, 1)]

    def numbers(self) -> list[list[float | None]]:
        """Of the body. Commas are decimal if some cell needs that and none forbids it. Brackets may not mean minus."""

        def read(row: Sequence[str], convention: Convention) -> list[float | None]:
            found = (None if "(" in cell else parse(cell.rstrip("*†"), convention) for cell in row)
            return [number.value if number else None for number in found]

        points, commas = [read(row, "point") for row in self.body], [read(row, "comma") for row in self.body]
        known = [[value is not None for row in found for value in row] for found in (points, commas)]
        return commas if known[0] != known[1] and all(compress(known[1], known[0])) else points
