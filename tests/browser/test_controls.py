"""The shell in JupyterLab: focus, typing, layout stability, full screen and stored images."""

import base64
import json
from io import BytesIO

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from support.servers import wait_until

DATA = "[1, 2, 4, 5, 8], [20, 19, 34, 30, 47]"
READ_FILE_JS = "jupyterapp.serviceManager.contents.get(jupyterapp.shell.currentWidget.context.path)"
# Records the height of the best line's left end, and its colour, in every animation frame.
RECORD_LINE_JS = """(canvas) => {
  window.heights = [];
  window.strokes = [];
  const recordFrame = () => {
    const path = canvas.querySelector('[data-layer="data/line"] path.line');
    if (path?.getAttribute("d")) {
      window.heights.push(Number(path.getAttribute("d").split(/[,L]/)[1]));
      window.strokes.push(getComputedStyle(path).stroke);
    }
    requestAnimationFrame(recordFrame);
  };
  recordFrame();
}"""


def test_focus_hints_and_messages_do_not_move_the_next_plot(lab):
    lab.page.set_viewport_size({"width": 1200, "height": 1600})
    lab.run_cells(
        f"first = slr.RegressionPlot({DATA}); first", f"w = slr.RegressionPlot({DATA}); w"
    )
    first, second = (lab.get_widget(index).wait_until_drawn() for index in (0, 1))
    for width in (1200, 420):
        lab.page.set_viewport_size({"width": width, "height": 1600})
        first.wait_until_drawn()
        expected_area = second.wait_until_drawn().get_plot_area()
        first.canvas.evaluate("it => it.focus({preventScroll: true})")
        lab.page.keyboard.press("ArrowUp")
        expect(first.root.get_by_text("Arrows move")).to_be_visible()
        assert second.get_plot_area() == expected_area
        lab.evaluate_python("setattr(first, 'message', 'A long message. ' * 40)")
        expect(first.root.get_by_role("alert")).to_contain_text("A long message.")
        assert second.get_plot_area() == expected_area
        second.mouse.click(*second.get_vertices("data/points")[2], delay=100)
        second.wait_until_idle()
        assert second.get_plot_area() == expected_area
        assert lab.evaluate_python("[w.selected, w.data.y]") == [2, [20, 19, 34, 30, 47]]


def test_controls_keep_focus_and_uncommitted_text(lab):
    widget = (
        lab.run_cells(f"w = slr.ResidualSquares({DATA}, guess=True); w")
        .get_widget()
        .wait_until_drawn()
    )
    keyboard, slope = lab.page.keyboard, widget.root.get_by_label("Your slope")
    slope.fill("2.")
    lab.evaluate_python("setattr(w.model, 'guess', slr.Line(intercept=10, slope=1))")
    expect(widget.root.get_by_label("Your intercept")).to_have_value("10")
    keyboard.type("5\n")
    expect(widget.root.locator(".slr-headline")).to_contain_text("613.5")  # Σ(y − 10 − 2.5x)²
    slope.fill("steep")
    keyboard.press("Enter")
    expect(widget.root.get_by_role("alert")).to_be_visible()
    expect(slope).to_have_value("2.5")
    expect(slope).to_be_focused()

    undo = widget.root.get_by_role("button", name="Undo")
    undo.focus()
    for key in ("Enter", "Enter"):
        keyboard.press(key)
    expect(undo).to_be_disabled()
    for key in ("Enter", "a", "b", "d", "d"):
        keyboard.press(key)
    widget.wait_until_idle()
    expect(undo).to_be_focused()
    assert lab.page.locator(".jp-Cell").count() == 2
    assert lab.evaluate_python("[w.model.guess.intercept, w.model.guess.slope]") == [30, 0]


def test_reveal_animates_from_the_guess_to_the_best_line(lab):
    limits = "x_range=(0, 10), y_range=(0, 60)"
    widget = lab.run_cells(f"slr.ResidualSquares({DATA}, guess=True, {limits})").get_widget()
    height = widget.wait_until_drawn().get_plot_area()["height"]
    widget.canvas.evaluate(RECORD_LINE_JS)
    widget.click("Reveal best line")

    def get_intercepts():
        return 60 * (1 - np.array(lab.page.evaluate("window.heights")) / height)

    def has_arrived():
        intercepts = get_intercepts()
        return intercepts.size and intercepts.max() > 15 and abs(intercepts[-1] - 14) < 0.1

    wait_until(has_arrived, "the line to move from the guess to intercept 14")
    assert get_intercepts().max() < 30.1
    guess = widget.canvas.locator('[data-layer="data/guess"] path.line')
    expect(guess).to_have_css("stroke", lab.page.evaluate("strokes[0]"))
    line = widget.canvas.locator('[data-layer="data/line"] path.line')
    expect(line).to_have_css("stroke", "rgb(0, 104, 168)")
    expect(widget.canvas.locator('[data-layer="data/your squares"]')).to_have_css("opacity", "0.4")


def test_options_menu_opens_over_the_widget_and_closes_on_escape_or_outside_click(lab):
    widget = lab.run_cells("w = slr.ErrorSurface(); w").get_widget().wait_until_drawn()
    summary, checkbox = widget.root.get_by_text("Options"), widget.root.get_by_label("Centre x")
    area = widget.get_plot_area()
    summary.click()
    assert widget.get_plot_area() == area
    checkbox.check()
    widget.wait_until_idle()
    assert lab.evaluate_python("w.centre_x")
    expect(checkbox).to_be_focused()
    lab.page.keyboard.press("Escape")
    expect(checkbox).to_be_hidden()
    expect(summary).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(checkbox).to_be_visible()
    widget.root.locator(".slr-hint").click()
    expect(checkbox).to_be_hidden()


def test_full_screen_enlarges_the_plot_and_dragging_still_works(lab):
    lab.page.set_viewport_size({"width": 1920, "height": 1080})
    widget = (
        lab.run_cells(f"w = slr.RegressionPlot({DATA}, step=1); w").get_widget().wait_until_drawn()
    )
    normal_height = widget.get_plot_area()["height"]
    widget.click("Full screen")
    wait_until(lambda: widget.get_plot_area()["height"] > 1.5 * normal_height, "the plot to grow")
    assert widget.wait_until_drawn().root.evaluate("it => it.scrollHeight <= it.clientHeight")
    start, target = widget.get_vertices("data/points")[2:4]
    widget.drag_mouse(start, 0, target[1] - start[1])
    assert lab.evaluate_python("w.data.y") == [20, 19, 30, 30, 47]
    widget.click("Full screen")
    wait_until(lambda: widget.get_plot_area()["height"] == normal_height, "the plot to shrink")

    # VS Code's dark theme sets this class, but keeps the background of outputs white.
    lab.page.evaluate("document.body.classList.add('vscode-dark')")
    expect(widget.root).to_have_css("color", "rgb(31, 41, 51)")


def test_side_by_side_shares_a_toolbar_and_exports_one_image(lab, caplog):
    lab.run_cells(
        f"w = slr.RegressionPlot({DATA}); other = slr.RegressionPlot(w.model)\n"
        "slr.SideBySide(w, other)"
    )
    widget = lab.get_widget().wait_until_drawn()
    left, right = (it.bounding_box() for it in widget.root.locator(".plotarea_events").all())
    assert left["y"] == pytest.approx(right["y"], abs=1) and left["x"] + left["width"] < right["x"]
    expect(widget.root.get_by_role("button", name="Undo")).to_have_count(1)
    widget.root.get_by_role("checkbox", name="Residuals").nth(1).check()
    widget.wait_until_idle()
    assert lab.evaluate_python("['residuals' in it.show for it in (w, other)]") == [False, True]

    def get_saved_notebook():
        lab.execute_command("docmanager:save")
        return nbformat.reads(json.dumps(lab.page.evaluate(READ_FILE_JS)["content"]), 4)

    wait_until(lambda: "image/png" in get_saved_notebook().cells[1].outputs[0].data, "the image")
    notebook = get_saved_notebook()
    (output,) = notebook.cells[1].outputs
    height, width, _ = imread(BytesIO(base64.b64decode(output.data["image/png"]))).shape
    assert width > 1.4 * height
    assert output.data["text/plain"].startswith("SideBySide(")
    caplog.set_level("ERROR", "traitlets")  # nbconvert warns of any image without alt text
    assert output.data["image/png"][:200] in HTMLExporter().from_notebook_node(notebook)[0]
