"""Error bars, stacks, fills and skew, on pictures drawn by hand."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartdata.evidence import BarEnd, Box, Spot
from chartdata.geometry.looks import between_fills
from chartdata.measure.appearance import fill_of
from chartdata.measure.painted import repainted
from chartdata.measure.whiskers import Root, whiskers
from chartdata.skew import skew_of, straightened

ROOTS = [Root(x + 0.5, 100, 0, 3) for x in (50, 150)]


def bars_with(stem, cap):
    grey = np.full((200, 200), 255, np.uint8)
    for x in (50, 150):
        grey[100:, x - 20 : x + 21], grey[stem:100, x], grey[stem, x - cap : x + cap + 1] = 180, 0, 0
    return grey


@pytest.mark.parametrize("tips", [[Spot(50, 71.5), Spot(151, 69)], [Spot(50, 71.5)], []])
def test_an_error_bar_ends_at_its_cap_whether_or_not_the_detector_saw_it(tips):
    assert [tip.y for tip in whiskers(bars_with(70, 6), ROOTS, tips, 10)] == [70.5, 70.5]


def test_a_tip_with_no_stem_or_a_grid_line_with_no_tip_is_no_error_bar():
    assert whiskers(bars_with(100, 0), ROOTS, [Spot(50, 70)], 10) == []
    assert whiskers(bars_with(0, 0), ROOTS, [], 10) == []


def test_thin_segments_are_found_through_hatching_and_a_label():
    picture = np.full((200, 100, 3), 255, np.uint8)
    palette = np.array([(255, 255, 255), (30, 120, 180), (210, 40, 40), (40, 160, 40)], float)
    for colour, (top, bottom) in zip(palette[1:], ((120, 190), (117, 120), (60, 117)), strict=True):
        picture[top:bottom, 30:70] = colour
    picture[130:190:8, 30:70], picture[80:90, 34:66] = 0, 0
    ends = repainted(picture, [BarEnd(50, 138, 0.6, 40)], palette, Box(0, 0, 100, 200), 10)
    assert sorted(end.y for end in ends) == pytest.approx([60, 117, 120, 190], abs=0.6)


def test_hatching_is_told_apart_by_its_direction():
    rows, columns = np.indices((30, 30))
    rising, other_rising, falling = (
        fill_of(np.repeat(255 * (lines % 7 > 0)[..., None], 3, 2))
        for lines in (rows + columns, rows + columns + 3, rows - columns)
    )
    assert between_fills(rising, other_rising) < 0.2 and between_fills(rising, falling) > 1


def framed():
    picture = np.full((400, 600, 3), 255, np.uint8)
    cv2.polylines(picture, [np.array([(60, 40), (60, 350), (560, 350)])], False, (0, 0, 0), 2)
    return picture


@settings(max_examples=8)
@given(st.floats(0.4, 2), st.sampled_from([-1, 1]))
def test_a_page_that_lies_askew_is_straightened(degrees, way):
    turn = cv2.getRotationMatrix2D((300, 200), degrees * way, 1)
    scan = cv2.warpAffine(framed(), turn, (600, 400), borderValue=(255, 255, 255))
    skew = skew_of(scan)
    assert np.degrees(skew) == pytest.approx([-degrees * way, degrees * way], abs=0.15)
    assert skew_of(straightened(scan, skew)) == (0, 0)


def test_a_bold_sloping_line_is_not_skew():
    assert skew_of(cv2.line(framed(), (60, 200), (560, 190), (0, 0, 0), 5)) == (0, 0)
