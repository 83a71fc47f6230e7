"""A busy kernel, a lost one, a reloaded page, and a page without frontend.js."""

import pytest

from support.lab import Lab, Widget
from support.servers import Server, wait_until

from .test_dragging import FIVE_POINTS, measure_line_error

PLOT = f"w = slr.ResidualSquares({FIVE_POINTS}, x_range=(0, 10), y_range=(0, 50), step=1); w"


def drag_point_down(widget, point, by, **options):
    down = widget.get_plot_area()["height"] * by / 50
    widget.drag_mouse(widget.get_vertices("data/points")[point], 0, down, **options)


def shows_timeout_notice(widget):
    return "Waiting for Python" in widget.get_text()


def test_drags_during_busy_kernel_are_applied_afterwards(lab, tmp_path):
    widget = lab.run_cells(PLOT).get_widget().wait_until_drawn()
    signal_file = tmp_path / "wake"
    lab.start_execution(
        f"import os, time\nwhile not os.path.exists({str(signal_file)!r}): time.sleep(0.02)"
    )
    for point, by in ((4, 20), (0, 10), (2, 4), (4, 5)):
        drag_point_down(widget, point, by, release=False)
        widget.mouse.up()
    wait_until(lambda: shows_timeout_notice(widget))
    signal_file.touch()
    widget.wait_until_idle()
    assert lab.evaluate_python("w.data.y") == [10, 19, 30, 30, 22]
    assert measure_line_error(widget) < 1
    assert widget.get_vertices("data/points")[4] == pytest.approx(
        widget.get_pixel_position(0.8, 22 / 50), abs=1
    )
    assert not shows_timeout_notice(widget)


def test_restart_during_drag_shows_notice_and_rerun_recovers(lab):
    widget = lab.run_cells(PLOT).get_widget().wait_until_drawn()
    drag_point_down(widget, 4, 10, release=False)
    lab.restart_kernel()
    widget.mouse.move(*widget.get_pixel_position(0.8, 0.1), steps=4)
    widget.mouse.up()
    wait_until(lambda: shows_timeout_notice(widget))
    assert widget.canvas.locator(".svg-figure").first.evaluate(
        "figure => getComputedStyle(figure).opacity < 0.5"
    )
    lab.run_all()
    drag_point_down(widget.wait_until_drawn(), 4, 20)
    assert lab.evaluate_python("w.data.y") == [20, 19, 34, 30, 27]
    assert not shows_timeout_notice(widget)
    # ipywidgets itself complains of each message that it cannot send.
    lab.errors[:] = [error for error in lab.errors if "comm" not in error.lower()]


def test_restart_shows_notice_in_each_widget_without_moving_points(lab):
    widget = lab.run_cells(PLOT, "slr.Question('Why?', answer=1)").get_widget().wait_until_drawn()
    before = [x for x, _ in widget.get_vertices("data/points")]
    lab.restart_kernel()
    has_notice = "root => getComputedStyle(root, '::before').content.includes('Run All Cells')"
    wait_until(lambda: all(lab.get_widget(i).root.evaluate(has_notice) for i in (0, 1)))
    assert [x for x, _ in widget.get_vertices("data/points")] == pytest.approx(before, abs=0.5)
    lab.errors[:] = [error for error in lab.errors if "comm" not in error.lower()]


def test_saved_notebook_reopens_live_or_with_static_images(browser, tmp_path):
    with Server(tmp_path) as server:
        name = server.write_notebook(f"import slr_widgets as slr; {PLOT}")
        with Lab(browser, server) as lab:
            lab.open_notebook(name)
            lab.run_all().get_widget().wait_until_drawn()

            def has_saved_image():
                lab.execute_command("docmanager:save")
                return b"image/png" in (server.root / name).read_bytes()

            wait_until(has_saved_image, "the static image, which follows the first paint")
        saved = (server.root / name).read_bytes()
        with Lab(browser, server) as lab:
            lab.open_notebook(name)
            drag_point_down(lab.get_widget().wait_until_drawn(), 4, 20)
            assert lab.evaluate_python("w.data.y[4]") == 27
        server.stop_kernels()
        with Lab(browser, server) as lab:
            lab.open_notebook(name)
            lab.page.locator(".jp-OutputArea img").wait_for()
            assert "model not found" not in lab.page.inner_text(".jp-Notebook")
        assert (server.root / name).read_bytes() == saved


def test_reload_restores_widget_whose_script_was_sent_by_closed_widget(lab):
    widget = lab.run_cells("first = slr.RegressionPlot()", PLOT).get_widget().wait_until_drawn()
    lab.evaluate_python("first.close()")
    lab.execute_command("docmanager:save")
    drag_point_down(widget, 4, 20)
    drag_point_down(widget, 0, 5, release=False)
    widget.wait_until_idle()
    lab.page.on("dialog", lambda dialog: dialog.accept())
    lab.page.reload()
    widget.mouse.up()
    lab.wait_for_kernel()
    widget.wait_until_drawn().wait_until_idle()
    assert widget.get_vertices("data/points")[0] == pytest.approx(
        widget.get_pixel_position(0.1, 15 / 50), abs=1
    )
    drag_point_down(widget, 2, 4)
    assert lab.evaluate_python("w.data.y") == [15, 19, 30, 30, 27]
    assert measure_line_error(widget) < 1


def test_two_views_of_one_widget_stay_synchronized(lab):
    lab.page.set_viewport_size({"width": 800, "height": 2000})
    lab.run_cells(PLOT, "w")
    second, first = lab.get_widget(1).wait_until_drawn(), lab.get_widget(0).wait_until_drawn()
    for dragged, other, height in ((first, second, 37), (second, first, 27)):
        drag_point_down(dragged, 4, 10)
        assert other.get_vertices("data/points")[4] == pytest.approx(
            other.get_pixel_position(0.8, height / 50), abs=1
        )
        assert max(measure_line_error(dragged), measure_line_error(other)) < 1
    lab.page.locator(".jp-InputPrompt").nth(1).click()
    lab.execute_command("notebook:clear-cell-output")
    drag_point_down(lab.get_widget(0).wait_until_drawn(), 4, 10)
    assert lab.evaluate_python("w.data.y[4]") == 17


def test_unmounted_widget_is_current_when_displayed_again(lab):
    lab.run_cells(PLOT, "w.model.move_point(4, y=7)").get_widget().wait_until_drawn()
    lab.execute_command("notebook:clear-all-cell-outputs")
    cell = lab.page.locator(".jp-Cell .cm-content").nth(2)
    cell.fill("slr.RegressionPlot()")
    lab.execute_command("notebook:run-cell")
    wait_until(
        lambda: lab.evaluate_python("not w.canvas.renderer.panels"), "its figures to be freed"
    )
    lab.evaluate_python("w.model.move_point(0, y=5)")
    cell.fill("w")
    lab.execute_command("notebook:run-cell")
    widget = lab.get_widget().wait_until_drawn()
    assert widget.get_vertices("data/points")[0] == pytest.approx(
        widget.get_pixel_position(0.1, 0.1), abs=1
    )
    drag_point_down(widget, 2, 4)
    assert lab.evaluate_python("w.data.y") == [5, 19, 30, 30, 7]


def test_points_drag_through_kernel_without_frontend_script(lab):
    lab.run_cells(
        "from slr_widgets.canvas.live.canvas import Frontend\n"
        "Frontend.script = 'export default {render() {}}'",
        PLOT,
    )
    widget = Widget(lab, lab.page.locator(".slr-widget"))
    wait_until(lambda: widget.canvas.locator(".object_grp").count() >= 5)
    dot = widget.canvas.locator(".object_grp").nth(4)
    dot.hover()
    box = dot.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    widget.drag_mouse(middle, 0, widget.get_plot_area()["height"] * 0.4)
    assert lab.evaluate_python("w.data.y") == [20, 19, 34, 30, 27]
    assert "ŷ = 20.67 + 1.333x" in widget.get_text()
    assert widget.canvas.get_attribute("data-view") is None


def test_widget_works_after_its_script_loads_later_than_anywidget_waits(lab):
    delay = "await new Promise((resolve) => setTimeout(resolve, 2500));"
    lab.run_cells(
        "from slr_widgets.canvas.live.scripts import ScriptWidget\n"
        f"ScriptWidget._esm.default_value += {delay!r}",
        PLOT,
    )
    widget = lab.get_widget().wait_until_drawn()
    drag_point_down(widget, 4, 20)
    assert "ŷ = 20.67 + 1.333x" in widget.get_text() and measure_line_error(widget) < 1
    assert any("Failed to initialize model" in error for error in lab.errors)
    lab.errors[:] = [it for it in lab.errors if "Failed to initialize model" not in it]
