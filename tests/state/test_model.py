"""The shared model: edits, undo and redo, and notification of observers."""

import copy
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slr_widgets as slr
from slr_widgets.state import model as model_module

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
values = st.integers(-3, 3).map(float)
operations = st.one_of(
    st.tuples(st.just("move"), st.integers(0, 9), values, values),
    st.tuples(st.just("add"), values, values),
    st.tuples(st.just("remove"), st.integers(0, 9)),
    st.tuples(st.just("select"), st.integers(0, 9)),
    st.tuples(st.sampled_from(["undo", "redo", "undo", "reset"])),
)


def get_points(data):
    return list(zip(data.x.tolist(), data.y.tolist(), strict=True))


@settings(max_examples=150)
@given(st.lists(operations, max_size=40))
@pytest.mark.slow
def test_random_edits_undos_and_redos_match_list_of_snapshots(sequence):
    model = slr.RegressionModel(X, Y)
    history, cursor = [get_points(model.data)], 0
    for name, *arguments in sequence:
        points = list(history[cursor])
        if name in ("move", "remove", "select"):
            if not points:
                continue
            arguments[0] %= len(points)
        if name == "move":
            model.move_point(*arguments)
            points[arguments[0]] = tuple(arguments[1:])
        elif name == "add":
            model.add_point(*arguments)
            points.append(tuple(arguments))
        elif name == "remove":
            model.remove_point(*arguments)
            del points[arguments[0]]
        elif name == "select":
            model.selected = arguments[0]
        elif name == "reset":
            model.reset()
            points = history[0]
        else:
            getattr(model, name)()
            cursor = max(cursor - 1, 0) if name == "undo" else min(cursor + 1, len(history) - 1)
            points = history[cursor]
        if points != history[cursor]:
            history, cursor = [*history[: cursor + 1], points], cursor + 1
        assert get_points(model.data) == points
        assert (model.can_undo, model.can_redo) == (cursor > 0, cursor < len(history) - 1)
        assert model.selected is None or model.selected < len(points)
        if len({x for x, _ in points}) > 1:
            expected = np.polyfit(*np.transpose(points), 1)
            assert [model.fit.slope, model.fit.intercept] == pytest.approx(expected, abs=1e-9)
        else:
            assert model.fit is None


def test_observers_are_notified_once_with_consistent_state():
    model, notifications = slr.RegressionModel(X, Y), []
    model.observe(lambda change: notifications.append((change.name, model.data.n, model.fit.n)))
    model.add_point(3, 3)
    assert notifications == [("state", 6, 6), ("data", 6, 6), ("fit", 6, 6)]
    notifications.clear()
    model.selected = 1
    model.guess = slr.Line(intercept=0, slope=1)
    assert [name for name, *_ in notifications] == ["state", "selected", "state", "guess"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: model.move_point(5, y=1),
        lambda model: model.move_point(0, y=np.inf),
        lambda model: model.move_point(0, x="one"),
        lambda model: model.add_point(np.nan, 1),
        lambda model: model.remove_point(None),
        lambda model: setattr(model, "selected", 9),
        lambda model: setattr(model, "guess", (1, 2)),
        lambda model: setattr(model, "data", 3),
    ],
)
def test_invalid_edit_raises_and_preserves_state_and_history(edit):
    model = slr.RegressionModel(X, Y)
    model.move_point(0, y=0)
    model.undo()
    before = model.state
    with pytest.raises(slr.DataError):
        edit(model)
    assert model.state is before and model.can_redo


def test_selection_follows_its_point_after_removal():
    model = slr.RegressionModel(X, Y)
    model.selected = 3
    model.remove_point(0)
    assert model.data.x[model.selected] == 5
    model.remove_point(model.selected)
    assert model.selected is None


def test_assigned_data_is_undoable_and_becomes_reset_target():
    model = slr.RegressionModel(X, Y)
    model.move_point(0, y=0)
    model.data = slr.Dataset([1, 2], [3, 4])
    model.add_point(5, 6)
    model.reset()
    assert model.data.y.tolist() == [3, 4]
    for _ in range(3):
        model.undo()
    assert model.data.y.tolist() == [0, *Y[1:]]


def test_undo_stack_is_bounded_by_point_count(monkeypatch):
    monkeypatch.setattr(model_module, "MAX_UNDO_POINTS", 16)
    model = slr.RegressionModel(X, Y)
    for height in range(10):
        model.move_point(0, y=height)
    for _ in range(10):
        model.undo()
    assert model.data.y[0] == 6


@pytest.mark.parametrize("copy_model", [copy.copy, copy.deepcopy])
def test_copy_has_independent_state_history_and_observers(copy_model):
    model, notifications = slr.RegressionModel(X, Y), []
    model.move_point(0, y=0)
    model.observe(notifications.append, "state")
    duplicate = copy_model(model)
    duplicate.undo()
    assert duplicate.data.y[0] == 20 and duplicate.can_redo
    assert (model.data.y[0], model.can_undo, model.can_redo, notifications) == (0, True, False, [])


def test_edits_from_two_threads_are_all_kept():
    model = slr.RegressionModel([], [])

    def add_points():
        for index in range(300):
            model.add_point(index, 0)

    threads = [threading.Thread(target=add_points) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(model.data.x) == sorted([*range(300)] * 2)
