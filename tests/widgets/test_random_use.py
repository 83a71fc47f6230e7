"""Controls, keys and drags in any order: nothing fails, and what is drawn is never out of date."""

import re
from random import Random

import numpy as np
import pytest

import slr_widgets as slr
from slr_widgets.canvas.interaction.keyboard import KEYS
from slr_widgets.widgets.base.controls import Button, Checkbox, Select, TextInput
from support.controls import get_controls, get_markup, iterate_children
from support.gestures import Pointer, press_key, send_message
from support.names import MODEL_WIDGETS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

STEPS = 40
SEEDED = ("CorrelationPlot", "ResidualPlot", "ResamplingLab", "SamplingLab")
DATA = [
    ([1, 2, 4, 5, 8], [20, 19, 34, 30, 47]),
    ([-2, 0, 0], [0, 3, -1]),
    (np.array(["2020-01-01", "2020-03-01", "2021-01-01", "2021-02-01"], "M8[D]"), [4, 1, 9, 7]),
]


def operate_random_control(widget, random):
    handles = [it for it in get_controls(widget).values() if not isinstance(it.control, TextInput)]
    handle = random.choice([it for it in handles if not it.disabled])
    if isinstance(handle.control, Button):
        handle.click()
    elif isinstance(handle.control, Checkbox):
        handle.value = not handle.value
    elif isinstance(handle.control, Select):
        handle.value = random.choice(list(handle.options.values()))
    else:
        handle.value = type(handle.step)(random.uniform(handle.minimum, handle.maximum))


def perform_random_gesture(plot, random):
    name, panel = random.choice(list(plot.canvas.renderer.panels.items()))
    draggable = [layer for layer in panel.layers.values() if layer.drag_handler and layer.x.size]
    gesture = random.choice(
        ["key", "add", "remove", "drag", "drag"] if draggable else ["key", "add"]
    )
    if gesture == "key":
        press_key(plot, random.choice(KEYS), shift=random.random() < 0.3)
    elif gesture == "add":
        send_message(plot, "click", panel=name, position=[random.random(), random.random()])
    else:
        layer = random.choice(draggable)
        pointer = Pointer(plot, f"{name}/{layer.name}", random.randrange(layer.x.size))
        if gesture == "remove":
            send_message(plot, "remove", **pointer.fields)
            return
        spans = np.array([panel.frame.x.span, panel.frame.y.span])
        for event in ("move", "release"):
            pull = [random.random() - fraction for fraction in pointer.fields["position"]]
            pointer.send(event, *(pull * spans))


def assert_up_to_date(plot):
    renderer = plot.canvas.renderer
    for name, layers in renderer.build_scene(plot.model.state).items():
        for layer in layers:
            drawn = renderer.panels[name].layers[layer.name]
            np.testing.assert_array_equal([drawn.x, drawn.y], [layer.x, layer.y], layer.name)
    data = plot.data
    if plot.fit:
        slope = np.polyfit(data.x - data.x.mean(), data.y, 1)[0]
        assert plot.fit.slope == pytest.approx(slope, rel=1e-6, abs=1e-9)


def find_plots(*widgets):
    return [it for widget in widgets for it in iterate_children(widget) if hasattr(it, "canvas")]


@pytest.mark.parametrize("seed", range(len(DATA)))
@pytest.mark.parametrize("name", [*MODEL_WIDGETS, "SamplingLab"])
@pytest.mark.slow
def test_random_actions_keep_scene_consistent(name, seed):
    random = Random(f"{name} {seed}")
    data = () if name == "SamplingLab" else DATA[seed % len(DATA)]
    widget = getattr(slr, name)(*data, **({"seed": seed} if name in SEEDED else {}))
    linked = slr.ResidualSquares(widget.model)
    for _ in range(STEPS):
        if random.random() < 0.5:
            operate_random_control(widget, random)
        else:
            perform_random_gesture(random.choice(find_plots(widget, widget, linked)), random)
        for plot in find_plots(widget, linked):
            assert_up_to_date(plot)
        assert not re.search(r"(?i)\b(nan|inf)\b", get_markup(widget))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", [*MODEL_WIDGETS, "SamplingLab"])
def test_random_actions_are_restored_after_restart(open_notebook, name, seed):
    def describe_work(widget):
        return widget.data.x.tolist(), widget.data.y.tolist(), widget.get_settings()

    random, record_count = Random(f"{name} {seed}"), 0
    notebook = open_notebook(f"widget = slr.{name}({'seed=1' if name in SEEDED else ''})")
    for _ in range(3):
        widget = notebook["widget"]
        for _ in range(4):
            operate_random_control(widget, random)
            if plots := find_plots(widget):
                perform_random_gesture(random.choice(plots), random)
        record_count += len(notebook.records)
        assert describe_work(notebook.reopen()["widget"]) == describe_work(widget)
        assert "set aside" not in notebook["widget"].message
    assert record_count
