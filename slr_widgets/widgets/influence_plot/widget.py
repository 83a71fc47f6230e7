"""`InfluencePlot`: the line with and without one point, beside a map of all points."""

from collections.abc import Mapping
from math import nan
from typing import Any, ClassVar, Unpack

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis
from slr_widgets.canvas.readout import MAX_HEADLINE_ITEMS, Readout
from slr_widgets.canvas.scene import Frames, Scene, create_segments
from slr_widgets.errors import NoLineError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.state import State
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.influence import fit_without_point
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions

from . import messages, scene

_DRAG_PADDING = 0.3  # of the data's range, on each side
_DRAG_HINT = "Drag a point up and down, first in the middle of the data and then far to one side."
_REDUCED_LINE_STYLE = theme.GUESS


class InfluencePlot(Plot):
    """What one point does to the line: outliers, leverage and influence are three things.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``.
    selected : int or str, optional
        The point to start with: its name, row label or index.
    show : list of str, optional
        From "line", "equation", "without" (the line without the selected point), the statistics
        "residual", "leverage", "studentized" and "cooks_distance", "verdicts" (by the usual
        rules of thumb), and "map".

    Examples
    --------
    >>> plot = InfluencePlot([1, 2, 3, 10], [1, 2, 3, 0], selected=3)
    >>> plot.fit_without.slope
    1.0
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "without": True,
        "residual": True,
        "leverage": True,
        "studentized": True,
        "cooks_distance": True,
        "verdicts": True,
        "map": True,
    }
    CSS_CLASS = "slr-influence-plot"
    # Two long equations would push the point's table out of view.
    STYLESHEET = ".slr-influence-plot .slr-tables { order: -1; }"

    def __init__(
        self,
        *args: Any,
        selected: int | str | None = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        super().__init__(*args, **options)
        if selected is not None:
            self.selected = self.data.find_point(selected)
        self.assemble()

    def build_controls(self) -> Node:
        return self.create_part_checkboxes(without="Line without the point", map="Map")

    def get_hint(self) -> str:
        if self.editable:
            return _DRAG_HINT
        return "Click a point to see what it does to the line."

    @property
    def fit_without(self) -> Fit | None:
        """The fit to all but the selected point, or ``None`` if there is no such line."""
        return _fit_without_selected(self.model.state)

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        data, initial = state.data, state.initial.data
        padding = _DRAG_PADDING if self.editable else 0.08
        extents = (initial.x_extent, data.x_extent), (initial.y_extent, data.y_extent)
        also_x, also_y = (
            [
                (axis.low, axis.high)
                for axis in (Axis.from_values(first, pad=padding), Axis.from_values(last, pad=0.08))
            ]
            for first, last in extents
        )
        frame = self.build_data_frame(state, 0.01, also_x, also_y)
        if "map" not in self.show:
            return {"data": frame}
        return {
            "data": frame.replace(width=1.2, height=scene.HEIGHT),
            "map": scene.build_map_frame(state),
        }

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame, lines = frames["data"], []
        if "without" in self.show:
            reduced_fit = _fit_without_selected(state)
            line, legend = reduced_fit.line if reduced_fit else None, "line without the point"
            style = _REDUCED_LINE_STYLE
            lines.append(layers.create_line("without", line, frame, style, legend=legend))
        lines.append(layers.create_fitted_line(state, frame, hidden="line" not in self.show))
        if "residual" in self.show:
            x, y, fitted = layers.compute_heights(state, layers.get_best_line(state))
            is_selected = state.visible_indices[: len(x)] == state.selected
            ends = x[is_selected], y[is_selected], x[is_selected], fitted[is_selected]
            style = theme.RESIDUAL.replace(width=2.5)
            lines.append(create_segments("residual", *ends, style, legend="its residual"))
        result = {"data": [*lines, *layers.create_point_layers(state)]}
        if "map" in frames:
            result["map"] = scene.build_map_layers(state, frames["map"])
        return result

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout, fit, index = Readout(), state.fit, state.selected
        if fit is None:
            return readout
        if "equation" in self.show:
            readout.headline.append(("fit", "Slope with all points", format_number(fit.slope)))
            readout.equations.append(("fit", "All points", fit.equation))
        if index is None:
            readout.notes.append("Click a point to select it.")
        else:
            name, colour = layers.get_point_name(state, index), _REDUCED_LINE_STYLE.colour
            if {"without", "equation"} <= self.show:
                reduced_fit = _fit_without_selected(state)
                slope = format_number(reduced_fit.slope) if reduced_fit else "no line"
                readout.headline.append((colour, f"Slope without {name}", slope))
                equation = reduced_fit.equation if reduced_fit else "no line"
                readout.equations.append((colour, f"Without {name}", equation))
            messages.add_diagnostics(readout, fit, index, name, self.show)
            while readout.statistics and len(readout.headline) < MAX_HEADLINE_ITEMS:
                readout.promote_statistic(readout.statistics[-1][0])
        if "map" in frames:
            readout.notes += scene.build_map_notes(state, fit, frames["map"])
        return readout

    def format_repr_fields(self) -> str:
        state = self.model.state
        fit, index = state.fit, state.selected
        if fit is None or index is None:
            return super().format_repr_fields()
        reduced_fit = _fit_without_selected(state)
        texts = {
            "without": f"without={format_number(reduced_fit.slope if reduced_fit else nan)}",
            "leverage": f"leverage={format_number(fit.leverage[index], 3)}",
            "studentized": f"t={format_number(fit.studentized_residuals[index], 3)}",
            "cooks_distance": f"D={format_number(fit.cooks_distance[index], 3)}",
        }
        fields = [f"n={fit.n}", f"slope={format_number(fit.slope)}", f"selected={index}"]
        return ", ".join(fields + [text for part, text in texts.items() if part in self.show])


def _fit_without_selected(state: State) -> Fit | None:
    if state.fit is None or state.selected is None:
        return None
    try:
        return fit_without_point(state.fit, state.selected)
    except NoLineError:
        return None
