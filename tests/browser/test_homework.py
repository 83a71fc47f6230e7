"""A notebook is issued, answered with real keys, saved and graded."""

import numpy as np

from support.homework import create_assignment
from support.servers import wait_until
from support.site import SiteServer, launch_site_page

_READ_NOTEBOOK_JS = "JSON.stringify(window.jupyterapp.shell.currentWidget.model.toJSON())"


def answer_questions(lab, student_id):
    """Answer 1 and 5 correctly, 2 with r for R², and 3 with words. Leave 4 blank."""
    data, keyboard = create_assignment().generate_data(student_id), lab.page.keyboard
    lab.get_widget(0).wait_until_drawn()
    slope = np.polyfit(data.x, data.y, 1)[0]
    assert len(lab.get_widget(0).get_vertices("data/points")) == 8
    assert (
        "ŷ" not in lab.get_widget(0).get_text() and "predicted" not in lab.get_widget(0).get_text()
    )
    texts = f"{slope:.3f}\n", f"{np.corrcoef(data.x, data.y)[0, 1]:.3f}\n", "no idea"
    for index, text in enumerate(texts, 1):
        lab.get_widget(index).root.get_by_role("textbox").click()
        keyboard.type(text)
    # The third response is not confirmed with Enter: leaving its box must save it.
    lab.get_widget(5).root.get_by_role("button", name="Unknown").click()
    lab.get_widget(5).root.get_by_text("Saved: Unknown").wait_for()
    assert "Saved: no idea" in lab.get_widget(3).get_text()
    assert lab.page.locator(".slr-verdict, .slr-storage-warning").count() == 0


def assert_expected_grades(directory, student_id):
    report = create_assignment().grade_submissions(directory)
    assert report.scores == {student_id: 3}
    assert report.misconception_counts == {(2, "r_for_r_squared"): 1}
    assert [it[1:3] for it in report.flagged] == [(3, "no idea")]


def test_notebook_answered_in_jupyterlab_is_graded(lab):
    directory = lab.server.root / "homework"
    path = create_assignment().write_notebooks(["zoë/007"], directory)["zoë/007"]
    lab.open_notebook(f"homework/{path.name}")
    answer_questions(lab.run_all(), "zoë/007")
    wait_until(lambda: '"text": "Unknown"' in path.read_text("utf-8"), "the automatic save")
    assert_expected_grades(directory, "zoë/007")


def test_notebook_answered_in_static_site_is_graded(browser, site_directory, tmp_path):
    (tmp_path / "handed-in").mkdir()
    with (
        SiteServer(site_directory) as server,
        launch_site_page(browser, server, tmp_path / "profile") as site_page,
    ):
        answer_questions(site_page.open_document("homework/week-3-s1234.ipynb"), "s1234")
        site_page.page.wait_for_function(f"""{_READ_NOTEBOOK_JS}.includes('"text":"Unknown"')""")
        site_page.download_file("Download this notebook", tmp_path / "handed-in")
    assert_expected_grades(tmp_path / "handed-in", "s1234")
