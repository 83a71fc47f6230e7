"""ErrorSurface without a browser, against SSE summed point by point."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slr_widgets as slr
from slr_widgets.stats.sse_surface import SseSurface
from support.controls import get_controls
from support.gestures import drag_item, get_frame, get_layer, get_readout_text

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])


def sum_squared_residuals(a, b, x=X, y=Y):
    return ((y - np.expand_dims(a, -1) - np.expand_dims(b, -1) * x) ** 2).sum(axis=-1)


def get_guess_coefficients(widget):
    return widget.model.guess.intercept, widget.model.guess.slope


@given(*[st.floats(-50, 50)] * 3)
def test_sse_and_gradient_match_direct_sums(pivot, height, slope):
    surface = SseSurface.from_fit(slr.least_squares(X, Y), pivot)
    residuals = Y - height - slope * (X - pivot)
    assert surface.compute_sse(height, slope) == pytest.approx(residuals @ residuals)
    expected = -2 * residuals.sum(), -2 * residuals @ (X - pivot)
    assert surface.compute_gradient(height, slope) == pytest.approx(expected, abs=1e-6)


def test_contours_have_constant_sse_and_matching_labels():
    widget = slr.ErrorSurface(X, Y)
    rings = get_layer(widget, "surface/contours")
    for ring in np.split(
        sum_squared_residuals(rings.x, rings.y), np.flatnonzero(np.isnan(rings.x))
    ):
        assert np.nanmax(ring) == pytest.approx(np.nanmin(ring))
    labels = get_layer(widget, "surface/levels")
    assert list(map(float, labels.texts)) == pytest.approx(
        sum_squared_residuals(labels.x, labels.y), rel=0.005
    )


def test_zero_lines_satisfy_normal_equations():
    widget = slr.ErrorSurface(X, Y, show=["zero_lines", "normal_equations"])
    first, second = (
        get_layer(widget, "surface/height zero"),
        get_layer(widget, "surface/slope zero"),
    )
    assert 5 * first.x + 20 * first.y == pytest.approx([150, 150])
    assert 20 * second.x + 110 * second.y == pytest.approx([720, 720])
    assert "5 × intercept + 20 × slope = 150" in get_readout_text(widget)
    assert "20 × intercept + 110 × slope = 720" in get_readout_text(widget)


def test_slice_tangents_have_partial_derivatives_as_slopes():
    widget = slr.ErrorSurface(X, Y, guess=slr.Line(intercept=20, slope=1))
    height_curve, slope_curve = get_layer(widget, "height/curve"), get_layer(widget, "slope/curve")
    assert height_curve.y == pytest.approx(sum_squared_residuals(height_curve.x, 1.0))
    assert slope_curve.y == pytest.approx(sum_squared_residuals(20.0, slope_curve.x))
    # The residuals are −1, −3, 10, 5 and 19, so Σe = 30, Σxe = 210 and SSE = 496.
    for name, at, derivative in (("height", 20, -60), ("slope", 1, -420)):
        tangent = get_layer(widget, f"{name}/tangent")
        assert tangent.y == pytest.approx(496 + derivative * (tangent.x - at))
    assert "−60 (tangent's slope), raise it" in get_readout_text(widget)


def test_dragging_any_marker_updates_guess():
    widget = slr.ErrorSurface(X, Y)
    drag_item(widget, "surface/marker", 0, -10, 2)
    assert get_guess_coefficients(widget) == pytest.approx((20, 2))
    drag_item(widget, "slope/marker", 0, 1, 100)
    assert get_guess_coefficients(widget) == pytest.approx((20, 3))
    drag_item(widget, "height/marker", 0, -5, 100)
    assert get_guess_coefficients(widget) == pytest.approx((15, 3))
    drag_item(widget, "data/handles", 1, 0, 6)
    marker = get_layer(widget, "surface/marker")
    assert (marker.x[0], marker.y[0]) == pytest.approx(get_guess_coefficients(widget))
    assert marker.y[0] > 3.5


@pytest.mark.slow
def test_coordinate_descent_converges_to_least_squares_line():
    widget = slr.ErrorSurface(X, Y)
    widget.step_downhill()
    assert get_guess_coefficients(widget) == pytest.approx((30, 120 / 110))
    assert "intercept was held" in widget.message
    widget.step_downhill()
    assert get_guess_coefficients(widget) == pytest.approx((30 - 4 * 120 / 110, 120 / 110))
    assert "slope was held" in widget.message
    for _ in range(250):
        widget.step_downhill()
    path = get_layer(widget, "surface/path")
    assert (np.diff(sum_squared_residuals(path.x, path.y)) < 1e-9).all()
    assert get_guess_coefficients(widget) == pytest.approx((14, 4))
    assert "no step leads down" in widget.message


def test_undo_truncates_path_and_drag_clears_it():
    widget = slr.ErrorSurface(X, Y)
    for label in ("Step downhill",) * 3 + ("Undo",):
        get_controls(widget)[label].click()
    assert get_layer(widget, "surface/path").x.size == 3
    drag_item(widget, "surface/marker", 0, -3, 1)
    assert get_layer(widget, "surface/path").x.size == 0


def test_fit_is_hidden_until_solved():
    widget = slr.ErrorSurface(X, Y)
    assert (
        "14" not in get_readout_text(widget) + repr(widget)
        and not get_layer(widget, "surface/minimum").x.size
    )
    get_controls(widget)["Solve both at once"].click()
    assert get_guess_coefficients(widget) == pytest.approx((14, 4))
    assert get_readout_text(widget).count("leave it") == 2 and "least SSE = 46" in get_readout_text(
        widget
    )
    assert slr.ErrorSurface(X, Y, guess=False).revealed


def compute_axis_ratio(widget):
    """Return the ratio of the axes of a contour on screen."""
    coordinates = get_layer(widget, "surface/shade 0").normalize_coordinates(
        get_frame(widget, "surface")
    )
    short, long = np.linalg.eigvalsh(np.cov(coordinates))
    return (long / short) ** 0.5


@pytest.mark.parametrize("offset", [2000, -2000, 1.7e9])
def test_offset_x_is_centred_automatically(offset):
    widget = slr.ErrorSurface(X + offset, Y)
    assert compute_axis_ratio(widget) < 1.2 and get_controls(widget)["Centre x"].value
    centre = widget.data.format_x(offset + 4)
    assert get_frame(widget, "surface").x.title == f"height at x = {centre}"
    assert f"height at x = {centre}" in get_readout_text(widget)
    drag_item(widget, "surface/marker", 0, 5, 2)
    assert widget.model.guess.predict(X + offset) == pytest.approx(35 + 2 * (X - 4))
    widget.step_downhill()
    widget.step_downhill()
    assert widget.model.guess.predict(X + offset) == pytest.approx(14 + 4 * X)


def test_centre_x_checkbox_makes_contours_circular():
    widget = slr.ErrorSurface(slr.datasets.cars())
    assert (
        get_frame(widget, "surface").x.title == "intercept, a"
        and 3 < compute_axis_ratio(widget) < 8
    )
    get_controls(widget)["Centre x"].value = True
    assert widget.centre_x and compute_axis_ratio(widget) < 1.2


def test_ill_conditioned_surface_suggests_centring():
    assert "Centre x" in get_readout_text(slr.ErrorSurface(X + 2000, Y, centre_x=False))
    with pytest.raises(slr.DataError, match="centre_x"):
        slr.ErrorSurface(X, Y, centre_x=2000)


def test_overflowing_sse_is_shown_with_scale_factor():
    assert "Your SSE = 5.26 × (1e171)²" in get_readout_text(slr.ErrorSurface(X, Y * 1e170))


@pytest.mark.parametrize("unit", [1e170, 1e-170])
def test_overflowing_derivatives_are_undefined(unit):
    widget = slr.ErrorSurface(X * unit, Y * unit, show=["derivatives", "normal_equations"])
    assert "−2Σxe: undefined" in get_readout_text(
        widget
    ) and "Change the units" in get_readout_text(widget)
    assert "× slope" not in get_readout_text(widget)


def test_step_without_fit_reports_reason():
    widget = slr.ErrorSurface([3, 3], [1, 2])
    get_controls(widget)["Step downhill"].click()
    assert "same x" in widget.message


def test_step_restores_cleared_guess():
    widget = slr.ErrorSurface(X, Y)
    widget.model.guess = None
    assert not get_layer(widget, "surface/marker").x.size
    widget.step_downhill()
    assert get_guess_coefficients(widget) == pytest.approx((30, 120 / 110))


def test_show_list_omits_centring_checkbox_by_default():
    assert "Centre x" not in get_controls(slr.ErrorSurface(X, Y, show=["contours"]))
    assert "Centre x" in get_controls(slr.ErrorSurface(X, Y, show=["contours"], centre_x=False))


def test_gradient_descent_draws_path_and_loss_by_step():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.01, guess=slr.Line(intercept=0, slope=0))
    assert "intercept: 0 (value), −60 (gradient)" in get_readout_text(widget)
    get_controls(widget)["1 step"].click()
    assert get_guess_coefficients(widget) == pytest.approx((0.6, 2.88))
    get_controls(widget)["10 steps"].click()
    path, losses = get_layer(widget, "surface/path"), get_layer(widget, "loss/curve")
    assert losses.x.tolist() == list(range(12))
    assert losses.y == pytest.approx(sum_squared_residuals(path.x, path.y) / 5)
    labels = get_layer(widget, "surface/levels")
    expected = sum_squared_residuals(labels.x, labels.y) / 5
    assert list(map(float, labels.texts)) == pytest.approx(expected, rel=0.005)


def test_changing_rate_or_scaling_replays_steps_from_same_start():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.001)
    widget.descend(20)
    assert "Crawling" in get_readout_text(widget)
    get_controls(widget)["Learning rate"].value = -1  # the slider is logarithmic
    assert "Diverging" in get_readout_text(widget) and "below 0.044" in get_readout_text(widget)
    get_controls(widget)["Use for x"].value = "centred"
    assert "Converged" in get_readout_text(widget)
    assert (widget.descent.step_count, widget.descent.start.intercept) == (20, 30)
    assert get_guess_coefficients(widget) == pytest.approx((14, 4))
    get_controls(widget)["Restart"].click()
    assert get_guess_coefficients(widget) == (30, 0)


def test_standardising_makes_contours_circular_and_marker_draggable():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.5, x_scaling="centred")
    assert compute_axis_ratio(widget) > 1.5
    widget.x_scaling = "standardised"
    frame, contour = get_frame(widget, "surface"), get_layer(widget, "surface/shade 0")
    assert np.ptp(contour.x) == pytest.approx(np.ptp(contour.y))
    assert frame.x_per_y == pytest.approx(1)
    drag_item(widget, "surface/marker", 0, 0, 2 * X.std())
    assert widget.model.guess.slope == pytest.approx(2, abs=0.05)


def test_undo_moves_back_along_descent_and_edit_starts_new_one():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.01)
    widget.descend(3)
    widget.descend(4)
    widget.model.undo()
    assert widget.descent.step_count == 3
    widget.model.move_point(0, y=5)
    assert widget.descent.step_count == 0 and widget.descent.start == widget.model.guess


def test_changing_learning_rate_or_scaling_adds_no_undo_step():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.01)
    start = widget.model.guess
    widget.descend(3)
    for exponent in (-2.2, -2.4, -2.6):
        get_controls(widget)["Learning rate"].value = exponent
    widget.x_scaling = "centred"
    assert widget.descent.step_count == 3 and widget.model.guess != start
    widget.model.undo()
    assert widget.model.guess == start and not widget.model.can_undo


def test_descent_is_restored_from_settings_and_guess():
    widget = slr.ErrorSurface(X, Y, learning_rate=0.1, x_scaling="centred")
    widget.descend(3)
    intercept, slope = get_guess_coefficients(widget)
    restored = slr.ErrorSurface(X, Y, guess=slr.Line(intercept=intercept, slope=slope))
    restored.apply_settings(json.loads(json.dumps(widget.get_settings())))
    assert repr(restored) == repr(widget) and restored.descent.step_count == 3


def test_diverged_descent_stops_with_message():
    widget = slr.ErrorSurface(X, Y, learning_rate=1e6)
    for _ in range(2):
        get_controls(widget)["100 steps"].click()
    assert "Lower the learning rate" in widget.message and widget.descent.step_count < 5


@pytest.mark.parametrize(
    "data", [slr.datasets.co2(), slr.Dataset(X, Y * 1e170), slr.Dataset(X, [3] * 5)]
)
def test_default_learning_rate_does_not_diverge(data):
    widget = slr.ErrorSurface(data)
    get_controls(widget)["Gradient descent"].value = True
    get_controls(widget)["10 steps"].click()
    assert "nan" not in get_readout_text(widget)
    assert widget.descent.status != "diverging" and not widget.message
