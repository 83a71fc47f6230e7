"""Several plots in a row, under one toolbar."""

from dataclasses import replace
from functools import partial
from typing import Any
from weakref import ref

from slr_widgets.canvas.sizing import measure_minimum_width
from slr_widgets.errors import DataError

from .base.controls import Control, create_tools
from .base.figure_export import FigureExport
from .base.markup import Component, Node, Transform
from .base.model_widget import ModelWidget
from .base.plot import KEYS_PARAGRAPH, Plot

MAX_PLOTS = 4


class SideBySide(FigureExport, ModelWidget):
    """Linked plots in a row, with one toolbar and one static image. They stack in a narrow cell.

    Parameters
    ----------
    *plots
        Two to four plots that share a model.

    Examples
    --------
    >>> from slr_widgets import RegressionPlot, ResidualSquares
    >>> plot = RegressionPlot([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    >>> SideBySide(plot, ResidualSquares(plot.model))
    SideBySide(RegressionPlot, ResidualSquares, n=5, slope=4, intercept=14)
    """

    CSS_CLASS = "slr-side-by-side"

    def __init__(self, *plots: Plot) -> None:
        _validate_plots(plots)
        super().__init__(plots[0].model)
        self._plots = plots
        reference = ref(self)  # a plot from an earlier cell must not keep this widget alive

        def refresh_widget(_: object) -> None:
            if widget := reference():
                widget.refresh()

        for plot in plots:
            width = measure_minimum_width(plot.canvas.renderer.frames, plot.columns)
            plot.layout.flex = f"{width} 1 calc(var(--slr-scale) * {width}px)"
            plot.shell.observe(refresh_widget, ["toolbar", "status"])
        self.assemble(*plots)

    @property
    def plots(self) -> tuple[Plot, ...]:
        """The plots, from left to right."""
        return self._plots

    def build_controls(self) -> Node:
        groups = [
            t'<div class="slr-group">'
            t"{Transform(plot.build_controls(), partial(_prefix_key, index))}</div>"
            for index, plot in enumerate(self._plots)
        ]
        can_remove = any(plot.editable for plot in self._plots)
        has_history = any(plot.offers_history for plot in self._plots)
        history = self.create_history_buttons(can_remove=can_remove) if has_history else None
        return [groups, create_tools(history)]

    def _handle_input(self, control: Control, value: Any) -> None:
        index, separator, _ = control.identifier.partition(":")
        if separator:
            self._plots[int(index)]._handle_input(control, value)
        else:
            super()._handle_input(control, value)

    def build_status(self) -> Node:
        plot = next((it for it in self._plots if it.message), self._plots[0])
        return [super().build_status(), KEYS_PARAGRAPH] if self.message else plot.build_status()

    def get_exported_plots(self) -> tuple[Plot, ...]:
        return self._plots

    def format_repr_fields(self) -> str:
        is_revealed = all(getattr(plot, "revealed", True) for plot in self._plots)
        names = ", ".join(type(plot).__name__ for plot in self._plots)
        return f"{names}, {self.model.state.format_repr_fields(with_fit=is_revealed)}"


def _prefix_key(index: int, component: Component) -> Component:
    """Make a control's key unique, since two plots may use the same label."""
    if isinstance(component, Control):
        return replace(component, key=f"{index}:{component.identifier}")
    return component


def _validate_plots(plots: tuple[Plot, ...]) -> None:
    if not 2 <= len(plots) <= MAX_PLOTS:
        raise DataError(f"SideBySide takes 2 to {MAX_PLOTS} plots, not {len(plots)}.")
    for plot in plots:
        if not isinstance(plot, Plot):
            raise DataError(
                f"SideBySide takes plots, such as RegressionPlot(), not a {type(plot).__name__}."
            )
        plot.reopen_models()
        if plot.comm is None:
            raise DataError(f"This {type(plot).__name__} is closed. Create it again.")
        if plot.model is not plots[0].model:
            raise DataError(
                "The plots in SideBySide must share a model. Create the others from the first: "
                f"{type(plot).__name__}(first_plot.model)."
            )
