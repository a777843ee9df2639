"""The pages of whatever a user gives as a picture."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image

from chartdata.chart import Chart, Issue, Source
from chartdata.errors import ImageError
from chartdata.io import images, inputs
from chartdata.io.pixels import from_array, from_pil
from chartdata.measure.margins import is_blank

VERSION = version("chartdata")
LARGE = 10_000_000  # pixels; such pictures are read one at a time, to bound the memory


@dataclass
class Page:
    """One picture on its way through. `chart` starts as its name and source; without `pixels` it is the result."""

    chart: Chart
    pixels: np.ndarray | None = None

    @property
    def is_large(self) -> bool:
        return self.pixels is not None and self.pixels.size > 3 * LARGE

    def signed(self, chart: Chart, route: str) -> Chart:
        """A chart from this page, with where it came from and what made it."""
        source = replace(self.chart.source, box=chart.source.box)
        return replace(chart, id=self.chart.id, source=source, version=VERSION, route=route)


Picture = str | os.PathLike[str] | bytes | Image.Image | np.ndarray | inputs.Input | Page


def by_file(charts: Iterable[Chart]) -> Iterator[Iterator[Chart]]:
    return (own for _, own in groupby(charts, lambda chart: chart.source.file))


def numbered(charts: Iterable[Chart]) -> Iterator[Chart]:
    """Counts on through the pages of each file."""
    number = 0
    for chart in charts:
        number = 1 if chart.source.page == chart.chart == 1 else number + 1
        yield replace(chart, chart=number)


def _page(blank: Chart, pixels: np.ndarray | ImageError) -> Page:
    if isinstance(pixels, ImageError):
        return Page(replace(blank, status="failed", issues=[Issue("unreadable", f"Not read: {pixels}.")]))
    if is_blank(pixels):
        return Page(replace(blank, status="unsupported", issues=[Issue("not_a_chart", "The picture is blank.")]))
    return Page(blank, pixels)


def pages_of(picture: Picture) -> Iterator[Page]:
    if isinstance(picture, Page):
        yield picture
        return
    blank = Chart()
    try:
        if isinstance(picture, str | os.PathLike):
            picture = inputs.named(Path(picture))
        if isinstance(picture, inputs.Input):
            blank = Chart(
                picture.id,
                source=Source(inputs.printable(str(picture.file)), picture.path, held=picture.file.absolute()),
            )
            picture = images.read_file(picture.file)
        if isinstance(picture, bytes):
            blank.source = replace(blank.source, sha256=images.digest(picture), held=blank.source.held or picture)
            frames: Iterable[np.ndarray | ImageError] = images.pages(picture)
        elif isinstance(picture, Image.Image | np.ndarray):
            frames = [own := from_pil(picture) if isinstance(picture, Image.Image) else from_array(picture)]
            blank.source = Source(sha256=images.digest(saved := images.as_png(own)), held=saved)
        else:
            raise TypeError(f"expected a path, bytes, a PIL image or an array, not {type(picture).__name__}")
        for pixels in frames:
            yield _page(blank, pixels)
            blank = Chart(blank.id, source=replace(blank.source, page=blank.source.page + 1))
    except ImageError as error:
        yield _page(blank, error)
