"""A learner's work survives a reload, a re-run and restarts, with no Save."""

import pytest

from support.lab import Lab
from support.lessons import (
    CLONE_DIRECTORY,
    get_cell,
    get_execution_count,
    open_lesson,
    publish_lessons,
    read_saved_kinds,
    wait_for_execution,
)
from support.servers import Server, wait_until

PATH = f"{CLONE_DIRECTORY}/lesson.ipynb"
CELLS = {
    "plot": "import slr_widgets as slr\n"
    "plot = slr.ResidualSquares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], guess=True,\n"
    "    x_range=(0, 10), y_range=(0, 50), step=1); plot",
    "sum": "print('sum', plot.data.y.sum())",
    "typed": "slr.Question('What is 3 ÷ 7?', answer=3 / 7)",
    "choice": "slr.Question('Which way?', answer='up', choices=['up', 'down'])",
    "table": "table = slr.ByHand([1, 2, 3], [2, 4, 7]); table",
    "check": "slr.check(table, n=3)",
    "progress": "slr.Progress()",
}
PLOT, TYPED, CHOICE, TABLE, PROGRESS = range(5)


def drag_point_down(lab, index, distance):
    plot = lab.get_widget(PLOT).wait_until_drawn()
    plot.drag_mouse(
        plot.get_vertices("data/points")[index], 0, plot.get_plot_area()["height"] * distance / 50
    )


def enter_text(textbox, text):
    textbox.fill(text)
    textbox.press("Enter")


def assert_work_is_present(lab, expected_y):
    plot = lab.get_widget(PLOT).wait_until_drawn()
    assert plot.get_vertices("data/points")[4] == pytest.approx(
        plot.get_pixel_position(0.8, expected_y[4] / 50), abs=1
    )
    assert lab.evaluate_python("[plot.data.y, plot.revealed, table.data.y]") == [
        expected_y,
        True,
        [2, 4, 9],
    ]
    assert lab.get_widget(TYPED).root.get_by_role("textbox").input_value() == "0,43"
    for index, text in ((TYPED, "Correct."), (CHOICE, "Not yet."), (PROGRESS, "2 of 3 exercises")):
        lab.get_widget(index).root.get_by_text(text).wait_for(state="attached")
    assert "model not found" not in lab.page.locator(".jp-Notebook").text_content()


@pytest.mark.parametrize("front_end", ["lab", "notebook"])
def test_work_survives_reload_rerun_and_restarts(browser, tmp_path, front_end):
    publish_lessons(tmp_path, {"lesson.ipynb": CELLS})
    with Server(tmp_path) as server, Lab(browser, server) as lab:
        open_lesson(lab, PATH, front_end)
        drag_point_down(lab, 4, 10)
        lab.get_widget(PLOT).click("Reveal best line")
        enter_text(lab.get_widget(TYPED).root.get_by_role("textbox"), "0,43")
        lab.get_widget(CHOICE).click("down")
        assert not get_cell(lab, 3).locator(".jp-Cell-inputWrapper").is_visible()
        enter_text(lab.get_widget(TABLE).root.get_by_label("y₃"), "9")
        expected_kinds = ["points", "points", "response", "response", "setting"]
        wait_until(lambda: read_saved_kinds(server, PATH) == expected_kinds, "the save")

        lab.page.reload()
        wait_for_execution(lab)
        assert_work_is_present(lab, [20, 19, 34, 30, 37])
        assert get_execution_count(lab) == len(CELLS)

        drag_point_down(lab, 0, 5)  # this selects the plot's cell
        lab.page.keyboard.press("Shift+Enter")
        lab.get_widget(PLOT).root.get_by_text("Your earlier edits are restored").wait_for()
        assert_work_is_present(lab, [15, 19, 34, 30, 37])
        assert not lab.errors

        lab.restart_kernel()
        get_cell(lab, 2).get_by_text("no longer live").wait_for(state="attached")
        lab.page.get_by_role("button", name="Run the lesson").click()
        get_cell(lab, 1).get_by_text("sum 135").wait_for(state="attached")
        wait_until(lambda: get_execution_count(lab) == len(CELLS), "the last cell")
        assert_work_is_present(lab, [15, 19, 34, 30, 37])

    with Server(tmp_path) as server, Lab(browser, server) as lab:
        open_lesson(lab, PATH, front_end)
        assert_work_is_present(lab, [15, 19, 34, 30, 37])
        lab.get_widget(PLOT).click("Reset")
        wait_until(lambda: read_saved_kinds(server, PATH).count("points") == 1, "the save")
        assert not lab.errors
