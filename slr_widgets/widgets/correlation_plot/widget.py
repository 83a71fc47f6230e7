"""Correlation as signed rectangles about the means, and a game that trains the eye for it."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any, ClassVar, Unpack

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene, create_dots
from slr_widgets.data.validation import validate_finite_number, validate_integer
from slr_widgets.errors import DataError, NoLineError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.simulation.base import validate_seed
from slr_widgets.simulation.correlation_game import EXTENT, CorrelationGame
from slr_widgets.state.state import InitialState, State
from slr_widgets.stats.correlation import StandardUnits, sum_signed_products
from slr_widgets.stats.fit import Fit, least_squares
from slr_widgets.widgets.base.controls import (
    Button,
    Slider,
)
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.setting import Setting

from . import scene as panels

_GAME_HINT = "Slide to your guess, then check it. The game leaves the plot's data as it is."
_GUESS_STYLE = theme.HANDLE.replace(marker="triangle-down", size=13)
_GAME_FRAME = Frame(Axis(*EXTENT, "x"), Axis(*EXTENT, "y"), width=0.9, height=0.9)
_MAX_ROUND = 1_000_000


def _create_game_record(game: CorrelationGame) -> dict[str, Any]:
    """Return `game` as JSON. JavaScript would round a long numeric seed."""
    return {**asdict(game), "seed": str(game.seed), "absolute_errors": list(game.absolute_errors)}


def _parse_game_record(record: object) -> CorrelationGame:
    match record:
        case {"seed": str(seed), "round": number, "guess": guess, "absolute_errors": [*errors]} if (
            seed.isdecimal() and (guess is None or errors)
        ):
            return CorrelationGame(
                int(seed),
                validate_integer(number, "round", 1, _MAX_ROUND),
                None if guess is None else validate_finite_number(guess, "guess"),
                tuple(validate_finite_number(it, "absolute_errors") for it in errors),
            )
    raise DataError("A saved game must have a seed, a round, a guess and absolute_errors.")


class CorrelationPlot(Plot):
    """The means as axes, and each point's signed rectangle (x − x̄)(y − ȳ). Their balance is r.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``. The ranges do not apply in standard units.
    standard_units : bool
        Measure each variable in standard deviations from its mean, so that the slope is r.
        With a ``show`` list, its check box appears only if this is true or "sd_line" is listed.
    game : bool
        Open on guess-the-correlation. The game has its own clouds, and leaves the data alone.
    seed : int, optional
        The same seed gives the same clouds in the same order.
    show : list of str, optional
        From "means", "rectangles", "balance" (their totals, on a scale from −1 to 1), "line",
        "equation", "r", "x_on_y" (the line that predicts x from y) and "sd_line".

    Examples
    --------
    >>> CorrelationPlot([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    CorrelationPlot(n=5, slope=4, intercept=14, r=0.9553)
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "means": True,
        "rectangles": True,
        "balance": True,
        "line": True,
        "equation": True,
        "r": True,
        "x_on_y": False,
        "sd_line": False,
    }
    columns = 1
    standard_units = Setting(bool, "Whether x and y are in standard deviations from their means.")
    playing = Setting(bool, "Whether the game is in view. Leaving it keeps the score.")
    _game_record = Setting(
        lambda record: _create_game_record(_parse_game_record(record)), "The game and its score."
    )
    _game_record.tag(random_default=True)

    def __init__(
        self,
        *args: Any,
        standard_units: bool = False,
        game: bool = False,
        seed: int | None = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        self._requested_seed = seed
        self.observe(self._load_game, "_game_record")
        self._game_record = _create_game_record(CorrelationGame(validate_seed(seed)))
        self.standard_units, self.playing = standard_units, game
        super().__init__(*args, **options)
        self._offers_game = game or self.offers_all_parts
        self._offers_standard_units = (
            self.offers_all_parts or standard_units or "sd_line" in self.show
        )
        self.assemble()

    def build_controls(self) -> Node:
        if self.playing:
            return self._build_game_controls()
        controls: list[Node] = []
        if self._offers_game:
            controls.append(
                Button("Guess the correlation", partial(setattr, self, "playing", True))
            )
        if self._offers_standard_units:
            controls.append(self.create_checkbox("standard_units", "Standard units"))
        labels = {"rectangles": "Rectangles", "x_on_y": "x on y", "sd_line": "SD line"}
        return [controls, self.create_part_checkboxes(**labels)]

    def _build_game_controls(self) -> Node:
        has_guess = self._game.guess is not None
        slider = Slider(
            "Your r",
            partial(setattr, self, "_slider_r"),
            value=self._slider_r,
            minimum=-1,
            maximum=1,
            step=0.01,
            text=format_number(self._slider_r),
            disabled=has_guess,
            css_class="slr-long",
        )
        label = "Next cloud" if has_guess else "Check my guess"
        return [
            slider,
            Button(label, self._advance_game, key="advance", primary=True),
            Button("Back to the data", partial(setattr, self, "playing", False)),
        ]

    def get_hint(self) -> str:
        return _GAME_HINT if self.playing else super().get_hint()

    # The game

    @property
    def misses(self) -> tuple[float, ...]:
        """How far each guess so far was from r."""
        return self._game.absolute_errors

    def guess_r(self, guess: float) -> None:
        """Make a guess at the r of the game's cloud, and see the answer."""
        if not self.playing:
            raise DataError("There is no cloud to guess at yet. Set playing = True first.")
        self._game_record = _create_game_record(self._game.with_guess(guess))

    def next_cloud(self) -> None:
        """Go on to the game's next cloud."""
        self._game_record = _create_game_record(self._game.start_next_round())

    def _load_game(self, _: object) -> None:
        self._game = _parse_game_record(self._game_record)
        self._slider_r = self._game.guess or 0.0

    def get_saved_identity(self) -> Any:
        return [super().get_saved_identity(), str(self._requested_seed)]

    def _advance_game(self) -> None:
        if self._game.guess is None:
            self.guess_r(self._slider_r)
        else:
            self.next_cloud()

    @property
    def shows_model(self) -> bool:
        return not self.playing

    def _build_game_scene(self, frame: Frame) -> Scene:
        state, has_guess = InitialState(self._game.data).state, self._game.guess is not None
        answer = [*panels.create_mean_axes(state, frame), layers.create_fitted_line(state, frame)]
        cloud = create_dots("cloud", state.data.x, state.data.y, theme.DATA.replace(size=8))
        guess_marker = create_dots("your r", self._slider_r, 0.6, _GUESS_STYLE, legend="your guess")
        empty = np.empty(0)
        return {
            "cloud": [
                *(it if has_guess else replace(it, x=empty, y=empty) for it in answer),
                cloud,
            ],
            "scale": [*panels.create_r_marker(np.array([self._game.r] * has_guess)), guess_marker],
        }

    def _build_game_readout(self) -> Readout:
        game = self._game
        r = "?" if game.guess is None else format_number(game.r)
        headline = [
            ("guess", "Your r", format_number(self._slider_r)),
            ("ink", f"Cloud {game.round}: r", r),
        ]
        notes = [game.score] if game.guess is None else [game.feedback, game.score]
        return Readout(headline=headline, notes=notes)

    # The data

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        if self.playing:
            return {"cloud": _GAME_FRAME, "scale": panels.create_r_frame(_GAME_FRAME)}
        frame, units = (
            self.build_data_frame(state, 0.14).replace(height=0.85),
            StandardUnits.from_fit(state.fit),
        )
        if self.standard_units and units:
            frame = panels.create_standard_frame(frame, state, units)
        scale = {"balance": panels.create_r_frame(frame)} if "balance" in self.show else {}
        return {"data": frame, **scale}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        if "cloud" in frames:
            return self._build_game_scene(frames["cloud"])
        frame, units, data_layers = frames["data"], StandardUnits.from_fit(state.fit), []
        standard = None if frame.x.has_ticks else units
        if standard:
            data_layers += panels.create_standard_grid(frame, standard)
        if "rectangles" in self.show:
            data_layers += panels.create_signed_rectangles(state, frame)
        if "means" in self.show:
            data_layers += panels.create_mean_axes(state, frame)
        if units:
            data_layers += panels.create_extra_lines(units, frame, self.show)
        data_layers.append(layers.create_fitted_line(state, frame, hidden="line" not in self.show))
        data_layers += layers.create_point_layers(state)
        if standard and "line" in self.show:
            data_layers += panels.create_slope_triangle(standard)
        scene = {"data": data_layers}
        if "balance" in frames:
            scene["balance"] = panels.create_balance_bars(sum_signed_products(state.fit))
        return scene

    def build_readout(self, state: State, frames: Frames) -> Readout:
        if "cloud" in frames:
            return self._build_game_readout()
        readout, fit, units = Readout(), state.fit, StandardUnits.from_fit(state.fit)
        if fit is None:
            return readout
        standard = units is not None and not frames["data"].x.has_ticks
        if "equation" in self.show:
            readout.equations.append(("fit", "", _format_fit_equation(fit, standard)))
        if "equation" in self.show and "x_on_y" in self.show:
            try:
                reverse = least_squares(fit.data.swapped())
                readout.equations.append(
                    (panels.X_ON_Y.colour, "", _format_fit_equation(reverse, standard))
                )
            except NoLineError:
                readout.notes.append("No line predicts x from this y.")
        if "r" in self.show:
            readout.add_statistic("r", fit, "r")
            readout.promote_statistic("r")
        if standard:
            readout.add_statistic(f"SD of {fit.data.x_label}", fit, "x_sd")
            readout.add_statistic(f"SD of {fit.data.y_label}", fit, "y_sd")
        elif self.standard_units:
            readout.notes.append("There are no standard units while y has no spread.")
        if {"balance", "r"} <= self.show and (areas := sum_signed_products(fit)):
            scaling = "divided by n − 1" if standard else "scaled to lie between −1 and 1"
            readout.notes.append(
                f"r ≈ {areas[0]:.4f} − {areas[1]:.4f}: the positive rectangles less the "
                f"negative ones, {scaling}."
            )
        if state.selected is not None and "rectangles" in self.show:
            readout.notes.append(
                _describe_rectangle(fit, state.selected, units if standard else None)
            )
        return readout

    def format_repr_fields(self) -> str:
        if self.playing:
            game = self._game
            cloud = f"cloud {game.round}, mean y={format_number(game.data.y.mean())}"
            if game.guess is None:
                return f"{cloud}, r hidden"
            return f"{cloud}, guess={format_number(game.guess)}, r={format_number(game.r)}"
        fields, fit = super().format_repr_fields(), self.fit
        return f"{fields}, r={format_number(fit.r)}" if fit and "r" in self.show else fields


def _format_fit_equation(fit: Fit, standard: bool) -> str:
    if not standard:
        return fit.equation
    r = format_number(fit.r)
    return f"predicted {fit.data.y_label} in SDs = {r} × {fit.data.x_label} in SDs"


def _describe_rectangle(fit: Fit, index: int, units: StandardUnits | None) -> str:
    x, y = float(fit.data.x[index]), float(fit.data.y[index])
    width, height = units.standardize_point(x, y) if units else (x - fit.x_mean, y - fit.y_mean)
    sides = (
        f"The chosen point's rectangle is {format_number(width)} across "
        f"and {format_number(height)} up"
    )
    if width and height and not 0 < abs(width * height) < np.inf:
        return f"{sides}: an area too large or too small to hold."
    return f"{sides}, so its signed area is {format_number(width * height)}."
