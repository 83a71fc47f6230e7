"""Keyboard, touch and screen readers."""

import pytest

from support.lab import Lab
from support.servers import wait_until

from .test_dragging import FIVE_POINTS, measure_line_error

FRAMED = f"{FIVE_POINTS}, x_range=(0, 10), y_range=(0, 50), step=1"


def test_keyboard_edits_plot_without_triggering_shortcuts(lab):
    widget = (
        lab.run_cells(f"w = slr.ResidualSquares({FRAMED}, guess=True); w")
        .get_widget()
        .wait_until_drawn()
    )
    keys, cells = lab.page.keyboard, lab.page.locator(".jp-Cell")
    cell_count = cells.count()

    def press_keys(*names):
        for name in names:
            keys.press(name)
        widget.wait_until_idle()
        return widget.root.locator(".slr-announcement").text_content()

    widget.root.get_by_role("button").first.focus()
    wait_until(lambda: keys.press("Tab") or widget.canvas.evaluate("it => it.matches(':focus')"))
    assert "Left handle of your line: height 31" in press_keys("ArrowUp")
    assert "Point 1: x 1, y 21" in press_keys("ArrowDown", "n", "ArrowUp")
    assert "Arrows move" in widget.get_text()
    assert "Point 3: x 3, y 29" in press_keys("n", "n", "ArrowLeft", "Shift+ArrowDown")
    assert "Point added" in press_keys("a")
    assert "Point removed" in press_keys("p", "Delete")
    assert lab.evaluate_python("[w.data.x, w.data.y]") == [[1, 2, 5, 8, 5], [21, 19, 30, 47, 25]]
    press_keys("z")
    assert lab.evaluate_python("w.data.n") == 6
    assert "Right handle" in press_keys("h", "h", "Shift+ArrowUp")
    assert lab.evaluate_python("w.model.guess.slope") == pytest.approx(5 / 6)

    press_keys("b", "d", "d", "x", "m", "0", "0", "ArrowDown")
    assert cells.count() == cell_count == lab.page.locator(".jp-CodeCell").count()
    assert widget.canvas.evaluate("it => it.matches(':focus')")
    press_keys("Tab")
    assert not widget.canvas.evaluate("it => it.matches(':focus')")


def test_touch_drags_point_or_scrolls_page(browser, server):
    with Lab(browser, server, has_touch=True, width=700, height=800) as lab:
        widget = lab.run_cells(
            f"w = slr.RegressionPlot({FRAMED}); w", "print('\\n' * 99)"
        ).get_widget()
        widget.wait_until_drawn()
        screen = lab.context.new_cdp_session(lab.page)

        def swipe_up(x, y, up):
            steps = [("touchStart", 0), *(("touchMove", up * i / 8) for i in range(1, 9))]
            for kind, distance in steps:
                touch = {"type": kind, "touchPoints": [{"x": x, "y": y - distance}]}
                screen.send("Input.dispatchTouchEvent", touch)
                lab.wait_for_frames(1)
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            widget.wait_until_idle()

        area = widget.get_plot_area()
        x, y = widget.get_vertices("data/points")[0]
        swipe_up(x - 12, y + 12, area["height"] * 0.4)  # the corner of a 24 px target
        assert lab.evaluate_python("w.data.y") == [40, 19, 34, 30, 47]
        assert widget.get_plot_area() == area
        assert measure_line_error(widget) < 1

        swipe_up(*widget.get_pixel_position(0.9, 0.1), 120)
        wait_until(lambda: widget.get_plot_area()["y"] < area["y"] - 50, "the page to scroll")
        assert lab.evaluate_python("w.data.y") == [40, 19, 34, 30, 47]
    server.stop_kernels()
