"""The marker of PredictionPlot under a real mouse."""

import pytest

from support.servers import wait_until


def test_marker_drag_and_typed_x_update_prediction(lab):
    data = "[1, 2, 4, 5, 8], [20, 19, 34, 30, 47]"
    lab.run_cells(f"w = slr.PredictionPlot({data}, at=4, x_range=(0, 12), y_range=(0, 100)); w")
    widget = lab.get_widget().wait_until_drawn()
    widget.drag_mouse(
        widget.get_vertices("data/marker")[0],
        widget.get_plot_area()["width"] / 2,
        -20,
        release=False,
    )
    widget.wait_until_idle()
    assert widget.get_vertices("data/predicted")[0] == pytest.approx(
        widget.get_pixel_position(10 / 12, 0.54), abs=2
    )
    assert "This is extrapolation" in widget.get_text()
    widget.mouse.up()
    widget.wait_until_idle()
    assert lab.evaluate_python("[w.at, w.data.n]") == pytest.approx([10, 5], abs=0.05)

    box = widget.root.get_by_label("Predict at")
    box.fill("4")
    box.press("Enter")
    # At the mean of x, the interval is 30 ± 3.182 × √(46/3 × (1 + 1/5)).
    wait_until(lambda: "will be between 16.35 and 43.65" in widget.get_text())
    widget.wait_until_idle()
    low, high = widget.get_vertices("data/prediction interval")[0]
    expected = [
        *widget.get_pixel_position(1 / 3, 0.1635),
        *widget.get_pixel_position(1 / 3, 0.4365),
    ]
    assert [*low, *high] == pytest.approx(expected, abs=1)

    widget.root.get_by_label("Level").select_option("90%")
    wait_until(lambda: "90% confident" in widget.get_text())
