"""The gradient descent of `ErrorSurface`: its run, and the controls that change it."""

from functools import lru_cache, partial
from math import floor, log10
from typing import Any

import numpy as np

from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.data.validation import validate_finite_number
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.formatting.parsing import parse_number
from slr_widgets.state.gesture import GestureContext
from slr_widgets.state.state import State
from slr_widgets.stats.gradient_descent import (
    MAX_STEP_COUNT,
    DescentPath,
    create_surface,
    validate_step_count,
)
from slr_widgets.stats.line import Line
from slr_widgets.widgets.base.controls import Button, Slider, create_group
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot

_SCALING_OPTIONS = {"x": None, "centred x": "centred", "standardised x": "standardised"}
_MAX_SLIDER_EXPONENT = 0.3  # a rate of 2; every descent diverges from 1
_SMALLEST_RATE = 1e-300

# A scene is built several times for each drag event, and a path has up to 10,000 steps.
_create_path = lru_cache(maxsize=4)(DescentPath)


def validate_run(run: Any) -> list[float] | None:
    """Return `run`: None, or [intercept, slope, step count] of the descent's start and length."""
    if run is None:
        return None
    if not (isinstance(run, list) and len(run) == 3):
        raise DataError(f"A descent must be [intercept, slope, step count], not {run!r}.")
    coefficients = [validate_finite_number(value, "A coefficient") for value in run[:2]]
    return [*coefficients, validate_step_count(run[2])]


class DescentControls:
    """A component of a plot with the settings `learning_rate`, `x_scaling` and `descent_run`.

    The path is a function of those settings and the data, and the guess marks a step on it. So
    undo moves back along the path, and any other guess is the start of a new one.
    """

    def __init__(self, plot: Plot, learning_rate: float | None) -> None:
        self._plot = plot
        self._gesture = GestureContext()  # makes a button's steps and their replays one undo step
        if learning_rate is None:
            learning_rate = choose_round_step(self._compute_raw_rate_limit() / 4)
        plot.learning_rate = learning_rate
        plot.observe(self._replay_steps, ["learning_rate", "x_scaling"])

    def get_path(self, state: State, **overrides: Any) -> DescentPath | None:
        """Return the steps that led to the guess of `state`. None without a guess or a fit."""
        guess, plot = state.guess, self._plot
        if state.fit is None or guess is None:
            return None
        rate: Any = overrides.get("learning_rate", plot.learning_rate)
        scaling = overrides.get("x_scaling", plot.x_scaling)
        surface = create_surface(state.fit, scaling)
        if run := plot.descent_run:
            start = Line(intercept=run[0], slope=run[1])
            path = _create_path(surface, start, rate, scaling, run[2])
            for step in np.flatnonzero(path.slopes == guess.slope)[::-1].tolist():
                if path.get_line(step) == guess:
                    is_last = step == path.step_count
                    return path if is_last else _create_path(surface, start, rate, scaling, step)
        return DescentPath(surface, guess, rate, scaling, 0)

    def take_steps(self, step_count: int) -> None:
        path = self._require_path()
        if path.step_count < path.requested_step_count:
            raise DataError("The descent has diverged too far to go on. Lower the learning rate.")
        if path.step_count == MAX_STEP_COUNT:
            raise DataError(f"A descent is limited to {MAX_STEP_COUNT:,} steps. Restart it.")
        self._gesture = GestureContext()
        self._run_descent(path.start, min(path.step_count + step_count, MAX_STEP_COUNT))

    def restart(self) -> None:
        self._gesture = GestureContext()
        self._run_descent(self._require_path().start, 0)

    def build_controls(self) -> Node:
        plot = self._plot
        buttons = [
            Button(format_count(count, "step"), partial(self.take_steps, count), primary=count == 1)
            for count in (1, 10, 100)
        ]
        exponent = log10(plot.learning_rate)
        slider = Slider(
            "Learning rate",
            lambda value: setattr(plot, "learning_rate", float(f"{10 ** float(value):.2g}")),
            value=exponent,
            minimum=min(floor(log10(self._compute_raw_rate_limit())) - 2, -3),
            maximum=_MAX_SLIDER_EXPONENT,
            step=0.02,
            text=format_number(plot.learning_rate),
            text_action=lambda text: setattr(plot, "learning_rate", float(parse_number(text))),
        )
        return [
            create_group(*buttons, Button("Restart", self.restart)),
            slider,
            plot.create_select("x_scaling", "Use for x", _SCALING_OPTIONS),
        ]

    def _require_path(self) -> DescentPath:
        model = self._plot.model
        model.start_guessing()
        if (path := self.get_path(model.state)) is None:
            raise DataError(f"The loss has no single minimum. {model.state.no_line_reason}")
        return path

    def _run_descent(self, start: Line, step_count: int) -> None:
        plot = self._plot
        assert plot.fit is not None
        start = Line(intercept=start.intercept, slope=start.slope)  # as `get_path` rebuilds it
        surface = create_surface(plot.fit, plot.x_scaling)
        path = _create_path(surface, start, plot.learning_rate, plot.x_scaling, step_count)
        with plot.hold_trait_notifications():  # one redraw, with both the run and the guess
            plot.descent_run = [start.intercept, start.slope, step_count]
            plot.model.edit(
                lambda state: state.with_guess(path.line), gesture=self._gesture, finished=True
            )

    def _replay_steps(self, change: Any) -> None:
        """Repeat the steps taken so far, from the same start, with the changed setting."""
        path = self.get_path(self._plot.model.state, **{change.name: change.old})
        if path and path.requested_step_count:
            self._run_descent(path.start, path.requested_step_count)

    def _compute_raw_rate_limit(self) -> float:
        """Return the learning rate from which descent on the unscaled initial data diverges."""
        fit = self._plot.model.state.initial.state.fit
        if fit is None:
            return 1.0
        path = DescentPath(create_surface(fit, None), fit.line, 1.0, None, 0)
        return max(path.max_learning_rate, _SMALLEST_RATE)
