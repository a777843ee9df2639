"""A workbook with a sheet for each chart: its series side by side, and a native chart beside them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from chartdata.chart import Axis, Cell, Chart
from chartdata.io import wording
from chartdata.io.csv import inert
from chartdata.io.wide import Column, Wide, distinct, wide
from chartdata.numbers import spell

CONTENTS = "Contents"
MARKERS = {"square": "square", "diamond": "diamond", "triangle_up": "triangle", "plus": "plus", "cross": "x"}
HEADING = {"bold": True, "quote_prefix": True, "text_wrap": True}
STYLES: dict[str, dict[str, Any]] = {
    "text": {"quote_prefix": True},  # so that it is still text after it is edited
    "heading": HEADING,
    "over numbers": HEADING | {"align": "right"},
    "date": {"num_format": "yyyy-mm-dd"},
}
TITLE, ALONG, ACROSS, SECOND = range(4)  # the notes' rows, from which the chart takes its titles


def _typed(label: float | str, chart: Chart) -> Cell | date:
    """A label becomes a number only if that changes none of its characters."""
    with suppress(ValueError):
        if isinstance(label, str) and chart.label_axis.scale == "date" and chart.chart_type == "scatter":
            return date.fromisoformat((label + "-01")[:10])
        if isinstance(label, str) and re.fullmatch(r"-?[\d.]+", label) and spell(float(label)) == label:
            return float(label)
    return label


class _Sheet:
    def __init__(self, book: Workbook, name: str, styles: dict[str, Any]) -> None:
        self.book, self.name, self.styles, self.sheet = book, name, styles, book.add_worksheet(name)

    def put(self, row: int, first: int, cells: Iterable[Cell | date], style: str = "") -> None:
        """Never by `write`, which takes some text for a formula or a link."""
        for column, cell in enumerate(cells, first):
            if isinstance(cell, date):
                self.sheet.write_datetime(row, column, cell, self.styles["date"])
            elif isinstance(cell, str) and cell:
                # XlsxWriter passes text of this form through as XML.
                says = inert(cell) + " " * (cell.startswith("<r>") and cell.endswith("</r>"))
                self.sheet.write_string(row, column, says, self.styles[style or "text"])
            elif isinstance(cell, int | float):
                self.sheet.write_number(row, column, cell)

    def head(self, headings: Sequence[str], widths: Iterable[int], keys: int) -> None:
        self.put(0, 0, headings[:keys], "heading")
        self.put(0, keys, headings[keys:], "over numbers")
        self.sheet.freeze_panes(1, 0)
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)


class _ChartSheet(_Sheet):
    def fill(self, chart: Chart) -> None:
        self.table = table = wide(chart)
        self.columns, self.keys = list(table.columns()), 1 + table.is_grouped
        headings = ["Group", wording.label_heading(chart)][-self.keys :] + wording.headings(table, self.columns)
        longest = max(len(wording.said(row.label)) for row in table.rows)
        widths = [min(max(longest, 12) + 2, 40)] * self.keys + [15] * len(self.columns)
        self.head(headings, widths, self.keys)
        for number, row in enumerate(table.rows, 1):
            keys = [row.group, _typed(row.label, chart)][-self.keys :]
            self.put(number, 0, [*keys, *(table.cell(row, column) for column in self.columns)])
        self.notes = len(headings) + 1
        second = next((series for series in table.series if series.second_axis), None)
        notes = [
            ("Title", chart.title or chart.name),
            ("Listed by", wording.label_heading(chart)),
            ("Values", wording.value_heading(chart)),
            *([("Right axis", wording.value_heading(chart, second))] if second else []),
            ("Source", chart.source.file or chart.name),
            (
                "Status",
                " ".join([chart.status + "." * bool(chart.issues), *(issue.sentence for issue in chart.issues)]),
            ),
            ("Description", description := chart.describe()),
        ]
        self.sheet.set_column(self.notes, self.notes, 12)
        for number, (name, says) in enumerate(notes):
            self.put(number, self.notes, [name], "heading")
            self.put(number, self.notes + 1, [says])
        options = {"description": inert(description), "x_scale": 1.3, "y_scale": 1.3}
        self.sheet.insert_chart(len(notes) + 1, self.notes, self._drawn(table), options)

    def _cells(self, first: int, last: int | None = None) -> list[Any]:
        return [self.name, 1, first, len(self.table.rows), first if last is None else last]

    def _series(self, number: int, kind: str) -> dict[str, Any]:
        series, place = self.table.series[number], self.keys + self.columns.index(Column(number, "value"))
        colour = self.table.colour(number)
        paint = {"fill": {"color": colour}, "border": {"color": colour}} if colour else {}
        options: dict[str, Any] = {
            "name": [self.name, 0, place],
            "categories": self._cells(self.keys - 1) if kind == "scatter" else self._cells(0, self.keys - 1),
            "values": self._cells(place),
            "y2_axis": series.second_axis,
        }
        if Column(number, "error_minus") in self.columns:
            bars = {"type": "custom", "minus_values": self._cells(place + 1), "plus_values": self._cells(place + 2)}
            options["x_error_bars" if kind == "bar" else "y_error_bars"] = bars
        if kind in ("bar", "column"):
            return options | paint | {"gap": 0 if series.edges else 60}
        if series.kind == "line":
            return options | {"line": {"width": 2} | paint.get("fill", {})}
        marker = {"type": MARKERS.get(series.marker or "", "circle"), "size": 6} | paint
        return options | {"line": {"none": True}, "marker": marker}

    def _axis(self, note: int, axis: Axis) -> dict[str, Any]:
        return {"name": [self.name, note, self.notes + 1]} | ({"log_base": 10} if axis.scale == "log" else {})

    def _drawn(self, table: Wide) -> Any:
        chart, plots = table.chart, dict[str, Any]()
        numeric = not any(isinstance(row.label, str) for row in table.rows) or (
            chart.label_axis.scale == "date" and chart.chart_type == "scatter"
        )
        for number, series in sorted(enumerate(table.series), key=lambda pair: pair[1].second_axis):
            barred = series.kind in ("bars", "dots") or chart.turned  # a spreadsheet has no points beside categories
            kind = ("bar" if chart.turned else "column") if barred else "scatter" if numeric else "line"
            if kind not in plots:
                subtype = {"subtype": "stacked"} if barred and chart.is_stacked else {}
                subtype = {"subtype": "straight"} if kind == "scatter" and series.kind == "line" else subtype
                plots[kind] = self.book.add_chart({"type": kind} | subtype)
            plots[kind].add_series(self._series(number, kind))
        main, *others = plots.values()
        along, across = self._axis(ALONG, chart.label_axis), self._axis(ACROSS, chart.value_axis())
        along |= {"label_position": "low", "reverse": chart.turned} | ({"crossing": "max"} if chart.turned else {})
        across |= {"label_position": "low", "major_gridlines": {"visible": True, "line": {"color": "#dddddd"}}}
        main.set_x_axis(across if chart.turned else along)
        main.set_y_axis(along if chart.turned else across)
        for plot in plots.values() if chart.second_y_axis else ():
            plot.set_y2_axis(self._axis(SECOND, chart.second_y_axis or Axis()))
        if others:
            main.combine(others[0])
        main.set_title({"name": [self.name, TITLE, self.notes + 1], "name_font": {"size": 12}})
        main.set_legend({"position": "bottom"} if table.series[1:] else {"none": True})
        main.show_blanks_as("span" if numeric else "gap")
        return main


def _sheet_name(chart: Chart) -> str:
    """Excel allows 31 characters, and some are left for a number that tells namesakes apart."""
    name = re.sub(r"[^\w .()+-]|[^\0-\uffff]", "_", chart.name.rpartition("/")[2])
    return (name if len(name) <= 22 else f"{name[:10]}…{name[-11:]}").strip() or "Chart"


def write(charts: Iterable[Chart], file: BinaryIO) -> None:
    charts = [replace(chart, evidence=None) for chart in charts]
    names = distinct(map(_sheet_name, (chart for chart in charts if chart.marks)), (CONTENTS, "History"))
    with Workbook(file, {"use_zip64": True}) as book:
        styles = {name: book.add_format(own) for name, own in STYLES.items()}
        contents = _Sheet(book, CONTENTS, styles) if len(charts) != 1 or not charts[0].marks else None
        if contents:
            contents.head(["Sheet", "Figure", "Title", "Type", "Status", "Issues"], [26, 30, 40, 22, 12, 80], 6)
        for row, chart in enumerate(charts, 1):
            if chart.marks:
                _ChartSheet(book, name := next(names), styles).fill(chart)
            if contents:
                issues = " ".join(issue.sentence for issue in chart.issues)
                contents.put(
                    row, 0, ["(not read)", chart.name, chart.title, wording.kind_of(chart), chart.status, issues]
                )
                if chart.marks:
                    contents.sheet.write_url(row, 0, f"internal:'{name}'!A1", string=name)
