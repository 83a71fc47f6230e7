"""Build a lesson's solution notebook, so that only the worked answers are written by hand.

Cell ids tie the two notebooks together. For an exercise called NAME:

=================  ========  ==============================================================
``task-NAME``      lesson    Markdown that states the exercise (optional)
``exercise-NAME``  lesson    code with a ``...`` to fill in, or an ``slr.Question(...)``
``answer-NAME``    solution  that code, completed (optional for a Question)
``why-NAME``       solution  Markdown that explains the answer (optional if there is code)
=================  ========  ==============================================================

The first bold text of a Question's ``why-NAME`` is its answer, which the tests submit to it.
Every other cell of a solution notebook comes from the lesson, and is replaced at each build.
"""

import ast
import itertools
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

# The target of a Markdown link, unless it is a full address or an anchor on the same page.
RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:|#)[^)\s]+")
_HEADING = re.compile(r"\A#+ .*")


class LessonError(Exception):
    """A lesson and its worked answers do not fit together."""


def is_exercise(cell: NotebookNode) -> bool:
    return cell.id.startswith("exercise-")


def is_question(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "slr.Question(" in cell.source


def build_solution(file_name: str, lesson: NotebookNode, old: NotebookNode) -> NotebookNode:
    """Merge the answer cells of the solution notebook `old` with the cells of `lesson`."""
    answer_cells = {cell.id: cell for cell in old.cells if cell.id.startswith(("answer-", "why-"))}
    _validate_cell_ids(old)
    cells, optional = [_create_title_cell(file_name, lesson)], set()
    exercise_numbers = itertools.count(1)
    for cell in lesson.cells:
        if is_exercise(cell):
            cells += _create_solution_cells(cell, next(exercise_numbers), lesson, answer_cells)
        elif cell.cell_type == "code" and not is_question(cell):
            copy_id = _get_copy_id(cell.id)
            cells.append(new_code_cell(cell.source, id=copy_id, metadata=dict(cell.metadata)))
            optional.add(cells[-1].id)
    if answer_cells:
        raise LessonError(
            f"No exercise goes with {', '.join(answer_cells)}. Rename or delete the cell."
        )
    return new_notebook(cells=_remove_unused_cells(cells, optional))


def _get_copy_id(lesson_id: str) -> str:
    return f"copy-{lesson_id}"


def _validate_cell_ids(old: NotebookNode) -> None:
    for cell in old.cells:
        if cell.source.strip() and not cell.id.startswith(("answer-", "why-", "copy-")):
            raise LessonError(
                f"Rebuilding the solution would lose its cell {cell.source[:40]!r}. "
                "Give that cell the id answer-NAME or why-NAME, or delete it."
            )


def _create_title_cell(file_name: str, lesson: NotebookNode) -> NotebookNode:
    title = lesson.cells[0].source.partition("\n")[0].lstrip("# ")
    return new_markdown_cell(
        f"# Solutions: {title}\n\nWorked answers to the exercises in [the lesson](../{file_name}). "
        "Try each one there first. The other code cells repeat what the answers need from it.",
        id=_get_copy_id("lesson-title"),
    )


def _create_solution_cells(
    exercise: NotebookNode, number: int, lesson: NotebookNode, answer_cells: dict[str, NotebookNode]
) -> list[NotebookNode]:
    """Return the statement, then the answer and explanation, popped from `answer_cells`."""
    name = exercise.id.removeprefix("exercise-")
    answer, why = answer_cells.pop(f"answer-{name}", None), answer_cells.pop(f"why-{name}", None)
    if not (answer or (why and is_question(exercise))):
        required_prefix = "why" if is_question(exercise) else "answer"
        raise LessonError(
            f"{exercise.id} has no solution. Add a cell with id {required_prefix}-{name}."
        )

    task = next((cell.source for cell in lesson.cells if cell.id == f"task-{name}"), "")
    # One heading of the lesson can introduce several exercises, so the solutions number them.
    task = f"## Exercise {number}\n\n{_HEADING.sub('', task).strip()}".strip()
    cells = [
        new_markdown_cell(RELATIVE_LINK.sub(r"../\g<0>", task), id=_get_copy_id(f"task-{name}"))
    ]
    if is_question(exercise):
        cells.append(new_code_cell(exercise.source, id=_get_copy_id(exercise.id)))
    return cells + [cell for cell in (answer, why) if cell]


def _remove_unused_cells(cells: list[NotebookNode], optional: set[str]) -> list[NotebookNode]:
    """Walk backwards, keeping an optional cell only if it may set a name that is read later."""
    code = {cell.id: ast.parse(cell.source) for cell in cells if cell.cell_type == "code"}
    modules = {name for tree in code.values() for name in _find_imported_names(tree)}
    needed: set[str] = set()
    unused = set()
    for cell_id, tree in reversed(code.items()):
        if cell_id in optional and not needed & (
            _find_bound_names(tree) | (_find_mutated_names(tree) - modules)
        ):
            unused.add(cell_id)
            continue
        for statement in reversed(tree.body):
            if isinstance(statement, ast.Assign | ast.Import | ast.FunctionDef):
                needed -= _find_rebound_names(statement)
            needed |= _find_loaded_names(statement)
    return [cell for cell in cells if cell.id not in unused]


def _find_imported_names(tree: ast.AST) -> set[str]:
    aliases = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _find_names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _find_bound_names(tree: ast.AST) -> set[str]:
    functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    return _find_names(tree, ast.Store) | _find_imported_names(tree) | functions


def _find_rebound_names(statement: ast.Assign | ast.Import | ast.FunctionDef) -> set[str]:
    """The names that a statement replaces, leaving out a function's or comprehension's own."""
    if isinstance(statement, ast.Assign):
        return {name for target in statement.targets for name in _find_names(target, ast.Store)}
    return (
        {statement.name}
        if isinstance(statement, ast.FunctionDef)
        else _find_imported_names(statement)
    )


def _find_loaded_names(tree: ast.AST) -> set[str]:
    updated = (node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign))
    return _find_names(tree, ast.Load).union(
        *(_find_names(target, ast.Store) for target in updated)
    )


def _find_mutated_names(tree: ast.AST) -> set[str]:
    """The objects that may change in place: ``plot.model.move_point(...)``, ``y[0] = 1``."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            names |= _find_root_name(node.func)
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names |= _find_root_name(node)
    return names


def _find_root_name(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
