import ast
import io
from contextlib import redirect_stdout
from dataclasses import dataclass

import pytest

from record import COURSE_DIRECTORY, read_notebook

LESSON_PATHS = sorted(COURSE_DIRECTORY.glob("*.ipynb"))


@dataclass
class ExecutedCell:
    cell: object
    displayed: list
    namespace: dict


def execute_cells(path):
    """Execute a notebook in this process, and yield each code cell with what it displayed."""
    namespace = {}
    for cell in read_notebook(path).cells:
        if cell.cell_type != "code":
            continue
        displayed, module = [], ast.parse(cell.source)
        namespace["display"] = displayed.append
        last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
        with redirect_stdout(io.StringIO()):
            exec(compile(module, cell.id, "exec"), namespace)
            if last:
                displayed.append(eval(ast.unparse(last), namespace))
        yield ExecutedCell(cell, displayed, namespace)


@pytest.fixture(params=LESSON_PATHS, ids=lambda path: path.stem)
def lesson_path(request):
    return request.param


@pytest.fixture
def executed_cells(lesson_path):
    """A generator, so that a test sees each cell before the next one changes the namespace."""
    return execute_cells(lesson_path)
