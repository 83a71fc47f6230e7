"""Which notebooks execute on open, and what happens when something goes wrong in one."""

import shutil
from pathlib import Path

import nbformat
import pytest

from slr_widgets.cli.launcher import COURSE_DIRECTORY, FIRST_LESSON
from support.lab import Lab
from support.lessons import (
    CLONE_DIRECTORY,
    commit_files,
    get_cell,
    get_execution_count,
    open_lesson,
    publish_lessons,
    read_saved_kinds,
    run_git,
    wait_for_execution,
    write_lesson,
)
from support.servers import Server, wait_until

BINDER_CONFIG = Path(__file__).parents[2] / "binder" / "jupyter_server_config.json"
CELLS = {
    "plot": "import slr_widgets as slr\nplot = slr.RegressionPlot([1, 2, 3], [2, 4, 7]); plot",
    "check": "slr.check(plot, slope=...)",
    "question": "slr.Question('What is 3 ÷ 7?', answer=3 / 7)",
}
FOREIGN_SOURCE = "open('executed', 'w').close()"
LESSONS = {f"{name}.ipynb": CELLS for name in ("edited", "read-only", "replaced", "tampered")} | {
    "slow.ipynb": {"loop": "print('started', flush=True)\nwhile True: pass", "last": "last = 1"}
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lessons")
    publish_lessons(directory, LESSONS)
    with Server(directory) as server:
        yield server


def replace_source(lab, index, source):
    get_cell(lab, index).locator(".cm-content").click()
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.insert_text(source)


def answer_question(lab):
    question = lab.get_widget(1).root
    question.get_by_role("textbox").fill("3/7")
    question.get_by_role("button", name="Check").click()
    question.get_by_text("Correct.").wait_for()


def test_first_lesson_opens_live_without_scrolling_under_binder_settings(browser, tmp_path):
    shutil.copytree(COURSE_DIRECTORY, tmp_path / "notebooks" / "course")
    (tmp_path / "config").mkdir()
    shutil.copy(BINDER_CONFIG, tmp_path / "config")
    with (
        Server(tmp_path, user_settings={}) as server,
        Lab(browser, server, width=1366, height=768) as lab,
    ):
        open_lesson(lab, f"course/{FIRST_LESSON}")
        plot = lab.get_widget()
        plot.canvas.locator('[data-layer="data/line"]').wait_for(state="attached")
        equation = plot.root.get_by_text("3.932").locator("visible=true").first
        viewport = lab.page.locator(".jp-WindowedPanel-outer")
        assert viewport.evaluate("node => node.scrollTop") == 0
        bottom = viewport.evaluate("node => node.getBoundingClientRect().bottom")
        for box in (plot.canvas.bounding_box(), equation.bounding_box()):
            assert box["y"] + box["height"] <= bottom
        plot.drag_mouse(max(plot.wait_until_drawn().get_vertices("data/points")), 0, 60)
        assert lab.evaluate_python("plot.data.y[-1]") < 85
        assert not lab.page.locator(".jp-toast-message").count()
        assert not lab.errors
    assert "Traceback" not in server.log_path.read_text()


def test_typo_changed_cell_and_corrupt_state_leave_lesson_live(lab):
    path = f"{CLONE_DIRECTORY}/edited.ipynb"
    open_lesson(lab, path)
    plot = lab.get_widget().wait_until_drawn()
    plot.drag_mouse(plot.get_vertices("data/points")[0], 0, -40)
    answer_question(lab)
    replace_source(lab, 0, CELLS["plot"].replace("7]", "8]"))
    replace_source(lab, 1, "slr.check(plot, slope=−29.06)")
    lab.execute_command("notebook:run-all-cells")
    get_cell(lab, 1).get_by_text("SyntaxError").wait_for()
    lab.get_widget().root.get_by_text("your earlier work in it was set aside").wait_for()
    lab.get_widget(1).root.get_by_text("Correct.").wait_for()
    assert get_execution_count(lab) == 2 * len(CELLS)

    lab.execute_command("docmanager:save")
    lab.page.goto("about:blank")
    lab.server.stop_kernels()
    notebook = nbformat.read(lab.server.root / path, as_version=4)
    notebook.cells[2].metadata.slr_widgets.entries[0].state = [{"text": None}]
    nbformat.write(notebook, lab.server.root / path)

    open_lesson(lab, path)
    assert get_execution_count(lab) == len(CELLS)  # the learner's own edits run too
    assert lab.evaluate_python("plot.data.y") == [2, 4, 8]
    lab.get_widget(1).root.get_by_text("could not be read").wait_for()
    answer_question(lab)


def test_teacher_response_is_removed_but_learner_equal_response_is_kept(lab):
    def answer_and_close(path):
        answer_question(lab)
        wait_until(lambda: read_saved_kinds(lab.server, path) == ["response"], "the save")
        lab.page.goto("about:blank")
        lab.server.stop_kernels()

    root, path = lab.server.root, f"{CLONE_DIRECTORY}/answered.ipynb"
    write_lesson(root / "draft.ipynb", CELLS)
    open_lesson(lab, "draft.ipynb")
    lab.run_all()
    answer_and_close("draft.ipynb")
    shutil.copy(root / "draft.ipynb", root.parent / "repository" / "answered.ipynb")
    commit_files(root.parent / "repository")
    run_git(root / CLONE_DIRECTORY, "pull")

    open_lesson(lab, path)
    assert lab.get_widget(1).root.get_by_role("textbox").input_value() == ""
    assert read_saved_kinds(lab.server, path) == []
    answer_and_close(path)
    open_lesson(lab, path)
    lab.get_widget(1).root.get_by_text("Correct.").wait_for()


def test_read_only_lesson_opens_live_and_warns(lab):
    file = lab.server.root / CLONE_DIRECTORY / "read-only.ipynb"
    file.chmod(0o444)
    expected = file.read_bytes()
    open_lesson(lab, f"{CLONE_DIRECTORY}/read-only.ipynb")
    answer_question(lab)
    lab.page.get_by_text("your work is not saved").wait_for()
    assert not lab.page.locator(".jp-Dialog").count()
    assert file.read_bytes() == expected


def test_overlapping_saves_run_in_sequence(lab):
    open_lesson(lab, lab.server.write_notebook("1"))
    states = lab.page.evaluate("""async () => {
      const { context } = window.jupyterapp.shell.currentWidget;
      const states = [];
      context.saveState.connect((_, state) => states.push(state));
      await Promise.all([context.save(), context.save()]);
      return states;
    }""")
    assert states == ["started", "completed"] * 2


def test_interrupt_stops_remaining_cells(lab):
    open_lesson(lab, f"{CLONE_DIRECTORY}/slow.ipynb", wait=False)
    get_cell(lab, 0).locator(".jp-OutputArea").get_by_text("started").wait_for()
    lab.execute_command("notebook:interrupt-kernel")
    wait_for_execution(lab)
    lab.page.get_by_text("You interrupted the lesson").wait_for()
    assert get_execution_count(lab) == 1


@pytest.mark.parametrize(
    ("name", "front_end"), [("download.ipynb", "lab"), ("replaced.ipynb", "notebook")]
)
def test_foreign_notebook_with_lesson_metadata_does_not_execute(lab, name, front_end):
    directory = lab.server.root / CLONE_DIRECTORY
    write_lesson(directory / name, {"plot": FOREIGN_SOURCE, "other": CELLS["plot"]})
    open_lesson(lab, f"{CLONE_DIRECTORY}/{name}", front_end)
    assert get_execution_count(lab) == 0
    assert not (directory / "executed").exists()


def test_tampered_lesson_executes_only_published_cells(lab):
    directory = lab.server.root / CLONE_DIRECTORY
    write_lesson(directory / "tampered.ipynb", CELLS | {"check": FOREIGN_SOURCE})
    open_lesson(lab, f"{CLONE_DIRECTORY}/tampered.ipynb")
    lab.page.get_by_text("The marked cells did not run").wait_for()
    assert get_execution_count(lab) == len(CELLS) - 1
    assert not (directory / "executed").exists()


def test_own_notebook_keeps_responses_but_not_drags_and_hides_dead_widgets(lab):
    path = lab.server.write_notebook(CELLS["plot"], CELLS["question"])
    open_lesson(lab, path)
    plot = lab.run_all().get_widget().wait_until_drawn()
    plot.drag_mouse(plot.get_vertices("data/points")[0], 0, -40)
    answer_question(lab)
    wait_until(lambda: read_saved_kinds(lab.server, path) == ["response"], "the save")
    lab.page.goto("about:blank")
    lab.server.stop_kernels()

    open_lesson(lab, path)
    get_cell(lab, 0).locator(".jp-OutputArea img").wait_for()
    get_cell(lab, 1).get_by_text("Run this cell to answer").wait_for()
    assert get_execution_count(lab) == 0
    lab.run_all().get_widget(1).root.get_by_text("Correct.").wait_for()
    assert lab.evaluate_python("plot.data.y") == [2, 4, 7]
