"""The kernel's memory and the page's heap after long use."""

import numpy as np

from .rig import start_rig, wait_for_idle
from .row import Row

GROUPS = ("reruns", "large", "dragging")
RESIDENT_MEGABYTES = "__import__('psutil').Process().memory_info().rss / 1e6"
_CELL = "w = slr.ResidualSquares(slr.datasets.cars()); w"
_LARGE_CELL = "import numpy as np; slr.RegressionPlot(*np.random.default_rng().random((2, 10**6)))"


def generate_rows(groups=GROUPS):
    with start_rig() as rig:
        scenarios = {
            "reruns": ("runs of one cell", _CELL, _run_cells, 10, 200, 1.5),
            "large": ("runs of a cell with a million points", _LARGE_CELL, _run_cells, 10, 20, 1.5),
            "dragging": (
                "minutes of dragging",
                _CELL,
                lambda it: _drag_point(rig, it),
                1,
                10,
                None,
            ),
        }
        for label, cell, action, early_count, late_count, target in map(scenarios.get, groups):
            with rig.open_lab(0) as lab:
                lab.run_cells(cell)
                early = _measure_memory(lab, action, early_count)
                late = _measure_memory(lab, action, late_count - early_count)
            for name, after, before in zip(
                ("Kernel memory", "Page heap"), late, early, strict=True
            ):
                measure = f"{name} after {late_count} {label}"
                yield Row(measure, after, f"after {early_count}", before, target, "MB")


def _measure_memory(lab, action, count):
    """Return the kernel's resident size and the page's heap, after `count` calls of `action`."""
    for _ in range(count):
        action(lab)
    wait_for_idle(lab)
    assert not lab.errors, lab.errors
    devtools = lab.context.new_cdp_session(lab.page)
    devtools.send("HeapProfiler.collectGarbage")
    return lab.evaluate_python(RESIDENT_MEGABYTES), devtools.send("Runtime.getHeapUsage")[
        "usedSize"
    ] / 1e6


def _run_cells(lab):
    lab.run_all().get_widget().wait_until_drawn()


def _drag_point(rig, lab):
    """Drag for one minute, in six gestures."""
    for _ in range(6):
        widget = lab.get_widget().wait_until_drawn()
        start = np.array(max(widget.get_vertices("data/points")))
        widget.drag_mouse(start, 0, 0, release=False)
        rig.move_mouse(
            lambda t, start=start: (
                start + 40 * np.array([np.cos(np.pi * t) - 1, np.sin(np.pi * t)])
            ),
            10,
        )
        widget.mouse.up()
        widget.wait_until_idle()
