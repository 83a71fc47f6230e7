"""`ErrorSurface`: each line as a point on the surface of SSE, whose minimum is the fit."""

from collections.abc import Mapping
from typing import Any, ClassVar, Unpack

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Layer, Scene, create_dots, create_segments, create_text
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.state.state import State
from slr_widgets.stats.gradient_descent import (
    DescentPath,
    Scaling,
    validate_learning_rate,
    validate_scaling,
    validate_step_count,
)
from slr_widgets.stats.line import Line
from slr_widgets.stats.sse_surface import SseSurface, choose_central_x
from slr_widgets.widgets.base.controls import Button, create_group, create_options_menu
from slr_widgets.widgets.base.guess_controls import GuessControls, create_revealed_setting
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.setting import Setting

from . import descent_scene, messages, scene
from .descent_controls import DescentControls, validate_run
from .messages import format_scaled_sum
from .scene import SurfaceFrame

_PIVOT_STYLE = theme.GUESS.replace(dash="solid", width=2, size=10)
_COORDINATE_DESCENT_PARTS = frozenset({"slices", "zero_lines", "normal_equations"})


def _validate_centre_x(value: Any) -> bool | None:
    if value is not None and not isinstance(value, bool):
        raise DataError(f"centre_x must be True, False or None, not {value!r}.")
    return value


class ErrorSurface(Plot):
    """SSE over intercept and slope, beside the data. The learner's line is a marker on it.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``.
    guess : bool or Line
        A ``Line`` is where the learner starts; otherwise they start flat, at the mean of y. The
        best line is hidden until it is ``revealed``, unless this is ``False``.
    centre_x : bool, optional
        Measure each line's height at a central x, not at x = 0, which makes the contours round.
        By default this is done only when x is so far from 0 that they would be unreadable.
        With a ``show`` list, its check box appears only if this is given.
    learning_rate : float, optional
        Start in gradient descent on the mean squared error, at this rate. Changing the rate or
        ``x_scaling`` repeats the steps taken so far, from the same start.
    x_scaling : {None, "centred", "standardised"}
        The feature that gradient descent uses, as for ``run_gradient_descent``.
    show : list of str, optional
        From "line", "equation", "squares", "sse", "contours", "slices" (with their tangents),
        "derivatives" (the tangents' slopes, or the gradient), "zero_lines" (where each is 0),
        "normal_equations" and "steps" (the buttons that go downhill).

    Examples
    --------
    >>> surface = ErrorSurface([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    >>> surface
    ErrorSurface(n=5, your slope=0, your intercept=30, your SSE=526)
    >>> surface.step_downhill()
    >>> surface
    ErrorSurface(n=5, your slope=1.091, your intercept=30, your SSE=395.09)
    >>> surface.x_scaling, surface.learning_rate = "standardised", 0.5
    >>> surface.descend()
    >>> surface.descent
    DescentPath(1 step, intercept=14, slope=4, MSE=9.2, converged)
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "squares": True,
        "sse": True,
        "contours": True,
        "slices": True,
        "derivatives": True,
        "zero_lines": True,
        "normal_equations": False,
        "steps": True,
    }
    CSS_CLASS = "slr-error-surface"
    STYLESHEET = ".slr-error-surface .slr-table tbody { white-space: nowrap; }"
    revealed = create_revealed_setting()
    gradient_descent = Setting(bool, "Whether the panels and controls are those of the descent.")
    learning_rate = Setting(validate_learning_rate, "The learning rate of gradient descent.")
    x_scaling = Setting(validate_scaling, 'None, "centred" or "standardised".')
    descent_run = Setting(validate_run, "The start and the step count of the latest descent.")
    _centre_x = Setting(_validate_centre_x, "The value assigned to ``centre_x``.")

    def __init__(
        self,
        *args: Any,
        guess: bool | Line = True,
        centre_x: bool | None = None,
        learning_rate: float | None = None,
        x_scaling: Scaling = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        self._centre_x, self.x_scaling, self.descent_run = centre_x, x_scaling, None
        self.gradient_descent = learning_rate is not None or x_scaling is not None
        self._coordinate_steps: list[State] = []
        super().__init__(*args, **options)
        self._descent = DescentControls(self, learning_rate)
        self._guess = GuessControls(self, True if guess is False else guess)
        self.revealed = guess is False
        self._offers_centring = self.offers_all_parts or centre_x is not None
        self.assemble()

    @property
    def centre_x(self) -> bool:
        """Whether height is measured at a central x. Assign ``None`` to let the data decide."""
        fit = self.fit
        if self._centre_x is None:
            return fit is not None and SseSurface.from_fit(fit).is_ill_conditioned
        return self._centre_x

    @centre_x.setter
    def centre_x(self, is_centred: bool | None) -> None:
        self._centre_x = is_centred

    @property
    def descent(self) -> DescentPath | None:
        """The gradient descent that led to the learner's line, or ``None`` if there is no line."""
        return self._descent.get_path(self.model.state)

    def descend(self, step_count: int = 1) -> None:
        """Take ``step_count`` steps of gradient descent from the learner's line."""
        self._descent.take_steps(validate_step_count(step_count))
        self.gradient_descent = True

    def restart(self) -> None:
        """Return the learner's line to the start of the gradient descent."""
        self._descent.restart()

    def step_downhill(self) -> None:
        """Move the learner's line to the minimum of whichever slice falls further."""
        self.model.start_guessing()
        before = self.model.state
        surface = self._require_surface(before)
        assert before.guess is not None
        if (step := surface.take_coordinate_step(before.guess)) is None:
            self.message = messages.AT_MINIMUM
            return
        coordinate, line = step
        earlier_steps = self._get_coordinate_steps(before) or [before]
        self._coordinate_steps = [*earlier_steps, before.with_guess(line)]
        self.model.guess = line
        self.message = messages.describe_coordinate_step(surface, coordinate, before.guess, line)

    def solve(self) -> None:
        """Make both tangents flat at once, by the normal equations, and reveal the best line."""
        self._require_surface(self.model.state)
        self.model.guess = layers.get_best_line(self.model.state)
        self.revealed = True
        self.message = messages.SOLVED

    def build_controls(self) -> Node:
        toggle = self.create_checkbox("gradient_descent", "Gradient descent")
        controls: list[Node] = [toggle if self.offers_all_parts else None]
        if self.gradient_descent:
            return [*controls, self._descent.build_controls()]
        if "steps" in self.offered_parts:
            step_button = Button("Step downhill", self.step_downhill)
            controls.append(create_group(step_button, Button("Solve both at once", self.solve)))
        options: list[Node] = [
            self._guess.build_coefficient_inputs(),
            self.create_part_checkboxes(
                slices="Slices", zero_lines="Zero lines", normal_equations="Normal equations"
            ),
            self.create_checkbox("centre_x", "Centre x") if self._offers_centring else None,
        ]
        return [
            *controls,
            self._guess.build_reveal_button(),
            create_options_menu(options) if self.offers_all_parts else options,
        ]

    def get_hint(self) -> str:
        return messages.DESCENT_HINT if self.gradient_descent else messages.HINT

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        if path := self._get_visible_path(state):
            surface: SseSurface | None = path.surface
            frames = descent_scene.build_descent_frames(path)
        else:
            surface = self._require_surface(state) if state.fit else None
            has_slices = "slices" in self.show and not self.gradient_descent
            frames = scene.build_sse_frames(surface, state.guess, state.data, has_slices=has_slices)
        initial_fit, extra_squares = state.initial.state.fit, []
        if surface and initial_fit and not surface.is_ill_conditioned:  # keeps the pivot in view
            height = initial_fit.predict(surface.pivot)
            extra_squares = [([surface.pivot], [height], [height])]
        data_frame = self.build_squares_frame(
            state, scene.WIDTH, scene.HEIGHT, extra_squares, previous_frames.get("data")
        )
        return {"data": data_frame.replace(title="One line, and its squares"), **frames}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame, guess = _get_surface_frame(frames), state.guess
        surface = frame.create_surface(state)
        result: Scene = {"data": self._build_data_layers(state, frames, surface)}
        if surface is None:
            center = frame.x.denormalize_value(0.5), frame.y.denormalize_value(0.5)
            return {
                **result,
                "surface": [create_text("no minimum", *center, ["no single best line"])],
            }
        parts = self.show
        if "loss" in frames and (path := self._descent.get_path(state)):
            parts -= _COORDINATE_DESCENT_PARTS
            path_layers = descent_scene.create_descent_layers(path)
            result["loss"] = descent_scene.build_loss_layers(path, frames["loss"])
        else:
            lines = [step.guess for step in self._get_coordinate_steps(state) if step.guess]
            path_layers = [scene.create_path_layer(*scene.get_coordinate_arrays(surface, lines))]
        result["surface"] = scene.build_surface_layers(
            surface,
            frame,
            guess,
            parts,
            path_layers=path_layers,
            is_revealed=self.revealed or "loss" in frames,
        )
        for coordinate in scene.COLOURS:
            if guess and coordinate in frames:
                result[coordinate] = scene.build_slice_layers(
                    surface, frames[coordinate], guess, coordinate
                )
        return result

    def build_readout(self, state: State, frames: Frames) -> Readout:
        readout, guess = self._guess.create_readout(state), state.guess
        if path := self._get_visible_path(state):
            return self._add_descent_readout(readout, path)
        if (surface := _get_surface_frame(frames).create_surface(state)) is None:
            return readout
        if "sse" in self.show and guess:
            sse = format_scaled_sum(surface.compute_line_sse(guess), surface.scale)
            readout.headline.append(("guess", "Your SSE", sse))
        if "sse" in self.show and self.revealed:
            sse = format_scaled_sum(surface.compute_sse_at_distance(0), surface.scale)
            readout.headline.append(("fit", "least SSE", sse))
        if "derivatives" in self.show and guess:
            messages.add_derivatives(readout, surface, guess)
        if "normal_equations" in self.show:
            messages.add_normal_equations(readout, surface, list(scene.COLOURS.values()))
        if {"derivatives", "zero_lines", "normal_equations"} & self.show:
            readout.notes.append(messages.RESIDUAL_DEFINITION)
        readout.notes.append(messages.describe_pivot(surface, state.data))
        return readout

    def format_repr_fields(self) -> str:
        state = self.model.state
        if path := self._get_visible_path(state):
            return (
                f"n={state.data.n}, learning rate={format_number(self.learning_rate)}, "
                f"{format_count(path.step_count, 'step')}, "
                f"MSE={format_number(path.losses[-1], 5)}"
            )
        fields = [state.format_repr_fields(with_fit=self.revealed)]
        if guess := state.guess:
            fields.append(f"your slope={format_number(guess.slope)}")
            fields.append(f"your intercept={format_number(guess.intercept)}")
        if guess and state.fit:
            surface = SseSurface.from_fit(state.fit, state.fit.x_mean)
            sse = format_scaled_sum(surface.compute_line_sse(guess), surface.scale)
            fields.append(f"your SSE={sse}")
        return ", ".join(fields)

    def _get_visible_path(self, state: State) -> DescentPath | None:
        return self._descent.get_path(state) if self.gradient_descent else None

    def _add_descent_readout(self, readout: Readout, path: DescentPath) -> Readout:
        surface = path.surface
        loss, least_loss = (
            format_scaled_sum(sse / surface.n, surface.scale, 4)
            for sse in (surface.compute_line_sse(path.line), surface.compute_sse_at_distance(0))
        )
        readout.headline = [("guess", "Loss (MSE)", loss), ("ink", "Step", f"{path.step_count:,}")]
        readout.statistics.append(("least MSE", least_loss))
        if "derivatives" in self.show:
            messages.add_gradient_table(readout, path)
        readout.notes.append(messages.describe_descent(path))
        return readout

    def _build_data_layers(
        self, state: State, frames: Frames, surface: SseSurface | None
    ) -> list[Layer]:
        frame, guess = frames["data"], state.guess
        result = self._guess.create_foreground_layers(state, frame)
        if "squares" in self.show:
            heights, side = layers.compute_heights(state, guess), layers.choose_square_side(state)
            squares = layers.create_squares("squares", *heights, frame, theme.GUESS_AREA, side=side)
            result.insert(0, squares)
        if surface:
            x, y = ([surface.pivot], [guess.predict(surface.pivot)]) if guess else ([], [])
            result[-1:-1] = [  # behind the handles
                create_segments("pivot", x, frame.y.low, x, y, theme.GUIDE),
                create_dots("height", x, y, _PIVOT_STYLE),
            ]
        return result

    def _require_surface(self, state: State) -> SseSurface:
        if state.fit is None:
            raise DataError(f"SSE has no single minimum. {state.no_line_reason}")
        return SseSurface.from_fit(state.fit, self._choose_pivot(state))

    def _get_coordinate_steps(self, state: State) -> list[State]:
        """Return the steps that led to `state`. Undo shortens them; other edits end them."""
        for count, step in enumerate(self._coordinate_steps, 1):
            if count > 1 and step.data is state.data and step.guess == state.guess:
                return self._coordinate_steps[:count]
        return []

    def _choose_pivot(self, state: State) -> float:
        """Return the x at which height is measured. An edit changes it only if it must."""
        if state.fit is None or not self.centre_x:
            return 0.0
        pivot = choose_central_x(state.initial.state.fit or state.fit)
        is_ill_conditioned = SseSurface.from_fit(state.fit, pivot).is_ill_conditioned
        return choose_central_x(state.fit) if is_ill_conditioned else pivot


def _get_surface_frame(frames: Frames) -> SurfaceFrame:
    frame = frames["surface"]
    assert isinstance(frame, SurfaceFrame)
    return frame
