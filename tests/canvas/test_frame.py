"""Axis limits, ticks and line labels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slr_widgets as slr
from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.ticks import choose_ticks
from support.gestures import drag_item, get_frame, get_layer, send_message

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def test_limits_survive_drag_inside_them_and_grow_for_edit_outside():
    plot = slr.RegressionPlot(X, Y)
    frame = get_frame(plot)
    drag_item(plot, "data/points", 4, -2, -10)
    assert get_frame(plot) == frame
    plot.model.move_point(0, y=500)
    assert get_frame(plot).y.high > 500


@pytest.mark.parametrize("widget_class", [slr.RegressionPlot, slr.ResidualSquares])
@pytest.mark.parametrize(
    "edit", [lambda model: model.remove_point(2), lambda model: model.move_point(2, y=61)]
)
def test_limits_shrink_after_outlier_is_removed_or_corrected(widget_class, edit):
    plot = widget_class([1, 2, 3, 4, 5, 6], [52, 58, 6100, 70, 79, 88])
    edit(plot.model)
    assert 35 < get_frame(plot).y.low < 52 and 88 < get_frame(plot).y.high < 100


@pytest.mark.parametrize("step", [None, 5, 20])
def test_limits_grow_at_each_release_on_edge(step):
    plot = slr.RegressionPlot(X, Y, step=(None, step))
    heights = [47]
    for _ in range(4):
        drag_item(plot, "data/points", 4, 0, get_frame(plot).y.high - heights[-1])
        heights.append(plot.data.y[4])
    assert np.diff(heights).min() > 2


def test_limits_of_empty_plot_survive_first_clicks():
    plot = slr.RegressionPlot([], [])
    frame = get_frame(plot)
    for position in ([0.5, 0.5], [0.55, 0.6], [0.3, 0.4]):
        send_message(plot, "click", panel="data", position=position)
    assert plot.data.n == 3 and get_frame(plot) == frame


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1988, 2022, ["1990", "1995", "2000", "2005", "2010", "2015", "2020"]),
        (-0.11, 0.31, ["−0.1", "0.0", "0.1", "0.2", "0.3"]),
        (1.7e9, 1.7e9 + 10, ["1700000000", "1700000005", "1700000010"]),
    ],
)
def test_ticks_are_round_and_keep_their_digits(low, high, expected):
    assert [
        label for _, label in choose_ticks(low, high, 320, None, is_horizontal=True)
    ] == expected


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6), st.integers(25, 400), st.booleans())
def test_axis_has_at_least_two_ticks(low, span, pixels, is_horizontal):
    ticks = choose_ticks(low, low + span, pixels, None, is_horizontal=is_horizontal)
    assert len({label for _, label in ticks}) == len(ticks) >= 2


@pytest.mark.parametrize(
    ("x", "labels"),
    [(["no", "yes", "no", "yes"], ["no", "yes"]), ([False, True, False, True], ["False", "True"])],
)
def test_two_level_axis_has_level_ticks_and_drag_stays_on_level(x, labels):
    plot = slr.RegressionPlot(x, [1, 5, 2, 7])
    assert get_frame(plot).x_ticks == [(0, labels[0]), (1, labels[1])]
    drag_item(plot, "data/points", 0, 0.3, 0)
    drag_item(plot, "data/points", 2, 0.7, 0)
    assert get_layer(plot, "data/points").x.tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize("end", ["left", "right"])
@pytest.mark.parametrize(("intercept", "slope"), [(5, 0), (1, 0.5), (9, -0.7), (-20, 5), (40, -8)])
def test_line_label_is_inside_frame_and_beside_line(intercept, slope, end):
    line, frame = slr.Line(intercept=intercept, slope=slope), Frame(Axis(0, 10), Axis(0, 10))
    label = layers.create_line_label("label", line, frame, "text", theme.FIT, end)
    (x,), (y,) = label.x, label.y
    assert 0 < x < 10 and 0 < y < 10 and abs(y - (intercept + slope * x)) == pytest.approx(0.75)


@pytest.mark.parametrize("line", [None, slr.Line(intercept=20, slope=0.1)])
def test_line_label_is_empty_without_visible_line(line):
    frame = Frame(Axis(0, 10), Axis(0, 10))
    assert layers.create_line_label("label", line, frame, "text", theme.FIT).texts == ()
