"""A teacher's update, merged into a learner's clone with the git commands of nbgitpuller."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from slr_widgets.labextension.published_lessons import read_published_lesson
from support.lessons import commit_files, run_git

pytestmark = pytest.mark.slow

RECORD = {"version": 1, "entries": [{"kind": "response", "fingerprint": "0", "state": {}}]}


def commit_lesson(directory, sources_by_id, *, answered_ids=None):
    cells = [new_code_cell(source, id=id) for id, source in sources_by_id.items()]
    for cell in cells if answered_ids else ():
        cell.outputs = [new_output("stream", text=f"output of {cell.id}")]
        if cell.id in answered_ids:
            cell.metadata.slr_widgets = RECORD
    nbformat.write(new_notebook(cells=cells), directory / "lesson.ipynb")
    commit_files(directory)


@pytest.fixture
def clones(tmp_path):
    teacher, learner = tmp_path / "teacher", tmp_path / "learner"
    run_git(tmp_path, "init", "teacher")
    commit_lesson(teacher, dict.fromkeys("abcdef", "original"))
    run_git(tmp_path, "clone", str(teacher), "learner")
    assert read_published_lesson("learner/lesson.ipynb", tmp_path, {"learner": str(teacher)})
    return teacher, learner


def pull_lesson(learner):
    run_git(learner, "fetch")
    run_git(learner, "merge", "-Xours", "@{upstream}")
    return json.loads((learner / "lesson.ipynb").read_bytes())


def test_merge_applies_moves_and_revisions_and_keeps_learner_work(clones):
    teacher, learner = clones
    learner_sources = {"a": "original", "b": "edited", "added": "mine"}
    commit_lesson(learner, learner_sources | dict.fromkeys("cde", "original"), answered_ids="acd")
    teacher_sources = {"c": "revised", "new": "new", "b": "revised"}
    commit_lesson(teacher, teacher_sources | dict.fromkeys("aef", "original"), answered_ids="e")
    notebook = pull_lesson(learner)
    assert [(it["id"], *it["source"], bool(it["metadata"])) for it in notebook["cells"]] == [
        ("c", "revised", True),
        ("d", "original", True),  # the teacher deleted it, but it holds a response
        ("new", "new", False),
        ("b", "edited", False),
        ("added", "mine", False),
        ("a", "original", True),
        ("e", "original", False),  # only the teacher answered it
    ]
    nbformat.validate(notebook)


def test_merge_falls_back_to_lines_for_cells_without_ids(clones):
    teacher, learner = clones
    for directory, old, new in ((teacher, '"id": "a",', ""), (learner, '"id": "f"', '"id": "g"')):
        file = directory / "lesson.ipynb"
        file.write_text(file.read_text().replace(old, new))
        commit_files(directory)
    assert [cell.get("id") for cell in pull_lesson(learner)["cells"]] == [None, *"bcdeg"]
