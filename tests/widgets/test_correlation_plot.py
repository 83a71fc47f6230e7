"""Expected values come from numpy's corrcoef, polyfit and std."""

import numpy as np
import pytest

import slr_widgets as slr
from slr_widgets.simulation.correlation_game import CorrelationGame
from slr_widgets.stats.correlation import sum_signed_products
from support.controls import get_controls
from support.gestures import (
    drag_item,
    get_frame,
    get_layer,
    get_readout_text,
    press_key,
    send_message,
)

X, Y = np.array([1.0, 2, 3, 4, 6, 7, 8, 9]), np.array([3.0, 7, 2, 5, 3, 8, 6, 9])
R = np.corrcoef(X, Y)[0, 1]


def compute_areas(widget, name):
    layer = get_layer(widget, name)
    x, y = (values[~np.isnan(values)].reshape(-1, 5) for values in (layer.x, layer.y))
    return np.ptp(x, axis=1) * np.ptp(y, axis=1)


def compute_screen_slope(widget, name):
    panel = get_frame(widget)
    dx, dy = np.diff(get_layer(widget, name).normalize_coordinates(panel)).ravel()
    return dy * panel.height / (dx * panel.width)


def test_rectangle_areas_equal_signed_products():
    widget = slr.CorrelationPlot(X, Y)
    products = (X - X.mean()) * (Y - Y.mean())
    assert compute_areas(widget, "data/positive") == pytest.approx(products.clip(min=0))
    assert compute_areas(widget, "data/negative") == pytest.approx(-products.clip(max=0))
    widget.model.selected = 1
    assert "−3 across and 1.625 up, so its signed area is −4.875" in get_readout_text(widget)


@pytest.mark.parametrize("sign", [1, -1])
def test_balance_bars_equal_signed_totals_and_end_at_r(sign):
    widget = slr.CorrelationPlot(X, sign * Y)
    products = sign * (X - X.mean()) * (Y - Y.mean()) / (7 * X.std(ddof=1) * Y.std(ddof=1))
    lengths = [np.ptp(get_layer(widget, f"balance/{name}").x) for name in ("positive", "negative")]
    assert lengths == pytest.approx([products.clip(min=0).sum(), -products.clip(max=0).sum()])
    assert get_layer(widget, "balance/r").x == pytest.approx([sign * R])


def test_sum_signed_products_uses_all_points_at_any_scale():
    x = np.linspace(0, 1, 20_000)
    y = np.sin(40 * x) + x
    positive, negative = sum_signed_products(slr.least_squares(x, y * 1e170))
    products = (x - x.mean()) * (y - y.mean()) / (x.size * x.std() * y.std())
    assert (positive, negative) == pytest.approx(
        (products[products > 0].sum(), -products[products < 0].sum())
    )


def test_screen_slope_in_standard_units_equals_r():
    widget = slr.CorrelationPlot(
        X * 1e3, Y, standard_units=True, show=["line", "x_on_y", "sd_line"]
    )
    assert compute_screen_slope(widget, "data/line") == pytest.approx(R)
    drag_item(widget, "data/points", 7, 0, -4)
    assert widget.data.y[7] == 5
    r = np.corrcoef(X, widget.data.y)[0, 1]
    slopes = [
        compute_screen_slope(widget, f"data/{name}") for name in ("line", "x_on_y", "sd_line")
    ]
    assert slopes == pytest.approx([r, 1 / r, 1])
    labels = get_layer(widget, "data/scores")
    assert labels.x[labels.texts.index("2")] == pytest.approx(1e3 * (X.mean() + 2 * X.std(ddof=1)))


def test_x_on_y_line_matches_reverse_regression():
    widget = slr.CorrelationPlot(X, Y)
    get_controls(widget)["x on y"].value = True
    layer, (slope, intercept) = get_layer(widget, "data/x_on_y"), np.polyfit(Y, X, 1)
    assert layer.x == pytest.approx(intercept + slope * layer.y)
    assert f"predicted x = {intercept:.4g} + {slope:.4g} × y" in get_readout_text(widget)
    widget.model.data = slr.Dataset([1, 2, 3], [1, 0, 1])
    assert get_layer(widget, "data/x_on_y").x == pytest.approx([2, 2])


def test_constant_y_has_undefined_r_and_no_standard_units():
    widget = slr.CorrelationPlot([1, 2, 3], [5, 5, 5], standard_units=True)
    assert "r = undefined" in get_readout_text(widget) and "no standard units" in get_readout_text(
        widget
    )


def test_r_is_hidden_when_omitted_from_show():
    widget = slr.CorrelationPlot(X, Y, show=["means", "rectangles"])
    assert "0.59" not in get_readout_text(widget) + repr(widget)
    assert "Guess the correlation" not in get_controls(widget)


@pytest.mark.parametrize("seed", range(5))
def test_game_data_has_exact_r_within_axis_limits(seed):
    for game in (CorrelationGame(seed, round) for round in range(1, 19)):
        assert np.corrcoef(game.data.x, game.data.y)[0, 1] == pytest.approx(game.r, abs=1e-12)
        assert np.abs(np.r_[game.data.x, game.data.y] - 50).max() < 50


def test_special_game_rounds_have_their_stated_shape():
    shallow, arch, steep, outlier = (CorrelationGame(3, round) for round in (3, 5, 7, 8))
    assert abs(shallow.r) > 0.9 and abs(np.polyfit(shallow.data.x, shallow.data.y, 1)[0]) < 0.4
    assert abs(steep.r) < 0.6 and abs(np.polyfit(steep.data.x, steep.data.y, 1)[0]) > 1
    curve = np.polyval(np.polyfit(arch.data.x, arch.data.y, 2), arch.data.x)
    assert abs(arch.r) < 0.05 and np.corrcoef(curve, arch.data.y)[0, 1] > 0.9
    without = np.corrcoef(outlier.data.x[:-1], outlier.data.y[:-1])[0, 1]
    assert without == pytest.approx(0, abs=1e-12)


def test_seed_makes_game_reproducible():
    clouds = [
        get_layer(slr.CorrelationPlot(game=True, seed=it), "cloud/cloud").x for it in (1, 1, 2)
    ]
    assert clouds[0].tolist() == clouds[1].tolist() != clouds[2].tolist()
    with pytest.raises(slr.DataError, match="seed"):
        slr.CorrelationPlot(seed=-1)


def test_game_hides_r_and_accepts_one_guess_per_round():
    widget = slr.CorrelationPlot(game=True, seed=1)
    cloud = get_layer(widget, "cloud/cloud")
    r = np.corrcoef(cloud.x, cloud.y)[0, 1]
    assert f"{r:.2f}" not in get_readout_text(widget) + repr(widget)
    assert not get_layer(widget, "scale/r").x.size and not get_layer(widget, "cloud/line").x.size
    with pytest.raises(slr.DataError, match="−1 to 1"):
        widget.guess_r(2)
    get_controls(widget)["Your r"].value = -0.5
    get_controls(widget)["Check my guess"].click()
    assert f"r = {r:.2f}" in get_readout_text(widget) and "sign is wrong" in get_readout_text(
        widget
    )
    with pytest.raises(slr.DataError, match="already"):
        widget.guess_r(r)
    assert widget.misses == pytest.approx([r + 0.5])
    get_controls(widget)["Next cloud"].click()
    assert "r hidden" in repr(widget) and get_layer(widget, "cloud/cloud").x[0] != cloud.x[0]


def test_game_does_not_modify_model():
    widget = slr.CorrelationPlot([*X, None], [*Y, 1], seed=1)
    widget.model.move_point(0, y=4)
    widget.model.selected = 2
    before = widget.model.state
    get_controls(widget)["Guess the correlation"].click()
    for key in ("z", "delete", "arrowup", "a", "escape"):
        press_key(widget, key)
    send_message(widget, "click", panel="cloud", position=[0.5, 0.5])
    assert "missing" not in get_readout_text(widget)
    for label in ("Check my guess", "Next cloud", "Back to the data"):
        get_controls(widget)[label].click()
    assert widget.model.state is before and len(widget.misses) == 1
    assert get_layer(widget, "data/points").y.tolist() == [4, *Y[1:]]


def test_standard_units_checkbox_depends_on_show():
    first_look = slr.CorrelationPlot(show=["rectangles", "balance", "r"])
    assert "Standard units" not in get_controls(first_look)
    assert "between −1 and 1" in get_readout_text(first_look) and "SD" not in get_readout_text(
        first_look
    )
    assert "Standard units" in get_controls(slr.CorrelationPlot())
    assert "Standard units" in get_controls(slr.CorrelationPlot(show=["sd_line"]))
    standard = slr.CorrelationPlot(show=["balance", "r"], standard_units=True)
    assert get_controls(standard)[
        "Standard units"
    ].value and "divided by n − 1" in get_readout_text(standard)
