"""The Taylor coefficients with which the browser draws ahead of the kernel."""

import numpy as np
import pytest

import slr_widgets as slr
from support.gestures import Pointer

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])
RANGES = {"x_range": (0, 10), "y_range": (0, 50)}


def get_coefficients(message, widget, layer):
    """Return the patch of `layer`, indexed by term, coordinate and vertex."""
    response, buffers = message
    keys = [(patch["viewId"], patch["layer"]) for patch in response["patches"]]
    index = keys.index((widget.canvas.renderer.view_id, layer))
    term_count = response["patches"][index]["termCount"]
    return np.frombuffer(buffers[index], np.float32).reshape(term_count, 2, -1)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_hover_returns_gradient_of_line_without_editing(offset):
    plot = slr.RegressionPlot(X + offset, Y, x_range=(offset, offset + 10), y_range=(0, 50))
    linked = slr.RegressionPlot(plot.model, x_range=(offset, offset + 10), y_range=(0, 100))
    message = Pointer(plot, "data/points", 4, linked=[linked]).send("hover")
    # By calculus, with means 4 and 30, Sxx = 30, slope 4 and this point's residual 1.
    deviations = np.array([-4, 6])
    per_y = 1 / 5 + deviations * 4 / 30
    per_x = -4 / 5 + deviations * (1 - 4 * 4) / 30
    values, x_gradient, y_gradient = get_coefficients(message, plot, "data/line")[:3, 1]
    assert values == pytest.approx([14 / 50, 54 / 50])
    assert y_gradient == pytest.approx(per_y, rel=1e-3)
    assert x_gradient == pytest.approx(per_x * 10 / 50, rel=5e-3)
    assert get_coefficients(message, linked, "data/line")[2, 1] == pytest.approx(
        per_y / 2, rel=1e-3
    )
    assert not plot.model.can_undo and plot.model.selected is None


@pytest.mark.parametrize(("dx", "dy"), [(0.05, -0.12), (-0.05, -0.12), (0.04, 0.05)])
def test_second_order_terms_at_least_halve_extrapolation_error(dx, dy):
    plot = slr.RegressionPlot(X, Y, **RANGES)
    terms = get_coefficients(Pointer(plot, "data/points", 4).send("hover"), plot, "data/line")[:, 1]
    moved = [*X[:4], 8 + 10 * dx], [*Y[:4], 47 + 50 * dy]
    expected = np.polyval(np.polyfit(*moved, 1), [0, 10]) / 50
    monomials = np.array([1, dx, dy, dx * dx, dx * dy, dy * dy])
    linear_error, error = (np.abs(monomials[:n] @ terms[:n] - expected).max() for n in (3, 6))
    assert error < linear_error / 2


def test_line_that_does_not_exist_yet_is_not_extrapolated():
    plot = slr.RegressionPlot([3, 3], [10, 20], **RANGES)
    response, _ = Pointer(plot, "data/points", 0).send("hover")
    assert "data/line" not in [patch["layer"] for patch in response["patches"]]
