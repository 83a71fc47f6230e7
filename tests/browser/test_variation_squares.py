"""Areas are measured in pixels on the screen, and R² comes from numpy."""

import numpy as np
import pytest

PANELS = ("total", "explained", "residual")


def test_screen_areas_add_up_and_match_bar_after_drag(lab):
    lab.run_cells("w = slr.VariationSquares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47]); w")
    widget = lab.get_widget().wait_until_drawn()
    widget.drag_mouse(widget.get_vertices("explained/points")[2], 10, 70)
    x, y = lab.evaluate_python("[w.data.x, w.data.y]")
    r_squared = np.corrcoef(x, y)[0, 1] ** 2
    assert y[2] < 28
    # bqplot resizes a figure only while it is in the window, and the stacked panels are tall.
    lab.page.set_viewport_size({"width": 1200, "height": 2000})
    for width in (1000, 400):
        lab.set_cell_width(width)
        widget.wait_until_drawn()
        sides = [np.ptp(widget.get_vertices(f"{name}/squares"), axis=1) for name in PANELS]
        for each in sides:
            assert each[:, 0] == pytest.approx(each[:, 1], abs=0.5)
        total, explained, residual = (each.prod(axis=1).sum() for each in sides)
        assert explained + residual == pytest.approx(total, rel=0.005)
        assert explained / total == pytest.approx(r_squared, abs=0.005)
        whole, *parts = (
            np.ptp(widget.get_vertices(f"bar/{name}")[0], axis=0)[0] for name in PANELS
        )
        assert parts == pytest.approx([whole * r_squared, whole * (1 - r_squared)], abs=0.5)
        assert widget.root.evaluate("root => root.scrollWidth <= root.clientWidth")
