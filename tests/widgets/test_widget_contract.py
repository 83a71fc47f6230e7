"""Behaviour that all widgets share."""

import inspect
import re
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import slr_widgets as slr
from slr_widgets.widgets.base.controls import Button, Checkbox, Select
from support.controls import get_controls, get_markup
from support.gestures import Pointer, press_key, send_message
from support.names import MODEL_WIDGETS, WIDGET_NAMES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])
PLOTS = [name for name in MODEL_WIDGETS if name not in ("ByHand", "Explorer")]
LABEL = "<b>cost</b> in $ per $100"
EDGE_CASES = {
    "no points": ([], []),
    "one point": ([1], [2]),
    "two points": ([1, 2], [2, 5]),
    "one x": ([0.1] * 3, [1, 2, 3]),
    "one y": ([1, 2, 3], [0.1] * 3),
    "coincident points": ([0, 0, 0], [0, 0, 0]),
    "a perfect fit": ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9]),
    "leverage 1": ([8, 8, 8, 19], [5, 6, 8, 12]),
    "a missing value": ([1, 2, 3, None], [2, 1, 4, 3]),
    "dates": (np.datetime64("2020-01-01") + 100 * X.astype("m8[D]"), Y),
    "a large offset": (X + 1.7e9, Y),
    "tiny x": (X * 1e-170, Y),
    "huge x": (X * 1e170, Y),
    "huge y": (X, Y * 1e170),
    "many points": (np.arange(5_000), np.sin(np.arange(5_000))),
}


def parametrize_names(names):
    return pytest.mark.parametrize("name", names)


def create_widget(name):
    if name == "Question":
        return slr.Question("What is 6 × 7?", answer=42)
    return slr.SamplingLab() if name == "SamplingLab" else getattr(slr, name)(X, Y)


def operate_all_controls(widget):
    for label in list(get_controls(widget)):
        handle = get_controls(widget).get(label)
        if handle is None or handle.disabled:
            continue
        if isinstance(handle.control, Button):
            handle.click()
        elif isinstance(handle.control, Checkbox):
            handle.value = not handle.value
        elif isinstance(handle.control, Select):
            for value in [*handle.options.values(), handle.value]:
                handle.value = value
                yield
        yield


def drag_all_layers(widget):
    for panel_name, panel in list(widget.canvas.renderer.panels.items()):
        for layer in list(panel.layers.values()):
            if layer.drag_handler and layer.x.size:
                pointer = Pointer(widget, f"{panel_name}/{layer.name}")
                right, up = 0.05 * panel.frame.x.span, -0.1 * panel.frame.y.span
                yield pointer.send("hover")
                yield pointer.send("move", right, up)
                yield pointer.send("release", right, up)


@parametrize_names(MODEL_WIDGETS)
@pytest.mark.parametrize("case", EDGE_CASES)
@pytest.mark.slow
def test_edge_case_data_renders_and_accepts_input(name, case):
    widget = getattr(slr, name)(*EDGE_CASES[case])
    if widget.fit is None:
        assert widget.model.state.no_line_reason in get_markup(widget)
    if widget.data.dropped:
        assert re.search("left out|missing", get_markup(widget))
    assert not re.search(r"\b(nan|inf)\b", get_markup(widget) + repr(widget), re.IGNORECASE)
    if name in PLOTS:
        for _, buffers in drag_all_layers(widget):
            for numbers in buffers or ():
                assert not np.isinf(np.frombuffer(numbers, np.float32)).any()
        for key in ("n", "arrowup", "h", "arrowleft", "a", "delete"):
            assert press_key(widget, key)["announcement"]
    if name != "Explorer":  # its menus load other data
        widget.model.reset()
        for _ in operate_all_controls(widget):
            assert not re.search(r"\b(nan|inf)\b", get_markup(widget), re.IGNORECASE)


@parametrize_names(MODEL_WIDGETS)
def test_edit_restores_undefined_line(name):
    widget = getattr(slr, name)([3, 3, 3], [1, 2, 4])
    reason = widget.model.state.no_line_reason
    widget.model.move_point(2, x=5)
    assert widget.fit.slope == pytest.approx(1.25, rel=1e-14)
    assert reason not in get_markup(widget)


@parametrize_names(MODEL_WIDGETS)
@pytest.mark.slow
def test_labels_are_escaped(name):
    texts = dict.fromkeys(("x_label", "y_label", "x_unit", "y_unit", "source"), LABEL)
    widget = getattr(slr, name)(slr.Dataset(X, Y, names=[LABEL] * 5, groups=[LABEL] * 5, **texts))
    widget.model.selected = 2
    for _ in [None] if name == "Explorer" else operate_all_controls(widget):
        assert "<b>cost" not in get_markup(widget)
    assert "<b>cost" not in widget._repr_mimebundle_().get("text/html", "")


@parametrize_names(MODEL_WIDGETS)
@pytest.mark.slow
def test_data_forms_are_accepted_and_not_mutated(name):
    widget_class, x, y = getattr(slr, name), X.copy(), Y.copy()
    model = slr.RegressionModel(x, y)
    widgets = [
        widget_class(x, y),
        widget_class("a", "b", data={"a": x, "b": y}),
        widget_class(model.data),
        widget_class(model),
    ]
    widgets[:0] = [
        widget_class(x=x, y=y),
        widget_class(pd.DataFrame({"a": x, "b": y}), x="a", y="b"),
    ]
    assert [widget.fit.slope for widget in widgets] == [4] * 6
    assert widgets[-1].model is model
    for widget in widgets:
        widget.model.move_point(0, x=0, y=0)
    assert (x.tolist(), y.tolist()) == (X.tolist(), Y.tolist())
    assert widget_class().data.n > 2


@parametrize_names(MODEL_WIDGETS)
def test_repr_is_short_and_reflects_data(name):
    plain, doubled = (repr(getattr(slr, name)(X, y)) for y in (Y, 2 * Y))
    assert plain.startswith(f"{name}(") and len(plain) <= 110
    assert plain != doubled
    assert plain == repr(getattr(slr, name)(X, Y))


@parametrize_names(WIDGET_NAMES)
@pytest.mark.slow
def test_close_frees_every_model(name):
    before = set(open_widgets)
    widget = create_widget(name)
    list(operate_all_controls(widget))
    widget.close()
    widget.close()
    assert [type(open_widgets[key]) for key in set(open_widgets) - before] == []


@parametrize_names(MODEL_WIDGETS)
def test_close_unobserves_model(name):
    model = slr.RegressionModel(X, Y)
    before = set(open_widgets)
    getattr(slr, name)(model).close()
    model.move_point(0, y=0)
    assert set(open_widgets) == before
    assert not model._trait_notifiers.get("state", {}).get("change")


@parametrize_names(
    [name for name in WIDGET_NAMES if name != "Question"]
)  # Exercise validates its keywords
def test_keywords_are_named_and_documented(name):
    widget_class = getattr(slr, name)
    for keyword in inspect.signature(widget_class).parameters.values():
        assert keyword.kind != keyword.VAR_KEYWORD, "ipywidgets only warns of a misspelt keyword"
        assert keyword.name == "args" or re.search(rf"\b{keyword.name}\b", widget_class.__doc__), (
            keyword.name
        )


@parametrize_names(PLOTS)
@pytest.mark.parametrize(
    "keywords", [{"show": ["colour"]}, {"x_range": (3, 1)}, {"y_range": 5}, {"step": 0}]
)
def test_invalid_keyword_raises_and_opens_no_model(name, keywords):
    before = set(open_widgets)
    with pytest.raises(slr.DataError, match=next(iter(keywords))):
        getattr(slr, name)(X, Y, **keywords)
    assert set(open_widgets) == before


@parametrize_names(PLOTS)
def test_locked_points_cannot_be_changed(name):
    widget = getattr(slr, name)(X, Y, editable=False, show=[])
    widget.show = list(widget.PARTS)
    list(drag_all_layers(widget))
    for key in ("n", "arrowup", "a", "delete"):
        press_key(widget, key)
    send_message(
        widget, "click", panel=next(iter(widget.canvas.renderer.panels)), position=[0.5, 0.5]
    )
    assert (widget.data.x.tolist(), widget.data.y.tolist()) == (X.tolist(), Y.tolist())


@parametrize_names([name for name in WIDGET_NAMES if name not in ("Question", "ByHand")])
@pytest.mark.slow
def test_figures_are_saved_and_stored(name, tmp_path):
    widget = create_widget(name)
    for suffix in ("png", "svg", "pdf"):
        widget.save_figure(tmp_path / f"figure.{suffix}")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")
    assert widget._repr_mimebundle_()["image/png"]


@parametrize_names(MODEL_WIDGETS)
@pytest.mark.parametrize("y", [[2, 1, 5], [0.3, 0.6, 0.36]], ids=["no intercept", "no slope"])
@pytest.mark.slow
def test_roundoff_is_displayed_as_zero(name, y):
    widget = getattr(slr, name)(slr.Dataset([1, 2, 4], y, groups=["a"] * 3))
    assert not re.findall(r".{30}\de−\d\d", get_markup(widget) + repr(widget))


@pytest.mark.slow
def test_script_with_open_widgets_exits_cleanly():
    script = (
        f"import slr_widgets as slr; widgets = [getattr(slr, name)() for name in {MODEL_WIDGETS}]"
    )
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
