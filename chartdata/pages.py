"""The pages of whatever a user gives as a picture."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from chartdata.chart import Chart, Issue, Source
from chartdata.errors import ImageError
from chartdata.io import images, inputs

Picture = str | os.PathLike[str] | bytes | Image.Image | np.ndarray | inputs.Input


@dataclass
class Page:
    """One picture on its way through. `chart` starts as its name and source."""

    chart: Chart
    pixels: np.ndarray | None = None


def _failed(blank: Chart, error: ImageError) -> Page:
    return Page(replace(blank, status="failed", issues=[Issue("unreadable", f"Not read: {error}.")]))


def pages_of(picture: Picture) -> Iterator[Page]:
    blank = Chart()
    try:
        if isinstance(picture, str | os.PathLike):
            picture = inputs.named(Path(picture))
        if isinstance(picture, inputs.Input):
            blank = Chart(picture.id, source=Source(inputs.printable(str(picture.file)), picture.path))
            picture = images.read_file(picture.file)
        if isinstance(picture, bytes):
            blank.source = replace(blank.source, sha256=hashlib.sha256(picture).hexdigest())
            frames: Iterable[np.ndarray | ImageError] = images.pages(picture)
        elif isinstance(picture, Image.Image | np.ndarray):
            frames = [images.from_pil(picture) if isinstance(picture, Image.Image) else images.from_array(picture)]
        else:
            raise TypeError(f"expected a path, bytes, a PIL image or an array, not {type(picture).__name__}")
        for pixels in frames:
            yield _failed(blank, pixels) if isinstance(pixels, ImageError) else Page(blank, pixels)
            blank = Chart(blank.id, source=replace(blank.source, page=blank.source.page + 1))
    except ImageError as error:
        yield _failed(blank, error)
