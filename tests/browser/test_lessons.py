"""The recorded lessons, on a server that does not publish them."""

import shutil

import nbformat
import pytest

from record import COURSE_DIRECTORY
from slr_widgets.cli.launcher import FIRST_LESSON
from support.names import WIDGET_NAMES
from support.servers import wait_until

LESSONS = [path.name for path in sorted(COURSE_DIRECTORY.glob("*.ipynb"))]


@pytest.fixture(autouse=True)
def copy_course(server):
    shutil.copytree(COURSE_DIRECTORY, server.root, dirs_exist_ok=True)


def test_unpublished_lesson_shows_static_image_until_it_is_run(lab):
    lab.open_notebook(FIRST_LESSON)
    image = lab.page.locator(".jp-OutputArea img").first
    # Only the banner has this pale yellow.
    count_banner_pixels = """async (image) => {
      await image.decode();
      const context = new OffscreenCanvas(image.naturalWidth, 30).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.naturalWidth, 30);
      const pixels = new Uint32Array(data.buffer);
      return pixels.filter((pixel) => pixel === 0xffccf4ff).length;
    }"""
    assert image.evaluate(count_banner_pixels) > 1_000
    assert "model not found" not in lab.page.locator(".jp-Notebook").inner_text()

    widget = lab.run_all().get_widget().wait_until_drawn()
    widget.drag_mouse(max(widget.get_vertices("data/points")), 0, 100)
    assert lab.evaluate_python("plot.data.y[-1]") < 85
    assert not image.count()


@pytest.mark.parametrize("name", LESSONS)
def test_run_all_draws_every_widget_and_formula_within_memory_limit(lab, name):
    lab.open_notebook(name)
    lab.run_all()
    cells = nbformat.read(COURSE_DIRECTORY / name, as_version=4).cells
    widget_count = 0
    for index, cell in enumerate(cells):
        cell_node = lab.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell_node.evaluate("cell => cell.scrollIntoView()")
        if cell.cell_type == "markdown" and "$" in cell.source.replace(r"\$", ""):
            wait_until(cell_node.locator("mjx-container").count, f"the formulas in {cell.id}")
            assert not cell_node.locator("mjx-merror").count(), cell.id
        for output in cell.get("outputs", ()):
            if output.get("data", {}).get("text/plain", "").startswith(WIDGET_NAMES):
                assert (
                    "Something went wrong"
                    not in lab.get_widget(widget_count).wait_until_drawn().get_text()
                ), cell.id
                widget_count += 1
    assert widget_count >= 2
    assert lab.evaluate_python("__import__('psutil').Process().memory_info().rss") < 250e6
