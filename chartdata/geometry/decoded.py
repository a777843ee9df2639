"""Parses the text that Matcha writes into a table."""

import statistics
from dataclasses import dataclass, field

from chartdata import numbers
from chartdata.alphabet import plain

ROW_END = "<0x0A>"
NOTHING = {"", "-", "nan", "n/a", "na", "none", "null"}


@dataclass(frozen=True)
class Row:
    label: str
    values: list[float | None]


@dataclass
class Table:
    title: str = ""
    names: list[str] = field(default_factory=list)  # one for each column of values
    rows: list[Row] = field(default_factory=list)
    ragged: bool = False


def _number(cell: str) -> float | None:
    number = numbers.parse_any(cell.rstrip("*"))
    return number.value if number else None


def parse_table(text: str, cut_off: bool = False) -> Table:
    """The row mark also breaks long titles and headings, so rows are told from those by their numbers."""
    lines = [[plain(cell) for cell in line.split("|")] for line in text.split(ROW_END)]
    if cut_off:
        lines.pop()  # it may end in the middle of a number
    table = Table()
    if lines and lines[0][0] == "TITLE":
        parts = lines.pop(0)[1:2]
        while lines and len(lines[0]) == 1:
            parts += lines.pop(0)
        table.title = " ".join(parts).strip()
    heading = lines.pop(0) if lines else []
    body = [line for line in lines if any(_number(cell) is not None for cell in line[1:])]
    if not body:
        return table
    width = statistics.mode(map(len, body))
    for line in body:
        cells = (line + [""] * width)[1:width]
        table.rows.append(Row(line[0], list(map(_number, cells))))
        table.ragged |= len(line) != width or any(_number(c) is None and c.lower() not in NOTHING for c in cells)
    table.names = heading[1:] if len(heading) == width else [""] * (width - 1)
    table.ragged |= len(heading) != width or any(
        any(line) for line in lines[lines.index(body[0]) :] if line not in body
    )
    return table
