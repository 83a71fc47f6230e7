"""The Explorer with no browser. Expected lines come from numpy's polyfit."""

import io

import numpy as np
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import slr_widgets as slr
from slr_widgets.widgets.explorer import upload_cache
from slr_widgets.widgets.explorer.data_selector import DataSelector
from slr_widgets.widgets.explorer.tab_views import TABS
from support.controls import get_controls, get_markup
from support.explorer import CSV, PLANTS, download_file, get_menu_values, get_points, upload_file
from support.gestures import drag_item, get_layer

pytestmark = pytest.mark.slow


def create_bill_explorer(**keywords):
    return slr.Explorer(slr.datasets.penguins("bill length", "bill depth"), **keywords)


def test_plot_tab_draws_group_lines_and_reports_reversal():
    explorer = create_bill_explorer()
    drag_item(explorer.view, "data/group Gentoo", 0, 2, 1)
    data, groups = explorer.data, np.array(explorer.data.groups)
    for name in "Adélie", "Gentoo", "Chinstrap":
        x, y = data.x[groups == name], data.y[groups == name]
        drawn, line = get_layer(explorer.view, f"data/line of {name}"), np.polyfit(x, y, 1)
        assert drawn.x.tolist() == [x.min(), x.max()]
        assert drawn.y == pytest.approx(np.polyval(line, drawn.x))
        assert explorer.group_fits[name].slope == pytest.approx(line[0])
    assert "slopes up, yet the overall line slopes down" in get_markup(explorer)
    explorer.choose(x="flipper length", y="body mass")
    assert "Simpson" not in get_markup(explorer)


@pytest.mark.parametrize("hidden", [{"groups": False}, {"group_lines": False}])
def test_groups_can_start_hidden(hidden):
    explorer = create_bill_explorer(**hidden)
    assert "Simpson" not in get_markup(explorer) and not explorer.model.can_undo
    get_controls(explorer)["Colour by"].value = "species"
    get_controls(explorer)["A line for each group"].value = True
    assert "Simpson" in get_markup(explorer)


def test_group_without_line_shows_reason():
    explorer = slr.Explorer(slr.Dataset([1, 2, 3], [4, 4, 9], groups=["a", "a", "b"]))
    assert "b has no line" in get_markup(explorer) and "a: Every y is the same" in get_markup(
        explorer
    )


@pytest.mark.parametrize("title", slr.datasets.CATALOGUE)
def test_builtin_dataset_loads_swaps_and_is_recognized(title):
    data, explorer = slr.datasets.CATALOGUE[title].load(), slr.Explorer()
    get_controls(explorer)["Data"].value = title
    assert explorer.data == data
    get_controls(explorer)["Swap x and y"].click()
    assert get_points(explorer) == (data.y.tolist(), data.x.tolist())
    assert get_menu_values(slr.Explorer(data))[:3] == [title, data.x_label, data.y_label]


def test_constructor_accepts_every_table_type(tmp_path):
    (path := tmp_path / "plants.csv").write_text(CSV)
    for table in pd.DataFrame(PLANTS), PLANTS, CSV, path, str(path):
        whole, named = slr.Explorer(table), slr.Explorer("Leaves", "dose", data=table, groups="bed")
        assert get_points(whole) == (PLANTS["dose"], PLANTS["growth"])
        assert whole.data.names == tuple("ABCDEF") and not whole.model.can_undo
        assert get_points(named) == (PLANTS["leaves"], PLANTS["dose"])
        assert get_menu_values(named)[1:] == ["leaves", "dose", "bed"]


def test_named_frame_columns_keep_every_row():
    frame = pd.DataFrame({"a": [1, 2, 3, 4, 5, 15], "b": [2, 1, 4, 3, 7, 17]})
    assert slr.Explorer("a", "b", data=frame).data.n == 6


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"x": "height", "y": "dose", "data": PLANTS}, "no column 'height'.*'growth'"),
        ({"x": "plant", "y": "dose", "data": PLANTS}, "holds text"),
        ({"groups": "island"}, "'species'"),
        ({"tab": "Code", "tabs": ["Plot"]}, "no tab 'Code'"),
        ({"show": ["colour"]}, "cannot show"),
        ({"x": "no such file.csv"}, "Cannot open"),
    ],
)
def test_invalid_arguments_open_no_widget(keywords, cause):
    before = set(open_widgets)
    with pytest.raises(slr.DataError, match=cause):
        slr.Explorer(**keywords)
    assert set(open_widgets) == before


def test_undo_restores_menus_and_edits():
    explorer = slr.Explorer()
    start = get_menu_values(explorer)
    upload_file(explorer, CSV)
    explorer.model.move_point(0, y=5)
    get_controls(explorer)["y"].value = "leaves"
    assert explorer.data.y.tolist() == PLANTS["leaves"] and "set aside" in get_markup(explorer)
    explorer.model.undo()
    assert get_menu_values(explorer) == ["plants.csv", "dose", "growth", False]
    assert explorer.data.y[0] == 5 and "set aside" not in get_markup(explorer)
    explorer.model.undo()
    explorer.model.undo()
    assert get_menu_values(explorer) == start and explorer.data == slr.datasets.penguins()
    get_controls(explorer)["Data"].value = "plants.csv"
    assert get_points(explorer) == (PLANTS["dose"], PLANTS["leaves"])  # as it was last chosen
    explorer.model.data = slr.Dataset([1, 2], [3, 5], x_label="age")
    assert get_menu_values(explorer) == ["Data from the notebook", "age", "y", False]


def test_swapping_and_colouring_preserve_edits():
    explorer = slr.Explorer(PLANTS, groups="bed")
    model = explorer.model
    model.remove_point(1)
    model.add_point(6, 6)
    model.add_point(7, 7)
    model.remove_point(5)
    model.move_point(0, y=0)
    get_controls(explorer)["Colour by"].value = "soil"
    get_controls(explorer)["x"].value = "growth"  # the other axis's column
    assert get_points(explorer) == ([0, 34, 30, 47, 41, 7], [1, 4, 5, 8, 9, 7])
    assert explorer.data.groups == ("clay", "clay", "sand", "sand", "sand", "")
    assert explorer.data.names == (*"ACDEF", "")
    model.reset()
    assert get_points(explorer) == (PLANTS["growth"], PLANTS["dose"])


def test_two_swaps_preserve_edited_dates():
    explorer = slr.Explorer("day,y\n2020-01-01,1\n2020-01-05,4\n2020-02-01,6\n")
    explorer.model.remove_point(0)
    edited = explorer.data
    for _ in range(2):
        get_controls(explorer)["Swap x and y"].click()
    assert explorer.data == edited


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), (b"PK\x03\x04junk", "damaged"), ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3")],
)
def test_failed_upload_preserves_state(content, cause):
    explorer = slr.Explorer(PLANTS)
    state, menus = explorer.model.state, get_menu_values(explorer)
    upload_file(explorer, content, "<b>.csv")
    assert "“&lt;b&gt;.csv” was not loaded" in get_markup(explorer)
    assert cause in get_markup(explorer)
    get_controls(explorer)["Cancel"].click()
    assert explorer.model.state is state and get_menu_values(explorer) == menus


def test_upload_is_never_opened_as_path(tmp_path):
    (path := tmp_path / "plants.csv").write_text(CSV)
    explorer = slr.Explorer()
    upload_file(explorer, str(path))
    assert explorer.data == slr.datasets.penguins()


def test_unreadable_column_is_deselected():
    explorer = slr.Explorer("a,b,c\n1,2,$1\n2,5,€2\n4,4,$9\n")
    get_controls(explorer)["y"].value = "c"
    assert "mixes" in get_markup(explorer) and get_menu_values(explorer)[2] == "b"


def test_ambiguities_are_asked_in_sequence():
    explorer = slr.Explorer(PLANTS)
    ambiguous_text = "day;y\n03/04/2020;1,200\n04/04/2020;7\n"
    upload_file(explorer, ambiguous_text)
    get_controls(explorer)["Cancel"].click()
    assert "could have the day" not in get_markup(explorer)
    upload_file(explorer, ambiguous_text)
    get_controls(explorer)["Month first: 03/04 is 4 March"].click()
    assert explorer.data.n == 6 and "could be 1200 or 1.2" in get_markup(explorer)
    get_controls(explorer)["Decimal comma: 1.234,5"].click()
    assert get_points(explorer) == ([0, 31], [1.2, 7]) and "Cancel" not in get_controls(explorer)


def test_selecting_ambiguous_column_asks_question():
    explorer = slr.Explorer("a,b,c\n1,2,5\n2,5,absent\n4,4,9\n7,1,3\n")
    get_controls(explorer)["y"].value = "c"
    get_controls(explorer)["Leave such pairs out"].click()
    assert get_points(explorer) == ([1, 4, 7], [5, 9, 3]) and get_menu_values(explorer)[2] == "c"


def test_ambiguous_argument_opens_with_question():
    explorer = slr.Explorer("2019,2020\n5,1\n7,4\n")
    get_controls(explorer)["It names the columns"].click()
    assert get_points(explorer) == ([5, 7], [1, 4])


def test_sheet_menu_switches_sheets():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"note": ["Read me"]}).to_excel(writer, sheet_name="About", index=False)
        pd.DataFrame(PLANTS).to_excel(writer, sheet_name="May", index=False)
        pd.DataFrame({"u": [1, 2], "v": [7, 3]}).to_excel(writer, sheet_name="June", index=False)
    explorer = slr.Explorer()
    upload_file(explorer, book.getvalue(), "trial.xlsx")
    sheet = get_controls(explorer)["Sheet"]
    sheet.value = "About"
    assert explorer.data.n == 6 and "No row holds two numbers" in get_markup(explorer)
    sheet.value = "June"
    assert get_points(explorer) == ([1, 2], [7, 3])
    explorer.model.undo()
    assert sheet.value == "May"


def test_downloads_and_code_include_edits(tmp_path):
    explorer = slr.Explorer(PLANTS, groups="bed", tab="Code")
    before = download_file(explorer, "Download SVG")
    explorer.model.move_point(0, y=12.345)
    assert pd.read_csv(io.BytesIO(download_file(explorer, "Download CSV"))).growth[0] == 12.345
    explorer.save_figure(tmp_path / "figure.svg")
    assert (
        before != download_file(explorer, "Download SVG") == (tmp_path / "figure.svg").read_bytes()
    )
    assert download_file(explorer, "Download PNG").startswith(b"\x89PNG")
    assert "[12.345, 19" in get_markup(explorer) and "[12.345, 19" in explorer.python_code
    get_controls(explorer)["Language"].value = "R"
    assert "c(12.345, 19" in get_markup(explorer)
    assert download_file(explorer, "Download script").decode() == explorer.r_code


def test_tabs_are_created_lazily_and_paused_while_hidden():
    explorer = slr.Explorer(PLANTS)
    plot, views = explorer.view, set()
    assert not any(isinstance(each, slr.ResidualSquares) for each in open_widgets.values())
    for label in TABS:
        explorer.tab = label
        assert explorer.view.model is explorer.model and not explorer.view.message
        views.add(type(explorer.view))
    assert len(views) == 12
    explorer.model.move_point(0, y=0)
    assert get_layer(plot, "data/points").y[0] == 20
    explorer.tab = "Plot"
    assert explorer.view is plot and get_layer(plot, "data/points").y[0] == 0


def test_save_figure_reports_unwritable_path(tmp_path):
    explorer = slr.Explorer(slr.datasets.five_points())
    with pytest.raises(slr.DataError, match=r"Cannot save .*plot\.svg"):
        explorer.save_figure(tmp_path / "no such folder" / "plot.svg")


def test_upload_is_listed_in_later_explorers():
    upload_file(slr.Explorer(), CSV)
    second_explorer = slr.Explorer()
    assert "“plants.csv” is still in the Data menu" in get_markup(second_explorer)
    get_controls(second_explorer)["Data"].value = "plants.csv"
    assert get_points(second_explorer) == (PLANTS["dose"], PLANTS["growth"])


def test_every_report_carries_the_edited_note():
    def get_reports():
        figure = download_file(explorer, "Download SVG").decode()
        return [get_markup(explorer), str(explorer.fit.summary()), figure]

    explorer = slr.Explorer()
    upload_file(explorer, CSV)
    explorer.model.add_point(3, 90)
    explorer.choose(groups="bed")
    assert all(report.count("Points have been edited") == 1 for report in get_reports())
    explorer.model.reset()
    assert not any("edited" in report for report in get_reports())


def test_no_paste_or_upload_replaces_another():
    explorer = slr.Explorer()
    for name in "", "a.csv":
        for slope in 2, 3, 3:
            upload_file(explorer, f"x,y\n1,{slope}\n2,{2 * slope}\n", name)
    second_explorer = slr.Explorer()
    menu = get_controls(second_explorer)["Data"]
    titles = [title for title in menu.options if title not in slr.datasets.CATALOGUE]
    assert titles == ["Pasted data", "Pasted data (2)", "a.csv", "a.csv (2)"]
    for title, slope in zip(titles, [2, 3, 2, 3], strict=True):
        menu.value = title
        assert second_explorer.fit.slope == slope


def test_upload_cache_evicts_least_recently_used(monkeypatch):
    monkeypatch.setattr(upload_cache, "MAX_BYTES", 2 * len(CSV))
    explorer = slr.Explorer()
    for name in "abac":
        upload_file(explorer, CSV, name)
    assert list(DataSelector.uploads) == ["a", "c"]


def test_constructor_passes_read_options(tmp_path):
    (path := tmp_path / "trial.txt").write_bytes(
        "доза~рост~id\n1~5~7\n2~-999~8\n4~9~9\n".encode("cp1251")
    )
    options = {"separator": "~", "encoding": "cp1251", "missing": -999, "names": "id"}
    for explorer in (
        slr.Explorer(path, x="доза", y="рост", **options),
        slr.Explorer(path, "доза", "рост", **options),
    ):
        assert (get_points(explorer), explorer.data.names) == (([1, 4], [5, 9]), ("7", "9"))
    with pytest.raises(TypeError, match="seperator"):
        slr.Explorer(path, seperator="~")


def test_unusable_column_does_not_block_the_others():
    rows = [f"17000000000000000{i},{'$%'[i % 2]}{i},{60 + i} kg,{i},{i * i}\n" for i in range(1, 6)]
    explorer = slr.Explorer("card,price,mass,x,y\n" + "".join(rows))
    assert get_points(explorer) == ([1, 2, 3, 4, 5], [1, 4, 9, 16, 25])
    for name, cause in ("card", "too many digits"), ("price", "mixes"), ("mass", "“61 kg”"):
        get_controls(explorer)["y"].value = name
        assert cause in explorer.message and explorer.data.y_label == "y"


def test_unusable_sheet_does_not_block_the_others():
    with pd.ExcelWriter(file := io.BytesIO()) as writer:
        pd.DataFrame({"a": [1, 2], "b": ["$4", "5%"]}).to_excel(
            writer, sheet_name="One", index=False
        )
        pd.DataFrame(PLANTS).to_excel(writer, sheet_name="Two", index=False)
    explorer = slr.Explorer()
    upload_file(explorer, file.getvalue(), "trial.xlsx")
    assert "mixes $ and %" in get_markup(explorer)
    get_controls(explorer)["Sheet"].value = "Two"
    assert get_points(explorer) == (PLANTS["dose"], PLANTS["growth"])


def test_column_with_too_many_groups_shows_reason():
    explorer = slr.Explorer(
        {"x": range(26), "y": np.arange(26) % 5, "form": [*"abcdefghijklm"] * 2}
    )
    assert "form (over 12 groups)" in get_controls(explorer)["Colour by"].options
    get_controls(explorer)["Colour by"].value = "form"
    assert "more than 12 groups" in explorer.message


def test_zero_overall_slope_is_not_called_a_paradox():
    data = slr.Dataset([0, 1, 1, 2], [1, 0, 2, 1], groups=list("aabb"))
    assert "Simpson" not in get_markup(slr.Explorer(data))


def test_two_level_column_can_be_x():
    explorer = slr.Explorer(PLANTS)
    get_controls(explorer)["x"].value = "bed"
    assert explorer.fit.slope == pytest.approx((20 + 34 + 47 - 19 - 30 - 41) / 3)
    assert '== "sun"' in explorer.python_code


def test_transform_applies_to_every_tab_and_the_code():
    explorer = slr.Explorer(PLANTS, tab="Residuals")
    explorer.view.y_transform = "log"
    expected = pytest.approx(np.polyfit(PLANTS["dose"], np.log(PLANTS["growth"]), 1)[0])
    assert explorer.fit.slope == expected and explorer.data.y.tolist() == PLANTS["growth"]
    for label in TABS:
        explorer.tab = label
        view = explorer.view
        assert getattr(view, "y_transform", None) == "log" or view.fit.slope == expected, label
        assert not view.message and not explorer.message
    assert "np.log(" in get_markup(explorer) and "log(data$growth)" in explorer.r_code
    get_controls(explorer)["Use for y"].value = None
    explorer.tab = "Influence"
    assert explorer.view.model is explorer.model


def test_edit_under_transform_changes_the_original_data():
    explorer = slr.Explorer(PLANTS, y_transform="log10")
    model = explorer.view.model
    model.move_point(1, y=2)
    model.add_point(3, 1)
    model.remove_point(0)
    assert get_points(explorer) == ([2, 4, 5, 8, 9, 3], [100, 34, 30, 47, 41, 10])
    drag_item(explorer.view, "data/points", 0, 0, -0.25)
    assert explorer.data.y[0] == pytest.approx(10 ** model.data.y[0]) and explorer.data.y[0] < 99
    get_controls(explorer)["Undo"].click()
    assert (explorer.data.y[0], model.data.y[0]) == (100, 2)
    get_controls(explorer)["Reset"].click()
    assert explorer.data.y.tolist() == PLANTS["growth"] and not explorer.data.is_edited


def test_invalid_transform_shows_reason_until_the_row_is_excluded():
    explorer = slr.Explorer("x,y\n1,0\n2,10\n3,100\n", y_transform="log10", tab="Data")
    assert explorer.fit is None and "needs values above 0" in get_markup(explorer)
    get_controls(explorer)["Use line 2"].value = False
    assert explorer.fit.slope == 1
    explorer.model.undo()
    assert explorer.fit is None


def test_figure_is_downloaded_by_the_browser_without_matplotlib(monkeypatch):
    explorer, filenames = slr.Explorer(PLANTS), []
    monkeypatch.setattr("slr_widgets.widgets.explorer.widget.find_spec", lambda _: None)
    explorer.view.canvas.download_image = filenames.append
    get_controls(explorer)["Download SVG"].click()
    assert filenames == ["regression-figure.svg"]
