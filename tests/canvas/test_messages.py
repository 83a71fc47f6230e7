"""The models that a canvas opens, and the messages that it sends."""

import contextvars
from dataclasses import replace

import comm
import numpy as np
import pytest

import slr_widgets as slr
from slr_widgets.canvas.live.batching import batch_updates
from slr_widgets.canvas.transition import Tween
from support.gestures import get_layer, send_message

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
RANGES = {"x_range": (0, 10), "y_range": (0, 50)}


@pytest.fixture
def messages(monkeypatch):
    """The (type, data, buffers) of every comm message."""
    published = []

    def record_message(_, message_type, data=None, buffers=None, **__):
        published.append((message_type, data, buffers))

    monkeypatch.setattr(comm.DummyComm, "publish_msg", record_message)
    return published


def mount_plot(plot):
    plot.canvas.handle_request({"type": "mount", "pageId": "page", "requestId": 1})
    return plot


def test_construction_opens_few_models_and_sends_no_update_or_repeated_script(messages):
    slr.RegressionPlot(X, Y)
    messages.clear()
    slr.RegressionPlot(X, Y)
    assert {message_type for message_type, *_ in messages} == {"comm_open"}
    assert len(messages) <= 14
    assert len(repr(messages)) < 25_000


def test_asset_request_returns_script_and_stylesheet(messages):
    frontend = slr.RegressionPlot(X, Y).canvas.frontend
    request = {"method": "custom", "content": {"assetRequest": True}}
    frontend.comm.handle_msg({"content": {"data": request}, "buffers": []})
    assets = messages[-1][1]["content"]["assets"]
    assert list(assets) == frontend.get_state()["_asset_ids"]
    script, stylesheet = assets.values()
    assert "function paintLayer" in script and 'from "./' not in script
    assert ".slr-canvas" in stylesheet


def test_edit_of_mounted_error_surface_sends_at_most_two_messages(messages):
    plot = mount_plot(slr.ErrorSurface(X, Y))
    messages.clear()
    plot.model.move_point(0, y=25)
    assert len(messages) <= 2
    assert len(messages[0][1]["content"]["updates"]) > 5


def test_drag_sends_readout_before_it_computes_patches(messages, monkeypatch):
    plot, sent_before_patches = mount_plot(slr.RegressionPlot(X, Y, **RANGES)), []

    def record_messages(*_):
        sent_before_patches.extend(messages)
        return []

    monkeypatch.setattr("slr_widgets.canvas.live.controller.compute_patches", record_messages)
    target = {"panel": "data", "layer": "points", "position": [0.4, 0.68]}
    drag = {"dragId": "drag", "offset": [0, -0.4], "viewIds": [plot.canvas.renderer.view_id]}
    plot.canvas.handle_request({"type": "move", "pageId": "page", "requestId": 2} | target | drag)
    assert "ŷ = 10 + 4x" in repr(sent_before_patches)  # x = 4 is the mean, so only ȳ changes


def test_callback_scheduled_during_batch_sends_its_own_updates(messages):
    plot = slr.RegressionPlot(X, Y)
    with batch_updates(plot.canvas.frontend):
        context = contextvars.copy_context()  # as asyncio's call_later does
    messages.clear()
    context.run(plot.model.move_point, 0, y=25)
    assert messages


def test_empty_layer_gets_mark_when_it_gains_vertices():
    plot = slr.RegressionPlot(X, Y)
    panel = plot.canvas.renderer.panels["data"]
    assert "selected" not in panel.marks
    plot.model.selected = 1
    assert panel.figure.marks[-1] is panel.marks["selected"]


def test_transition_precedes_update_and_later_edit_ends_it(messages):
    plot = mount_plot(slr.RegressionPlot(X, Y, **RANGES))
    start = replace(get_layer(plot, "data/points"), y=np.zeros(5))
    plot.canvas.queue_transition([Tween("data", start, delay_ms=100)])
    for y, expected_timing in ((25, (100, 450)), (30, (0, 0))):
        messages.clear()
        plot.model.move_point(0, y=y)
        _, data, buffers = messages[0]
        (tween,) = data["content"]["tweens"]
        assert (tween["delayMs"], tween["durationMs"]) == expected_timing
        start_y, end_y = (np.frombuffer(buffer, np.float32)[5] for buffer in buffers)
        assert (start_y, end_y) == pytest.approx((0, y / 50))


@pytest.mark.slow
def test_unmounted_plot_closes_its_figures_and_still_exports_current_state():
    plot = slr.RegressionPlot(X, Y, **RANGES)
    send_message(plot, "mount")
    send_message(plot, "unmount")
    send_message(slr.RegressionPlot(X, Y), "mount")
    assert not plot.canvas.renderer.panels
    plot.model.move_point(4, y=27)
    assert plot.render_figure() == slr.RegressionPlot(plot.data, **RANGES).render_figure()


def test_redisplayed_plot_keeps_its_figures():
    plot = slr.RegressionPlot(X, Y, **RANGES)
    figure = plot.canvas.renderer.panels["data"].figure
    send_message(plot, "mount")
    send_message(plot, "unmount")
    plot._repr_mimebundle_()
    send_message(slr.RegressionPlot(X, Y), "mount")
    assert figure in plot.canvas.children and figure.comm is not None
