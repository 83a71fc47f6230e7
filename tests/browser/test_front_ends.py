"""The same drag in Notebook 7, in Voilà, and in Firefox."""

import numpy as np
import pytest

from support.firefox import FIREFOX_INSTALL_HINT, Firefox, find_firefox
from support.lab import READ_VERTICES_JS, Lab
from support.servers import Server, wait_until

from .test_dragging import measure_line_error
from .test_trouble import PLOT, drag_point_down

CELLS = "import slr_widgets as slr", PLOT


def assert_drag_and_click_work(lab):
    """Judged from the page alone, since only Python can have written the equation."""
    widget = lab.get_widget().wait_until_drawn()
    drag_point_down(widget, 4, 20, release=False)
    wait_until(lambda: "ŷ = 20.67 + 1.333x" in widget.get_text(), "the equation to follow")
    assert measure_line_error(widget) < 1
    widget.mouse.up()
    widget.mouse.click(*widget.get_pixel_position(0.4, 0.04))
    wait_until(lambda: "ŷ = 16.67 + 1.333x" in widget.get_text(), "the new point to count")
    wait_until(
        lambda: len(widget.get_vertices("data/points")) == 6 and measure_line_error(widget) < 1
    )
    assert widget.get_vertices("data/points")[4] == pytest.approx(
        widget.get_pixel_position(0.8, 27 / 50), abs=1
    )


def test_notebook_7(lab):
    lab.page.goto(lab.server.get_url(f"notebooks/{lab.server.write_notebook(*CELLS)}"))
    lab.wait_for_kernel()
    lab.page.wait_for_function("jupyterapp.commands.isEnabled('notebook:run-all-cells')")
    lab.errors.clear()  # Notebook logs one of its own as it starts, before any cell has run
    assert_drag_and_click_work(lab.run_all())


def test_voila(browser, tmp_path):
    with Server(tmp_path, voila=True) as server, Lab(browser, server) as lab:
        lab.page.goto(server.get_url(f"voila/render/{server.write_notebook(*CELLS)}"))
        assert_drag_and_click_work(lab)


def test_firefox(server, require_program, tmp_path):
    require_program(find_firefox(), FIREFOX_INSTALL_HINT)

    def read_vertices(layer):
        mark = f"document.querySelector('[data-layer=\"data/{layer}\"]')"
        return np.array(firefox.evaluate(f"{mark} ? ({READ_VERTICES_JS})({mark}) : []"))

    def has_true_squares():
        dots, sides = read_vertices("points"), np.ptp(read_vertices("best squares"), axis=1)
        residuals = dots[:, 1] - np.polyval(np.polyfit(*dots.T, 1), dots[:, 0])
        return np.abs(sides - np.abs(residuals)[:, None]).max() < 1

    def is_layout_stable():
        """Run All scrolls the page, and bqplot resizes, after the points first appear."""
        dots = read_vertices("points")
        firefox.evaluate(f"{kernel}.requestExecute({{code: ''}}).done.then(() => {{}})")
        for _ in range(30):
            firefox.evaluate("new Promise(requestAnimationFrame)")
        return np.array_equal(dots, read_vertices("points")) and has_true_squares()

    with Firefox(tmp_path) as firefox:
        firefox.open_url(server.get_url(f"lab/tree/{server.write_notebook(*CELLS)}"))
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        wait_until(lambda: firefox.evaluate(f"{kernel}?.info && {kernel}.status === 'idle'"))
        firefox.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        wait_until(lambda: len(read_vertices("points")) == 5 and is_layout_stable(), "the plot")
        first, *_, last = read_vertices("points")
        end = last + np.array([0, (first[1] - last[1]) * 20 / 27])
        firefox.perform_mouse_steps(last, "down", (last + end) / 2, end)
        wait_until(lambda: "ŷ = 20.67 + 1.333x" in firefox.evaluate("document.body.innerText"))
        assert has_true_squares()
        firefox.perform_mouse_steps("up")
        wait_until(
            lambda: np.abs(read_vertices("points")[4] - end).max() < 1 and has_true_squares()
        )
    server.stop_kernels()
