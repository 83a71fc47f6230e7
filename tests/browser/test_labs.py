"""SamplingLab and ResamplingLab with a real mouse. Expected lines come from NumPy's polyfit."""

import numpy as np
import pytest

from support.lab import READ_VERTICES_JS
from support.servers import wait_until

# Records the vertices of some layers on every animation frame.
RECORD_JS = f"""(canvas, names) => {{
  const readVertices = {READ_VERTICES_JS};
  window.recordedFrames = [];
  const recordFrame = () => {{
    const marks = names.map((name) => canvas.querySelector(`[data-layer="${{name}}"]`));
    recordedFrames.push(marks.map((mark) => (mark ? readVertices(mark) : [])));
    requestAnimationFrame(recordFrame);
  }};
  recordFrame();
}}"""


def has_fitted_line(widget, panel, point_count):
    """Whether the line on screen is within a pixel of the fit to the dots on screen."""
    dots, lines = (np.array(widget.get_vertices(f"{panel}/{it}")) for it in ("points", "line"))
    if len(dots) != point_count or not len(lines):
        return False
    x, y = lines[0].T
    return np.abs(np.polyval(np.polyfit(*dots.T, 1), x) - y).max() < 1


def measure_curve_width(widget):
    """Return the width of the normal curve as a fraction of its panel."""
    (curve,) = np.array(widget.get_vertices("slopes/curve"))
    return np.ptp(curve[:, 0]) / widget.get_plot_area(1)["width"]


def measure_total_bar_height(widget):
    """Return the sum, in pixels, of the heights of the histogram's bars and their marked parts."""
    names = ("slopes/bars", "slopes/marked")
    drawn_names = [it for it in names if widget.canvas.locator(f'[data-layer="{it}"]').count()]
    bars = [bar for name in drawn_names for bar in widget.get_vertices(name)]
    return sum(np.ptp(np.array(bar)[:, 1]) for bar in bars)


def test_shuffle_animates_points_then_marker_and_drag_clears_draws(lab):
    widget = lab.run_cells("w = slr.ResamplingLab(seed=1); w").get_widget().wait_until_drawn()
    widget.click("Shuffle 10")
    wait_until(lambda: has_fitted_line(widget, "latest", 8), "the shuffled points")
    bar_height = measure_total_bar_height(widget)
    widget.canvas.evaluate(RECORD_JS, ["latest/points", "slopes/latest"])
    widget.click("Shuffle 1")
    # The animation repaints the old bars with rounded coordinates, which is not yet the landing.
    wait_until(lambda: measure_total_bar_height(widget) > bar_height + 5, "the slope to land")
    assert has_fitted_line(widget, "latest", 8)
    points, markers = map(np.array, zip(*lab.page.evaluate("recordedFrames"), strict=True))
    assert len(np.unique(points[:, :, 0].sum(axis=1) + points[:, 0, 0])) > 2
    assert markers[:, 0, 1].min() < markers[-1, 0, 1] - 30

    widget.click("Shuffle 1,000")
    assert "of 1,011 shuffles" in widget.get_text()
    wait_until(lambda: len(widget.get_vertices("slopes/tails")) == 2, "both tails")
    widget.root.get_by_label("Method").select_option(index=1)
    widget.click("Resample 1,000")
    wait_until(lambda: widget.canvas.get_by_text("percentile interval").count(), "the interval")

    widget.wait_until_drawn().drag_mouse(
        widget.get_vertices("data/points")[3], 0, 40, release=False
    )
    wait_until(lambda: not widget.get_vertices("slopes/bars"), "the bars to go during the drag")
    widget.mouse.up()
    widget.wait_until_idle()
    assert lab.evaluate_python("w.result is None") and "were cleared" in widget.get_text()
    assert widget.get_vertices("latest/points") == []
    assert has_fitted_line(widget, "data", 8)


def test_sliders_regenerate_samples(lab):
    widget = lab.run_cells("w = slr.SamplingLab(seed=1); w").get_widget().wait_until_drawn()
    widget.click("Draw 1")
    wait_until(lambda: has_fitted_line(widget, "data", 20), "the sample")
    widget.click("Draw 1,000")
    wait_until(
        lambda: (
            sum(len(widget.get_vertices(f"intervals/{it}")) for it in ("covers", "misses")) == 50
        ),
        "the latest 50 intervals",
    )

    # The curve spans ±4 SD, and the axis at least that, so its width is proportional to the SD.
    initial_width = measure_curve_width(widget.wait_until_drawn())
    box = widget.root.get_by_role("slider", name="Noise SD").bounding_box()
    widget.drag_mouse((box["x"] + box["width"] / 3, box["y"] + box["height"] / 2), -12, 0)
    wait_until(lambda: lab.evaluate_python("w.noise_sd") < 3.5, "the noise to fall")
    wait_until(
        lambda: (
            measure_curve_width(widget)
            == pytest.approx(initial_width * lab.evaluate_python("w.noise_sd") / 4, abs=0.003)
        ),
        "the curve to narrow in proportion",
    )

    box = widget.root.get_by_role("slider", name="n", exact=True).bounding_box()
    widget.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    wait_until(lambda: lab.evaluate_python("w.n") == 100, "the slider's midpoint")
    for _ in range(4):
        lab.page.keyboard.press("ArrowLeft")
    spread = widget.root.get_by_label("Spread of x value")
    spread.fill("50%")
    spread.press("Enter")
    wait_until(
        lambda: lab.evaluate_python("[w.n, w.spread, len(w.result)]") == [80, 0.5, 1001],
        "the values",
    )
