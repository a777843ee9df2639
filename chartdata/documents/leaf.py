"""One page of a PDF as the finder sees it, in points."""

from functools import cached_property

import cv2
import numpy as np

from chartdata.chart import Region
from chartdata.evidence import Box, Text
from chartdata.io.pdf import PdfPage, Raster
from chartdata.io.typesetting import phrases
from chartdata.measure.blots import blots, letter_height, lines_of_text, page_ink
from chartdata.models.reading import Reader
from chartdata.reader import read_texts
from chartdata.skew import tilt_of

SIDE = 1400  # pixels, of the page as it is searched
READING_HEIGHT = 22  # pixels, of a capital in a scan


class Leaf:
    def __init__(self, pdf: PdfPage, reader: Reader) -> None:
        self.pdf, self.reader, self.box = pdf, reader, pdf.box
        self.region = pdf.whole(SIDE)
        self.picture = pdf.render(self.region)

    @cached_property
    def rasters(self) -> list[Raster]:
        return self.pdf.rasters()

    @cached_property
    def phrases(self) -> list[Text]:
        return [text for text in phrases(self.pdf.glyphs()) if self.box.holds(text.x, text.y)]

    @cached_property
    def is_scan(self) -> bool:
        """A born-digital page can have a picture behind it, too."""
        covered = sum(raster.box.shared_with(self.box) for raster in self.rasters) > 0.8 * self.box.area
        return covered and sum(len(text.text) for text in self.phrases if text.is_exact) < 200

    @cached_property
    def tilt(self) -> float:
        return tilt_of(self.picture) if self.is_scan else 0

    @cached_property
    def _ink(self) -> tuple[np.ndarray, float]:
        return (ink := page_ink(self.picture)), letter_height(ink)

    @property
    def letter(self) -> float:
        """The height of a capital."""
        return self._ink[1] / self.region.zoom

    @cached_property
    def blots(self) -> list[Box]:
        return [self.region.on_page(box) for box in blots(*self._ink)]

    def is_prose(self, blot: Box) -> bool:
        return 0.7 * self.letter < blot.height < 2.8 * self.letter and blot.width > 16 * self.letter

    def text_in(self, box: Box) -> list[Text]:
        """From the text layer, or else read from the picture."""
        if any(box.holds(text.x, text.y) for text in self.phrases) or not (self.is_scan or not self.phrases):
            return [text for text in self.phrases if box.shared_with(text.bounds())]
        region = Region.of(box, min(READING_HEIGHT / self.letter, 4000 / max(box.width, box.height)), self.tilt)
        grey = cv2.cvtColor(self.pdf.render(region), cv2.COLOR_RGB2GRAY)
        boxes = lines_of_text(page_ink(grey), self.letter * region.zoom)
        return [
            text.mapped(np.linalg.inv(region._replace(tilt=0).matrix()))
            for text in read_texts(self.reader, grey, boxes)
        ]
