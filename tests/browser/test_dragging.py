"""Real mouse input on the two basic widgets. Expected lines come from numpy's polyfit."""

import numpy as np
import pytest

from support.servers import wait_until

FIVE_POINTS = "[1, 2, 4, 5, 8], [20, 19, 34, 30, 47]"


def measure_line_error(widget):
    """Return the distance in pixels from the drawn line to the fit through the drawn dots."""
    dots, ends = (
        np.array(widget.get_vertices("data/points")),
        np.array(widget.get_vertices("data/line")[0]),
    )
    return np.abs(np.polyval(np.polyfit(*dots.T, 1), ends[:, 0]) - ends[:, 1]).max()


@pytest.mark.parametrize("class_name", ["RegressionPlot", "ResidualSquares"])
def test_drag_add_remove_and_undo_edit_model(lab, class_name):
    lab.run_cells(f"w = slr.{class_name}({FIVE_POINTS}, x_range=(0, 10), y_range=(0, 50)); w")
    widget = lab.get_widget().wait_until_drawn()
    widget.drag_mouse(
        widget.get_vertices("data/points")[2], 0, widget.get_plot_area()["height"] * 0.4
    )
    assert lab.evaluate_python("w.data.x") == [1, 2, 4, 5, 8]
    assert lab.evaluate_python("w.data.y") == [20, 19, pytest.approx(14, abs=0.2), 30, 47]
    assert measure_line_error(widget) < 1

    widget.mouse.click(*widget.get_pixel_position(0.9, 0.2))
    widget.wait_until_idle()
    assert lab.evaluate_python("[w.data.x[5], w.data.y[5]]") == pytest.approx([9, 10], abs=0.2)
    assert len(widget.get_vertices("data/points")) == 6

    widget.mouse.dblclick(*widget.get_vertices("data/points")[0])
    widget.wait_until_idle()
    assert lab.evaluate_python("w.data.x[:4]") == [2, 4, 5, 8]
    assert measure_line_error(widget) < 1

    widget.mouse.click(*widget.get_vertices("data/points")[0])
    widget.click("Remove point")
    assert lab.evaluate_python("w.data.n") == 4
    for _ in range(4):
        widget.click("Undo")
    assert lab.evaluate_python("w.data.y") == [20, 19, 34, 30, 47]
    assert "ŷ = 14 + 4x" in widget.get_text()
    assert measure_line_error(widget) < 1


def test_drag_requests_no_icon_from_server(lab):
    lab.run_cells(f"slr.RegressionPlot({FIVE_POINTS})")
    widget = lab.get_widget().wait_until_drawn()
    icons = lab.page.locator("link.favicon")
    wait_until(lambda: icons.evaluate_all("links => links.every(it => /^blob:/.test(it.href))"))
    assert icons.count() == 2  # idle and busy
    lab.page.evaluate("performance.clearResourceTimings(), window.dragStart = performance.now()")
    widget.drag_mouse(widget.get_vertices("data/points")[2], 0, 50)
    addresses = lab.page.evaluate("""performance.getEntriesByType("resource")
        .filter((it) => it.startTime > dragStart).map((it) => it.name)""")
    assert [it for it in addresses if "favicon" in it] == []


def test_double_click_on_background_adds_one_point(lab):
    widget = (
        lab.run_cells(f"w = slr.RegressionPlot({FIVE_POINTS}); w").get_widget().wait_until_drawn()
    )
    widget.mouse.dblclick(*widget.get_pixel_position(0.8, 0.2), delay=40)
    widget.wait_until_idle()
    assert lab.evaluate_python("w.data.n") == 6


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-6, 1e7)])
def test_square_sides_equal_residuals_at_any_width(lab, x_unit, y_unit):
    x, y = np.array([1, 2, 4, 5, 8]) * x_unit, np.array([20, 19, 34, 30, 47]) * y_unit
    widget = lab.run_cells(f"slr.ResidualSquares({x.tolist()}, {y.tolist()})").get_widget()
    for width in (400, 700, 1100):
        lab.set_cell_width(width)
        widget.wait_until_drawn()
        assert widget.root.bounding_box()["width"] == pytest.approx(width, abs=2)
        dots = np.array(widget.get_vertices("data/points"))
        pixels_per_unit = (dots[0, 1] - dots[4, 1]) / (47 - 20)
        sides = np.ptp(widget.get_vertices("data/best squares"), axis=1)
        expected = np.array([2, 3, 4, 4, 1]) * pixels_per_unit
        assert sides == pytest.approx(np.c_[expected, expected], abs=0.5)
        total = np.ptp(widget.get_vertices("sum/best sum")[0], axis=0)
        assert total == pytest.approx([46**0.5 * pixels_per_unit] * 2, abs=0.5)
        assert widget.root.evaluate("root => root.scrollWidth <= root.clientWidth")


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_linked_widgets_follow_drag_and_match_fit(lab, offset):
    data = f"[{offset} + x for x in (1, 2, 4, 5, 8)], [20, 19, 34, 30, 47]"
    lab.page.set_viewport_size({"width": 900, "height": 2400})
    lab.run_cells(f"a = slr.RegressionPlot({data}); a", "slr.ResidualSquares(a.model)")
    second, first = lab.get_widget(1).wait_until_drawn(), lab.get_widget(0).wait_until_drawn()
    before = second.get_vertices("data/line")
    first.drag_mouse(first.get_vertices("data/points")[4], -60, 150, release=False)
    first.wait_until_idle()
    assert second.get_vertices("data/line") != before
    assert max(measure_line_error(first), measure_line_error(second)) < 1
    first.mouse.up()
    first.wait_until_idle()
    assert max(measure_line_error(first), measure_line_error(second)) < 0.1
    x, y = np.array(lab.evaluate_python("[a.data.x, a.data.y]"))
    dots = np.array(second.get_vertices("data/points"))
    for pixels, values in zip(dots.T, (x - offset, y), strict=True):
        assert np.polyval(np.polyfit(values, pixels, 1), values) == pytest.approx(pixels, abs=0.1)

    lab.evaluate_python("a.model.move_point(4, y=47)")
    wait_until(
        lambda: first.get_vertices("data/points")[4][1] < first.get_pixel_position(0, 0.8)[1]
    )


def test_guess_rotates_and_translates_before_reveal(lab):
    lab.run_cells(
        f"w = slr.ResidualSquares({FIVE_POINTS}, guess=True, x_range=(0, 10), y_range=(0, 50)); w"
    )
    widget = lab.get_widget().wait_until_drawn()
    assert widget.get_vertices("data/line") == []
    assert "14 + 4x" not in widget.get_text()
    pixels_per_unit = widget.get_plot_area()["height"] / 50
    left, right = widget.get_vertices("data/handles")
    widget.drag_mouse(left, 30, 10 * pixels_per_unit)
    widget.drag_mouse(right, 0, -14 * pixels_per_unit)
    guess = "[w.model.guess.intercept, w.model.guess.slope]"
    assert lab.evaluate_python(guess) == pytest.approx([12, 4], abs=0.2)
    widget.drag_mouse(widget.get_pixel_position(0.65, 38 / 50), 0, -2 * pixels_per_unit)
    assert lab.evaluate_python(guess) == pytest.approx([14, 4], abs=0.3)
    widget.click("Reveal best line")
    wait_until(lambda: widget.get_vertices("data/line") and measure_line_error(widget) < 1)
    assert "ŷ = 14 + 4x" in widget.get_text()
    assert measure_line_error(widget) < 1


def test_guess_is_draggable_under_locked_point(lab):
    frame = "x_range=(0, 10), y_range=(0, 50)"
    lab.run_cells(f"w = slr.RegressionPlot({FIVE_POINTS}, guess=True, editable=False, {frame}); w")
    widget = lab.get_widget().wait_until_drawn()
    lab.evaluate_python("setattr(w.model, 'guess', slr.Line(intercept=30, slope=0))")
    widget.wait_until_idle()
    widget.drag_mouse(
        widget.get_vertices("data/points")[3], 0, widget.get_plot_area()["height"] * 0.2
    )
    guess = lab.evaluate_python("[w.model.guess.intercept, w.model.guess.slope]")
    assert guess == pytest.approx([20, 0], abs=0.3)


def test_drag_is_clamped_to_range_and_snapped_to_step(lab):
    lab.run_cells(
        f"w = slr.RegressionPlot({FIVE_POINTS}, x_range=(0, 10), y_range=(0, 50), step=(1, 5)); w"
    )
    widget = lab.get_widget().wait_until_drawn()
    widget.drag_mouse(
        widget.get_vertices("data/points")[4], 500, widget.get_plot_area()["height"] * 0.25
    )
    assert lab.evaluate_python("[w.data.x[4], w.data.y[4]]") == [10, 35]
    assert widget.get_vertices("data/points")[4] == pytest.approx(
        widget.get_pixel_position(1, 0.7), abs=1
    )


def test_line_appears_when_drag_makes_fit_defined(lab):
    lab.run_cells("slr.ResidualSquares([3, 3], [1, 2], x_range=(0, 10))")
    widget = lab.get_widget().wait_until_drawn()
    assert "same x" in widget.get_text()
    widget.drag_mouse(widget.get_vertices("data/points")[1], 120, 0, release=False)
    wait_until(lambda: widget.get_vertices("data/line") and measure_line_error(widget) < 1)
    widget.mouse.up()
    widget.wait_until_idle()
    assert "same x" not in widget.get_text()


def test_labels_and_names_are_escaped(lab):
    label = "<b>cost</b> in $ per $100"
    lab.run_cells(
        f"slr.RegressionPlot(slr.Dataset({FIVE_POINTS}, x_label={label!r}, names=['<i>$a$'] * 5))"
    )
    widget = lab.get_widget().wait_until_drawn()
    assert label in widget.root.locator(".slr-shell").text_content()
    assert label in widget.root.locator(".axislabel").all_text_contents()
    widget.mouse.move(*widget.get_vertices("data/points")[1])
    wait_until(
        lambda: widget.root.locator(".slr-tooltip").inner_text().startswith(f"<i>$a$: {label} 2")
    )


def test_million_points_are_downsampled_and_draggable(lab):
    lab.run_cells(
        "import numpy as np; x = np.linspace(0, 1, 10**6); y = np.sin(1e6 * x); x[7] = 30",
        "w = slr.RegressionPlot(x, y); w",
    )
    widget = lab.get_widget().wait_until_drawn()
    dots = widget.get_vertices("data/points")
    assert 900 <= len(dots) <= 1000
    assert "all 1,000,000 points" in widget.get_text()
    widget.drag_mouse(max(dots), 0, 50)
    assert lab.evaluate_python("np.flatnonzero(w.data.y != y)") == [7]
    assert lab.evaluate_python("w.fit.slope") == pytest.approx(
        lab.evaluate_python("np.polyfit(x, w.data.y, 1)[0]")
    )


def test_axis_grows_after_release_at_edge(lab):
    widget = (
        lab.run_cells(f"w = slr.RegressionPlot({FIVE_POINTS}); w").get_widget().wait_until_drawn()
    )
    heights = [47]
    for _ in range(3):
        widget.drag_mouse(widget.get_vertices("data/points")[4], 0, -80)
        widget.wait_until_drawn()
        heights.append(lab.evaluate_python("w.data.y[4]"))
        assert widget.get_vertices("data/points")[4][1] > widget.get_plot_area()["y"] + 10
        assert measure_line_error(widget) < 1
    assert np.diff(heights).min() > 2
