"""Run lessons and store their outputs, byte for byte the same each time.

    python tools/record.py [NOTEBOOK...]

With no arguments it records the whole course. Each lesson's solution notebook is rebuilt (see
solutions.py) and recorded with it. The tests compare these outputs, so read the diff.
"""

import argparse
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from solutions import LessonError, build_solution, is_exercise, is_question

COURSE_DIRECTORY = Path(__file__).resolve().parents[1] / "course"
WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
# No version numbers, so that the file does not depend on who recorded it.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"file_extension": ".py", "name": "python", "pygments_lexer": "ipython3"},
    "slr_widgets": {"keep_plot_edits": True},
}


def read_notebook(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def get_solution_path(lesson_path: Path) -> Path:
    return lesson_path.parent / "solutions" / lesson_path.name


def is_source_hidden(cell: NotebookNode) -> bool:
    """A Question's source holds its answer. The tag hides code that a novice need not read."""
    is_progress = cell.source == "slr.Progress()"
    return is_question(cell) or is_progress or "hide-input" in cell.metadata.get("tags", ())


def rebuild_solution(lesson_path: Path) -> NotebookNode | None:
    """Rebuild a lesson's solution notebook. Return None if the lesson has no exercises."""
    lesson, path = read_notebook(lesson_path), get_solution_path(lesson_path)
    if path.exists():
        return build_solution(path.name, lesson, read_notebook(path))
    if any(map(is_exercise, lesson.cells)):
        raise LessonError(f"Write the worked answers in {path}. solutions.py says how.")
    return None


def record_lesson(path: Path) -> None:
    """Record a lesson and its solution. If either fails, both files stay as they were."""
    notebooks = {path: read_notebook(path)}
    if solution := rebuild_solution(path):
        notebooks[get_solution_path(path)] = solution
    texts = {
        target: _execute_notebook(notebook, target.parent) for target, notebook in notebooks.items()
    }
    for target, text in texts.items():
        target.write_text(text, encoding="utf-8", newline="\n")


def _execute_notebook(notebook: NotebookNode, directory: Path) -> str:
    notebook.cells.append(_create_assertion_cell(notebook))
    NotebookClient(
        notebook, kernel_name="python3", timeout=120, record_timing=False, store_widget_state=False
    ).execute(cwd=str(directory))
    notebook.cells.pop()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags")
        cell.metadata = {"tags": tags} if tags else {}
        if is_source_hidden(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if cell.cell_type == "code":
            cell.outputs = _normalize_outputs(cell.outputs)
    return nbformat.writes(notebook) + "\n"


def _create_assertion_cell(notebook: NotebookNode) -> NotebookNode:
    """Create a temporary cell that raises if an answer cell returned an incorrect Verdict."""
    code = (cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip())
    return new_code_cell(
        "\n".join(
            f"assert getattr(Out.get({count}), 'correct', True), '{cell.id} is marked wrong'"
            for count, cell in enumerate(code, start=1)
            if cell.id.startswith("answer-")
        )
    )


def _normalize_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Remove random widget ids, and merge stream outputs, whose chunk size varies by run."""
    normalized: list[NotebookNode] = []
    for output in outputs:
        output.get("data", {}).pop(WIDGET_VIEW_MIME_TYPE, None)
        if (
            output.output_type == "stream"
            and normalized
            and normalized[-1].get("name") == output.name
        ):
            normalized[-1].text += output.text
        else:
            normalized.append(output)
    return normalized


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("notebooks", nargs="*", type=Path, help="lessons, or their solutions")
    paths = [
        path.resolve() for path in parser.parse_args().notebooks or COURSE_DIRECTORY.glob("*.ipynb")
    ]
    lessons = {p.parents[1] / p.name if p.parent.name == "solutions" else p for p in paths}
    for path in sorted(lessons):
        try:
            record_lesson(path)
        except (LessonError, CellExecutionError, OSError) as error:
            sys.exit(f"{path.name} was not recorded. {error}")
        print(f"Recorded {path.name}")


if __name__ == "__main__":
    main()
