"""The time from operating each control to the repaint. Each widget's name is a group."""

from collections import defaultdict

import numpy as np

from support.names import WIDGET_NAMES

from .rig import ROUND_TRIP, SETUP_CELL, create_widget_cell, start_rig, wait_for_idle
from .row import Row

GROUPS = WIDGET_NAMES
_RUN_COUNT = 3
# The repaint is the frame after the last change. The page has reduced motion, so that the length
# of an animation does not count.
_START_TIMER_JS = """(root) => {
  window.timer?.observer.disconnect();
  const timer = window.timer = {};
  for (const type of ["pointerup", "change"])
    root.addEventListener(type, (event) => (timer.start ??= event.timeStamp), {capture: true});
  const recordEnd = () => requestAnimationFrame(() => (timer.end = performance.now()));
  timer.observer = new MutationObserver(recordEnd);
  timer.observer.observe(root, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["d", "transform"]});
}"""
_CONTROL_SELECTOR = (
    ":is(button, input[type=checkbox], select):visible:not(:disabled, [aria-disabled])"
)
_GET_LABEL_JS = "it => it.ariaLabel ?? (it.labels[0] ?? it).innerText.trim().split('\\n')[0]"
_BROWSER_CONTROLS = ("Upload", "Paste", "Full screen", "Download")  # they open a dialog or a file


def generate_rows(groups=GROUPS):
    with start_rig() as rig:
        for name in groups:
            if times := measure_controls(rig, name):
                slowest = max(times, key=times.get)
                measure = f"{name}: slowest of {len(times)} controls ({slowest})"
                yield Row(measure, times[slowest], "round trip + 60 ms", ROUND_TRIP + 0.06, 1)


def measure_controls(rig, name):
    """Return the median time of each control of the widget `name`, by label."""
    times = defaultdict(list)
    with rig.open_lab(height=1600, reduced_motion="reduce") as lab:
        for run_index in range(_RUN_COUNT):
            lab.run_cells(SETUP_CELL, create_widget_cell(name)) if run_index == 0 else lab.run_all()
            wait_for_idle(lab)
            widget = lab.get_widget().wait_until_drawn()
            if widget.canvas.count():
                widget.canvas.press("ArrowUp")  # so that there is something to undo
            wait_for_idle(lab)
            for label, control in _iterate_controls(widget):
                widget.root.evaluate(_START_TIMER_JS)
                if control.evaluate("it => it.matches('select')"):
                    index = control.evaluate("it => (it.selectedIndex + 1) % it.length")
                    control.select_option(index=index)
                else:
                    control.click()
                wait_for_idle(lab, delay=0)
                if (seconds := lab.page.evaluate("(timer.end - timer.start) / 1000")) > 0:
                    times[label].append(seconds)
    return {label: np.median(seconds) for label, seconds in times.items()}


def _iterate_controls(widget):
    """Yield each label and its control once. Operating one can add or remove others."""
    used_labels = set()
    while True:
        for control in widget.root.locator(_CONTROL_SELECTOR).all():
            label = control.evaluate(_GET_LABEL_JS)
            if label not in used_labels and not label.startswith(_BROWSER_CONTROLS):
                used_labels.add(label)
                yield label, control
                break
        else:
            return
