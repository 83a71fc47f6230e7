"""InfluencePlot under a real mouse. Expected lines come from the dots on screen."""

import numpy as np
import pytest


def test_drag_updates_line_and_map_position(lab):
    widget = lab.run_cells("w = slr.InfluencePlot(); w").get_widget().wait_until_drawn()
    before = widget.get_vertices("map/points")[7]
    widget.drag_mouse(widget.get_vertices("data/points")[7], 50, 200)
    dots = np.array(widget.get_vertices("data/points"))
    for name, used in (("line", dots), ("without", dots[:7])):
        x, y = np.array(widget.get_vertices(f"data/{name}")[0]).T
        assert np.polyval(np.polyfit(*used.T, 1), x) == pytest.approx(y, abs=0.5)
    dx, dy = np.subtract(widget.get_vertices("map/selected")[0], before)
    assert dx > 20 and dy > 50
    assert "An influential outlier with high leverage" in widget.get_text()

    widget.mouse.click(*widget.get_vertices("map/points")[3])
    widget.wait_until_idle()
    assert lab.evaluate_python("w.selected") == 3
    assert widget.get_vertices("data/selected")[0] == pytest.approx(dots[3], abs=0.5)
