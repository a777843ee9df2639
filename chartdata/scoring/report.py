"""One HTML file that stands alone: the means, then the charts from the worst up."""

import base64
import io
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import jinja2

from chartdata.chart import Chart
from chartdata.io import images
from chartdata.io.overlay import overlay
from chartdata.scoring.f1 import Score

MOST_OVERLAYS = 100


@dataclass
class Scored:
    chart: Chart
    file: Path
    kind: str  # the true type, or else the one read
    figures: dict[str, float]  # each from 0 to 1
    details: Score | None = None

    @property
    def merit(self) -> float:
        return statistics.fmean(value for name, value in self.figures.items() if name != "type right")


def means(scored: Sequence[Scored]) -> list[tuple[str, int, dict[str, float]]]:
    """For each type and then for all: the number of charts, and each figure's mean."""
    rows = []
    for kind in (*sorted({entry.kind for entry in scored}), "all"):
        own = [entry for entry in scored if kind in (entry.kind, "all")]
        names = dict.fromkeys(name for entry in own for name in entry.figures)
        rows.append((kind, len(own), {n: statistics.fmean(e.figures[n] for e in own if n in e.figures) for n in names}))
    return rows


def _picture(entry: Scored) -> str:
    if not entry.chart.evidence:
        return ""
    overlay(images.page(entry.file, entry.chart.source.page), entry.chart).save(
        saved := io.BytesIO(), "JPEG", quality=85
    )
    return "data:image/jpeg;base64," + base64.b64encode(saved.getvalue()).decode()


def write(scored: Sequence[Scored], name: str, file: TextIO) -> None:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True).from_string(source)
    ranked = sorted(scored, key=lambda entry: (entry.merit, entry.chart.status != "ok"))
    file.writelines(
        template.generate(name=name, means=means(scored), ranked=ranked, picture=_picture, most=MOST_OVERLAYS)
    )
