"""A teacher's directory of notebooks and data, for `slr-site --notebooks`."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

PLOT_PATH = "class/week_1.ipynb"
READING_PATH = "class/week 2 (é).ipynb"
# The five points of the course, whose line is 14 + 4x, in an encoding that is not UTF-8.
_DATA = "größe\tscore\n1\t20\n2\t19\n4\t34\n5\t30\n8\t47\n".encode("utf-16")


def write_class_directory(directory, edition="first"):
    cells_by_path = {
        PLOT_PATH: [
            "import numpy as np, slr_widgets as slr\n"
            'x, y = np.loadtxt("points.txt", skiprows=1, encoding="utf-16").T\n'
            "plot = slr.RegressionPlot(x, y)\nplot",
            'slr.Question("What is the slope?", answer="slope", data=slr.datasets.five_points())',
        ],
        READING_PATH: ["print(6 * 7)"],
    }
    (directory / "class").mkdir(parents=True, exist_ok=True)
    (directory / "class" / "points.txt").write_bytes(_DATA)
    for path, sources in cells_by_path.items():
        title = new_markdown_cell(f"# Practice, {edition} edition", id="title")
        cells = [new_code_cell(source, id=f"cell-{index}") for index, source in enumerate(sources)]
        nbformat.write(new_notebook(cells=[title, *cells]), directory / path)
    return directory
