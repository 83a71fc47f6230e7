"""Pointer and keyboard requests, with no browser."""

import threading

import numpy as np
import pytest

import slr_widgets as slr
from support.gestures import (
    Pointer,
    drag_item,
    get_frame,
    get_layer,
    get_readout_text,
    press_key,
    send_message,
)

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])
RANGES = {"x_range": (0, 10), "y_range": (0, 50)}


def test_drag_is_one_undo_step_that_snaps_and_keeps_unmoved_coordinate():
    plot = slr.RegressionPlot([1.23456, 2, 4], [20, 19, 34], **RANGES)
    pointer = Pointer(plot, "data/points", 0)
    for dy in (3, 7, 10.0312):
        pointer.send("move", 0.001, dy)
    for _ in range(2):  # the browser retries a request that times out
        pointer.send("release", 0.001, 10.0312)
    assert (plot.data.x[0], plot.data.y[0]) == (1.23456, 30)
    plot.model.undo()
    assert plot.data.y[0] == 20 and not plot.model.can_undo


@pytest.mark.parametrize("adds_point", [False, True])
def test_drag_ends_when_cell_renumbers_points(adds_point):
    plot = slr.RegressionPlot(X, Y, **RANGES)
    pointer = Pointer(plot, "data/points", 2)
    pointer.send("move", 0, 1)
    plot.model.remove_point(0)
    if adds_point:
        plot.model.add_point(9, 9)
    pointer.send("release", 0, 9)
    assert plot.data.y.tolist() == [19, 35, 30, 47] + [9] * adds_point
    assert plot.model.gesture is None


def test_cell_edit_during_drag_is_kept_and_axes_wait_for_release():
    plot = slr.RegressionPlot(X, Y, step=1)
    frame, pointer = get_frame(plot), Pointer(plot, "data/points", 2)
    pointer.send("move", 0, 1)
    plot.model.move_point(0, y=500)
    assert get_frame(plot) == frame
    pointer.send("release", 0, 3)
    assert plot.data.y.tolist() == [500, 19, 37, 30, 47]
    assert get_frame(plot).y.high > 500


@pytest.mark.slow
def test_edits_from_another_thread_during_drag_raise_no_error():
    plot = slr.ResidualSquares(X, Y, step=1, **RANGES)
    pointer = Pointer(plot, "data/points", 2)
    thread = threading.Thread(target=lambda: [plot.model.move_point(0, y=y) for y in range(30)])
    thread.start()
    while thread.is_alive():
        pointer.send("move", 0, 1)
        pointer.send("move", 0, 2)
    pointer.send("release", 0, 3)
    assert plot.data.y.tolist() == [29, 19, 37, 30, 47] and plot.message == ""


def test_plot_created_during_drag_is_drawn_and_follows_release():
    plot = slr.RegressionPlot(X, Y, step=1, **RANGES)
    pointer = Pointer(plot, "data/points", 4)
    pointer.send("move", 0, -10)
    created = slr.ResidualSquares(plot.model)
    assert "image/png" in created._repr_mimebundle_() and created.message == ""
    assert get_layer(created, "data/points").y[4] == 37
    pointer.send("release", 0, -20)
    assert get_layer(created, "data/points").y[4] == 27


def test_off_screen_view_is_redrawn_at_release():
    plot = slr.RegressionPlot(X, Y, **RANGES)
    linked = slr.ResidualSquares(plot.model)
    drag_item(plot, "data/points", 4, 0, -20)
    assert get_layer(linked, "data/points").y[4] == 27


def test_unmount_during_drag_ends_gesture():
    plot = slr.RegressionPlot(X, Y, **RANGES)
    Pointer(plot, "data/points", 4).send("move", 0, -20)
    send_message(plot, "unmount")
    assert plot.model.gesture is None and plot.data.y[4] == 27


def test_arrow_key_moves_first_point_when_none_is_selected():
    plot = slr.RegressionPlot(X[::-1], Y[::-1], step=1, **RANGES)
    assert "Point 1: x 8, y 46" in press_key(plot, "arrowdown")["announcement"]
    assert plot.data.y[0] == 46


def test_first_arrow_key_moves_guess_instead_of_point():
    plot = slr.RegressionPlot(X, Y, guess=True, step=1, **RANGES)
    assert "Left handle of your line: height 31" in press_key(plot, "arrowup")["announcement"]
    assert plot.model.guess.slope == pytest.approx(-1 / 6) and plot.data.y.tolist() == Y.tolist()


def test_undo_and_redo_keys_announce_empty_history():
    plot = slr.RegressionPlot(X, Y)

    def get_first_sentences(*keys):
        return [press_key(plot, key)["announcement"].split(".")[0] for key in keys]

    assert get_first_sentences("z", "y") == ["Nothing to undo", "Nothing to redo"]
    plot.model.move_point(0, y=21)
    assert get_first_sentences("z", "z", "y") == ["Undone", "Nothing to undo", "Redone"]


def test_downsampling_is_deterministic_and_keeps_extreme_and_influential_points():
    rng = np.random.default_rng(1)
    x = rng.normal(size=50_000)
    y = x + rng.normal(size=x.size)
    plot = slr.RegressionPlot(x, y)
    indices = get_layer(plot, "data/points").drag_handler.points
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    leverage = 1 / x.size + (x - x.mean()) ** 2 / (x.size * x.var())
    most_influential = np.argsort(residuals**2 * leverage / (1 - leverage) ** 2)[-10:]
    assert {x.argmin(), x.argmax(), y.argmin(), y.argmax(), *most_influential} <= set(indices)
    assert len(indices) <= 1_000 and "all 50,000 points" in get_readout_text(plot)
    repeated = get_layer(slr.RegressionPlot(x, y), "data/points").drag_handler.points
    assert indices.tolist() == repeated.tolist()
