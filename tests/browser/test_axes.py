"""Tick labels match the positions of the dots after any change of the limits."""

import numpy as np
import pytest

_READ_TICKS_JS = """(figure) => [...figure.querySelectorAll(".axis")].map((axis) =>
  [...axis.querySelectorAll(".tick")].map((tick) =>
    [tick.textContent, tick.getScreenCTM().e, tick.getScreenCTM().f]))"""
# Within a group, changes follow each other faster than the page draws. Ten times the data keeps
# the ticks where they are, and changes only their labels.
SCALE_FACTORS = [(1.3,), (1.7,), (0.5, 1.2), (70,), (13, 7, 7_000), (1, 10, 100), (200, 300, 30)]


def read_values_from_axes(widget):
    dots = np.array(widget.get_vertices("data/points"))
    for i, ticks in enumerate(widget.root.locator(".bqplot.figure").evaluate(_READ_TICKS_JS)):
        values = [float(label.replace(",", "").replace("−", "-")) for label, *_ in ticks]
        yield np.polyval(np.polyfit([at[i] for _, *at in ticks], values, 1), dots[:, i])


@pytest.mark.parametrize("is_reversed", [False, True])
def test_ticks_are_relabelled_when_limits_change(lab, is_reversed):
    x, y = np.array([1, 2, 4, 5, 8]), np.array([20, 19, 34, 30, 47])
    lab.run_cells(
        # ipywidgets sends changed traits in the order of a set, which differs between kernels.
        "from ipywidgets import Widget; get_state = Widget.get_state\n"
        "Widget.get_state = lambda *args, **kwargs: "
        f"dict(sorted(get_state(*args, **kwargs).items(), reverse={is_reversed}))",
        f"import numpy as np; x, y = np.array({[x.tolist(), y.tolist()]})",
        "w = slr.RegressionPlot(x, y); w",
    )
    widget = lab.get_widget().wait_until_drawn()
    for group in SCALE_FACTORS:
        lab.evaluate_python(
            f"[setattr(w.model, 'data', slr.Dataset(k * x, k * y)) for k in {group}]"
        )
        widget.wait_until_idle()
        for actual, expected in zip(
            read_values_from_axes(widget.wait_until_drawn()), (x, y), strict=True
        ):
            assert actual / group[-1] == pytest.approx(expected, abs=0.01 * expected.max()), group
