import pytest
from bs4 import BeautifulSoup

from support.controls import get_markup

CELLS = [
    "model = slr.RegressionModel([1, 2, 3], [2, 4, 6])",
    "first = slr.Question('Slope <b>now</b>?', answer='slope', data=model)",
    "slr.check(model, slope=...)",
    "second = slr.Question('Which?', answer='a', choices=['a', 'b'])",
    "progress = slr.Progress()",
]


def get_rows(notebook):
    page = BeautifulSoup(get_markup(notebook["progress"]), "html.parser")
    return [(row["data-status"], row.span.get_text()) for row in page.select("li")]


def get_statuses(notebook):
    return [status for status, _ in get_rows(notebook)]


@pytest.mark.parametrize("has_extension", [True, False])
def test_progress_follows_questions_and_check_cells(open_notebook, has_extension):
    notebook = open_notebook(*CELLS, has_extension=has_extension)
    assert repr(notebook["progress"]) == "Progress(0 of 3 exercises done)"
    notebook["first"].respond("2")
    notebook["second"].respond("b")
    notebook.sources[2] = "slr.check(model, slope=2)"
    notebook.run_cell(2)
    assert get_rows(notebook) == [
        ("correct", "Slope <b>now</b>?"),
        ("correct", "Code cell: slope"),
        ("wrong", "Which?"),
    ]
    assert repr(notebook["progress"]) == "Progress(2 of 3 exercises done)"


def test_progress_keeps_done_exercise_after_drag_rerun_and_restart(open_notebook):
    notebook = open_notebook(CELLS[0] + "; slr.RegressionPlot(model)", *CELLS[1:])
    notebook["first"].respond("2")
    notebook["model"].move_point(0, y=9)
    notebook.run_cell(1)
    assert get_statuses(notebook) == ["correct", "unanswered", "unanswered"]
    assert get_statuses(notebook.reopen()) == ["correct", "unanswered", "unanswered"]


def test_progress_lists_check_cell_with_syntax_error_as_not_run(open_notebook):
    notebook = open_notebook(*CELLS[:2], "slr.check(model, slope=2)", *CELLS[3:])
    notebook.sources[2] = "slr.check(model, slope=2 g)"
    with pytest.raises(SyntaxError):
        notebook.run_cell(2)
    assert get_statuses(notebook) == ["unanswered", "not run", "unanswered"]
