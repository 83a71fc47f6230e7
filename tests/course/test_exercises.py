"""Every exercise accepts its printed solution, and rejects each wrong method."""

import re
from types import SimpleNamespace

import pytest

from record import get_solution_path, read_notebook
from slr_widgets.grading import Exercise
from solutions import is_exercise, is_question

pytestmark = pytest.mark.slow

MINIMUM_CALCULATIONS = 3
FIRST_BOLD_TEXT = re.compile(r"\*\*(.+?)\*\*")


def create_exercise_from_check(data, **keywords):
    """Return the Exercise that grades like the one blank of a `check` call."""
    (name,) = (name for name, value in keywords.items() if value is ...)
    del keywords[name]
    return Exercise("", answer=name, data=data, **keywords)


def get_exercise(executed):
    if is_question(executed.cell):
        return executed.displayed[0].exercise
    call = executed.cell.source.rpartition("\n")[2]
    return eval(call, executed.namespace | {"slr": SimpleNamespace(check=create_exercise_from_check)})


def assert_rejects_misconceptions(exercise, cell_id):
    misconceptions = exercise.build_key().list_rivals()
    assert misconceptions, cell_id
    for misconception, values in misconceptions:
        for digits in (2, 3, 4):
            rounded = [float(f"{value:.{digits}g}") for value in values]
            response = " to ".join(f"{value:.15g}" for value in rounded)
            assert not exercise.grade(response).correct, (cell_id, misconception, response)


def test_exercises_accept_printed_solutions_and_reject_misconceptions(lesson_path, executed_cells):
    solution_cells = read_notebook(get_solution_path(lesson_path)).cells
    sources = {cell.id: re.sub("`.*?`", "", cell.source) for cell in solution_cells}
    calculation_count = 0
    for executed in executed_cells:
        if not is_exercise(executed.cell):
            continue
        cell_id, exercise = executed.cell.id, get_exercise(executed)
        if exercise.options:
            verdicts = [exercise.grade(option) for option in exercise.options]
            assert sum(verdict.correct for verdict in verdicts) == 1, cell_id
            assert all(verdict.correct or verdict.hint for verdict in verdicts), cell_id
            continue
        printed = FIRST_BOLD_TEXT.search(sources[cell_id.replace("exercise-", "why-", 1)])[1]
        verdict = exercise.grade(printed)
        assert verdict.correct, (cell_id, printed, verdict)
        assert_rejects_misconceptions(exercise, cell_id)
        calculation_count += 1
    assert calculation_count >= (1 if lesson_path.name.startswith("00") else MINIMUM_CALCULATIONS)
