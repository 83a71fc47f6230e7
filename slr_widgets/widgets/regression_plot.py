"""Points to drag, and the least-squares line that follows them."""

from collections.abc import Mapping
from typing import Any, ClassVar, Unpack

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.readout import MAX_HEADLINE_ITEMS, Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.state.state import State
from slr_widgets.stats.line import Line
from slr_widgets.widgets.base.guess_controls import (
    GuessControls,
    create_revealed_setting,
)
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions


class RegressionPlot(Plot):
    """A scatter plot whose points can be dragged, added and removed, with its line.

    Parameters
    ----------
    x, y, data
        Two sequences; a data frame and two column names, as ``(frame, x="a", y="b")`` or
        ``("a", "b", data=frame)``; a ``Dataset``; or a ``RegressionModel`` to share with other
        widgets. With none, a small example.
    guess : bool or Line
        Give the learner a line of their own, and hide the best one until they reveal it.
    show : list of str, optional
        From "line", "equation", "r", "r_squared", "n", "residuals" and "means".
    editable : bool
        ``False`` locks the points.
    x_range, y_range : (low, high), optional
        Fixed axes.
    step : float or (float, float), optional
        What dragged and added values snap to. By default a round number of about a pixel.

    Examples
    --------
    >>> plot = RegressionPlot([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    >>> plot.fit.slope
    4.0
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "r": True,
        "r_squared": True,
        "n": True,
        "residuals": False,
        "means": False,
    }
    revealed = create_revealed_setting()

    def __init__(
        self,
        *args: Any,
        guess: bool | Line = False,
        **options: Unpack[PlotOptions],
    ) -> None:
        super().__init__(*args, **options)
        self._guess = GuessControls(self, guess)
        self.assemble()

    def build_controls(self) -> Node:
        checkboxes = self.create_part_checkboxes(residuals="Residuals", means="Point of means")
        return [self._guess.build_controls(), checkboxes]

    def get_hint(self) -> str:
        return self._guess.get_hint() or super().get_hint()

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame = frames["data"]
        scene_layers = self._guess.create_foreground_layers(state, frame)
        if "residuals" in self.show:
            guess = self._guess.get_guess_line(state)
            line = guess or self._guess.get_revealed_line(state)
            legend = "residuals from your line" if guess else "residuals"
            residuals = layers.create_residuals(
                "residuals", state, line, theme.RESIDUAL, legend=legend
            )
            scene_layers.insert(0, residuals)
        if "means" in self.show:
            scene_layers += layers.create_mean_layers(state, frame)
        return {"data": scene_layers}

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout, fit, data = self._guess.create_readout(state), state.fit, state.data
        for part, label in (("r", "r"), ("r_squared", "R²")):
            if fit and self.revealed and part in self.show:
                readout.add_statistic(label, fit, part)
        if len(readout.equations) < MAX_HEADLINE_ITEMS:
            readout.promote_statistic("r" if "r" in self.show else "R²")
        readout.promote_equations()
        if "n" in self.show:
            readout.statistics.append(("n", f"{data.n:,}"))
        if fit and "means" in self.show:
            readout.statistics.append((f"mean {data.x_label}", data.format_x(fit.x_mean)))
            readout.statistics.append((f"mean {data.y_label}", data.format_y(fit.y_mean)))
        return readout

    def format_repr_fields(self) -> str:
        return self.model.state.format_repr_fields(with_fit=self.revealed)
