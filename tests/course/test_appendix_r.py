"""The appendix's R code is run in R, and must print what the appendix says that it prints."""

import re
import shutil
import subprocess

import pytest

import slr_widgets as slr
from record import COURSE_DIRECTORY, read_notebook

pytestmark = pytest.mark.slow

CELLS = read_notebook(COURSE_DIRECTORY / "appendix_your_books_way.ipynb").cells
CODE = "".join(
    block for cell in CELLS for block in re.findall(r"(?ms)^```r\n(.*?)^```", cell.source)
)
SAVE_THE_DRAWN_LINE = """
drawn <- layer_data(last_plot(), 2)
writeLines(sprintf("%.17g", c(drawn$intercept, drawn$slope)), "line")
points <- layer_data(last_plot(), 1)
writeLines(sprintf("%.17g", c(points$x, points$y)), "points")
"""


@pytest.fixture(scope="module")
def directory(require_program, tmp_path_factory):
    """The directory that holds the standard output and plot data of one run of R."""
    program = require_program(shutil.which("Rscript"), "These tests need R, with ggplot2.")
    directory = tmp_path_factory.mktemp("appendix")
    (directory / "appendix.R").write_text(CODE + SAVE_THE_DRAWN_LINE, encoding="utf-8")
    done = subprocess.run([program, "--vanilla", "appendix.R"], cwd=directory, capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    (directory / "printed").write_bytes(done.stdout)
    return directory


def read_numbers(path):
    return [float(word) for word in path.read_text().split()]


def test_r_prints_what_the_appendix_quotes(directory):
    quoted = [line.split() for line in re.findall(r"(?m)^#>(.*)", CODE)]
    assert quoted
    assert [line.split() for line in (directory / "printed").read_text().splitlines()] == quoted


def test_ggplot_draws_the_same_points_and_line_as_the_widget_after_it(directory):
    iris = slr.datasets.iris()
    fit = slr.least_squares(iris)
    assert read_numbers(directory / "points") == [*iris.x, *iris.y]
    assert read_numbers(directory / "line") == pytest.approx([fit.intercept, fit.slope], rel=1e-12)
