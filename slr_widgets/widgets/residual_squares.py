"""Each residual as a square that is true on screen, and their sum as one more."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Unpack

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import (
    FloatArray,
    Frames,
    Layer,
    Scene,
    create_rectangles,
    create_text,
)
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.state import State
from slr_widgets.stats.line import Line
from slr_widgets.stats.residual_sums import ResidualSums, compute_root_sse

from .base.guess_controls import GuessControls, create_revealed_setting
from .base.markup import Node
from .base.plot import Plot, PlotOptions

_SUM_FRAME = Frame(width=0.55, height=0.62, title="All squares")
_MAX_SUM_SIDE = 0.52  # in the canvas's unit; the rest of the height is for the caption
_AREA_STYLES = {"your": theme.GUESS_AREA, "best": theme.RESIDUAL_AREA}
# For each part of `show`: the attribute of ResidualSums, and its label.
_MEASURES = {
    "residual_sum": ("signed", "Sum of residuals"),
    "absolute_sum": ("absolute", "Sum of absolute residuals"),
    "sse": ("squared", "Sum of squares, SSE"),
}


class ResidualSquares(Plot):
    """The squares whose total area least squares minimises, true on screen in any units.

    Parameters
    ----------
    x, y, data, guess, editable, x_range, y_range, step
        As for ``RegressionPlot``.
    show : list of str, optional
        From "line", "equation", "residuals", "squares", "sum" (the one large square), and the
        statistics "sse", "residual_sum" and "absolute_sum".

    Examples
    --------
    >>> ResidualSquares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    ResidualSquares(n=5, slope=4, intercept=14, SSE=46)
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "residuals": False,
        "squares": True,
        "sum": True,
        "sse": True,
        "residual_sum": False,
        "absolute_sum": False,
    }
    revealed = create_revealed_setting()

    def __init__(
        self, *args: Any, guess: bool | Line = False, **options: Unpack[PlotOptions]
    ) -> None:
        super().__init__(*args, **options)
        self._guess = GuessControls(self, guess)
        self.assemble()

    def build_controls(self) -> Node:
        if not self._guess.is_enabled:
            return None
        labels = {part: label for part, (_, label) in _MEASURES.items() if part != "sse"}
        return [self._guess.build_controls(), self.create_part_checkboxes(**labels)]

    def get_hint(self) -> str:
        return self._guess.get_hint() or super().get_hint()

    def _get_lines(self, state: State) -> dict[str, Line | None]:
        """Return each line by its owner, "your" or "best". A hidden line is None."""
        guess = {"your": self._guess.get_guess_line(state)} if self._guess.is_enabled else {}
        return {**guess, "best": self._guess.get_revealed_line(state)}

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        frame = self.build_squares_frame(state, previous=previous_frames.get("data"))
        if "sum" not in self.show:
            return {"data": frame}
        # The divisor is stored in the frame, so that a sum which falls in a drag visibly shrinks.
        divisor = _choose_divisor(self._compute_sum_sides(state, frame))
        x, y = (
            Axis(0, divisor * length, has_ticks=False)
            for length in (_SUM_FRAME.width, _SUM_FRAME.height)
        )
        return {"data": frame, "sum": _SUM_FRAME.replace(x=x, y=y)}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame, background = frames["data"], []
        for owner, line in self._get_lines(state).items():
            prefix = f"{owner} line's " if self._guess.is_enabled else ""
            style = _AREA_STYLES[owner]
            if "squares" in self.show:
                squares = layers.create_squares(
                    f"{owner} squares",
                    *layers.compute_heights(state, line),
                    frame,
                    style,
                    side=layers.choose_square_side(state),
                    legend=f"{prefix}squared residuals",
                )
                background.append(squares)
            if "residuals" in self.show:
                stroke, legend = style.replace(fill=0, width=2), f"{prefix}residuals"
                background.append(
                    layers.create_residuals(
                        f"{owner} residuals", state, line, stroke, legend=legend
                    )
                )
        scene = {"data": [*background, *self._guess.create_foreground_layers(state, frame)]}
        if "sum" in frames:
            scene["sum"] = self._create_sum_layers(state, frames)
        return scene

    def _compute_sum_sides(self, state: State, frame: Frame) -> dict[str, FloatArray]:
        """Return the side of the square whose area is each line's SSE, in the canvas's unit."""
        return {
            owner: np.array([compute_root_sse(line, state.data)] if line else []) / frame.y.span
            for owner, line in self._get_lines(state).items()
        }

    def _create_sum_layers(self, state: State, frames: Frames) -> list[Layer]:
        """Return one square for each line, from the same corner, and a caption with the scale."""
        sides, frame = self._compute_sum_sides(state, frames["data"]), frames["sum"]
        frame_divisor = round(frame.x.span / frame.width)
        divisor = max(frame_divisor, _choose_divisor(sides))
        left, top = frame.x.denormalize_value(0.01), frame.y.denormalize_value(0.86)
        squares = []
        for owner, side in sides.items():
            side = side * frame_divisor / divisor
            style = _AREA_STYLES[owner].replace(width=1.5, fill=0.3)
            squares.append(
                create_rectangles(f"{owner} sum", left, top, left + side, top - side, style)
            )
        caption = "same scale" if divisor == 1 else f"sides ÷ {format_number(divisor)}"
        position = frame.x.denormalize_value(0.5), frame.y.denormalize_value(0.95)
        return [*squares, create_text("scale", *position, [caption])]

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout = self._guess.create_readout(state)
        lines = {owner: line for owner, line in self._get_lines(state).items() if line}
        sums = {owner: ResidualSums.from_line(line, state.data) for owner, line in lines.items()}
        rows = [
            (label, *(format_number(getattr(it, attribute), 5) for it in sums.values()))
            for part, (attribute, label) in _MEASURES.items()
            if part in self.show and sums
        ]
        if not rows:
            return readout
        # The last measure that is shown is the headline.
        label, *values = rows[-1]
        if not self._guess.is_enabled:
            readout.statistics += [(label, value) for label, value in rows]
            readout.promote_statistic(label, theme.RESIDUAL_AREA.colour)
            return readout
        name = "SSE" if "sse" in self.show else label.lower()
        for owner, value in zip(sums, values, strict=True):
            title = "Your" if owner == "your" else "Best line's"
            readout.headline.append((_AREA_STYLES[owner].colour, f"{title} {name}", value))
        if len(rows) > 1:
            readout.table = [("", *(f"{owner} line" for owner in sums)), *rows]
        if len(sums) == 2 and "sse" in self.show:
            sides = (compute_root_sse(line, state.data) for line in lines.values())
            readout.notes.append(_format_comparison(*sides))
        return readout

    def format_repr_fields(self) -> str:
        state = self.model.state
        fields = [state.format_repr_fields(with_fit=self.revealed)]
        for owner, line in self._get_lines(state).items():
            if line:
                name = "your SSE" if owner == "your" else "SSE"
                fields.append(
                    f"{name}={format_number(ResidualSums.from_line(line, state.data).squared)}"
                )
        return ", ".join(fields)


def _choose_divisor(sides: dict[str, FloatArray]) -> int:
    """Return the smallest round number that brings all `sides` within `_MAX_SUM_SIDE`."""
    ratio = max(side.max(initial=0) for side in sides.values()) / _MAX_SUM_SIDE
    if not 1 < ratio < math.inf:
        return 1
    step = max(1, int(choose_round_step(ratio / 4)))
    return math.ceil(ratio / step) * step


def _format_comparison(guess_side: float, best_side: float) -> str:
    """Compare the two SSEs, given as their square roots so that they cannot overflow."""
    if guess_side <= best_side * 1.00025:
        return "You have found the least-squares line, as nearly as the eye can tell."
    if guess_side > 1_000 * best_side:
        return "The best line leaves almost no area at all."
    ratio = (guess_side / best_side) ** 2
    if ratio < 2:
        percentage = format_number(100 * (ratio - 1), 2)
        return f"Your squares cover {percentage}% more than the best line's."
    return f"Your squares cover {format_number(ratio, 3)} times as much as the best line's."
