"""A widget that its cell has replaced is freed, unless something still shows or uses it."""

from support.servers import wait_until

from .test_dragging import measure_line_error
from .test_trouble import PLOT, drag_point_down

SETUP = "import gc, ipywidgets, weakref; references, kept = [], []"
MODEL_COUNT = "len(ipywidgets.widgets.widget._instances)"
ALIVE_COUNT = "(gc.collect(), sum(it() is not None for it in references))[1]"


def run_cell(lab, index, source=None):
    editor = lab.page.locator(".jp-Cell .cm-content").nth(index)
    editor.click() if source is None else editor.fill(source)
    lab.execute_command("notebook:run-cell")


def test_reruns_free_replaced_widgets_and_their_models(lab):
    cells = [
        "first = slr.RegressionPlot()",
        "w = slr.SideBySide(slr.ResidualSquares(first.model), slr.ResidualPlot(first.model))\n"
        "references += map(weakref.ref, w.plots[:1]); w",
        "w = slr.Explorer(); references.append(weakref.ref(w.model)); w",
    ]
    lab.run_cells(SETUP, *cells).get_widget(1).wait_until_drawn()
    model_count = lab.evaluate_python(MODEL_COUNT)
    for _ in range(4):
        for index in (3, 4):
            run_cell(lab, index)
    lab.get_widget(1).wait_until_drawn()
    run_cell(lab, 0)
    wait_until(
        lambda: lab.evaluate_python(MODEL_COUNT) == model_count, "the replaced models to close"
    )
    assert lab.evaluate_python("len(references)") == 10
    assert (
        lab.evaluate_python(ALIVE_COUNT) <= 3
    )  # IPython's _, __ and ___ hold the last three results


def test_replaced_widget_stays_open_in_other_cell_and_reopens_when_displayed(lab):
    lab.run_cells(SETUP, PLOT, "kept.append(w); w").get_widget(1).wait_until_drawn()
    run_cell(lab, 2, "marker = slr.RegressionPlot()")
    run_cell(lab, 2, "replaced, marker = marker, None")
    wait_until(
        lambda: lab.evaluate_python("replaced.comm is None"), "the undisplayed widget to close"
    )
    drag_point_down(lab.get_widget().wait_until_drawn(), 4, 20)
    assert lab.evaluate_python("w.data.y[4]") == 27

    run_cell(lab, 3, "pass")
    wait_until(lambda: lab.evaluate_python("w.comm is None"), "the widget to be released")
    lab.evaluate_python("w.model.move_point(0, y=5)")
    run_cell(lab, 3, "ipywidgets.HBox(kept)")
    widget = lab.get_widget().wait_until_drawn()
    drag_point_down(widget, 2, 4)
    assert lab.evaluate_python("w.data.y") == [5, 19, 30, 30, 27]
    assert measure_line_error(widget) < 1
