import asyncio
from fractions import Fraction

import numpy as np
import pytest
from bs4 import BeautifulSoup

import slr_widgets as slr
from slr_widgets.derivation import METHODS
from support.controls import get_controls, get_markup
from support.gestures import Pointer, drag_item, get_layer, get_readout_text

FIVE_POINTS = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def parse_markup(widget):
    return BeautifulSoup(get_markup(widget), "html.parser")


def get_totals(widget):
    return [cell.get_text() for cell in parse_markup(widget).select_one("tfoot").select("td")]


def get_step_titles(html):
    return [step.b.get_text() for step in html.select(".slr-step")]


def test_totals_and_highlight_follow_linked_drag():
    plot = slr.RegressionPlot(*FIVE_POINTS, step=1)
    widget = slr.ByHand(plot)
    assert get_totals(widget) == ["20", "150", "110", "720", "5026"]
    Pointer(plot, "data/points", 2, linked=[widget]).send("move", dy=-4)
    assert get_totals(widget) == ["20", "146", "110", "704", "4770"]
    assert {row["data-point"] for row in parse_markup(widget).select("tr.slr-selected")} == {"2"}
    assert get_controls(widget)["y₃"].value == "30"


def test_offscreen_derivation_updates_on_release():
    plot = slr.RegressionPlot(*FIVE_POINTS, step=1)
    widget, pointer = slr.ByHand(plot), Pointer(plot, "data/points", 2)

    pointer.send("move", dy=-4)
    assert get_totals(widget)[1] == "150"
    pointer.send("release", dy=-4)
    assert get_totals(widget)[1] == "146"


@pytest.mark.parametrize(
    ("typed", "value"), [("−3,5", -3.5), ("1/4", 0.25), ("1 200", 1200), ("12%", 12)]
)
def test_typing_moves_and_selects_a_point_in_one_step_of_undo(typed, value):
    widget = slr.ByHand(*FIVE_POINTS)
    get_controls(widget)["y₂"].value = typed
    assert (widget.data.y.tolist(), widget.model.selected) == ([20, value, 34, 30, 47], 1)
    widget.model.undo()
    assert get_controls(widget)["y₂"].value == "19"
    assert not widget.model.can_undo


@pytest.mark.parametrize("typed", ["", "abc", "1,234", "1/0", "2+2", "1e999"])
def test_invalid_entry_is_reported_and_changes_nothing(typed):
    widget = slr.ByHand(*FIVE_POINTS)
    get_controls(widget)["x₃"].value = typed
    assert f"Point 3 keeps x = 4, and not “{typed}”" in widget.message
    assert get_controls(widget)["x₃"].value == "4"
    assert widget.data == slr.Dataset(*FIVE_POINTS)


def test_new_pair_is_added_once_both_values_are_valid():
    widget = slr.ByHand([], [])
    new_x, new_y = get_controls(widget)["new x"], get_controls(widget)["new y"]
    new_x.value, new_y.value = "0.1", "oops"
    assert widget.message and (widget.data.n, new_x.value) == (0, "0.1")
    new_y.value = "1"
    assert (new_x.value, new_y.value, widget.message) == ("", "", "")
    new_y.value, new_x.value = "2", "0.4"
    assert widget.working.slope == Fraction(10, 3)


def test_dates_are_typed_as_dates():
    widget = slr.ByHand(np.array(["2020-01-01", "2020-01-05"], dtype="datetime64[D]"), [1, 2])
    assert get_controls(widget)["x₂"].value == "2020-01-05"
    get_controls(widget)["x₂"].value = "2020-01-11"
    assert widget.data.x.tolist() == [0, 10]


def test_long_data_is_paginated_and_tables_are_truncated():
    data = slr.datasets.galton()
    widget = slr.ByHand(data)
    assert float(get_totals(widget)[0]) == pytest.approx(data.x.sum())
    assert len(parse_markup(widget).select_one("tbody").select("tr")) == 16
    get_controls(widget)["Later rows"].click()
    get_controls(widget)["y₉"].value = "1"
    widget.model.selected = 927
    get_controls(widget)["x₉₂₈"].value = "2"
    assert np.flatnonzero(widget.data.y != data.y).tolist() == [8]
    assert np.flatnonzero(widget.data.x != data.x).tolist() == [927]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_line_is_hidden_until_its_step(method):
    x, y = [1, 2, 4], [2, 1, 3]
    widget = slr.ByHand(x, y, method=method, steps=0, show=["line", "equation", "residuals"])
    seen = []
    while not any("the line" in title for title in seen):
        assert "slope=" not in repr(widget) and "ŷ" not in get_readout_text(widget)
        assert (
            get_layer(widget, "data/line").x.size == get_layer(widget, "data/residuals").x.size == 0
        )
        assert (
            get_step_titles(BeautifulSoup(widget._repr_mimebundle_()["text/html"], "html.parser"))
            == seen
        )
        get_controls(widget)["Next step"].click()
        assert len(get_step_titles(parse_markup(widget))) == len(seen) + 1
        seen = get_step_titles(parse_markup(widget))
    assert "slope=0.4286" in repr(widget)
    assert get_layer(widget, "data/line").x.size == 2
    get_controls(widget)["Previous step"].click()
    assert "slope=" not in repr(widget)


def test_menus_and_properties_agree():
    widget = slr.ByHand(*FIVE_POINTS, letters="y = b0 + b1*x", steps=4)
    assert get_controls(widget)["Letters"].value == "b₀ + b₁x"
    get_controls(widget)["Method"].value = "deviations"
    assert (widget.method, widget.steps) == ("deviations", 1)
    widget.letters, widget.steps = "mx+c", None
    assert not get_controls(widget)["One step at a time"].value
    expected = slr.by_hand(*FIVE_POINTS, method="deviations", letters="mx + c").to_markdown()
    get_controls(widget)["Markdown to copy"].value = True
    assert widget.to_markdown() == parse_markup(widget).pre.get_text() == expected


@pytest.mark.parametrize(
    "keywords", [{"method": "magic"}, {"letters": "pq"}, {"steps": -1}, {"level": 95}]
)
def test_invalid_keyword_raises_error_naming_it(keywords):
    with pytest.raises(slr.DataError, match=next(iter(keywords))):
        slr.ByHand(*FIVE_POINTS, **keywords)


def test_point_limit_error_is_shown_in_widget():
    widget = slr.ByHand(np.arange(1e6), np.arange(1e6) % 7)
    assert "up to 100,000 points, and this data has 1,000,000" in parse_markup(widget).get_text()
    with pytest.raises(slr.DataError, match="up to 100,000"):
        widget.to_markdown()


def test_drag_updates_are_coalesced_on_the_event_loop():
    widget, updates = slr.ByHand(*FIVE_POINTS, step=1), []

    async def drag_and_wait():
        updated = asyncio.Event()
        widget.shell.observe(lambda change: (updates.append(change), updated.set()), "content")
        pointer = Pointer(widget, "data/points", 2)
        for dy in (-1, -2, -4):
            pointer.send("move", 0, dy)
        assert get_totals(widget)[1] == "150"
        await asyncio.wait_for(updated.wait(), timeout=30)

    asyncio.run(drag_and_wait())
    assert (len(updates), get_totals(widget)[1]) == (1, "146")


@pytest.mark.parametrize("dataset", [slr.datasets.followers, slr.datasets.cars])
def test_nearly_vertical_drag_keeps_x(dataset):
    data = dataset()
    widget = slr.ByHand(data)
    drag_item(widget, "data/points", 0, 0.02 * np.ptp(data.x), 0.2 * np.ptp(data.y))
    assert widget.data.x.tolist() == data.x.tolist() and widget.data.y.sum() > data.y.sum()


def test_inference_steps_follow_the_settings():
    widget = slr.ByHand(*FIVE_POINTS, level=0.9)
    assert "90% confidence interval" in get_step_titles(parse_markup(widget))[-1]
    widget.inference = False
    assert "standard error" not in get_markup(widget)


def test_method_step_and_typed_value_survive_restart(open_notebook):
    notebook = open_notebook(f"widget = slr.ByHand(*{FIVE_POINTS}, steps=1)")
    get_controls(notebook["widget"])["Method"].value = "means"
    get_controls(notebook["widget"])["Next step"].click()
    get_controls(notebook["widget"])["y₁"].value = "21"
    restored = notebook.reopen()["widget"]
    assert (repr(restored), get_totals(restored)[1]) == ("ByHand(means, step 2 of 12, n=5)", "151")


def test_typed_value_may_have_the_unit_of_its_column():
    widget = slr.ByHand(slr.datasets.cars())
    get_controls(widget)["x₁"].value = "21 mph"
    assert widget.data.x[0] == 21


def test_typed_fraction_stays_exact():
    widget = slr.ByHand([0, 1], [0, 1])
    get_controls(widget)["y₂"].value = "1/3"
    assert widget.working.slope == Fraction(1, 3)
