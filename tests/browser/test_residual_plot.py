"""ResidualPlot under a real mouse: a drag on a log axis, and a pick from the line-up."""

import numpy as np
import pytest

from support.servers import wait_until


def test_log_axis_drag_and_lineup_pick(lab):
    lab.run_cells(
        "w = slr.ResidualPlot([1, 2, 3, 4, 5], [2, 9, 110, 800, 9000], y_range=(1, 1e4)); w"
    )
    widget = lab.get_widget().wait_until_drawn()
    widget.root.get_by_label("Use for y").select_option(label="log₁₀(y)")
    wait_until(lambda: "predicted log₁₀(y)" in widget.get_text())
    widget.wait_until_drawn().drag_mouse(
        widget.get_vertices("data/points")[2], 0, -widget.get_plot_area()["height"] / 4
    )
    assert lab.evaluate_python("w.data.x") == [1, 2, 3, 4, 5]
    assert lab.evaluate_python("w.data.y") == [2, 9, pytest.approx(1100, rel=0.04), 800, 9000]
    x, y = np.array(widget.get_vertices("data/points")).T
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    drawn = (
        np.array(widget.get_vertices("residuals/points"))[:, 1]
        - widget.get_pixel_position(0, 0.5, panel=1)[1]
    )
    assert drawn / drawn[2] == pytest.approx(residuals / residuals[2], abs=0.01)

    widget.root.get_by_label("Line-up").check()
    wait_until(lambda: "One panel shows the real residuals" in widget.get_text())
    real_outline = widget.wait_until_drawn().canvas.locator('[data-layer="lineup/real"]')
    assert real_outline.count() == 0  # an empty layer has no element
    widget.mouse.click(*widget.get_pixel_position(0.6, 0.5))
    widget.wait_until_idle()
    picked, real, n = lab.evaluate_python("[w.picked, w.real_panel, w.data.n]")
    assert (picked, n) == (7, 5) and f"panel {real}" in widget.get_text()
    assert len(widget.get_vertices("lineup/real")) == 1
    widget.click("New line-up")
    wait_until(lambda: not real_outline.count() or not widget.get_vertices("lineup/real"))
