"""The time from running a cell to its first paint. Each widget's name is a group."""

import numpy as np

from support.names import WIDGET_NAMES

from .rig import PLAIN_CELL, PLAIN_NAME, SETUP_CELL, create_widget_cell, start_rig, wait_for_idle
from .row import Row

GROUPS = WIDGET_NAMES
_TARGETS = {"RegressionPlot": 1.0, "ResidualSquares": 1.0}
_KERNEL_COUNT, _RERUN_COUNT = 3, 3
_MEASURE_FIRST_PAINT_JS = """async () => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.length - 1;
  const cell = notebook.activeCell.node;
  const previous = new Set(cell.querySelectorAll(".jupyter-widgets"));
  const hasMarks = (figure) => figure.querySelector(".object_grp[transform], path.line[d]");
  const isDrawn = () => {
    const root = cell.querySelector(".slr-widget, .plain");
    const figures = [...(root?.querySelectorAll(".bqplot.figure") ?? [])];
    const hasPlot = root?.querySelector(".slr-canvas") || root?.matches(".plain");
    const text = root?.querySelector(".slr-shell, .equation")?.textContent;
    return text && !previous.has(root) && (!hasPlot || (figures.length && figures.every(hasMarks)));
  };
  const start = performance.now();
  jupyterapp.commands.execute("notebook:run-cell");
  do await new Promise(requestAnimationFrame);
  while (!isDrawn() && performance.now() - start < 60_000);
  if (!isDrawn()) throw new Error("The widget was not drawn within 60 s.");
  return (performance.now() - start) / 1000;
}"""


def generate_rows(groups=GROUPS):
    cells = {PLAIN_NAME: PLAIN_CELL.format(n=20)} | {it: create_widget_cell(it) for it in groups}
    times = {name: [] for name in cells}
    with start_rig() as rig:
        for _ in range(_KERNEL_COUNT):  # interleaved, so that a slow period affects all alike
            for name, cell in cells.items():
                times[name].append(_measure_runs(rig, cell))
    for name in groups:
        for label, runs in (("in a new kernel", np.s_[:, 0]), ("again", np.s_[:, 1:])):
            ours, peer = (np.median(np.array(times[it])[runs]) for it in (name, PLAIN_NAME))
            target = _TARGETS.get(name, 1.25)
            yield Row(f"First paint of {name}, {label}", ours, PLAIN_NAME, peer, target)


def _measure_runs(rig, cell):
    """Return the time with nothing loaded in the kernel or the page, and then of each re-run."""
    times = []
    with rig.open_lab() as lab:
        lab.open_notebook(lab.server.write_notebook(cell))
        lab.start_execution(SETUP_CELL)
        for _ in range(1 + _RERUN_COUNT):
            wait_for_idle(lab)
            times.append(lab.page.evaluate(_MEASURE_FIRST_PAINT_JS))
    return times
