"""From pictures to charts: the Extractor."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from PIL import Image

from chartdata import defaults
from chartdata.chart import Chart, Issue, Source
from chartdata.errors import ChartdataError, DeviceError, ImageError, OfflineError, UsageError
from chartdata.evidence import CHART_TYPES, ROUTES, ChartType, Evidence, Route
from chartdata.geometry.reading import read
from chartdata.io import images, inputs
from chartdata.models.device import choose_device
from chartdata.observer import Observer

if TYPE_CHECKING:
    from chartdata.models.matcha import Matcha

log = logging.getLogger(__name__)
Picture = str | os.PathLike[str] | bytes | Image.Image | np.ndarray | inputs.Input
VERSION = version("chartdata")
MOST_PIXELS_HELD = 50_000_000


@dataclass
class _Page:
    """One picture on its way through. `chart` starts as its name and source."""

    chart: Chart
    pixels: np.ndarray | None = None


def _pages(picture: Picture) -> Iterator[_Page]:
    blank = Chart()
    try:
        if isinstance(picture, str | os.PathLike):
            picture = inputs.named(Path(picture))
        if isinstance(picture, inputs.Input):
            blank = Chart(picture.id, source=Source(inputs.printable(str(picture.file)), picture.path))
            picture = images.read_file(picture.file)
        if isinstance(picture, bytes):
            blank.source = replace(blank.source, sha256=hashlib.sha256(picture).hexdigest())
            frames: Iterable[np.ndarray] = images.decode(picture)
        elif isinstance(picture, Image.Image | np.ndarray):
            frames = [images.from_pil(picture) if isinstance(picture, Image.Image) else images.from_array(picture)]
        else:
            raise TypeError(f"expected a path, bytes, a PIL image or an array, not {type(picture).__name__}")
        for pixels in frames:
            yield _Page(blank, pixels)
            blank = Chart(blank.id, blank.chart + 1, source=replace(blank.source, page=blank.chart + 1))
    except ImageError as error:
        yield _Page(replace(blank, status="failed", issues=[Issue("unreadable", f"Not read: {error}.")]))


def _doubt(chart: Chart) -> tuple[bool, bool, int]:
    return not chart.marks, any(issue.code == "unexplained_ink" for issue in chart.issues), len(chart.issues)


class Extractor:
    """Loads the networks once and reads any number of pictures.

    `route` says which bar, line and dot charts go to Matcha: those that measuring cannot vouch for (auto),
    none (geometry, which never downloads anything) or all (matcha). `matcha` is a hub name or a folder.
    """

    def __init__(
        self,
        *,
        route: Route = "auto",
        device: str = "auto",
        weights: str | os.PathLike[str] | None = None,
        matcha: str | os.PathLike[str] = defaults.MATCHA,
        chart_type: ChartType | None = None,
    ) -> None:
        if route not in ROUTES:
            raise UsageError(f"unknown route {route!r}: use {', '.join(ROUTES)}")
        if chart_type not in (None, *CHART_TYPES):
            raise UsageError(f"unknown chart type {chart_type!r}: use one of {', '.join(CHART_TYPES)}")
        self.route, self.matcha, self.chart_type = route, matcha, chart_type
        self.device = choose_device(device)
        self.observer = Observer.load(self.device, Path(weights) if weights else None)

    @cached_property
    def decoder(self) -> "Matcha | None":
        """Loaded, and if need be downloaded, when a chart first needs it. `auto` can do without the default one."""
        from chartdata.models.matcha import Matcha

        try:
            return Matcha(str(self.matcha), self.device)
        except OfflineError as error:
            if self.route == "matcha" or self.matcha != defaults.MATCHA:
                raise
            log.warning("%s\nGoing on without it: charts that it would have read are measured, as `check`.", error)
            return None

    def extract(self, picture: Picture) -> Chart:
        """Raises ImageError for an unreadable picture, and ChartdataError for a file of several charts."""
        pages = list(islice(_pages(picture), 2))
        name = pages[0].chart.source.file or "the picture"
        if pages[0].pixels is None:
            raise ImageError(f"{name}: {pages[0].chart.issues[0].sentence}")
        if len(pages) > 1:
            raise ChartdataError(f"{name} has several pages; use Extractor.extract_many")
        return self._read_batch(pages)[0]

    def extract_many(self, pictures: Iterable[Picture]) -> Iterator[Chart]:
        """Yields charts in the order given. An unreadable picture is a chart with the status `failed`."""
        if isinstance(pictures, str | bytes | os.PathLike):
            raise TypeError("extract_many takes a list of pictures; use extract for one")
        batch: list[_Page] = []
        size = 4 if self.device.type == "cpu" else 16
        for page in (page for picture in pictures for page in _pages(picture)):
            batch.append(page)
            if len(batch) == size or sum(p.pixels.size // 3 for p in batch if p.pixels is not None) > MOST_PIXELS_HELD:
                yield from self._read_despite_faults(batch)
                batch = []
        yield from self._read_despite_faults(batch)

    def _read_despite_faults(self, pages: list[_Page]) -> list[Chart]:
        """A fault in a batch is narrowed down to its picture, and fails that one alone."""
        try:
            return self._read_batch(pages)
        except ChartdataError:
            raise
        except torch.AcceleratorError as error:
            raise DeviceError(f"{self.device} failed: {error}") from error
        except Exception as error:
            issue = Issue("crashed", f"Not read, because of a fault in chartdata: {error!r}.")
        if len(pages) == 1:
            return [self._finish(pages[0].chart, Chart(status="failed", issues=[issue]))]
        return [chart for page in pages for chart in self._read_despite_faults([page])]

    def _read_batch(self, pages: list[_Page]) -> list[Chart]:
        pictures = [page.pixels for page in pages if page.pixels is not None]
        seen = self.observer.observe(pictures, self.chart_type)
        charts = [self._read_as_likelier(*pair) for pair in zip(pictures, seen, strict=True)]
        wanted = [index for index, chart in enumerate(charts) if self._wants_matcha(chart)]
        if wanted and self.decoder:
            tables = self.decoder([Image.fromarray(pictures[index]) for index in wanted])
            for index, table in zip(wanted, tables, strict=True):
                evidence = replace(charts[index].evidence or seen[index], decoded=table)
                charts[index] = replace(read(evidence, self.route), weights={"matcha": self.decoder.identity})
        found = iter(charts)
        return [self._finish(page.chart, page.chart if page.pixels is None else next(found)) for page in pages]

    def _read_as_likelier(self, picture: np.ndarray, evidence: Evidence) -> Chart:
        """Where the router is torn between two types, both are read, and the one with fewer doubts is kept."""
        chart, scores = read(evidence, self.route), evidence.type_scores
        second = next((kind for kind in CHART_TYPES if kind in sorted(scores, key=scores.__getitem__)[-2:-1]), None)
        if not second or not any(issue.code == "type_unsure" for issue in chart.issues):
            return chart
        (other,) = self.observer.observe([picture], second)
        tries = [
            replace(evidence, tried_type=evidence.chart_type),
            replace(other, type_scores=scores, tried_type=second),
        ]
        first, rival = (read(tried, self.route) for tried in tries)
        return chart if _doubt(first) == _doubt(rival) else min(first, rival, key=_doubt)

    def _wants_matcha(self, chart: Chart) -> bool:
        wanted = self.route == "matcha" or (self.route == "auto" and chart.status != "ok")
        return wanted and chart.chart_type not in (None, "scatter")

    def _finish(self, blank: Chart, chart: Chart) -> Chart:
        return replace(
            chart,
            id=blank.id,
            chart=blank.chart,
            source=blank.source,
            version=VERSION,
            route=self.route,
            weights=self.observer.fingerprints | chart.weights,
        )


@lru_cache(maxsize=1)
def _shared(**options: Any) -> Extractor:
    return Extractor(**options)


def extract(picture: Picture, **options: Any) -> Chart:
    """Reads one picture. Takes Extractor's options, and keeps the networks loaded for the next call."""
    return _shared(**options).extract(picture)
