"""Publishes small lessons from a git repository, and opens them in a browser."""

import json
import os
import subprocess

import nbformat

LESSON_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3"},
    "slr_widgets": {"keep_plot_edits": True},
}
CLONE_DIRECTORY = "class"
# Notebook 7 logs this as it starts, with or without the extension.
_NOTEBOOK_7_START_ERROR = "Cannot read properties of undefined (reading 'schema')"
# Root can write to any file, so this reads the permission bits in place of os.access.
_SERVER_CONFIG = """
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
import os

class ContentsManager(AsyncLargeFileManager):
    def is_writable(self, path):
        return bool(os.stat(self._get_os_path(path)).st_mode & 0o200)

c.ServerApp.contents_manager_class = ContentsManager
"""


def run_git(directory, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=directory, check=True, capture_output=True)


def commit_files(directory):
    run_git(directory, "add", ".")
    run_git(directory, "commit", "-m", "Change the lessons")


def write_lesson(path, sources_by_id):
    """Write a notebook with a lesson's metadata, in which each question's cell is folded."""
    cells = [nbformat.v4.new_code_cell(source, id=id) for id, source in sources_by_id.items()]
    for cell in cells:
        if "slr.Question(" in cell.source:
            cell.metadata.jupyter = {"source_hidden": True}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=LESSON_METADATA), path)


def publish_lessons(directory, lessons_by_name):
    """Commit the lessons, and configure `directory` for a `Server` that serves a clone of them."""
    repository = directory / "repository"
    for name in ("repository", "notebooks", "config"):
        (directory / name).mkdir()
    for name, sources_by_id in lessons_by_name.items():
        write_lesson(repository / name, sources_by_id)
    run_git(repository, "init")
    commit_files(repository)
    run_git(directory / "notebooks", "clone", str(repository), CLONE_DIRECTORY)
    setting = f"c.SlrWidgets.published_lessons = { {CLONE_DIRECTORY: str(repository)}!r}"
    (directory / "config" / "jupyter_server_config.py").write_text(_SERVER_CONFIG + setting)


def open_lesson(lab, path, front_end="lab", *, wait=True):
    """Open the notebook at `path`, with no click, in "lab" or "notebook"."""
    prefix = f"lab/workspaces/{os.urandom(4).hex()}/tree" if front_end == "lab" else "notebooks"
    lab.page.goto(lab.server.get_url(f"{prefix}/{path}"))
    if wait:
        wait_for_execution(lab)


def wait_for_execution(lab):
    """Wait until the extension has executed the notebook, or has decided not to."""
    lab.page.locator("[data-slr-execution=finished]").wait_for(timeout=120_000)
    lab.wait_for_kernel()
    lab.errors[:] = [error for error in lab.errors if error != _NOTEBOOK_7_START_ERROR]


def get_cell(lab, index):
    return lab.page.locator(".jp-Notebook .jp-Cell").nth(index)


def get_execution_count(lab):
    """Return the number of cells that the kernel has executed."""
    return lab.evaluate_python("get_ipython().execution_count") - 1


def read_saved_kinds(server, path):
    """Return the kind of each entry of saved work in the notebook's file, sorted."""
    try:
        cells = json.loads((server.root / path).read_bytes())["cells"]
    except ValueError:  # the server is writing it
        return []
    records = [cell["metadata"].get("slr_widgets", {}) for cell in cells]
    return sorted(entry["kind"] for record in records for entry in record.get("entries", []))
