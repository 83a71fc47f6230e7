"""Transitions, scaling, and the image that the browser saves."""

from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from support.lab import READ_VERTICES_JS
from support.servers import wait_until

from .test_dragging import FIVE_POINTS

PLOT = f"w = slr.RegressionPlot({FIVE_POINTS}, x_range=(0, 10), y_range=(0, 50)); w"
TRANSITION = """
from slr_widgets.canvas.transition import Tween
def move_last_point(y):
    points = w.canvas.renderer.panels["data"].layers["points"]
    w.canvas.queue_transition([Tween("data", points, delay_ms=100, duration_ms=1500)])
    w.model.move_point(4, y=y)
"""
# A task that a frame schedules runs after that frame is painted.
RECORD_HEIGHTS_JS = f"""(mark) => {{
  const heights = window.heights = [];
  const recordHeight = () => heights.push(({READ_VERTICES_JS})(mark)[4][1]);
  const scheduleRecording = () => {{
    setTimeout(recordHeight);
    if (window.heights === heights) requestAnimationFrame(scheduleRecording);
  }};
  scheduleRecording();
}}"""
MEASURE_SIZES_JS = """(canvas) => {
  const getStyle = (selector) => getComputedStyle(canvas.querySelector(selector));
  return [
    canvas.querySelector("[data-layer='data/points'] path.dot").getBoundingClientRect().width,
    parseFloat(getStyle("[data-layer='data/line'] path.line").strokeWidth),
    ...[".tick text", ".axislabel"].map((selector) => parseFloat(getStyle(selector).fontSize)),
  ];
}"""


def test_transition_moves_monotonically_unless_motion_is_reduced(lab):
    widget = lab.run_cells(PLOT, TRANSITION).get_widget().wait_until_drawn()

    def record_heights(y):
        expected = pytest.approx(widget.get_pixel_position(0, y / 50)[1], abs=0.05)
        widget.canvas.locator('[data-layer="data/points"]').evaluate(RECORD_HEIGHTS_JS)
        lab.evaluate_python(f"move_last_point({y})")
        wait_until(lambda: lab.page.evaluate("heights.at(-1)") == expected)
        widget.wait_until_idle()
        return np.round(lab.page.evaluate("heights"), 1)

    heights = record_heights(5)
    assert np.diff(heights).min() >= 0 and len(set(heights)) > 3
    lab.page.emulate_media(reduced_motion="reduce")
    assert len(set(record_heights(40))) == 2


def test_marks_and_text_scale_in_presentation_mode(lab):
    widget = lab.run_cells(PLOT).get_widget().wait_until_drawn()
    sizes = np.array(widget.canvas.evaluate(MEASURE_SIZES_JS))
    lab.execute_command("application:toggle-presentation-mode")
    wait_until(lambda: widget.canvas.get_attribute("data-scaled") is not None)
    assert widget.canvas.evaluate(MEASURE_SIZES_JS) == pytest.approx(1.5 * sizes, rel=0.02)


def test_browser_downloads_svg_and_png_of_canvas(lab):
    widget = lab.run_cells(PLOT).get_widget().wait_until_drawn()

    def download_image(filename):
        with lab.page.expect_download() as download:
            lab.evaluate_python(f"w.canvas.download_image({filename!r})")
        assert download.value.suggested_filename == filename
        return download.value.path()

    text = " ".join(ElementTree.parse(download_image("plot.svg")).getroot().itertext())
    assert "ŷ = 14 + 4x" in text and "50" in text.split()
    pixels, box = imread(download_image("plot.png"), format="png"), widget.canvas.bounding_box()
    scale = pixels.shape[1] / box["width"]
    for x, y in (np.array(widget.get_vertices("data/points")) - (box["x"], box["y"])) * scale:
        assert pixels[round(y), round(x), :3].max() < 0.5 < pixels[round(y) + 30, round(x) - 90, 2]
