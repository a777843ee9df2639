"""What is drawn on a PDF's page, with the forms opened out."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from chartdata.evidence import Box

MOST_DEPTH = 12


class PageObject(NamedTuple):
    handle: Any
    kind: int
    outer: np.ndarray  # from its parent's space to the page as shown
    clip: Box  # its parent's

    def matrix(self) -> np.ndarray:
        raw.FPDFPageObj_GetMatrix(self.handle, own := raw.FS_MATRIX())
        return np.asarray(self.outer @ [[own.a, own.c, own.e], [own.b, own.d, own.f], [0, 0, 1]])

    def shown_within(self) -> Box:
        """A picture that was cropped is still whole in the file."""
        clip, box, x, y = raw.FPDFPageObj_GetClipPath(self.handle), self.clip, ctypes.c_float(), ctypes.c_float()
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            steps = (
                raw.FPDFClipPath_GetPathSegment(clip, path, n)
                for n in range(raw.FPDFClipPath_CountPathSegments(clip, path))
            )
            if points := [(x.value, y.value) for step in steps if raw.FPDFPathSegment_GetPoint(step, x, y)]:
                box = box.within(Box.around(points).mapped(self.outer))
        return box


def objects(parent: Any, outer: np.ndarray, clip: Box, depth: int = 0) -> Iterator[PageObject]:
    count, get = (
        (raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if depth
        else (raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for handle in (get(parent, index) for index in range(count(parent))):
        own = PageObject(handle, raw.FPDFPageObj_GetType(handle), outer, clip)
        if own.kind != raw.FPDF_PAGEOBJ_FORM:
            yield own
        elif depth < MOST_DEPTH:
            yield from objects(handle, own.matrix(), own.shown_within(), depth + 1)
