"""Upgrades of a learner's directory, with real notebooks."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from slr_widgets.cli.course_copy import MANIFEST_FILENAME, copy_course
from slr_widgets.cli.launcher import COURSE_DIRECTORY, FIRST_LESSON

# The manifest and three files of a directory that `slr-course --copy-only` 0.1 created.
VERSION_0_1_ARCHIVE = Path(__file__).parent / "fixtures" / "course_directory_0_1.zip"
SOLUTION = f"solutions/{FIRST_LESSON}"


def edit_notebook(path, edit):
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, path)


def simulate_execution(notebook):
    """Change what JupyterLab changes when it executes and saves a notebook."""
    notebook.metadata.language_info.version = "3.15.0"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [nbformat.v4.new_output("stream", text="1")], 99
    notebook.cells.append(nbformat.v4.new_code_cell())


def edit_code(notebook):
    notebook.cells[1].source += "  # edited"


def edit_markdown(notebook):
    notebook.cells[0].source += " My note."


def add_saved_work(notebook):
    entry = {"kind": "response", "fingerprint": "0", "state": {"text": "61"}}
    notebook.cells[1].metadata.slr_widgets = {"version": 1, "entries": [entry]}


@pytest.fixture(params=["version 0.1", "current version"])
def directories(request, tmp_path):
    """Return a course with a revised first lesson, and a learner's copy from before that."""
    course, learner = tmp_path / "course", tmp_path / "learner"
    shutil.unpack_archive(VERSION_0_1_ARCHIVE, course)
    if request.param == "version 0.1":
        shutil.unpack_archive(VERSION_0_1_ARCHIVE, learner)
    else:
        copy_course(course, learner)
    revision = nbformat.v4.new_markdown_cell("A new paragraph.")
    edit_notebook(course / FIRST_LESSON, lambda notebook: notebook.cells.append(revision))
    return course, learner


@pytest.mark.parametrize("edit", [None, simulate_execution])
def test_upgrade_replaces_lesson_without_learner_work(directories, edit):
    course, learner = directories
    if edit:
        edit_notebook(learner / FIRST_LESSON, edit)
    assert copy_course(course, learner) == {"updated": [FIRST_LESSON]}
    assert (learner / FIRST_LESSON).read_bytes() == (course / FIRST_LESSON).read_bytes()
    assert copy_course(course, learner) == {}


@pytest.mark.parametrize("edit", [edit_code, edit_markdown, add_saved_work])
def test_upgrade_keeps_lesson_with_learner_work(directories, edit):
    course, learner = directories
    for name in (FIRST_LESSON, SOLUTION):
        edit_notebook(learner / name, edit)
    expected = (learner / FIRST_LESSON).read_bytes()
    for _ in range(2):
        assert copy_course(course, learner) == {"outdated": [FIRST_LESSON], "kept": [SOLUTION]}
    assert (learner / FIRST_LESSON).read_bytes() == expected


def test_copy_leaves_executed_lesson_that_has_no_update(directories):
    course, learner = directories
    edit_notebook(learner / SOLUTION, simulate_execution)
    expected = (learner / SOLUTION).read_bytes()
    copy_course(course, learner)
    assert (learner / SOLUTION).read_bytes() == expected


@pytest.mark.slow
def test_concurrent_copies_all_succeed(tmp_path):
    script = (
        "import sys; from slr_widgets.cli.launcher import main;"
        "print(flush=True); sys.stdin.read(); main([sys.argv[1], '--copy-only'])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", script, tmp_path], **pipes) for _ in "abc"]
    for process in processes:
        process.stdout.readline()
    for process in processes:  # all have finished importing, so they start together
        process.stdin.close()
    for process in processes:
        with process:
            assert b"Kept" not in process.stdout.read()
        assert process.returncode == 0
    names = json.loads((tmp_path / MANIFEST_FILENAME).read_bytes())
    assert FIRST_LESSON in names
    for name in names:
        assert (tmp_path / name).read_bytes() == (COURSE_DIRECTORY / name).read_bytes()
    assert not list(tmp_path.rglob("*.partial"))
