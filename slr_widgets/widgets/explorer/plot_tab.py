"""The Explorer's first tab: a scatter plot with a line for each group beside the overall one."""

from math import nan
from typing import Any

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene, create_segments
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.model import RegressionModel
from slr_widgets.state.state import State
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.groups import fit_groups, get_group_indices, is_slope_reversed
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Show
from slr_widgets.widgets.base.setting import Setting
from slr_widgets.widgets.regression_plot import RegressionPlot

_GROUP_LINE = theme.FIT.replace(width=3.5, dash="dashed")
_LEGEND = "a group's own line"


class PlotTab(RegressionPlot):
    CSS_CLASS = "slr-plot-tab"
    group_lines = Setting(bool, "Whether each group has its own line.")

    def __init__(self, model: RegressionModel, *, group_lines: bool, show: Show) -> None:
        self.group_lines = group_lines
        self._group_indices: tuple[Any, dict[str, np.ndarray]] = (None, {})
        self._group_fits: tuple[Any, dict[str, Fit | None]] = (None, {})
        super().__init__(model, show=show)

    def build_controls(self) -> Node:
        checkbox = self.create_checkbox("group_lines", "A line for each group")
        has_groups = layers.get_group_styles(self.model.state)
        return [super().build_controls(), checkbox if has_groups else None]

    def get_group_fits(self, state: State) -> dict[str, Fit | None]:
        """Return the fit of each group whose line is in view."""
        if not (self.group_lines and layers.get_group_styles(state)):
            return {}
        if self._group_indices[0] is not state.data.groups:  # a drag leaves the groups as they are
            self._group_indices = state.data.groups, get_group_indices(state.data.groups)
        if self._group_fits[0] is not state.data:
            self._group_fits = state.data, fit_groups(state.data, self._group_indices[1])
        return self._group_fits[1]

    def build_scene(self, state: State, frames: Frames) -> Scene:
        styles, lines = layers.get_group_styles(state), []
        for name, fit in self.get_group_fits(state).items():
            x = np.array(fit.data.x_extent if fit else [])
            y = fit.predict(x) if fit else x
            style = _GROUP_LINE.replace(colour=styles[name].colour)
            x1, y1, x2, y2 = x[:1], y[:1], x[1:], y[1:]
            lines.append(create_segments(f"line of {name}", x1, y1, x2, y2, style, legend=_LEGEND))
        return {"data": [*lines, *super().build_scene(state, frames)["data"]]}

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout, fits = super().build_readout(state, frames), self.get_group_fits(state)
        if state.initial.group_names and not layers.get_group_styles(state):
            maximum = layers.MAX_COLOURED_GROUPS
            readout.notes.append(f"There are more than {maximum} groups, too many to colour.")
        if not fits:
            return readout
        statistics = ["intercept", "slope", *({"r"} & self.show)]
        sizes = {name: len(indices) for name, indices in self._group_indices[1].items()}
        rows = [(name, fit, sizes[name]) for name, fit in fits.items()]
        readout.table = [["", *statistics, "n"]]
        for name, fit, n in [*rows, ("all points", state.fit, state.data.n)]:
            values = (getattr(fit, statistic) if fit else nan for statistic in statistics)
            readout.table.append([name, *map(format_number, values), f"{n:,}"])
        readout.notes += [_explain_undefined(name, fit, statistics) for name, fit in fits.items()]
        if state.fit and is_slope_reversed(state.fit, fits.values()):
            group_direction, overall_direction = (
                ("down", "up") if state.fit.slope > 0 else ("up", "down")
            )
            readout.notes.append(
                f"Every group's dashed line slopes {group_direction}, yet the overall line "
                f"slopes {overall_direction}: this is Simpson's paradox."
            )
        return readout


def _explain_undefined(name: str, fit: Fit | None, statistics: list[str]) -> str:
    if fit is None:
        return f"{name} has no line: that needs two points with different x."
    reason = fit.why_undefined("r") if "r" in statistics else None
    return f"{name}: {reason}" if reason else ""
