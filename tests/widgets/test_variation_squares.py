"""Expected areas come from numpy's polyfit and from the five points worked in whole numbers."""

import re
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slr_widgets as slr
from slr_widgets.stats.variation import format_percentages, format_sum
from support.controls import get_controls
from support.gestures import drag_item, get_frame, get_layer, get_readout_text

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
PANELS = ("total", "explained", "residual")


def get_corners(widget, name):
    """Each rectangle's x and y as rows of five, in the canvas's unit."""
    panel = get_frame(widget, name.split("/")[0])
    x, y = get_layer(widget, name).normalize_coordinates(panel) * [[panel.width], [panel.height]]
    return (values[~np.isnan(values)].reshape(-1, 5) for values in (x, y))


def assert_true_squares(widget):
    x, y = widget.data.x, widget.data.y
    predicted = np.polyval(np.polyfit(x, y, 1), x)
    scale = get_frame(widget, "total").height / get_frame(widget, "total").y.span
    for name, sides in zip(
        PANELS, (y - y.mean(), predicted - y.mean(), y - predicted), strict=True
    ):
        for values in get_corners(widget, f"{name}/squares"):
            assert np.ptp(values, axis=1) == pytest.approx(np.abs(sides) * scale, abs=1e-9)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-6, -1e7)])
def test_squares_share_one_scale_and_fit_the_frame(x_unit, y_unit):
    widget = slr.VariationSquares(np.multiply(X, x_unit), np.multiply(Y, y_unit))
    assert_true_squares(widget)
    for name in PANELS:
        x, _ = get_corners(widget, f"{name}/squares")
        assert x.min() >= 0 and x.max() <= get_frame(widget, name).width


def test_restored_panel_shares_the_current_scale():
    widget = slr.VariationSquares(X, Y)
    get_controls(widget)["Explained"].value = False
    drag_item(widget, "residual/points", 4, 0, -3)
    get_controls(widget)["Explained"].value = True
    drag_item(widget, "total/points", 4, 0, -1)
    for is_checked in (False, True):
        get_controls(widget)["Residual"].value = is_checked
    assert widget.data.y[4] == pytest.approx(43)
    assert_true_squares(widget)


def test_axes_grow_to_contain_an_enlarged_square():
    widget = slr.VariationSquares(X, Y)
    widget.model.move_point(4, y=19)
    widget.model.move_point(3, y=45)
    x, _ = get_corners(widget, "residual/squares")
    assert x.min() >= 0 and x.max() <= get_frame(widget, "residual").width


def test_bar_is_split_at_r_squared():
    widget = slr.VariationSquares(X, Y)
    ends = [np.unique(get_layer(widget, f"bar/{name}").x).tolist() for name in PANELS]
    assert ends == [[0, 1], [0, pytest.approx(480 / 526)], [pytest.approx(480 / 526), 1]]
    assert get_layer(widget, "bar/explained label").texts == ("explained: 91.3%",)
    assert get_layer(widget, "bar/residual label").texts == ("residual: 8.7%",)
    assert "526 = 480 + 46" in get_readout_text(widget)


def test_constant_y_shows_undefined_with_reason():
    widget = slr.VariationSquares([1, 2, 3], [0.1] * 3)
    assert "R² = explained ÷ SST: undefined" in get_readout_text(widget)
    assert "Every y is the same" in get_readout_text(widget)
    assert get_layer(widget, "bar/explained").x.size == 0


def test_selected_point_shows_its_decomposition():
    widget = slr.VariationSquares(X, Y)
    widget.model.selected = 1
    assert "−11 = −8 − 3" in get_readout_text(widget)


def test_hidden_parts_are_absent_from_readout_and_repr():
    widget = slr.VariationSquares(X, Y, show=["total", "sums"])
    assert list(widget.canvas.renderer.frames) == ["total"]
    text = get_readout_text(widget) + repr(widget)
    assert "526" in text and not re.search("480|46|0.91", text)


@given(*[st.floats(0, 1e9).map(lambda it: round(it, 6))] * 2)
def test_format_sum_is_exact_or_marked_approximate(first, second):
    total, sign, left, _, right = format_sum(first, second).replace("−", "-").split()
    assert [float(left), float(right)] == pytest.approx([first, second], rel=0.05)
    assert sign == "≈" or Decimal(total) == Decimal(left) + Decimal(right)


def test_format_sum_uses_minimal_digits():
    assert format_sum(21185.459, 11353.521) == "32539 = 21185 + 11354"
    assert format_sum(1 / 3, 1 / 3) == "0.6667 ≈ 0.3333 + 0.3333"
    assert format_sum(0.1 + 0.2, -0.3) == "0 = 0.3 − 0.3"


@pytest.mark.parametrize(
    ("fraction", "expected"),
    [(1, ("100%", "0%")), (2 / 3, ("66.7%", "33.3%")), (1e-9, ("almost 0%", "almost 100%"))],
)
def test_format_percentages_handles_extremes(fraction, expected):
    assert format_percentages(fraction) == expected
