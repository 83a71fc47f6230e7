"""The Explorer's Data tab, and its saved state."""

import html
import re

import numpy as np
import pytest

import slr_widgets as slr
from slr_widgets.widgets.explorer.data_selector import DataSelector
from support.controls import get_controls, get_markup
from support.explorer import CSV, PLANTS, download_file, get_points, upload_file

LOG = """Study log
pupil,hours,score
Ada,1,52
Ben,2,58
Cho,NA,61
Dev,4,70
Eve,5,-999
Total,12,-758
"""
EXPLORER_CELL = "explorer = slr.Explorer(slr.datasets.cars())"


def get_reasons(explorer):
    """Return the reason shown on each row of the page that has one, by line number."""
    rows = re.findall(r'<th scope="row">(\d+)</th>.*?<span>(.*?)</span>', get_markup(explorer))
    return {int(line): html.unescape(reason) for line, reason in rows}


def test_table_shows_reason_for_each_omitted_row():
    explorer = slr.Explorer(LOG, tab="Data")
    expected = {1: "title or note", 2: "header", 5: "missing value", 8: "total or summary"}
    assert get_reasons(explorer) == expected
    explorer.model.remove_point(0)
    get_controls(explorer)["Left out (4)"].value = True
    del expected[2]
    assert get_reasons(explorer) == expected | {3: "removed in the plot"}


def test_row_can_be_excluded_restored_and_undone():
    explorer = slr.Explorer(LOG, tab="Data")
    get_controls(explorer)["Use line 7"].value = False
    assert get_points(explorer) == ([1, 2, 4], [52, 58, 70]) and explorer.data.is_edited
    assert "excluded by you: line 7" in str(explorer.fit.summary())
    get_controls(explorer)["Use line 8"].value = True
    assert explorer.data.x.tolist() == [1, 2, 4, 12]
    explorer.model.undo()
    get_controls(explorer)["Use line 7"].value = True
    assert explorer.data == slr.Explorer(LOG).data.replace(source=explorer.data.source)


def test_correction_fills_a_gap_and_keeps_the_total_excluded():
    explorer = slr.Explorer(LOG, tab="Data")
    get_controls(explorer)["hours, line 5"].value = "3,5"
    get_controls(explorer)["score, line 7"].value = "79"
    get_controls(explorer)["pupil, line 3"].value = "<Ann>"
    assert get_points(explorer) == ([1, 2, 3.5, 4, 5], [52, 58, 61, 70, 79])
    assert explorer.data.names[0] == "<Ann>" and "<Ann>" not in get_markup(explorer)
    assert slr.read_data(download_file(explorer, "Download CSV")).is_edited
    get_controls(explorer)["Discard table edits"].click()
    assert explorer.data.y.tolist() == [52, 58, 70, -999] and not explorer.data.is_edited


def test_invalid_correction_asks_and_changes_nothing():
    explorer = slr.Explorer(PLANTS, tab="Data")
    get_controls(explorer)["growth, line 1"].value = "2O"
    assert "“2O” (line 1 of “growth”) is not a number" in get_markup(explorer)
    assert not explorer.model.can_undo
    get_controls(explorer)["growth, line 1"].value = "21"
    assert explorer.data.y[0] == 21 and "Cancel" not in get_controls(explorer)


def test_table_edits_and_plot_edits_are_combined():
    explorer = slr.Explorer(CSV, tab="Data")
    model = explorer.model
    model.move_point(3, y=33)
    model.move_point(4, 7, 44)
    model.remove_point(1)
    model.add_point(6, 6)
    model.selected = 2
    assert get_controls(explorer)["growth, line 5"].value == "33"
    get_controls(explorer)["Use line 2"].value = False
    assert get_points(explorer) == ([4, 5, 7, 9, 6], [34, 33, 44, 41, 6]) and model.selected == 1
    get_controls(explorer)["Use line 3"].value = True
    get_controls(explorer)["growth, line 6"].value = "50"
    assert get_points(explorer) == ([2, 4, 5, 7, 9, 6], [19, 34, 33, 50, 41, 6])
    explorer.choose(y="leaves")
    assert get_points(explorer) == (PLANTS["dose"][1:], PLANTS["leaves"][1:])


def test_excluding_day_zero_keeps_dragged_dates():
    explorer = slr.Explorer("day,y\n2020-01-01,1\n2020-01-05,4\n2020-02-01,6\n", tab="Data")
    explorer.model.move_point(2, x="2020-01-20")
    get_controls(explorer)["Use line 2"].value = False
    assert [*map(explorer.data.format_x, explorer.data.x)] == ["2020-01-05", "2020-01-20"]


@pytest.mark.parametrize(
    "data",
    [
        slr.datasets.florida(),
        slr.datasets.co2(),
        slr.Dataset(
            [0, 1, 1, 0], [3, 4, 9, 1], x_levels=("b", "a"), y_unit="jars", groups=[*"ppqq"]
        ),
    ],
)
def test_row_of_a_dataset_can_be_excluded(data):
    explorer = slr.Explorer(data, tab="Data")
    get_controls(explorer)["Use line 2"].value = False
    expected = data.without_point(1)
    assert explorer.data.replace(notes=data.notes, is_edited=expected.is_edited) == expected


def test_table_and_plot_share_the_selection():
    explorer = slr.Explorer({"x": np.arange(50_000), "y": np.arange(50_000) % 7}, tab="Data")
    explorer.selected = 31_234
    assert re.search(r'data-key="31235" aria-current', get_markup(explorer))
    assert len(get_markup(explorer.view, ["detail"])) < 10_000
    get_controls(explorer)["Go to line"].value = "49,000"
    get_controls(explorer)["49000"].click()
    assert explorer.selected == 48_999


def test_reading_options_apply_and_can_be_undone():
    explorer = slr.Explorer(tab="Data")
    upload_file(explorer, "доза:рост\n1:5\n2:-999\n4:9\n".encode("cp1251"))
    assert explorer.data == slr.datasets.penguins() and "was not loaded" in get_markup(explorer)
    get_controls(explorer)["Separator"].value = repr(":")
    get_controls(explorer)["Encoding"].value = repr("cp1251")
    get_controls(explorer)["Missing codes"].value = "absent, −999"
    assert (get_points(explorer), explorer.data.y_label) == (([1, 4], [5, 9]), "рост")
    get_controls(explorer)["Header"].value = repr(2)
    assert (explorer.data.x_label, explorer.data.n) == ("1", 1)
    for _ in range(2):
        explorer.model.undo()
    assert explorer.data.n == 3 and get_controls(explorer)["Missing codes"].value == ""


@pytest.mark.parametrize("text", ["a,b\n1,2\n3,4,5\n6,7\n", "a,b\n1,$2\n3,€4\n6,$7\n"])
def test_excluding_the_invalid_row_loads_a_rejected_file(text):
    explorer = slr.Explorer()
    upload_file(explorer, text)
    get_controls(explorer)["Show the table"].click()
    get_controls(explorer)["Use line 3"].value = False
    assert get_points(explorer) == ([1, 6], [2, 7])


def reopen_notebook(notebook):
    DataSelector.uploads.clear()
    return notebook.reopen()["explorer"]


def test_uploads_choices_and_edits_survive_a_restart(open_notebook):
    notebook = open_notebook(EXPLORER_CELL, "slope = explorer.fit.slope")
    explorer = notebook["explorer"]
    upload_file(explorer, CSV)
    upload_file(explorer, LOG, "")
    get_controls(explorer)["Tabs"].value = "Data"
    get_controls(explorer)["Missing codes"].value = "-999"
    get_controls(explorer)["A summary: leave it out"].click()
    get_controls(explorer)["hours, line 5"].value = "3"
    get_controls(explorer)["Use line 3"].value = False
    get_controls(explorer)["Use for x"].value = "sqrt"
    explorer.model.move_point(0, y=59)
    for restored in reopen_notebook(notebook), notebook.run_all()["explorer"]:
        assert get_points(restored) == ([2, 3, 4], [59, 61, 70]) and restored.data == explorer.data
        assert (restored.tab, restored.x_transform) == ("Data", "sqrt")
        assert notebook["slope"] == explorer.fit.slope
    get_controls(restored)["Data"].value = "plants.csv"
    assert get_points(restored) == (PLANTS["dose"], PLANTS["growth"])


def test_choices_about_the_cells_own_table_survive_a_restart(open_notebook):
    notebook = open_notebook(f"explorer = slr.Explorer({CSV!r})")
    get_controls(notebook["explorer"])["y"].value = "leaves"
    assert reopen_notebook(notebook).data.y.tolist() == PLANTS["leaves"]


@pytest.mark.slow
def test_upload_too_large_to_save_shows_warning(open_notebook):
    notebook = open_notebook(EXPLORER_CELL)
    values = np.random.default_rng(0).random((60_000, 2)).tolist()
    upload_file(notebook["explorer"], "x,y\n" + "".join(f"{x},{y}\n" for x, y in values))
    assert notebook["explorer"].data.n == 60_000
    assert "too large to save" in get_markup(notebook["explorer"])


@pytest.mark.parametrize(
    "change", [{"content": "AAAA"}, {"rows": [[99, "DATA"]]}, {"content": None}]
)
def test_invalid_saved_state_is_set_aside(open_notebook, tmp_path, change):
    (path := tmp_path / "private.csv").write_text(CSV)
    notebook = open_notebook(EXPLORER_CELL)
    upload_file(notebook["explorer"], CSV, str(path))
    notebook.records[0]["entries"][0]["state"][0].update(change)
    restored = reopen_notebook(notebook)
    assert restored.data == slr.datasets.cars() and "could not be read" in restored.message
