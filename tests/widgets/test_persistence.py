"""Saved work, from a learner's action to the record and back, in a simulated notebook."""

import copy
import gc
import json
import random
import weakref
from pathlib import Path

import pytest

import slr_widgets as slr
from slr_widgets.state.saved_work import MAX_RECORD_BYTES, read_responses
from support.controls import get_controls, get_markup
from support.gestures import drag_item

POINTS = "[1, 2, 4, 5, 8], [20, 19, 34, 30, 47]"
Y = [20, 19, 34, 30, 47]
PLOT = f"plot = slr.ResidualSquares({POINTS}, step=1)"
QUESTION = "question = slr.Question('Slope?', answer=4, question_id='q1')"
# Written by version 0.2. Every later version must restore it.
VERSION_1_FIXTURE = Path(__file__).parent / "saved_work_version_1.json"


def get_y(notebook, name="plot"):
    return notebook[name].data.y.tolist()


def open_fixture(open_notebook, mutate=lambda record: record):
    cells = json.loads(VERSION_1_FIXTURE.read_text("utf-8"))["cells"]
    records = {i: mutate(cell["metadata"]["slr_widgets"]) for i, cell in enumerate(cells)}
    return open_notebook(*(cell["source"] for cell in cells), records=records)


def test_edits_survive_restart_and_later_cells_see_them(open_notebook):
    notebook = open_notebook(PLOT, "y_sum = plot.data.y.sum()")
    assert notebook.records == {}
    drag_item(notebook["plot"], "data/points", 4, 0, -7)
    model = notebook["plot"].model
    model.add_point(3, 25)
    model.remove_point(0)
    model.add_point(6, 36)
    model.remove_point(4)
    notebook.reopen()
    assert get_y(notebook) == [19, 34, 30, 40, 36]
    assert notebook["plot"].data.x.tolist() == [2, 4, 5, 8, 6]
    assert notebook["y_sum"] == 159
    assert "restored" in notebook["plot"].message


@pytest.mark.parametrize("label", ["Reset", "Undo"])
def test_reset_and_undo_clear_restored_edits(open_notebook, label):
    notebook = open_notebook(PLOT)
    notebook["plot"].model.move_point(0, y=1)
    get_controls(notebook.reopen()["plot"])[label].click()
    assert notebook.records == {}
    assert get_y(notebook.reopen()) == Y
    assert not notebook["plot"].message


def test_guess_settings_and_prediction_x_survive_restart(open_notebook):
    notebook = open_notebook(
        f"plot = slr.ResidualSquares({POINTS}, guess=True)", "other = slr.PredictionPlot(plot)"
    )
    notebook["plot"].model.guess = slr.Line(intercept=3, slope=0.1)
    get_controls(notebook["plot"])["Reveal best line"].click()
    notebook["other"].level = 0.8
    notebook["other"].model.at = 6.5
    notebook.reopen()
    assert notebook["plot"].model.guess == slr.Line(intercept=3, slope=0.1)
    assert notebook["plot"].revealed
    assert (notebook["other"].level, notebook["other"].model.at) == (0.8, 6.5)


@pytest.mark.parametrize("seed", [None, 5])
def test_game_round_and_score_survive_restart_but_not_another_seed(open_notebook, seed):
    notebook = open_notebook(f"plot = slr.CorrelationPlot(game=True, seed={seed})")
    notebook["plot"].guess_r(0.5)
    notebook["plot"].next_cloud()
    notebook["plot"].guess_r(-0.25)
    expected = repr(notebook["plot"]), notebook["plot"].misses
    plot = notebook.reopen()["plot"]
    assert (repr(plot), plot.misses) == expected and len(plot.misses) == 2
    assert get_controls(plot)["Your r"].value == -0.25
    other = open_notebook("plot = slr.CorrelationPlot(game=True, seed=6)", records=notebook.records)
    assert other["plot"].misses == ()


def test_rerun_restores_edit_that_has_not_reached_the_notebook(open_notebook):
    notebook = open_notebook(PLOT)
    notebook.is_delivering = False
    notebook["plot"].model.move_point(0, y=1)
    notebook.run_cell(0)
    assert get_y(notebook)[0] == 1


def test_identical_widgets_in_one_cell_keep_separate_edits(open_notebook):
    notebook = open_notebook(f"{PLOT}\n{PLOT.replace('plot', 'other')}")
    notebook["other"].model.move_point(0, y=1)
    notebook.reopen()
    assert (get_y(notebook), get_y(notebook, "other")) == (Y, [1, *Y[1:]])


def test_model_shown_in_several_cells_is_restored_once(open_notebook):
    notebook = open_notebook(
        f"model = slr.RegressionModel({POINTS})",
        "plot = slr.RegressionPlot(model)",
        "other = slr.ResidualSquares(model, guess=True)",
    )
    notebook["other"].model.add_point(9, 50)
    for index in (1, 2):
        notebook.run_cell(index)
        assert get_y(notebook) == [*Y, 50]
        assert "set aside" not in notebook["plot"].message + notebook["other"].message
    assert get_y(notebook.reopen(), "other") == [*Y, 50]
    assert list(notebook.records) == [1]
    assert "restored" in notebook["other"].message


@pytest.mark.parametrize("separator", ["\n", None], ids=["same cell", "later cell"])
def test_edit_made_by_code_is_not_applied_twice(open_notebook, separator):
    sources = [PLOT, "plot.model.add_point(9, 50)"]
    notebook = open_notebook(*([separator.join(sources)] if separator else sources))
    assert notebook.records == {}
    notebook["plot"].model.move_point(5, y=55)
    for _ in range(2):
        assert get_y(notebook.reopen()) == [*Y, 55]


def test_edits_of_data_assigned_by_later_cell_are_restored(open_notebook):
    notebook = open_notebook(PLOT, "plot.model.data = slr.Dataset([1, 2, 3], [5, 6, 7])")
    notebook["plot"].model.move_point(0, y=1)
    assert get_y(notebook.reopen()) == [1, 6, 7]


def test_changed_data_sets_edits_aside_until_it_is_changed_back(open_notebook):
    notebook = open_notebook(PLOT)
    notebook["plot"].model.move_point(0, y=1)
    notebook.sources[0] = PLOT.replace("47", "48")
    assert get_y(notebook.reopen()) == [*Y[:4], 48]
    assert "set aside" in notebook["plot"].message
    assert not notebook.reopen()["plot"].message
    notebook.sources[0] = f"{PLOT}  # a comment changes nothing"
    assert get_y(notebook.reopen())[0] == 1


def test_changed_argument_overrides_saved_setting(open_notebook):
    notebook = open_notebook(f"plot = slr.PredictionPlot({POINTS}, level=0.95)")
    notebook["plot"].level = 0.8
    notebook["plot"].model.move_point(0, y=1)
    notebook.sources[0] = notebook.sources[0].replace("0.95", "0.99")
    assert (notebook.reopen()["plot"].level, get_y(notebook)[0]) == (0.99, 1)
    assert "set aside" in notebook["plot"].message


@pytest.mark.parametrize(("first_cell", "expected"), [("", 20), ("slr.keep_plot_edits()", 1)])
def test_own_notebook_keeps_plot_edits_only_after_opt_in(open_notebook, first_cell, expected):
    notebook = open_notebook(first_cell, PLOT, QUESTION, keep_plot_edits=False)
    notebook["plot"].model.move_point(0, y=1)
    notebook["question"].respond("4")
    assert get_y(notebook.reopen())[0] == expected
    assert notebook["question"].verdict.correct


def test_nothing_is_saved_or_restored_without_extension(open_notebook):
    saved = open_notebook(QUESTION)
    saved["question"].respond("4")
    notebook = open_notebook(QUESTION, records=saved.records, has_extension=False)
    assert notebook["question"].verdict.status == "unanswered"
    notebook["question"].respond("5")
    assert read_responses(notebook.to_json()) == {"q1": ["4"]}


def test_response_is_regraded_and_follows_its_prompt(open_notebook):
    notebook = open_notebook(QUESTION)
    get_controls(notebook["question"])["Your answer"].value = "4"
    notebook.sources[0] = f"first = slr.Question('New?', answer=4)\n{QUESTION.replace('=4', '=5')}"
    notebook.reopen()
    assert notebook["first"].verdict.status == "unanswered"
    assert notebook["question"].verdict.status == "wrong"
    assert get_controls(notebook["question"])["Your answer"].value == "4"


def test_outdated_verdict_stays_outdated_after_restart(open_notebook):
    notebook = open_notebook(PLOT, "question = slr.Question('Slope?', answer='slope', data=plot)")
    assert notebook["question"].respond("4").correct
    notebook["plot"].model.move_point(0, y=60)
    assert "The points have changed" in get_markup(notebook.reopen()["question"])


def test_one_edit_of_large_data_has_small_record(open_notebook):
    notebook = open_notebook("plot = slr.RegressionPlot(range(20_000), range(20_000))")
    notebook["plot"].model.move_point(7, y=0.1)
    assert len(json.dumps(notebook.records)) < 300
    assert get_y(notebook.reopen())[7] == 0.1


def test_too_many_edits_show_warning_and_keep_last_record(open_notebook):
    notebook = open_notebook("plot = slr.RegressionPlot(range(6_000), range(6_000))")
    model = notebook["plot"].model
    model.move_point(0, y=-1)
    expected = copy.deepcopy(notebook.records)
    model.edit(lambda state: state.replace(data=state.data.replace(y=state.data.y + 0.5)))
    assert "too large to save" in get_markup(notebook["plot"])
    assert notebook.records == expected
    model.undo()
    assert "too large to save" not in get_markup(notebook["plot"])


def test_set_aside_entries_are_bounded(open_notebook):
    notebook = open_notebook("")
    for number in range(30):
        notebook.sources[0] = f"question = slr.Question('Number {number}?', answer=1)"
        notebook.reopen()["question"].respond("1")
    assert len(notebook.records[0]["entries"]) == 21


@pytest.mark.parametrize(
    "record",
    ["text", {"version": 2, "entries": []}, {"version": 1, "entries": [1]}, "x" * MAX_RECORD_BYTES],
    ids=["string", "later version", "invalid entry", "oversized"],
)
def test_unreadable_record_is_reported_and_new_work_is_saved(open_notebook, record):
    notebook = open_notebook(QUESTION, records={0: record})
    assert "could not be read" in notebook["question"].message
    notebook["question"].respond("4")
    assert notebook.reopen()["question"].verdict.correct
    assert not notebook["question"].message


def test_closed_widget_and_its_model_are_freed(open_notebook):
    notebook = open_notebook(PLOT)
    model = weakref.ref(notebook["plot"].model)
    notebook["plot"].close()
    notebook.run_cell(0)
    gc.collect()
    assert model() is None


def test_version_1_fixture_is_restored(open_notebook):
    notebook = open_fixture(open_notebook)
    plot = notebook["plot"]
    assert (plot.data.x.tolist(), get_y(notebook)) == ([2, 4, 5, 8, 9], [19, 34, 30, 40.5, 50])
    assert (plot.model.guess, plot.revealed) == (slr.Line(intercept=10, slope=2.5), True)
    assert (notebook["question"].response, notebook["question"].verdict.correct) == ("4,0", True)
    assert read_responses(notebook.to_json()) == {"q1": ["4,0"], "q2": ["b"]}
    assert get_controls(notebook["box"])["b"].pressed


def mutate_json(value, rng):
    """Return `value` with one random node replaced or deleted."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice([None, True, -1, 3, 10**400, 1e308, 0.5, "", "<b>", [], [[]], {}])
    mutated = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if key in ("version", "kind", "fingerprint") and rng.random() < 0.8:
        return mutate_json(value, rng)  # most mutations should reach a widget's loader
    if rng.random() < 0.1:
        del mutated[key]
    else:
        mutated[key] = mutate_json(value[key], rng)
    return mutated


@pytest.mark.slow
def test_mutated_records_are_restored_or_reported_and_never_raise(open_notebook):
    rng, messages = random.Random(14), []
    for _ in range(60):
        notebook = open_fixture(open_notebook, lambda record: mutate_json(record, rng))
        messages += [notebook[name].message for name in ("plot", "question", "box")]
        notebook["plot"].model.reset()
        assert get_y(notebook) == Y
        assert notebook["question"].respond("4").correct
        notebook["plot"].close()
    assert not [message for message in messages if "went wrong" in message]
    assert sum("set aside" in message for message in messages) > 50
    assert sum("restored" in message for message in messages) > 5
