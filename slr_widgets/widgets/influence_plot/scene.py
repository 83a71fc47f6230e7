"""The map of `InfluencePlot`: each point's leverage against its studentized residual."""

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import DragHandler, Layer, create_curves, create_segments
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.state.state import State
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.influence import Influence
from slr_widgets.stats.outliers import (
    INFLUENCE_THRESHOLD,
    OUTLIER_THRESHOLD,
    compute_cooks_contour,
    compute_leverage_threshold,
    compute_outlier_scores,
)

HEIGHT = 1.35  # leaves the readout room for its table
_MAX_SCORE_LIMIT = 30.0  # beyond this, the other points would merge into a line
_CONTOUR = theme.Style("accent", width=1.5)
_CONTOURS = {INFLUENCE_THRESHOLD: _CONTOUR.replace(dash="dashed"), 1.0: _CONTOUR}
_THRESHOLD_STYLE = theme.GUIDE.replace(dash="dotted", width=1.25)


def build_map_frame(state: State) -> Frame:
    max_leverage, max_score = 1.0, OUTLIER_THRESHOLD + 1
    if fit := state.fit:
        leverage = Influence(fit, state.visible_indices).leverage
        max_leverage = max(leverage.max(), compute_leverage_threshold(fit.n))
        scores = np.abs(compute_outlier_scores(fit, state.visible_indices))
        max_score = min(scores[np.isfinite(scores)].max(initial=max_score), _MAX_SCORE_LIMIT)
    required_range = (0, min(1.1 * max_leverage, 1))
    return Frame(
        Axis(0, min(2 * max_leverage, 1), "leverage", required_range=required_range),
        Axis.from_values(-max_score, max_score, pad=0.12, title="studentized residual"),
        width=0.9,
        height=HEIGHT,
    )


def build_map_layers(state: State, frame: Frame) -> list[Layer]:
    fit, (x, y) = state.fit, (frame.x, frame.y)
    if fit is None:
        return []
    threshold = compute_leverage_threshold(fit.n)
    starts = [x.low, x.low, threshold], [-OUTLIER_THRESHOLD, OUTLIER_THRESHOLD, y.low]
    ends = [x.high, x.high, threshold], [-OUTLIER_THRESHOLD, OUTLIER_THRESHOLD, y.high]
    guides = [
        create_segments("zero", x.low, 0, x.high, 0, theme.GUIDE),
        create_segments("limits", *starts, *ends, _THRESHOLD_STYLE, legend="rules of thumb"),
    ]
    if fit.degrees_of_freedom >= 2:
        t = y.high * np.linspace(0, 1, 40) ** 2  # denser where the contour bends
        for distance, style in _CONTOURS.items():
            leverage = compute_cooks_contour(distance, t, fit.degrees_of_freedom)
            legend = f"Cook's distance {format_number(distance)}" if leverage[-1] < x.high else ""
            name = f"cook {distance:g}"
            guides.append(create_curves(name, leverage, [t, -t], style, legend=legend))
    leverage = Influence(fit, state.visible_indices).leverage.clip(x.low, x.high)
    scores = compute_outlier_scores(fit, state.visible_indices).clip(y.low, y.high)
    drag_handler = DragHandler(_describe_map_point)
    return [
        *guides,
        *layers.create_point_layers(state, leverage, scores, drag_handler=drag_handler),
    ]


def build_map_notes(state: State, fit: Fit, frame: Frame) -> list[str]:
    """Return which points are missing from the map, or are clamped to its edge."""
    scores, notes = compute_outlier_scores(fit, state.visible_indices), []
    if undefined_indices := state.visible_indices[np.isnan(scores)].tolist():
        first, count = undefined_indices[0], len(undefined_indices)
        subject = (
            layers.get_point_name(state, first) if count == 1 else format_count(count, "point")
        )
        notes.append(f"Not on the map, as the studentized residual is undefined: {subject}.")
        notes.append(fit.why_undefined("studentized_residuals", first) or "")
    leverage = Influence(fit, state.visible_indices).leverage
    if count := int(np.count_nonzero((np.abs(scores) > frame.y.high) | (leverage > frame.x.high))):
        notes.append(f"Beyond the map, and drawn at its edge: {format_count(count, 'point')}.")
    return notes


def _describe_map_point(state: State, index: int) -> str:
    name, fit = layers.get_point_name(state, index), state.fit
    if fit is None:
        return name
    influence = Influence(fit, [index])
    return (
        f"{name}: leverage {format_number(influence.leverage[0], 3)}, "
        f"studentized residual {format_number(influence.studentized_residuals[0], 3)}, "
        f"Cook's distance {format_number(influence.cooks_distance[0], 3)}"
    )
