"""The marker and the learner's line, moved by a real mouse."""

import numpy as np
import pytest

from support.servers import wait_until


def test_marker_drag_coordinate_steps_and_gradient_descent(lab):
    lab.run_cells("w = slr.ErrorSurface([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], guess=False); w")
    widget = lab.get_widget().wait_until_drawn()
    coefficients = "[w.model.guess.intercept, w.model.guess.slope]"
    (marker,), (minimum,) = (
        widget.get_vertices("surface/marker"),
        widget.get_vertices("surface/minimum"),
    )
    widget.drag_mouse(marker, *np.subtract(minimum, marker), release=False)
    widget.wait_until_idle()
    best = np.array(widget.get_vertices("data/line"))
    assert np.array(widget.get_vertices("data/guess")) == pytest.approx(best, abs=3)
    widget.mouse.up()
    widget.wait_until_idle()
    assert lab.evaluate_python(coefficients) == pytest.approx([14, 4], abs=0.2)

    widget.drag_mouse(widget.get_vertices("data/handles")[1], 0, 60)
    dx, dy = np.subtract(
        widget.get_vertices("surface/marker")[0], widget.get_vertices("surface/minimum")[0]
    )
    assert dx > 3 and dy > 10  # a higher intercept and a lower slope

    widget.click("Step downhill")
    rises = [
        np.ptp(widget.get_vertices(f"{it}/tangent")[0], axis=0)[1] for it in ("height", "slope")
    ]
    assert min(rises) < 0.1 and max(rises) > 2
    widget.click("Solve both at once")
    assert lab.evaluate_python(coefficients) == pytest.approx([14, 4])

    widget.root.get_by_label("Gradient descent").check()
    wait_until(lambda: "Loss (MSE)" in widget.get_text())
    widget.wait_until_drawn().drag_mouse(widget.get_vertices("surface/marker")[0], 40, 30)
    widget.click("10 steps")
    (curve,) = widget.get_vertices("loss/curve")
    assert len(curve) == 11 and (np.diff(np.array(curve)[:, 1]) > 0).all()  # y grows downwards
    (path,) = widget.get_vertices("surface/path")
    assert path[-1] == pytest.approx(widget.get_vertices("surface/marker")[0], abs=0.5)
    widget.root.get_by_role("slider", name="Learning rate").press("End")
    wait_until(lambda: "Diverging" in widget.get_text())
