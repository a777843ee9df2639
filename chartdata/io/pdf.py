"""A PDF's pages, through PDFium. Positions are points from the top left of a page that is turned upright."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import SEEK_END, BytesIO
from itertools import islice
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from pypdfium2 import raw

from chartdata.chart import Region
from chartdata.errors import ImageError
from chartdata.evidence import Box
from chartdata.io.typesetting import Glyph

Held = Path | bytes
_PDFIUM = RLock()  # it is not safe for threads, even on different documents
CAUSES = {
    raw.FPDF_ERR_PASSWORD: "the PDF is encrypted and needs a password; save a copy without one",
    raw.FPDF_ERR_SECURITY: "the PDF is encrypted in a way that cannot be opened, as with DRM",
}
MOST_OBJECTS, MOST_DEPTH, MOST_GLYPHS = 200_000, 12, 100_000  # that are looked through on a page


class Shape(NamedTuple):
    """A path, counted as far as its first 200 steps."""

    box: Box
    steps: int
    pieces: int


@contextmanager
def _document(held: Held) -> Iterator[Any]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(held)
        except pypdfium2.PdfiumError as error:
            raise ImageError(CAUSES.get(error.err_code, "the PDF is damaged, or has no pages")) from None
        except OSError:
            raise ImageError("the file can no longer be opened") from None
    try:
        yield document
    finally:
        with _PDFIUM:
            document.close()


def page_count(held: Held) -> int:
    """PDFium would open what is left of a broken download, and show its lost figures as blank."""
    with BytesIO(held) if isinstance(held, bytes) else held.open("rb") as file:
        file.seek(max(file.seek(0, SEEK_END) - 100_000, 0))
        if b"%%EOF" not in file.read().rstrip(b"\0 \r\n")[-4096:]:
            raise ImageError("the PDF is damaged or cut short; its download may have failed")
    with _document(held) as document, _PDFIUM:
        return len(document)


def _matrix_of(page_object: Any) -> np.ndarray:
    raw.FPDFPageObj_GetMatrix(page_object, matrix := raw.FS_MATRIX())
    return np.array([[matrix.a, matrix.c, matrix.e], [matrix.b, matrix.d, matrix.f], [0, 0, 1]])


class PdfPage:
    def __init__(self, page: Any, text: Any) -> None:
        self.page, self.text = page, text
        self.count = min(text.count_chars(), MOST_GLYPHS)
        angles = (
            raw.FPDFText_GetCharAngle(text, index)
            for index in range(0, self.count, self.count // 200 + 1)
            if not raw.FPDFText_IsGenerated(text, index)
        )
        turns = Counter(round(angle / (math.pi / 2)) % 4 for angle in angles)
        if turns.total() > 20 and (usual := turns.most_common(1)[0])[1] > 0.7 * turns.total():
            page.set_rotation(-usual[0] % 4 * 90)  # as for a figure that is set sideways
        self.box = Box(0, 0, *page.get_size())
        self.shown = np.linalg.inv(self._to_page())

    def _to_page(self) -> np.ndarray:
        """From what is shown to the PDF's own space, which may be cropped, turned and upside down."""
        x, y, corners = ctypes.c_double(), ctypes.c_double(), []
        for corner in ((0, 0), (1, 0), (0, 1)):
            raw.FPDF_DeviceToPage(self.page, 0, 0, 1, 1, 0, *corner, x, y)
            corners.append(np.array([x.value, y.value, 1]))
        origin, across, down = corners
        return np.column_stack([(across - origin) / self.box.width, (down - origin) / self.box.height, origin])

    def whole(self, side: float) -> Region:
        """With this many pixels along its longer side."""
        return Region.of(self.box, side / max(self.box.width, self.box.height))

    def render(self, region: Region) -> np.ndarray:
        # A hair inside its pixels, a raster of the region's size is copied and not resampled.
        (width, height), hair = region.size, 0.02
        inset = np.array([[1 - 2 * hair / width, 0, hair], [0, 1 - 2 * hair / height, hair], [0, 0, 1]])
        matrix = raw.FS_MATRIX(*(inset @ region.matrix())[:2].T.ravel())
        with _PDFIUM, closing(pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, True)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
            clip = raw.FS_RECTF(0, 0, width, height)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self.page, matrix, clip, raw.FPDF_REVERSE_BYTE_ORDER)
            return np.array(bitmap.to_numpy())

    def _objects(self, parent: Any, outer: np.ndarray, depth: int = 0) -> Iterator[tuple[int, Any, np.ndarray]]:
        """Each with its kind, and the map from its parent's space to the page as shown."""
        count, get = (
            (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
            if depth
            else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
        )
        for own in (get(parent, index) for index in range(count(parent))):
            if (kind := raw.FPDFPageObj_GetType(own)) != raw.FPDF_PAGEOBJ_FORM:
                yield kind, own, outer
            elif depth < MOST_DEPTH:
                yield from self._objects(own, outer @ _matrix_of(own), depth + 1)

    def _of_kind(self, wanted: int) -> Iterator[tuple[Any, np.ndarray]]:
        objects = islice(self._objects(self.page, self.shown), MOST_OBJECTS)
        return ((own, outer) for kind, own, outer in objects if kind == wanted)

    def rasters(self) -> list[Region]:
        """Each with its own pixels, counted across and down the page."""
        width, height, found = ctypes.c_uint(), ctypes.c_uint(), []
        with _PDFIUM:
            for own, outer in self._of_kind(raw.FPDF_PAGEOBJ_IMAGE):
                placed = outer @ _matrix_of(own)
                if (
                    raw.FPDFImageObj_GetImagePixelSize(own, width, height)
                    and (box := Box(0, 0, 1, 1).mapped(placed)).area
                ):
                    level = abs(placed[0, 0]) >= abs(placed[1, 0])
                    found.append(Region(box, (width.value, height.value) if level else (height.value, width.value)))
        return found

    def shapes(self) -> list[Shape]:
        sides, found = [ctypes.c_float() for _ in range(4)], []
        with _PDFIUM:
            for own, outer in self._of_kind(raw.FPDF_PAGEOBJ_PATH):
                raw.FPDFPageObj_GetBounds(own, *sides)
                steps = [raw.FPDFPath_GetPathSegment(own, n) for n in range(min(raw.FPDFPath_CountSegments(own), 200))]
                pieces = sum(raw.FPDFPathSegment_GetType(step) == raw.FPDF_SEGMENT_MOVETO for step in steps)
                found.append(Shape(Box(*(side.value for side in sides)).mapped(outer), len(steps), pieces))
        return found

    def glyphs(self) -> list[Glyph]:
        """In the order written. A space that PDFium only infers is left out."""
        text, matrix, found = self.text, raw.FS_MATRIX(), []
        x, y, *sides = (ctypes.c_double() for _ in range(6))
        loose, ((a, c, e), (b, d, f), _) = raw.FS_RECTF(), self.shown.tolist()

        def shown(x: float, y: float) -> tuple[float, float]:
            return a * x + c * y + e, b * x + d * y + f

        with _PDFIUM:
            for index in (index for index in range(self.count) if not raw.FPDFText_IsGenerated(text, index)):
                raw.FPDFText_GetCharOrigin(text, index, x, y)
                raw.FPDFText_GetCharBox(text, index, *sides)
                raw.FPDFText_GetLooseCharBox(text, index, loose)
                raw.FPDFText_GetMatrix(text, index, matrix)
                left, right, bottom, top = (side.value for side in sides)
                mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
                found.append(
                    Glyph(
                        says="-"
                        if raw.FPDFText_IsHyphen(text, index) == 1
                        else chr(raw.FPDFText_GetUnicode(text, index) % 0x110000),
                        origin=shown(x.value, y.value),
                        angle=round(
                            math.degrees(math.atan2(-b * matrix.a - d * matrix.b, a * matrix.a + c * matrix.b))
                        ),
                        size=abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d),
                        ink=Box.around([shown(left, top), shown(right, bottom)]),
                        room=Box.around([shown(loose.left, loose.top), shown(loose.right, loose.bottom)]),
                        visible=mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE,
                    )
                )
        return found


@contextmanager
def opened(held: Held, number: int) -> Iterator[PdfPage]:
    """The document is opened anew for each page, since PDFium keeps all that it has parsed."""
    with _document(held) as document:
        with _PDFIUM:
            try:
                page = PdfPage(own := document[number - 1], own.get_textpage())
            except (pypdfium2.PdfiumError, ZeroDivisionError, np.linalg.LinAlgError):
                raise ImageError(f"page {number} of the PDF is damaged") from None
        yield page
