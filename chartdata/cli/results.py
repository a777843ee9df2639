"""What happens to each chart on its way to the output: its overlay, its message and its place in the count."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import typer

from chartdata.chart import Chart
from chartdata.cli.common import SOME_WITHOUT_VALUES, say
from chartdata.io import images
from chartdata.io.csv import inert
from chartdata.io.inputs import OVERLAY, Input
from chartdata.io.overlay import overlay


class Results:
    def __init__(self, inputs: Iterable[Input], overlays: Path | None, explain: bool = True) -> None:
        self.files = {entry.id: entry.file for entry in inputs}
        self.overlays, self.explain = overlays, explain
        self.statuses: Counter[str] = Counter()
        self.without_values = 0

    def passing(self, charts: Iterable[Chart]) -> Iterator[Chart]:
        for chart in charts:
            self.statuses[chart.status] += 1
            self.without_values += not chart.marks
            if self.explain and not chart.marks and chart.issues:
                say(inert(f"{chart.source.file}: {chart.issues[0].sentence}"))
            if self.overlays and chart.evidence and chart.id in self.files:
                self._draw(chart, self.overlays)
            yield chart

    def _draw(self, chart: Chart, folder: Path) -> None:
        name = chart.id
        while chart.chart > 1 and name in self.files:  # fig.2.png may be another input
            name += f".{chart.chart}"
        name += OVERLAY
        path = folder.joinpath(*(part.replace("..", "__").strip("/:") for part in PurePosixPath(name).parts))
        path.parent.mkdir(parents=True, exist_ok=True)
        overlay(images.page(self.files[chart.id], chart.source.page), chart).save(path)

    def finish(self) -> None:
        if self.explain or self.statuses.total() > 1:
            say(", ".join(f"{count} {status}" for status, count in self.statuses.most_common()))
        if self.without_values:
            raise typer.Exit(SOME_WITHOUT_VALUES)
