"""R² as areas: the total squares, and the explained and residual squares that add up to them."""

from collections.abc import Mapping
from math import isnan
from typing import Any, ClassVar, NamedTuple, Unpack

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.readout import MAX_HEADLINE_ITEMS, Readout
from slr_widgets.canvas.scene import (
    FloatArray,
    Frames,
    Layer,
    Scene,
    create_dots,
    create_rectangles,
    create_text,
)
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.state import State
from slr_widgets.stats import variation
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.line import Line
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions


class _SquareSet(NamedTuple):
    title: str
    legend: str
    sum_label: str
    style: theme.Style


_SQUARE_SETS = {
    "total": _SquareSet("Total, (y − ȳ)²", "point to mean", "SST", theme.TOTAL_AREA),
    "explained": _SquareSet(
        "Explained, (ŷ − ȳ)²", "line to mean", "explained", theme.EXPLAINED_AREA
    ),
    "residual": _SquareSet("Residual, (y − ŷ)²", "point to line", "SSE", theme.RESIDUAL_AREA),
}
_PANEL_SIZES = {1: (1.5, 1.0), 2: (1.0, 0.9), 3: (0.7, 0.75)}  # by the number of panels
_BAR_FRAME = Frame(height=0.27, elastic=True)
_FITTED_VALUE_STYLE = theme.FIT.replace(size=7, width=1.5)
_R_SQUARED_LABEL = "R² = explained ÷ SST"


class VariationSquares(Plot):
    """The total, explained and residual squares on one scale, and R² as the explained fraction.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``.
    show : list of str, optional
        From the panels "total", "explained" and "residual"; "bar", in which the parts add up to
        the whole; and the statistics "equation", "sums", "r_squared" and "r".

    Examples
    --------
    >>> VariationSquares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    VariationSquares(n=5, slope=4, intercept=14, SST=526, explained=480, SSE=46, R²=0.9125)
    """

    PARTS: ClassVar[Mapping[str, bool]] = dict.fromkeys(
        [*_SQUARE_SETS, "bar", "equation", "sums", "r_squared", "r"], True
    )

    def __init__(
        self,
        *args: Any,
        **options: Unpack[PlotOptions],
    ) -> None:
        super().__init__(*args, **options)
        self.assemble()

    def build_controls(self) -> Node:
        return self.create_part_checkboxes(
            total="Total", explained="Explained", residual="Residual"
        )

    def get_hint(self) -> str:
        return super().get_hint() or "Click a point to see how its own deviation splits."

    @property
    def _panel_names(self) -> list[str]:
        return [part for part in _SQUARE_SETS if part in self.show] or ["data"]

    @property
    def columns(self) -> int:  # type: ignore[override]
        return len(self._panel_names)

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        width, height = _PANEL_SIZES[self.columns]
        # All panels share the limits of the first, so that areas compare between them.
        previous = next(iter(previous_frames.values()), None)
        frame = self.build_squares_frame(
            state, width, height, _compute_square_sides(state).values(), previous
        )
        frames = {}
        for name in self._panel_names:
            title = _SQUARE_SETS[name].title if name in _SQUARE_SETS else ""
            frames[name] = frame.replace(title=title)
            frame = frame.replace(y=frame.y.replace(title=""))
        if "bar" in self.show:
            frames["bar"] = _BAR_FRAME.replace(width=(width + 0.1) * self.columns)
        return frames

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame, sides = frames[self._panel_names[0]], _compute_square_sides(state)
        mean = Line(intercept=state.fit.y_mean, slope=0) if state.fit else None
        mean_line = layers.create_line("mean", mean, frame, theme.MEAN, legend="mean of y, ȳ")
        line, points = layers.create_fitted_line(state, frame), layers.create_point_layers(state)
        x, fitted, _ = sides["explained"]
        backgrounds = {
            "data": [mean_line, line],
            "total": [mean_line],
            "explained": [
                mean_line,
                line,
                create_dots("predicted", x, fitted, _FITTED_VALUE_STYLE),
            ],
            "residual": [line],
        }
        side = layers.choose_square_side(state)
        for name, square_set in _SQUARE_SETS.items():
            squares = layers.create_squares(
                "squares",
                *sides[name],
                frame,
                square_set.style,
                side=side,
                legend=square_set.legend,
            )
            backgrounds[name].insert(0, squares)
        scene = {name: [*backgrounds[name], *points] for name in self._panel_names}
        if "bar" in frames:
            scene["bar"] = self._create_bar_layers(state)
        return scene

    def _create_bar_layers(self, state: State) -> list[Layer]:
        """Return a bar for SST and, under it, the explained and residual parts end to end."""
        fraction = variation.get_explained_fraction(state.fit)
        boundary = np.array([] if fraction is None else [fraction])
        total, explained, residual = "total area, SST", "explained", "residual, SSE"
        if fraction is None:
            total, explained, residual = "no variation to share out" if state.fit else "", "", ""
        elif "r_squared" in self.show:
            percentages = variation.format_percentages(fraction)
            explained, residual = f"explained: {percentages[0]}", f"residual: {percentages[1]}"
        bars = (
            ("total", 0 * boundary, 1, 0.5, total, 0.5, 0.9, "middle"),
            ("explained", 0, boundary, 0.22, explained, 0, 0.04, "start"),
            ("residual", boundary, 1, 0.22, residual, 1, 0.04, "end"),
        )
        bar_layers = []
        for name, left, right, bottom, text, text_x, text_y, align in bars:
            style = _SQUARE_SETS[name].style
            text_style = theme.LABEL.replace(colour=style.colour, align=align, size=13)
            bar_layers += [
                create_rectangles(
                    name, left, bottom, right, bottom + 0.24, style.replace(fill=0.4)
                ),
                create_text(f"{name} label", text_x, text_y, [text], text_style),
            ]
        return bar_layers

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout, fit = Readout(), state.fit
        if fit is None:
            return readout
        for part, label in (("r_squared", _R_SQUARED_LABEL), ("r", "r")):
            if part in self.show:
                readout.add_statistic(label, fit, part)
        readout.promote_statistic(_R_SQUARED_LABEL, theme.EXPLAINED_AREA.colour)
        if "sums" in self.show:
            self._add_sums(readout, fit)
        if "equation" in self.show:
            readout.equations.append(("fit", "", fit.equation))
        if state.selected is not None and {"explained", "residual"} <= self.show:
            terms = variation.format_sum(*variation.split_deviation(fit, state.selected), digits=3)
            readout.notes.append(
                f"For the chosen point, y − ȳ = (ŷ − ȳ) + (y − ŷ) is {terms}. "
                "Lengths add up for each point; areas add up only over all the points."
            )
        return readout

    def _add_sums(self, readout: Readout, fit: Fit) -> None:
        attributes = self._get_sum_attributes()
        if len(attributes) == 3 and not any(isnan(getattr(fit, it)) for it in attributes.values()):
            terms = variation.format_sum(fit.ss_explained, fit.ss_residual)
            readout.headline.append(("ink", "SST = explained + SSE", terms))
            return
        colours = {it.sum_label: it.style.colour for it in _SQUARE_SETS.values()}
        for label, attribute in attributes.items():
            readout.add_statistic(label, fit, attribute)
            if len(readout.headline) < MAX_HEADLINE_ITEMS:
                readout.promote_statistic(label, colours[label])

    def _get_sum_attributes(self) -> dict[str, str]:
        """Return the `Fit` attribute that sums each visible set of squares, by its label."""
        return {
            it.sum_label: f"ss_{part}" for part, it in _SQUARE_SETS.items() if part in self.show
        }

    def format_repr_fields(self) -> str:
        attributes = self._get_sum_attributes() if "sums" in self.show else {}
        if "r_squared" in self.show:
            attributes["R²"] = "r_squared"
        fields = [super().format_repr_fields()]
        if fit := self.fit:
            fields += [f"{it}={format_number(getattr(fit, attributes[it]))}" for it in attributes]
        return ", ".join(fields)


def _compute_square_sides(state: State) -> dict[str, tuple[FloatArray, FloatArray, FloatArray]]:
    """Return the x, start y and end y of the squares' vertical sides, for each set."""
    x, y, fitted = layers.compute_heights(state, layers.get_best_line(state))
    mean = np.full_like(y, state.fit.y_mean if state.fit else 0)
    return {"total": (x, y, mean), "explained": (x, fitted, mean), "residual": (x, y, fitted)}
