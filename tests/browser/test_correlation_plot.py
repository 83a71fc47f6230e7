"""A real drag in standard units, and a round of the game. r comes from the dots on screen."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.image import imread


def compute_r(dots):
    return -np.corrcoef(np.transpose(dots))[0, 1]  # pixels count downwards


def test_drag_in_standard_units_and_game_round(lab):
    lab.run_cells("w = slr.CorrelationPlot(standard_units=True, seed=1); w")
    widget = lab.get_widget().wait_until_drawn()
    start, before = (
        widget.get_vertices("data/points")[7],
        compute_r(widget.get_vertices("data/points")),
    )
    widget.drag_mouse(start, -20, 200, release=False)
    widget.wait_until_idle()
    assert widget.get_vertices("data/points")[7] == pytest.approx(
        np.add(start, [-20, 200]), abs=1.5
    )
    widget.mouse.up()
    widget.wait_until_idle()
    r = compute_r(widget.get_vertices("data/points"))
    right, down = np.diff(widget.get_vertices("data/line")[0], axis=0)[0]
    assert r < before - 0.1 and -down / right == pytest.approx(r, abs=0.005)
    assert lab.evaluate_python("w.fit.r") == pytest.approx(r, abs=0.005)
    dragged = lab.evaluate_python("w.data.y")

    widget.click("Guess the correlation")
    widget.wait_until_drawn()
    answer = f"{compute_r(widget.get_vertices('cloud/cloud')):.2f}"
    assert (
        answer not in widget.get_text() and not widget.root.get_by_label("Undo", exact=True).count()
    )
    handle = widget.root.get_by_role("slider", name="Your r").bounding_box()
    widget.drag_mouse(
        (handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2), 60, 0
    )
    widget.click("Check my guess")
    guess, shown_r = widget.root.locator(".slr-headline b").all_inner_texts()
    assert 0.3 < float(guess) < 0.6 and float(shown_r) == float(answer)
    widget.click("Back to the data")
    assert lab.evaluate_python("w.data.y") == dragged
    assert len(widget.wait_until_drawn().get_vertices("data/points")) == 8


def test_overlapping_rectangles_darken(lab):
    frame = "x_range=(0, 10), y_range=(0, 10)"
    cell = f"slr.CorrelationPlot([0, 8, 8, 8, 8], [0, 8, 8, 8, 8], {frame})"
    widget = lab.run_cells(cell).get_widget().wait_until_drawn()
    page = imread(BytesIO(lab.page.screenshot()))

    def get_red_channel(right, up):
        x, y = widget.get_pixel_position(right, up)
        return page[round(y), round(x), 0]

    assert get_red_channel(0.67, 0.77) < get_red_channel(0.13, 0.53) - 0.2 < 0.75
