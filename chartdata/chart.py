"""The result: one chart's table, with how far it can be trusted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from chartdata.evidence import Box, ChartType, Evidence, Shape

if TYPE_CHECKING:
    import pandas

Status = Literal["ok", "check", "unsupported", "failed"]
Origin = Literal["measured", "printed", "sampled", "model", "edited"]
Kind = Literal["points", "bars", "line", "dots"]
Cell = str | float | int | None
MARK_ERROR = 0.4  # pixels
COLUMNS = (
    *("id", "chart", "chart_type", "series", "group", "x", "y", "value", "error_minus", "error_plus"),
    *("x_title", "y_title", "origin", "status", "issues", "file"),
)


@dataclass(frozen=True)
class Issue:
    code: str  # stable, for programs
    sentence: str  # for people
    place: Box | None = None


@dataclass(frozen=True)
class Calibration:
    """value = slope * pixel + intercept, or ten to that power on a log scale; then * multiplier + offset."""

    scale: Literal["linear", "log"]
    slope: float
    intercept: float
    ticks: tuple[tuple[float, float], ...]  # the (pixel, printed value) pairs that it was fitted to
    pixel_error: float = 0.5
    multiplier: float = 1.0
    offset: float = 0.0

    def value(self, pixel: float) -> float:
        linear = self.slope * pixel + self.intercept
        return (10 ** min(linear, 100) if self.scale == "log" else linear) * self.multiplier + self.offset

    def pixel(self, value: float) -> float:
        """Infinite for a value that a log scale cannot show."""
        printed = (value - self.offset) / self.multiplier
        if self.scale == "log":
            return (math.log10(printed) - self.intercept) / self.slope if printed > 0 else math.inf
        return (printed - self.intercept) / self.slope

    def precision(self, pixel: float) -> float:
        """For a mark at this pixel: the ticks' error and its own."""
        return abs(self.value(pixel + math.hypot(self.pixel_error, MARK_ERROR)) - self.value(pixel))


@dataclass
class Axis:
    title: str = ""
    scale: Literal["linear", "log", "category", "date"] | None = None
    unit: str = ""
    calibration: Calibration | None = None
    labels: list[str] = field(default_factory=list)  # as printed and in the order drawn, with or without a mark


@dataclass(frozen=True)
class Mark:
    x: float | str
    y: float | str
    origin: Origin
    pixel: tuple[float, float] | None = None
    precision: float | None = None  # of the value, in the axis's units
    error_minus: float | None = None
    error_plus: float | None = None
    category: int | None = None  # which of the axis's `labels` it stands at


@dataclass
class Series:
    marks: list[Mark]
    kind: Kind
    name: str = ""
    group: str = ""
    colour: str | None = None
    marker: Shape | None = None
    edges: list[str] = field(default_factory=list)  # of a histogram's bins, as printed
    second_axis: bool = False  # drawn against the chart's `second_y_axis`
    x_title: str = ""  # where each panel has its own


@dataclass(frozen=True)
class Source:
    file: str = ""  # as given
    path: str = ""  # below the input folder
    sha256: str = ""
    page: int = 1
    box: Box | None = None


@dataclass
class Chart:
    id: str = ""
    chart: int = 1
    chart_type: ChartType | None = None
    status: Status = "check"
    issues: list[Issue] = field(default_factory=list)
    source: Source = field(default_factory=Source)
    title: str = ""
    x_axis: Axis = field(default_factory=Axis)
    y_axis: Axis = field(default_factory=Axis)
    second_y_axis: Axis | None = None
    series: list[Series] = field(default_factory=list)
    evidence: Evidence | None = field(default=None, repr=False)
    version: str = ""
    route: str = ""
    weights: dict[str, str] = field(default_factory=dict)

    @property
    def marks(self) -> list[Mark]:
        return [mark for series in self.series for mark in series.marks]

    def rows(self) -> Iterator[dict[str, Cell]]:
        """One row a mark, with COLUMNS as keys. A chart without values has one row."""
        shared: dict[str, Cell] = dict.fromkeys(COLUMNS)
        shared |= {"id": self.id, "chart": self.chart, "chart_type": self.chart_type, "status": self.status}
        shared |= {"x_title": self.x_axis.title, "y_title": self.y_axis.title, "file": self.source.file}
        shared["issues"] = ";".join(dict.fromkeys(issue.code for issue in self.issues))
        if not self.marks:
            yield shared
        turned = self.chart_type == "horizontal_bar" or self.y_axis.scale == "category"
        pairs = [(series, mark) for series in self.series for mark in series.marks]
        if len(self.series) > 1:
            by_label = all(mark.category is not None or not mark.pixel for _, mark in pairs)
            by_label &= self.x_axis.calibration is None or turned or not all(mark.pixel for _, mark in pairs)
            pairs.sort(
                key=lambda p: (p[1].category or 0) if by_label else p[1].pixel[turned] if p[1].pixel else math.inf
            )
        for series, mark in pairs:
            yield shared | {
                "series": series.name,
                "group": series.group,
                "x": mark.x,
                "y": mark.y,
                "value": mark.x if turned else mark.y,
                "error_minus": mark.error_minus,
                "error_plus": mark.error_plus,
                "x_title": series.x_title or self.x_axis.title,
                "y_title": (self.second_y_axis if series.second_axis and self.second_y_axis else self.y_axis).title,
                "origin": mark.origin,
            }

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        numeric = dict.fromkeys(("value", "error_minus", "error_plus"), float)
        return pandas.DataFrame(self.rows(), columns=list(COLUMNS)).astype(numeric)
