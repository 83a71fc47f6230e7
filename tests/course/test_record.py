import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from record import read_notebook, record_lesson, get_solution_path
from solutions import LessonError, build_solution

TITLE = {"title": "# Sums\n\nProse that the solution must not repeat."}
WIDGET = """\
import ipywidgets, types

class Picture(ipywidgets.IntSlider):
    def _repr_mimebundle_(self, **options):
        return super()._repr_mimebundle_(**options) | {"image/png": "AAAA"}

slr = types.SimpleNamespace(Question=Picture)
print("one", flush=True)
print("two", flush=True)"""


def create_notebook(cells):
    prose = ("title", "task-", "why-")
    return new_notebook(
        cells=[
            (new_markdown_cell if name.startswith(prose) else new_code_cell)(source, id=name)
            for name, source in cells.items()
        ]
    )


def build_solution_sources(lesson, answer_cells):
    solution = build_solution("sums.ipynb", create_notebook(TITLE | lesson), create_notebook(answer_cells))
    return {cell.id: cell.source for cell in solution.cells}


def write_notebooks(directory, lesson, answer_cells):
    path = directory / "sums.ipynb"
    get_solution_path(path).parent.mkdir()
    nbformat.write(create_notebook(TITLE | lesson), path)
    nbformat.write(create_notebook(answer_cells), get_solution_path(path))
    return path, get_solution_path(path)


@pytest.mark.notebook
def test_recording_is_deterministic_and_passes_strict_nbval(tmp_path):
    lesson = {"widget": WIDGET, "exercise-pick": "slr.Question(3)"}
    paths = write_notebooks(tmp_path, lesson, {"why-pick": "Because."})
    record_lesson(paths[0])
    first = [path.read_bytes() for path in paths]
    record_lesson(paths[0])
    assert [path.read_bytes() for path in paths] == first

    _, printing, question = read_notebook(paths[0]).cells
    assert [output.text for output in printing.outputs] == ["one\ntwo\n"]
    assert question.outputs[0].data == {"text/plain": "Picture(value=3)", "image/png": "AAAA"}
    assert question.metadata == {"jupyter": {"source_hidden": True}}
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", paths[0].name]
    subprocess.run(nbval, cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("1 / 0", "division by zero"),
        (
            "import types; types.SimpleNamespace(correct=False)",
            "AssertionError.*answer-sum is marked wrong",
        ),
    ],
)
@pytest.mark.notebook
def test_a_failing_or_wrong_answer_changes_neither_file(tmp_path, answer, message):
    paths = write_notebooks(tmp_path, {"exercise-sum": "total = ..."}, {"answer-sum": answer})
    before = [path.read_bytes() for path in paths]
    with pytest.raises(CellExecutionError, match=message):
        record_lesson(paths[0])
    assert [path.read_bytes() for path in paths] == before


def test_a_solution_has_the_statement_and_the_answer_but_no_other_prose():
    task = "### A sum\n\nAdd, as [before](01.ipynb) and [online](https://jupyter.org)."
    cells = build_solution_sources(
        {"task-the-sum": task, "exercise-the-sum": "total = ..."},
        {"why-the-sum": "Because.", "answer-the-sum": "total = 3"},
    )
    heading, *rest = cells.values()
    assert heading.startswith("# Solutions: Sums\n")
    assert "(../sums.ipynb)" in heading and "Prose" not in heading
    statement = "## Exercise 1\n\nAdd, as [before](../01.ipynb) and [online](https://jupyter.org)."
    assert rest == [statement, "total = 3", "Because."]


def test_a_solution_repeats_only_the_code_that_its_answers_need():
    lesson = {
        "imports": "import math",
        "replaced": "values = [0]",
        "values": "values = [1]; scale = 2",
        "unrelated": "other = math.sqrt(2)",
        "shown": "print(values)",
        "method": "values.append(2)",
        "item": "values[0] = 5",
        "augmented": "scale *= 2",
        "function": "def total():\n    return math.fsum(values) * scale",
        "exercise-sum": "answer = ...",
        "later": "values.clear()",
    }
    cells = build_solution_sources(lesson, {"answer-sum": "total()"})
    kept = [name for name in lesson if f"copy-{name}" in cells]
    assert kept == ["imports", "values", "method", "item", "augmented", "function"]


@pytest.mark.parametrize(
    ("answer_cells", "message"),
    [
        ({"why-sum": "Because."}, "Add a cell with id answer-sum"),
        ({"answer-sum": "3", "answer-gone": "4"}, "No exercise goes with answer-gone"),
        ({"answer-sum": "3", "5f2a": "more_working()"}, "would lose its cell 'more_working"),
    ],
)
def test_unmatched_answer_cells_raise_lesson_error(answer_cells, message):
    with pytest.raises(LessonError, match=message):
        build_solution_sources({"exercise-sum": "total = ..."}, answer_cells)
