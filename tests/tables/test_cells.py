"""Tables from pieces of text that are placed by hand, with no word from the networks unless it is given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartdata.evidence import Box, Text
from chartdata.tables.blocks import tables_among
from chartdata.tables.columns import Signs, by_line
from chartdata.tables.grid import Grid

ROWS = [["Site", "Mass", "Share"], ["Fen", "12.5", "4%"], ["Upper bog", "", "61%"], ["Heath", "103.0", "35%"]]
PROSE = "This is a line of prose, which runs on for as long as such lines do"


def piece(says, left, y):
    width = sum(2.5 if letter in "il.,t " else 5.5 for letter in says)
    return Text(left + width / 2, y, width=width, height=7, text=says, is_exact=True)


def placed(rows, lefts=(0, 90, 150), top=0, pitch=12):
    return [
        piece(says, left, top + pitch * n)
        for n, row in enumerate(rows)
        for says, left in zip(row, lefts, strict=False)
        if says
    ]


def read(pieces, **signs):
    return Grid(by_line(pieces), Signs(**signs)).read()


@given(
    st.lists(st.lists(st.integers(0, 99999).map(str), min_size=2, max_size=2), min_size=2, max_size=30),
    st.integers(10, 24),
)
def test_every_cell_of_an_unruled_table_is_found(numbers, pitch):
    rows = [ROWS[0], *(["Site a", *own] for own in numbers)]
    ((block, _),) = tables_among(placed(rows, pitch=pitch), [])
    _, table, doubts = read(block)
    assert (table.cells, table.header_rows, doubts) == (rows, 1, [])


def test_a_table_is_told_from_its_caption_and_the_prose_around_it():
    around = [
        piece(PROSE, 0, -50),
        piece("so.", 0, -38),
        piece("Table 1. Peat at three sites, as it was in the spring", 0, -14),
        piece(PROSE, 0, 54),
    ]
    for detected in ([], [(Box(0, -20, 140, 30), 0.99)]):  # which takes in the caption and cuts a column off
        ((block, _),) = tables_among([*around, *placed(ROWS)], detected)
        assert read(block)[1].cells == ROWS


def test_lists_contents_and_code_are_no_tables():
    contents = placed([[f"Part {n} . . . . . . . .", str(n)] for n in range(9)])
    code = [
        Text(x, 12 * n, width=6 * len(says), height=7, text=says)
        for n in range(5)
        for x, says in ((20, ("mill", "warm")[n % 2]), (80, "fit"), (140, "7"))
    ]
    for pieces in (contents, code, placed([["•", "Fen"], ["•", "Bog"], ["•", "Heath"]])):
        assert not tables_among(pieces, [])


def test_wrapped_cells_are_one_row():
    rows = [
        ["Site", "Mass", "Note"],
        ["Fen", "12", "Wet in the sum-"],
        ["", "", "mer months"],
        ["Upper", "7", "Dry"],
        ["bog", "", ""],
    ]
    assert read(placed(rows))[1].body == [["Fen", "12", "Wet in the summer months"], ["Upper bog", "7", "Dry"]]
    centred = [
        *placed([ROWS[0]]),
        piece("Very", 150, 16),
        *placed([["Fen", "12"]], top=22),
        piece("Wet", 150, 28),
        *placed([["Bog", "7", "Dry"]], top=44),
    ]
    assert read(centred)[1].body == [["Fen", "12", "Very Wet"], ["Bog", "7", "Dry"]]


def test_rules_decide_the_rows_and_a_ruled_off_first_line_is_the_title():
    rows = [["", "Peat"], ["Site", "Kind"], ["Upper", "Raised"], ["Bog", "Mire"], ["Fen", "Wet"]]
    title, table, _ = read(placed(rows), level_rules=[Box(-5, y, 130, y + 1) for y in (6, 18, 42)])
    assert (title, table.cells) == ("Peat", [["Site", "Kind"], ["Upper Bog", "Raised Mire"], ["Fen", "Wet"]])


def test_a_heading_spans_the_columns_over_its_rule():
    pieces = [piece("Year one", 115, -14), *placed(ROWS)]
    _, table, _ = read(pieces, level_rules=[Box(88, -7, 180, -6)], headers=[Box(0, -20, 180, 6)])
    assert table.headings() == ["Site", "Year one Mass", "Year one Share"]


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ([["Site", "Cost", ""], ["Fen", "", "12"], ["Bog", "", "7"]], [["Site", "Cost"], ["Fen", "12"], ["Bog", "7"]]),
        (
            [["Site", "", "Cost"], ["Fen", "$", "12"], ["Bog", "$", "7"]],
            [["Site", "Cost"], ["Fen", "$ 12"], ["Bog", "$ 7"]],
        ),
    ],
)
def test_a_heading_or_a_sign_that_stands_left_of_its_numbers_makes_no_column(rows, cells):
    assert read(placed(rows))[1].cells == cells


def test_two_numbers_in_one_cell_are_in_doubt():
    assert read([*placed(ROWS), piece("9", 113, 12)])[2]
