"""How far the picture trails the pointer, beside plain bqplot in the same run."""

import re
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from support.lab import READ_VERTICES_JS
from support.names import MODEL_WIDGETS
from support.servers import wait_until

from .rig import PLAIN_CELL, PLAIN_NAME, ROUND_TRIP, SETUP_CELL, start_rig, wait_for_idle
from .row import Row

GROUPS = ("lag", "circle", "large", "widgets")
RISE_PIXELS, RISE_SECONDS, CIRCLE_RADIUS, CIRCLE_COUNT = 200, 2.5, 60, 3
_KEYWORDS = {"Explorer": "", "ErrorSurface": "guess=False, **RANGES"}
_LINE_SELECTOR = (
    ':is([data-layer="data/line"], [data-layer="residual/line"], '
    '.plain .curve:has([style*="crimson"]))'
)
_DOTS_SELECTOR = ':is([data-layer$="/points"], .plain g:has(> .object_grp))'
# Each frame records the last line in the page, and the first equation.
_START_RECORDING_JS = f"""() => {{
  const recording = window.recording = {{moves: [], frames: [], controller: new AbortController()}};
  const {{signal}} = recording.controller;
  const recordMoves = (event) => {{
    for (const {{timeStamp, clientX, clientY}} of event.getCoalescedEvents())
      recording.moves.push([timeStamp, clientX, clientY]);
  }};
  addEventListener("pointermove", recordMoves, {{capture: true, signal}});
  const line = [...document.querySelectorAll('{_LINE_SELECTOR}')].at(-1).querySelector("path.line");
  recording.readFrame = () => [performance.now(), line.getAttribute("d"),
    document.querySelector(".slr-shell, .plain .equation")?.textContent ?? ""];
  const recordFrame = () => {{
    recording.frames.push(recording.readFrame());
    if (!signal.aborted) requestAnimationFrame(recordFrame);
  }};
  recordFrame();
}}"""


class RecordedFrame(NamedTuple):
    time: float
    line_path: str
    equation: str


def generate_rows(groups=GROUPS):
    generators = {
        "lag": _generate_lag_rows,
        "circle": _generate_circle_rows,
        "large": _generate_large_rows,
        "widgets": _generate_widget_rows,
    }
    with start_rig() as rig:
        for group in groups:
            yield from generators[group](rig)


def _create_cell(n, name="ResidualSquares"):
    return f"w = slr.{name}(*generate_points({n}), {_KEYWORDS.get(name, '**RANGES')}); w"


@cache
def _measure_ages(rig, *cells, round_trip=ROUND_TRIP, drag_count=3):
    return _repeat_gesture(rig, cells, round_trip, _drag_upwards, drag_count)


def _generate_lag_rows(rig):
    for n, round_trip, label, lag_target in (
        (20, ROUND_TRIP, "20 points", 1 / 10),
        (200, ROUND_TRIP, "200 points", 1 / 10),
        (20, 0, "20 points, no added delay", 1 / 4),
    ):
        cells = _create_cell(n), PLAIN_CELL.format(n=n)
        ours, peer = (_measure_ages(rig, cell, round_trip=round_trip) for cell in cells)
        yield Row(f"Lag, {label}", ours[0], PLAIN_NAME, peer[0], lag_target)
        yield Row(f"Age of the equation, {label}", ours[1], PLAIN_NAME, peer[1], 0.5)


def _generate_large_rows(rig):
    # With this many points, the equation has too few digits to identify the pointer's position.
    ours, peer = (
        _measure_ages(rig, it)[0] for it in (_create_cell(1_000), PLAIN_CELL.format(n=1_000))
    )
    yield Row("Lag, 1,000 points", ours, PLAIN_NAME, peer, 1 / 10)
    cell = "x, y = generate_points(10**6); x[:-1] /= 1000; slr.ResidualSquares(x, y, **RANGES)"
    ours, peer = (_measure_ages(rig, it)[0] for it in (cell, PLAIN_CELL.format(n=20)))
    yield Row("Lag, 1,000,000 points", ours, f"{PLAIN_NAME}, 20 points", peer, 1 / 2)


def _generate_circle_rows(rig):
    for n, generator in (
        (8, "generate_points"),
        (20, "generate_points"),
        (24, "generate_wide_points"),
    ):
        cells = [
            it.replace("generate_points", generator)
            for it in (_create_cell(n), PLAIN_CELL.format(n=n))
        ]
        ours, peer = (_repeat_gesture(rig, [it], ROUND_TRIP, _drag_in_circles) for it in cells)
        yield Row(f"Error in a circling drag, {n} points", ours, PLAIN_NAME, peer, 1 / 10, "px")


def _generate_widget_rows(rig):
    peer = _measure_ages(rig, PLAIN_CELL.format(n=20))[0]
    for name in (name for name in MODEL_WIDGETS if name != "ResidualSquares"):
        lag = _measure_ages(rig, _create_cell(20, name), drag_count=1)[0]
        yield Row(f"Lag in {name}, 20 points", lag, PLAIN_NAME, peer, 1 / 10)
        linked_cell = f"slr.{name}(w.model, {_KEYWORDS.get(name, '')})"
        lag = _measure_ages(rig, _create_cell(20), linked_cell, drag_count=1)[0]
        yield Row(f"Lag in a linked {name}, 20 points", lag, PLAIN_NAME, peer, 1 / 5)


def _repeat_gesture(rig, cells, round_trip, perform_gesture, drag_count=3):
    """Return the median of each result of `perform_gesture`, which drags the rightmost point."""
    results = []
    with rig.open_lab(round_trip, height=1000 * len(cells), width=1000) as lab:
        lab.open_notebook(
            lab.server.write_notebook("import slr_widgets as slr", SETUP_CELL, *cells)
        )
        for _ in range(drag_count):
            lab.run_all()
            lab.page.locator(".jp-CodeCell").nth(2).evaluate("cell => cell.scrollIntoView()")
            line_count = f"document.querySelectorAll('{_LINE_SELECTOR}').length"
            lab.page.wait_for_function(f"{line_count} >= {len(cells)}")
            results.append(perform_gesture(rig, lab, _get_stable_dots(lab)))
    return np.median(results, axis=0)


def _get_stable_dots(lab):
    """Return the positions of the dots, once the page has stopped changing."""
    script = f"({READ_VERTICES_JS})(document.querySelector('{_DOTS_SELECTOR}'))"
    read_dots = partial(lab.page.evaluate, script)

    def is_stable():
        dots = read_dots()
        wait_for_idle(lab)
        return dots and dots == read_dots()

    wait_until(is_stable)
    return np.array(read_dots())


def _record_drag(rig, lab, start, get_position, seconds):
    """Return the pointer's moves, the frame before them, the frames during them, and the last."""
    lab.page.mouse.move(*start)
    wait_for_idle(lab, delay=0)  # a hand rests briefly before it presses
    lab.page.mouse.down()
    lab.page.evaluate(_START_RECORDING_JS)
    rig.move_mouse(get_position, seconds)
    moves, frames = lab.page.evaluate(
        "recording.controller.abort(), [recording.moves, recording.frames]"
    )
    wait_for_idle(lab, delay=0)
    last = RecordedFrame(*lab.page.evaluate("recording.readFrame()"))
    lab.page.mouse.move(*get_position(seconds))
    lab.page.mouse.up()
    moves, frames = np.array(moves), [RecordedFrame(*frame) for frame in frames]
    return moves, frames[0], [it for it in frames if moves[0, 0] < it.time < moves[-1, 0]], last


def _drag_upwards(rig, lab, dots):
    """Return the median ages of the line and the equation. The slope is linear in the height."""
    x, y = dots[dots[:, 0].argmax()]
    area = lab.page.locator(".plotarea_events").first.bounding_box()
    rise = min(RISE_PIXELS, 0.7 * area["height"])
    moves, first, frames, last = _record_drag(
        rig, lab, (x, y), lambda t: (x, y - rise * t / RISE_SECONDS), RISE_SECONDS
    )

    def compute_median_age(read_slope):
        start, end = read_slope(first), read_slope(last)
        heights = [rise * (read_slope(frame) - start) / (end - start) for frame in frames]
        pointer_times = np.interp(heights, y - moves[:, 2], moves[:, 0])
        return np.median(np.array([frame.time for frame in frames]) - pointer_times) / 1000

    return compute_median_age(lambda it: _parse_line(it)[0]), compute_median_age(_parse_slope)


def _drag_in_circles(rig, lab, dots):
    """Return the 95th percentile of the distance from the line's ends to the true line's."""
    index = dots[:, 0].argmax()
    area = lab.page.locator(".plotarea_events").first.bounding_box()
    # The circle starts at its bottom or, if it would then leave the plot, at its right.
    phase = np.pi / 2 * (dots[index, 0] + CIRCLE_RADIUS > area["x"] + area["width"])

    def get_offset(t):
        return CIRCLE_RADIUS * np.array(
            [np.sin(2 * np.pi * t + phase), np.cos(2 * np.pi * t + phase)]
        )

    centre = dots[index] - get_offset(0)
    moves, _, frames, _ = _record_drag(
        rig, lab, dots[index], lambda t: centre + get_offset(t), CIRCLE_COUNT
    )
    errors = []
    for frame in frames:
        dots[index] = moves[np.searchsorted(moves[:, 0], frame.time) - 1, 1:]
        expected = np.polyfit(*(dots - (area["x"], area["y"])).T, 1)
        errors.append(np.abs(np.polyval(_parse_line(frame) - expected, [0, area["width"]])).max())
    return np.percentile(errors, 95)


def _parse_line(frame):
    """Return the slope and intercept, in pixels, of the line in `frame`."""
    numbers = np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", frame.line_path), dtype=float)
    return np.polyfit(numbers[::2], numbers[1::2], 1)


def _parse_slope(frame):
    match = re.search(r"([-+−]) (-?[\d.]+)x", frame.equation)
    return float(match[2]) * (1 if match[1] == "+" else -1) if match else np.nan
