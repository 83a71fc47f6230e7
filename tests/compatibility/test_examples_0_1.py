"""The code in the user docs, lessons and solutions of version 0.1 still runs.

The fixtures are frozen copies. ``=== path`` starts a document, and ``---`` starts a cell. Questions
that a solution repeats from its lesson are stored once. If a result changes on purpose, list it in
`CHANGED_OUTPUTS` and give the upgrade step in the changelog.
"""

import ast
import doctest
import re
from pathlib import Path

import pytest

from slr_widgets.grading import Verdict

FIXTURE_DIRECTORY = Path(__file__).with_name("examples_0_1")
# Output that the 0.1 docs show, mapped to the current output.
CHANGED_OUTPUTS = {}

pytestmark = pytest.mark.slow


def parametrize_documents(filename):
    text = (FIXTURE_DIRECTORY / filename).read_text("utf-8")
    documents = [re.split(r"(?m)^---\n", part) for part in re.split(r"(?m)^=== ", text)[1:]]
    return pytest.mark.parametrize(
        "cells", [pytest.param(cells, id=path.strip()) for path, *cells in documents]
    )


def run_doctest(source, namespace):
    test = doctest.DocTestParser().get_doctest(source, namespace, "example", None, 0)
    for example in test.examples:
        example.want = CHANGED_OUTPUTS.get(example.want, example.want)
    assert not doctest.DocTestRunner(verbose=False).run(test, clear_globs=False).failed
    namespace.update(test.globs)


def run_cell(source, namespace):
    """Execute `source` as a notebook does, and return the value of a final expression."""
    module = ast.parse(source)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)


def run_cells(cells):
    """Return each cell's value, after checking that it has a repr and shows no error message."""
    namespace, values = {"display": repr}, []
    for source in cells:
        value = (run_doctest if source.startswith(">>>") else run_cell)(source, namespace)
        assert repr(value) and not getattr(value, "message", ""), source
        values.append(value)
    return values


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@parametrize_documents("docs.txt")
def test_documented_examples_give_documented_values(cells):
    run_cells(cells)


@parametrize_documents("lessons.txt")
def test_lesson_cells_run_without_errors(cells):
    run_cells(cells)


@parametrize_documents("solutions.txt")
def test_solutions_are_still_graded_correct(cells):
    verdicts = [value for value in run_cells(cells) if isinstance(value, Verdict)]
    assert [verdict for verdict in verdicts if not verdict.correct] == []
