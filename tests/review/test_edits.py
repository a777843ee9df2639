"""Edits, on hand-built evidence: y runs from 0 at row 340 to 40 at row 40."""

import contextlib
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from by_hand import (
    DRY,
    RIGHT,
    TREES,
    WET,
    bars,
    blank,
    codes,
    grouped,
    level,
    line,
    middles,
    pairs,
    printed,
    scatter,
    series_of,
    stacked,
    two_axes,
    with_x,
    with_y,
)
from chartdata import UsageError
from chartdata.cells import Table
from chartdata.chart import Chart
from chartdata.evidence import Box, Marker, Spot, Whisker
from chartdata.geometry.reading import read
from chartdata.io import jsonl
from chartdata.review.edits import EDITS, TypeCell
from chartdata.review.history import History
from chartdata.review.ticks import borrowed, editable
from chartdata.review.views import view


class Person:
    """Sends what the page would."""

    def __init__(self, evidence):
        self.history = History([read(evidence)])

    @property
    def chart(self):
        return self.history.chart()

    def does(self, kind, row=None, **parts):
        parts |= {} if row is None else {"mark": view(self.history)["rows"][row]["anchor"]}
        self.history.make(*EDITS.validate_python([parts | {"kind": kind}]))
        return self.chart

    def ticks(self, side, typed=(), **changes):
        axis = editable(self.chart, side).model_dump() | changes
        for place, says in dict(typed).items():
            axis["ticks"][place] |= {"says": says, "typed": True}
        return self.does("calibrate", axes={side: axis})


def values(chart):
    return [chart.value_of(mark) for mark in chart.marks]


def test_one_corrected_tick_changes_the_values_and_a_second_settles_the_scale():
    person = Person(bars())
    chart = person.ticks("y", {4: "80"})
    assert (values(chart), codes(chart)) == ([20, 40, 60, 30], {"given_ticks_disagree"})
    chart = person.ticks("y", {1: "20"})
    assert (values(chart), chart.status) == ([20, 40, 60, 30], "ok")


def test_a_tick_that_is_typed_as_it_was_read_changes_nothing():
    chart = Person(bars()).ticks("y", {2: "20"})
    assert (pairs(chart), chart.status, len(chart.y_axis.calibration.ticks)) == (RIGHT, "ok", 5)


def test_three_typed_ticks_must_agree():
    assert codes(Person(bars()).ticks("y", {0: "0", 2: "35", 4: "40"})) == {"given_ticks_disagree"}


def test_two_values_an_axis_rescue_a_scatter_plot():
    person = Person(scatter(x=(), y=()))
    assert not person.chart.marks
    assert not person.ticks("x", {0: "0", 1: "4"}).marks
    assert "axis_uncalibrated" in codes(person.ticks("y", {0: "0"}))
    chart = person.ticks("y", {1: "4k"})
    assert (pairs(chart), chart.status) == ([(1, 1000), (3, 3000)], "ok")


@pytest.mark.parametrize("kind", [bars, line])
def test_two_values_rescue_bars_and_lines(kind):
    evidence = kind()
    evidence.texts = [text for text in evidence.texts if text.role != "y_label"]
    assert pairs(Person(evidence).ticks("y", {0: "0", 1: "40"})) == RIGHT


def test_a_scale_can_be_made_logarithmic():
    chart = Person(scatter()).ticks("y", {0: "1", 4: "10,000"}, scale="log")
    assert (pairs(chart), chart.y_axis.scale, chart.status) == ([(1, 10), (3, 1000)], "log", "ok")


def test_labels_that_do_not_fit_the_chosen_scale_are_in_doubt():
    assert codes(Person(scatter()).ticks("y", scale="log")) == {"given_ticks_disagree"}


def test_an_axis_can_be_made_one_of_dates_or_of_categories():
    dated = Person(scatter()).ticks("x", {0: "2021-01-01", 1: "", 2: "", 3: "", 4: "2021-01-21"}, scale="date")
    assert pairs(dated) == [("2021-01-06", 10), ("2021-01-16", 30)]
    assert pairs(Person(scatter()).ticks("x", scale="category")) == [("1", 10), ("3", 30)]
    assert pairs(Person(line(("1", "2", "3", "4"))).ticks("x", scale="category"))[0] == ("1", 10)


def test_a_lines_x_follows_its_corrected_ticks():
    chart = Person(line(("1", "2", "3", "4"))).ticks("x", {0: "10", 3: "40"})
    assert pairs(chart) == [(10, 10), (20, 20), (30, 30), (40, 15)]


def test_a_multiplier_can_be_given():
    assert values(Person(bars()).ticks("y", multiplier="1e3")) == [10_000, 20_000, 30_000, 15_000]


def test_printed_values_count_again_once_the_axis_is_right():
    person = Person(printed(bars(y=("0", "1", "2", "3", "4")), ["10.04", "20.04", "30.04", "15.04"]))
    chart = person.ticks("y", {0: "0", 4: "40"})
    assert (values(chart), chart.status) == ([10.04, 20.04, 30.04, 15.04], "ok")


def test_error_bars_follow_the_scale():
    evidence = scatter(points=[(160, 265)])
    evidence.whiskers = [Whisker(160, 265 + by, 1, (160, 265)) for by in (-15, 30)]
    (mark,) = Person(evidence).ticks("y", {0: "0", 4: "400"}).marks
    assert (mark.error_minus, mark.error_plus) == (40, 20)


def test_each_of_two_axes_is_corrected_alone_and_a_series_can_change_sides():
    person = Person(two_axes(("Wet", "Dry (RHS)")))
    right = series_of(person.chart)["Dry (RHS)"]
    assert series_of(person.ticks("y", {0: "0", 4: "80"})) == {"Wet": [2 * v for v in WET], "Dry (RHS)": right}
    assert series_of(person.ticks("y2", {0: "0", 4: "4"}))["Dry (RHS)"] == [v / 10 for v in DRY]
    with pytest.raises(UsageError, match="different axes"):
        Person(two_axes(("Wet", "Dry (RHS)"))).does("rename", what="series", old="Wet", new="Dry (RHS)")
    assert series_of(person.does("swap", series="Dry (RHS)"))["Dry (RHS)"] == [2 * v for v in DRY]


def test_edits_by_hand_outlast_a_new_scale():
    person = Person(bars())
    person.does("move", 0, to=(110, level(12)))
    person.does("type", 1, cell="value", says="21.5")
    person.does("type", 2, cell="label", says="Cherry")
    person.does("delete", 3)
    chart = person.ticks("y", {0: "0", 4: "80"})
    assert pairs(chart) == [("Ash", 24), ("Birch", 21.5), ("Cherry", 60)]
    assert [(mark.origin, mark.is_estimate) for mark in chart.marks] == [
        ("edited", True),
        ("edited", False),
        ("measured", True),
    ]


def test_points_are_dragged_added_and_kept_in_order():
    person = Person(scatter())
    person.does("move", 0, to=(410, level(5)))
    person.does("add", series="", at=(110, level(20)))
    chart = person.does("add", series="", label="2", value="-1,5")
    assert pairs(chart) == [(0.5, 20), (2, -1.5), (3, 30), (3.5, 5)]
    assert chart.marks[1].pixel == (260, level(-1.5))


def test_a_typed_point_is_found_again_under_a_new_scale():
    person = Person(scatter())
    person.does("add", series="", label="2", value="20")
    person.does("type", 1, cell="value", says="25")
    chart = person.ticks("y", {0: "0", 4: "80"})
    assert (pairs(chart), chart.status) == ([(1, 20), (2, 25), (3, 60)], "ok")


def test_an_added_bar_takes_the_label_that_it_stands_at():
    chart = Person(grouped(dry=[4, None, 6, 12])).does("add", series="Dry", at=(middles(4)[1] + 16, level(8)))
    assert [(mark.x, mark.y) for mark in chart.series[1].marks] == list(zip(TREES, DRY, strict=True))


def test_a_stacks_joint_moves_for_both_its_segments():
    person = Person(stacked())
    assert series_of(person.does("move", 0, to=(110, level(12)))) == {"Wet": [12, *WET[1:]], "Dry": [2, *DRY[1:]]}
    assert series_of(person.does("delete", 0)) == {"Wet": WET[1:], "Dry": [14, *DRY[1:]]}
    assert series_of(person.does("add", series="Wet", at=(110, level(10)))) == {"Wet": WET, "Dry": DRY}
    assert series_of(person.does("add", series="Top", at=(110, level(19))))["Top"] == [5]


def test_dots_are_counted_where_their_top_is_dragged():
    evidence = with_x(blank("dot"), TREES, middles(4))
    evidence.markers = [
        Marker(x, 330 - 20 * n, size=16)
        for x, count in zip(middles(4), (1, 2, 3, 4), strict=True)
        for n in range(count)
    ]
    person = Person(evidence)
    person.does("type", 3, cell="value", says="11")
    assert values(person.does("move", 1, to=(210, 248))) == [1, 5, 3, 11]


def test_a_typed_label_stays_through_a_small_move_and_a_typed_x_keeps_its_row():
    person = Person(bars())
    person.history.readings[0].series[0].marks[0] = replace(person.chart.marks[0], x="", category=None)
    person.does("type", 0, cell="label", says="Elm")
    assert pairs(person.does("move", 0, to=(114, level(12))))[0] == ("Elm", 12)
    assert pairs(Person(scatter()).does("type", 0, cell="label", says="99")) == [(99, 10), (3, 30)]


def test_a_histograms_edges_follow_its_labels():
    person = Person(bars(labels="0123"))
    person.history.readings[0].series[0].edges = ["0", "1", "?", "2", "3", "9"]
    person.does("type", 1, cell="label", says="1.5")
    assert person.does("last_edge", says="4").series[0].edges == ["0", "1.5", "2", "3", "4"]


def test_ticks_outlast_a_spell_as_categories():
    person = Person(scatter())
    person.ticks("x", scale="category")
    assert pairs(person.ticks("x", scale="linear")) == [(1, 10), (3, 30)]


def test_a_printed_tables_cells_are_typed_over_and_its_rows_deleted_and_added():
    person = Person(bars())
    person.history = History([Chart(chart_type="table", table=Table([["a", "b"], ["c", "1"], ["d", "2"]]))])
    for row, column in ((1, None), (1, 1)):
        person.history.make(TypeCell(kind="cell", row=row, column=column, says="7"))
    person.does("add_row", after=0)
    chart = person.does("approve")
    assert (chart.table.body, chart.status) == ([["", ""], ["d", "7"]], "ok")


def test_series_are_renamed_merged_and_dropped():
    person = Person(grouped())
    assert series_of(person.does("rename", what="series", old="Wet", new="Rain")) == {"Rain": WET, "Dry": DRY}
    assert series_of(person.does("type", 0, cell="series", says="Snow"))["Snow"] == [10]
    assert series_of(person.does("rename", what="series", old="Snow", new="Rain")) == {"Rain": WET, "Dry": DRY}
    assert series_of(person.does("drop", series="Dry")) == {"Rain": WET}


def test_a_second_series_gives_the_first_a_name():
    assert series_of(Person(scatter()).does("type", 1, cell="series", says="B")) == {"Series 1": [10], "B": [30]}


def test_a_label_changes_in_every_series_and_the_first_reading_is_left_alone():
    person = Person(grouped())
    assert [series.marks[0].x for series in person.does("type", 0, cell="label", says="Elm").series] == ["Elm"] * 2
    assert person.history.readings[0] == read(grouped())


def test_a_point_in_a_later_panel_is_on_that_panels_scale():
    evidence = with_y(
        with_x(blank(), ["0", "5", "10", "0", "50", "100"], [70, 160, 250, 270, 360, 450]), ("0", "20", "40")
    )
    evidence.markers = [Marker(160, 265), Marker(360, 115)]
    person = Person(evidence)
    assert pairs(person.does("move", 1, to=(405, 115))) == [(5, 10), (75, 30)]
    chart = person.does("add", series="", at=(280, 190))
    assert [(series.group, len(series.marks)) for series in chart.series] == [("Panel 1", 1), ("Panel 2", 2)]


def test_doubts_stand_until_approval_which_lapses_with_the_next_edit():
    person = Person(grouped(key={}))
    assert person.does("title", of="chart", says="Rain").status == "check"
    chart = person.does("approve")
    assert (chart.status, chart.issues, chart.approved) == ("ok", [], True)
    chart = person.does("delete", 0)
    assert (chart.status, chart.approved) == ("check", False)


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        (lambda: Person(scatter(x=())).does("approve"), "no values"),
        (lambda: Person(bars()).does("type", 0, cell="value", says="ten"), "not a number"),
        (lambda: Person(bars()).does("type", 0, cell="value", says="inf"), "not a number"),
        (lambda: Person(bars()).ticks("y", {0: "0"}, scale="log"), "no zero"),
        (lambda: Person(bars(y=())).does("add", series="", at=(110, 99)), "no scale yet"),
        (lambda: Person(stacked()).does("move", 1, to=(110, level(8))), "cannot pass"),
        (lambda: Person(bars()).does("drop", series="Other"), "no longer"),
    ],
)
def test_what_cannot_be_done_says_why(deed, cause):
    with pytest.raises(UsageError, match=cause):
        deed()


def test_an_edit_that_a_new_axis_leaves_without_its_mark_is_reported():
    person = Person(line(("1", "2", "3"), xs=[*middles(3)[:1], 190, *middles(3)[1:]]))
    person.does("type", 1, cell="value", says="21")
    (lost,) = (issue for issue in person.ticks("x", scale="category").issues if issue.code == "correction_lost")
    assert lost.place.holds(190, level(20)) and "the mark at 1.4" in lost.sentence


def test_results_carry_their_edits_so_that_work_goes_on_elsewhere():
    person = Person(bars())
    person.ticks("y", {0: "0", 4: "80"})
    person.does("type", 0, cell="label", says="Elm")
    person.history = History.of(jsonl.as_chart(json.loads(jsonl.line(person.chart))))
    assert pairs(person.ticks("y", {4: "4"}))[0] == ("Elm", 1)


def test_a_scale_is_carried_to_another_charts_ticks():
    target = bars(y=())
    target.plot_area = Box(60, 62, 460, 362)
    target.y_ticks = [Spot(60, level(value) + 20) for value in range(0, 41, 10)]
    target.bar_ends = [replace(end, y=end.y + 20) for end in target.bar_ends]
    person = Person(target)
    person.history.make(borrowed(read(bars()), person.chart))
    assert (values(person.chart), codes(person.chart)) == ([10, 20, 30, 15], {"calibration_borrowed"})


POINTS = st.tuples(st.floats(0, 500), st.floats(0, 400))
SAYS = st.sampled_from(["", "0", "-3", "1e99", "7.5", "Wet", "Oak", "2020-01-01"])
DEEDS = st.one_of(
    st.fixed_dictionaries({"kind": st.just("move"), "row": st.integers(0, 3), "to": POINTS}),
    st.fixed_dictionaries(
        {"kind": st.just("add"), "series": SAYS, "at": st.none() | POINTS, "label": SAYS, "value": SAYS}
    ),
    st.fixed_dictionaries({"kind": st.just("delete"), "row": st.integers(0, 3)}),
    st.fixed_dictionaries(
        {
            "kind": st.just("type"),
            "row": st.integers(0, 3),
            "cell": st.sampled_from(["series", "label", "value"]),
            "says": SAYS,
        }
    ),
    st.fixed_dictionaries(
        {
            "side": st.sampled_from("xy"),
            "typed": st.dictionaries(st.integers(0, 1), SAYS),
            "scale": st.sampled_from(["linear", "log"]),
        }
    ),
)


@given(st.sampled_from([bars, scatter, line, stacked, grouped]), st.lists(DEEDS, max_size=6))
def test_any_edits_give_a_chart_that_can_be_shown_and_undone(kind, deeds):
    person = Person(kind())
    for deed in deeds:
        before = replace(person.history)
        with contextlib.suppress(UsageError):
            if deed.get("row", -1) < len(person.chart.marks):
                person.does(**deed) if "kind" in deed else person.ticks(**deed)
            before = person.history
        person.history = before
        json.dumps(view(person.history), allow_nan=False)
    last, count = person.chart, len(person.history.edits)
    for _ in range(count):
        person.history.undo()
    assert person.chart == read(kind())
    for _ in range(count):
        person.history.redo()
    assert person.chart == last


@pytest.mark.parametrize("typed", [{}, {0: "100"}, {0: "100", 1: "110"}])
def test_no_ticks_mend_a_broken_axis(typed):
    person = Person(scatter(y=("0", "10", "20", "100", "110", "120", "130")))
    assert "ticks_disagree" in codes(person.ticks("y", typed))


def test_an_axis_that_is_only_touched_keeps_its_doubts():
    person = Person(bars(y=("0", "40")))
    assert (codes(person.ticks("y")), person.ticks("y", {0: "0", 1: "40"}).status) == ({"few_ticks"}, "ok")
    person.history.make(borrowed(read(bars()), person.chart))
    assert codes(person.ticks("y")) == {"calibration_borrowed"}
