"""Finds the part of a picture that is not blank margin."""

import cv2
import numpy as np

from chartdata.evidence import Box


def content(picture: np.ndarray, within: Box | None = None) -> tuple[slice, slice] | None:
    """The rows and columns that hold ink, with a little room around them. None if the picture is blank."""
    first_column, first_row, last_column, last_row = map(int, within or (0, 0, *picture.shape[1::-1]))
    picture = picture[first_row:last_row, first_column:last_column]
    paper = picture[0, 0].astype(float)
    ink = cv2.bitwise_not(cv2.inRange(picture, paper - 8, paper + 8))
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return None
    room = max(round(0.04 * max(width, height)), 16)
    rows = slice(first_row + max(top - room, 0), min(first_row + top + height + room, last_row))
    return rows, slice(first_column + max(left - room, 0), min(first_column + left + width + room, last_column))
