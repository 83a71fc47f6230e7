"""The size limits and accessibility of every widget, measured on one page."""

from pathlib import Path

import pytest

from support.lab import Lab
from support.names import WIDGET_NAMES

AXE_PATH = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SOURCES = [
    *(f"slr.{name}()" for name in WIDGET_NAMES if name != "Question"),
    "slr.ResidualSquares(guess=True)",
    "slr.ErrorSurface(learning_rate=0.01)",
    "plot = slr.RegressionPlot(); slr.SideBySide(plot, slr.ResidualSquares(plot.model))",
    "slr.Question('Why?', answer=1)",
    "slr.Question('Why?', answer=1, choices=[1, 2])",
]
FIND_SMALL_TEXT_JS = """(root, minimum) => {
  const elements = [...root.querySelectorAll("*")].filter((element) =>
    element.matches("input[type=text], select") ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  return elements
    .filter((element) => element.checkVisibility() && element.getBoundingClientRect().width > 1)
    .filter((element) => parseFloat(getComputedStyle(element).fontSize) < minimum)
    .map((element) => `${getComputedStyle(element).fontSize} ${element.outerHTML.slice(0, 80)}`);
}"""
# Scrolls each point to the middle of the window, and lists those without a visible headline.
FIND_HIDDEN_HEADLINES_JS = """(root) =>
  [...root.querySelectorAll('[data-layer$="/points"] .dot')]
  .flatMap((dot) => {
    dot.scrollIntoView({block: "center"});
    const items = [...dot.closest(".slr-plot").querySelectorAll(".slr-headline b")];
    const isVisible = (item) => [...item.getClientRects()].every(({x, y, height}) =>
      item.closest(".slr-headline").contains(document.elementFromPoint(x + 2, y + height / 2)));
    const { layer } = dot.closest("[data-layer]").dataset;
    return items.length && items.every(isVisible) ? [] : [layer];
  })"""
FIND_OVERLAPPING_LABELS_JS = """(root) => {
  const labels = [...root.querySelectorAll(".slr-canvas text")].filter((it) => it.textContent);
  const boxes = labels.map((label) => label.getBoundingClientRect());
  // A text's box includes about 2 px of leading above and below its glyphs.
  const overlaps = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom - 4 && b.top < a.bottom - 4;
  return labels
    .filter((_, i) => boxes.some((box, j) => i !== j && overlaps(box, boxes[i])))
    .map((label) => label.textContent);
}"""
# Whether the icons have wrapped below the toolbar's first control.
HAS_WRAPPED_TOOLS_JS = """(root) => root.matches(".slr-plot") &&
  root.querySelector(".slr-tools").offsetTop > root.querySelector(".slr-tools").offsetHeight"""
RUN_AXE_JS = """async (root) => (await axe.run(root)).violations
  .filter(({impact}) => impact === "serious" || impact === "critical")
  .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html.slice(0, 200)}`))"""


@pytest.fixture(scope="module")
def gallery(browser, server):
    with Lab(browser, server, width=1280, height=720) as lab:
        yield lab.run_cells(*SOURCES)
        errors = list(lab.errors)
    server.stop_kernels()
    assert not errors


def evaluate_on_each_widget(lab, script, argument=None, *, wait=True):
    """Return the non-empty results of `script`, by the source of the widget's cell."""
    results = {}
    for index, source in enumerate(SOURCES):
        widget = lab.get_widget(index)
        if wait:
            widget.wait_until_drawn()
        else:
            widget.root.evaluate("root => root.scrollIntoView()")
            lab.wait_for_frames()
        if result := widget.root.evaluate(script, argument):
            results[source] = result
    return results


@pytest.mark.parametrize("sidebar_method", ["expandLeft", "collapseLeft"])
def test_widgets_are_at_most_600_px_tall_in_a_720p_window(gallery, sidebar_method):
    gallery.page.set_viewport_size({"width": 1280, "height": 720})
    gallery.page.evaluate(f"window.jupyterapp.shell.{sidebar_method}()")
    script = "root => root.offsetHeight > 600 && root.offsetHeight"
    assert evaluate_on_each_widget(gallery, script) == {}


def test_toolbar_icons_stay_on_the_first_row_and_no_labels_overlap_in_a_720p_window(gallery):
    gallery.page.set_viewport_size({"width": 1280, "height": 720})
    gallery.page.evaluate("window.jupyterapp.shell.collapseLeft()")
    assert evaluate_on_each_widget(gallery, FIND_OVERLAPPING_LABELS_JS) == {}
    assert evaluate_on_each_widget(gallery, HAS_WRAPPED_TOOLS_JS, wait=False) == {}


def test_related_panels_fit_one_screen_in_a_400_px_window(gallery):
    gallery.page.evaluate("window.jupyterapp.shell.collapseLeft()")
    gallery.page.set_viewport_size({"width": 400, "height": 2000})
    assert evaluate_on_each_widget(gallery, FIND_OVERLAPPING_LABELS_JS) == {}
    squares = gallery.get_widget(SOURCES.index("slr.VariationSquares()")).wait_until_drawn()
    assert squares.canvas.bounding_box()["height"] < 500
    for source in ("slr.SamplingLab()", "slr.ResamplingLab()"):
        lab = gallery.get_widget(SOURCES.index(source)).wait_until_drawn()
        histogram = lab.canvas.locator('.figure:has([data-layer^="slopes/"])').bounding_box()
        button = lab.root.locator(".slr-primary").bounding_box()
        assert histogram["y"] + histogram["height"] - button["y"] < 550


def test_points_and_headline_are_visible_together_in_a_400_px_window(gallery):
    # bqplot resizes only the figures that are in the window, so this starts with a tall one.
    gallery.page.set_viewport_size({"width": 400, "height": 2000})
    script = "root => root.scrollWidth > root.clientWidth + 1 && root.scrollWidth"
    assert evaluate_on_each_widget(gallery, script) == {}
    gallery.page.set_viewport_size({"width": 400, "height": 720})
    assert evaluate_on_each_widget(gallery, FIND_HIDDEN_HEADLINES_JS, wait=False) == {}


def test_presentation_mode_has_no_text_under_18_px(gallery):
    gallery.page.set_viewport_size({"width": 1920, "height": 1080})
    assert gallery.get_widget(0).wait_until_drawn().root.evaluate(FIND_SMALL_TEXT_JS, 18)
    gallery.execute_command("application:toggle-presentation-mode")
    try:
        assert evaluate_on_each_widget(gallery, FIND_SMALL_TEXT_JS, 18) == {}
        script = "root => root.offsetHeight > 960 && root.offsetHeight"
        assert evaluate_on_each_widget(gallery, script) == {}
    finally:
        gallery.execute_command("application:toggle-presentation-mode")


@pytest.mark.parametrize(
    ("is_dark", "width", "expected_stroke"),
    [(True, 1280, "rgb(86, 180, 233)"), (False, 500, "rgb(0, 104, 168)")],
    ids=["dark", "light"],
)
def test_axe_finds_no_serious_violation(gallery, require_program, is_dark, width, expected_stroke):
    require_program(AXE_PATH.exists(), "The accessibility test needs axe-core: run `npm install`.")
    gallery.page.evaluate(AXE_PATH.read_text(encoding="utf-8"))
    gallery.page.set_viewport_size({"width": width, "height": 2000})
    gallery.set_theme(is_dark)
    assert evaluate_on_each_widget(gallery, RUN_AXE_JS) == {}
    line = (
        gallery.get_widget(0)
        .wait_until_drawn()
        .canvas.locator('[data-layer="data/line"] path.line')
    )
    assert line.evaluate("path => getComputedStyle(path).stroke") == expected_stroke
