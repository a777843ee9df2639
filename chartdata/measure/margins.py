"""Finds the part of a picture that is not blank margin."""

import cv2
import numpy as np


def content(picture: np.ndarray) -> tuple[slice, slice] | None:
    """The rows and columns that hold ink, with a little room around them. None if the picture is blank."""
    paper = picture[0, 0].astype(float)
    ink = cv2.bitwise_not(cv2.inRange(picture, paper - 8, paper + 8))
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return None
    room = max(round(0.04 * max(width, height)), 16)
    return slice(max(top - room, 0), top + height + room), slice(max(left - room, 0), left + width + room)
