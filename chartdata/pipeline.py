"""From pictures to charts: the Extractor."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib.metadata import version
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from PIL import Image

from chartdata.chart import Chart, Issue
from chartdata.errors import ChartdataError, DeviceError, ImageError, ModelError, OfflineError, UsageError
from chartdata.evidence import CHART_TYPES, ROUTES, ChartType, Route
from chartdata.figure import Figure
from chartdata.geometry.reading import read
from chartdata.models.device import best_dtype, choose_device
from chartdata.models.networks import Networks, Weights, as_folders, own_matcha
from chartdata.models.tesseract import Tesseract
from chartdata.observer import Observer
from chartdata.pages import Page, Picture, pages_of
from chartdata.skew import skew_of, straightened

if TYPE_CHECKING:
    from chartdata.models.matcha import Matcha

log = logging.getLogger(__name__)
VERSION = version("chartdata")
MOST_PIXELS_HELD = 50_000_000


class Extractor:
    """Loads the networks once and reads any number of pictures.

    `route` says which bar, line and dot charts go to Matcha: those that measuring cannot vouch for (auto),
    none (geometry, which never downloads anything) or all (matcha). `matcha` is a hub name or a folder.
    `weights` is a folder of your own networks, or several, whose detectors are then fused.
    `thorough` looks for markers at several scales. `ocr`, as in "tesseract:rus", reads words in another script.
    """

    def __init__(
        self,
        *,
        route: Route = "auto",
        device: str = "auto",
        weights: Weights = None,
        matcha: str | os.PathLike[str] | None = None,
        chart_type: ChartType | None = None,
        thorough: bool = False,
        ocr: str | None = None,
    ) -> None:
        if route not in ROUTES:
            raise UsageError(f"unknown route {route!r}: use {', '.join(ROUTES)}")
        if chart_type not in (None, *CHART_TYPES):
            raise UsageError(f"unknown chart type {chart_type!r}: use one of {', '.join(CHART_TYPES)}")
        self.route, self.chart_type = route, chart_type
        self.device = choose_device(device)
        tesseract = Tesseract(ocr) if ocr else None
        folders = as_folders(weights)
        self.observer = Observer(Networks.load(self.device, folders), thorough, tesseract)
        if "plot_area" not in (classes := self.observer.networks.plot_area.labels):
            raise ModelError(
                f"the plot-area network finds {', '.join(classes)}. To read charts it needs a class named plot_area: "
                "name the labels with `classes` in the recipe, or in its config.json"
            )
        self.matcha = matcha or own_matcha(folders)

    @cached_property
    def decoder(self) -> "Matcha | None":
        """Loaded, and if need be downloaded, when a chart first needs it. `auto` can do without the default one."""
        from chartdata.models.matcha import Matcha, default

        try:
            loaded = Matcha.load(str(self.matcha or default()))
            return loaded.to(self.device, best_dtype(self.device, overflows_float16=True)).eval()
        except OfflineError as error:
            if self.route == "matcha" or self.matcha:
                raise OfflineError(f"{error} `--route geometry` needs no download.") from None
            log.warning("%s\nGoing on without it: charts that it would have read are measured, as `check`.", error)
            return None

    def extract(self, picture: Picture) -> Chart:
        """Raises ImageError for an unreadable picture, and ChartdataError for a file of several charts."""
        pages = list(islice(pages_of(picture), 2))
        name = pages[0].chart.source.file or "the picture"
        if pages[0].pixels is None:
            raise ImageError(f"{name}: {pages[0].chart.issues[0].sentence}")
        if len(pages) > 1:
            raise ChartdataError(f"{name} has several pages; use Extractor.extract_many")
        chart, *others = self._read_batch(pages)
        if others:
            raise ChartdataError(f"{name} holds {len(others) + 1} charts; use Extractor.extract_many")
        return chart

    def extract_many(self, pictures: Iterable[Picture]) -> Iterator[Chart]:
        """Yields charts in the order given. An unreadable picture is a chart with the status `failed`."""
        if isinstance(pictures, str | bytes | os.PathLike):
            raise TypeError("extract_many takes a list of pictures; use extract for one")
        number = 0
        for chart in (chart for batch in self._batches(pictures) for chart in self._read_despite_faults(batch)):
            number = 1 if chart.source.page == chart.chart == 1 else number + 1
            yield replace(chart, chart=number)

    def _batches(self, pictures: Iterable[Picture]) -> Iterator[list[Page]]:
        batch: list[Page] = []
        size = 4 if self.device.type == "cpu" else 16
        for page in (page for picture in pictures for page in pages_of(picture)):
            batch.append(page)
            if len(batch) == size or sum(p.pixels.size // 3 for p in batch if p.pixels is not None) > MOST_PIXELS_HELD:
                yield batch
                batch = []
        yield batch

    def _read_despite_faults(self, pages: list[Page]) -> list[Chart]:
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

    def _decode(self, found: list[tuple[np.ndarray, Chart]]) -> list[Chart]:
        """Asks Matcha about the charts that the route sends to it."""
        charts = [chart for _, chart in found]
        wanted = [index for index, chart in enumerate(charts) if self._wants_matcha(chart)]
        if wanted and self.decoder:
            tables = self.decoder.decode([Image.fromarray(found[i][0]).crop(charts[i].source.box) for i in wanted])
            for index, table in zip(wanted, tables, strict=True):
                if evidence := charts[index].evidence:
                    chart = read(replace(evidence, decoded=table), self.route)
                    charts[index] = replace(
                        chart,
                        chart=charts[index].chart,
                        source=charts[index].source,
                        weights={"matcha": self.decoder.identity},
                    )
        return charts

    def _read_batch(self, pages: list[Page]) -> list[Chart]:
        """Charts are numbered within their pages."""
        given = [page.pixels for page in pages if page.pixels is not None]
        skews = list(map(skew_of, given))
        pictures = list(map(straightened, given, skews))
        found, counts = [], []
        for picture, skew, whole in zip(pictures, skews, self.observer.observe(pictures, self.chart_type), strict=True):
            panels = Figure(self.observer, picture, whole, self.chart_type).charts()
            for number, chart in enumerate(panels, 1):
                evidence = replace(chart.evidence or whole, skew=skew)
                found.append((picture, replace(chart, chart=number, evidence=evidence)))
            counts.append(len(panels))
        charts, sizes = iter(self._decode(found)), iter(counts)
        return [
            self._finish(page.chart, chart)
            for page in pages
            for chart in ([page.chart] if page.pixels is None else islice(charts, next(sizes)))
        ]

    def _wants_matcha(self, chart: Chart) -> bool:
        wanted = self.route == "matcha" or (self.route == "auto" and chart.status != "ok")
        return wanted and chart.chart_type not in (None, "scatter")

    def _finish(self, blank: Chart, chart: Chart) -> Chart:
        return replace(
            chart,
            id=blank.id,
            source=replace(blank.source, box=chart.source.box),
            version=VERSION,
            route=self.route,
            weights=self.observer.networks.fingerprints | chart.weights,
        )


@lru_cache(maxsize=1)
def _shared(**options: Any) -> Extractor:
    return Extractor(**options)


def extract(picture: Picture, **options: Any) -> Chart:
    """Reads one picture. Takes Extractor's options, and keeps the networks loaded for the next call."""
    options["weights"] = tuple(as_folders(options.get("weights")))  # a list could not be a key
    return _shared(**options).extract(picture)
