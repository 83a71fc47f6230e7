"""The text of `ErrorSurface`."""

from math import inf, isfinite, nan

from slr_widgets.canvas.readout import Readout
from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.stats.gradient_descent import DescentPath
from slr_widgets.stats.line import Line
from slr_widgets.stats.sse_surface import Coordinate, SseSurface

HINT = "Drag the round marker, or the diamonds on your line: each moves the other."
DESCENT_HINT = "Take some steps, then slide the learning rate. Drag the marker to start elsewhere."
AT_MINIMUM = "Both tangents are flat, so no step leads down. This is the least-squares line."
SOLVED = "Only one line makes both tangents flat. The least-squares formula gives it."
RESIDUAL_DEFINITION = "Each e is a residual from your line, observed − predicted."
_OVERFLOW = "Some sums are too large or too small to hold. Change the units of x or y."


def get_height_name(pivot: float) -> str:
    return "height" if pivot else "intercept"


def get_weighted_sum_name(pivot: float) -> str:
    return "Σ(x − c)e" if pivot else "Σxe"


def format_scaled_sum(value: float, scale: float, digits: int = 5) -> str:
    """Format a sum of squares that is in units of `scale` squared."""
    factor = "" if scale == 1 or value == 0 else f" × ({format_number(scale)})²"
    return format_number(value, digits) + factor


def describe_coordinate_step(
    surface: SseSurface, coordinate: Coordinate, before: Line, after: Line
) -> str:
    names = [get_height_name(surface.pivot), "slope"]
    changed, fixed = names if coordinate == "height" else names[::-1]
    decrease = max(surface.compute_line_sse(before) - surface.compute_line_sse(after), 0)
    is_at_minimum = surface.take_coordinate_step(after) is None
    return (
        f"The {fixed} was held, and the {changed} moved until its tangent was flat. "
        f"SSE fell by {format_scaled_sum(decrease, surface.scale, 3)}. "
        + (AT_MINIMUM if is_at_minimum else f"But the {fixed}'s tangent is not flat: step again.")
    )


def add_derivatives(readout: Readout, surface: SseSurface, guess: Line) -> None:
    pivot = surface.pivot
    names = f"{get_height_name(pivot)}: −2Σe", f"slope: −2{get_weighted_sum_name(pivot)}"
    gradient = surface.compute_gradient(*surface.get_coordinates(guess))
    readout.table = [("", "tangent's slope", "downhill")]
    for name, scaled_value in zip(names, gradient, strict=True):
        advice = "leave it" if scaled_value == 0 else "lower it" if scaled_value > 0 else "raise it"
        value = scaled_value * surface.scale * surface.scale
        if scaled_value and not 0 < abs(value) < inf:
            value = nan
            readout.notes.append(_OVERFLOW)
        readout.table.append((name, format_number(value), advice))


def add_normal_equations(readout: Readout, surface: SseSurface, colours: list[str]) -> None:
    rows = surface.compute_normal_equations()
    if not (rows[1][1] and all(map(isfinite, rows[1]))):
        readout.notes.append(_OVERFLOW)
        return
    captions = "Σe = 0", f"{get_weighted_sum_name(surface.pivot)} = 0"
    texts = (
        f"{format_number(p, 7)} × {get_height_name(surface.pivot)} {'−' if q < 0 else '+'} "
        f"{format_number(abs(q), 7)} × slope = {format_number(r, 7)}"
        for p, q, r in rows
    )
    readout.equations += zip(colours, captions, texts, strict=True)


def describe_pivot(surface: SseSurface, data: Dataset) -> str:
    if surface.pivot:
        return (
            f"In place of the intercept, the bowl uses each line's height at {data.x_label} = "
            f"{data.format_x(surface.pivot)} (call it c), in the middle of the data. There a "
            "change of slope barely changes the best height, so the bowl is round."
        )
    if surface.is_ill_conditioned:
        return (
            "The data is far from x = 0, so the slightest tilt needs a very different intercept, "
            'and the bowl is a sliver. Tick "Centre x" to open it out.'
        )
    return ""


def get_weight_names(path: DescentPath) -> tuple[str, str]:
    """Return the names of w₀ and w₁."""
    slope_name = "slope × SD of x" if path.x_scaling == "standardised" else "slope"
    return "height at mean x" if path.x_scaling else "intercept", slope_name


def add_gradient_table(readout: Readout, path: DescentPath) -> None:
    height, slope = float(path.heights[-1]), float(path.slopes[-1])
    weights, gradient = (height, slope * path.x_divisor), path.compute_gradient(height, slope)
    readout.table = [("", "value", "gradient")]
    readout.table += [
        (name, format_number(weight), format_number(derivative))
        for name, weight, derivative in zip(get_weight_names(path), weights, gradient, strict=True)
    ]


def describe_descent(path: DescentPath) -> str:
    if path.step_count == 0 and path.status != "converged":
        return "Each step subtracts the learning rate times its gradient from each value."
    if path.status == "converged":
        return "Converged: this is the least-squares line, and the gradients are almost 0."
    if path.status == "diverging":
        return (
            "Diverging: each step overshoots the bottom by more than the last. Here the learning "
            f"rate must be below {format_number(path.max_learning_rate, 3)}."
        )
    count = float(f"{path.remaining_step_count:.2g}")
    steps = format_count(int(count), "more step") if count < 1e9 else "billions of steps"
    zigzag = " Each step overshoots the valley floor." if path.is_overshooting else ""
    return f"{path.status.capitalize()}: at this rate it may need {steps}.{zigzag}"
