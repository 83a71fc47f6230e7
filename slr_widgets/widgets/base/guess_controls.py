"""The learner's own line: its layers, its controls, and revealing the least-squares line."""

from dataclasses import replace
from functools import partial

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Layer
from slr_widgets.canvas.transition import Tween
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.formatting.parsing import parse_number
from slr_widgets.state.state import State
from slr_widgets.stats.equation import format_equation
from slr_widgets.stats.line import Line

from .controls import Button, TextInput
from .markup import Node
from .plot import Plot
from .setting import Setting

_REVEAL_DURATION_MS = 700  # as in reveal.css
_HINT = "Drag the diamonds to tilt your line, or the line itself to slide it."


def create_revealed_setting() -> Setting[bool]:
    return Setting(bool, "Whether the least-squares line is visible. ``guess`` hides it.")


class GuessControls:
    """A component of a plot that declares `revealed = create_revealed_setting()`.

    `guess` is the plot's keyword: False, True, or the `Line` to start from.
    """

    def __init__(self, plot: Plot, guess: bool | Line) -> None:
        if not isinstance(guess, bool | Line):
            raise DataError(
                "guess must be True, or a Line(intercept=..., slope=...) to start from."
            )
        self._plot, self.is_enabled = plot, bool(guess)
        plot.revealed = not guess
        if guess:
            plot.offers_history = True
            plot.observe(self._update_revealed_class, "revealed")
            plot.model.start_guessing(None if guess is True else guess)

    def get_guess_line(self, state: State) -> Line | None:
        return state.guess if self.is_enabled else None

    def get_revealed_line(self, state: State) -> Line | None:
        return layers.get_best_line(state) if self._plot.revealed else None

    def build_controls(self) -> Node:
        """Return the Reveal button, and boxes for the intercept and slope of the learner's line."""
        return [self.build_reveal_button(), self.build_coefficient_inputs()]

    def build_reveal_button(self) -> Node:
        if not (self.is_enabled and "line" in self._plot.offered_parts):
            return None
        label = "Hide best line" if self._plot.revealed else "Reveal best line"
        return Button(
            label, self._toggle_revealed, key="reveal", primary=True, css_class="slr-reveal"
        )

    def build_coefficient_inputs(self) -> Node:
        guess = self.get_guess_line(self._plot.model.state)
        if not (guess and "equation" in self._plot.offered_parts):
            return None
        return [
            TextInput(
                f"Your {name}",
                partial(self._set_coefficient, name),
                value=format_number(getattr(guess, name)),
                size=6,
                css_class="slr-guess",
            )
            for name in ("intercept", "slope")
        ]

    def get_hint(self) -> str:
        return _HINT if self.is_enabled else ""

    def _toggle_revealed(self) -> None:
        plot = self._plot
        if not plot.revealed:
            plot.canvas.queue_transition(self._create_reveal_tweens())
        plot.revealed = not plot.revealed

    def _update_revealed_class(self, _: object) -> None:
        plot = self._plot
        (plot.add_class if plot.revealed else plot.remove_class)("slr-revealed")

    def _create_reveal_tweens(self) -> list[Tween]:
        """Start the best line at the learner's line, and each layer "best X" at "your X"."""
        return [
            Tween(panel, replace(layer, name=name), duration_ms=_REVEAL_DURATION_MS)
            for panel, drawn_layers in self._plot.canvas.renderer.get_drawn_scene().items()
            for layer in drawn_layers
            if (name := "line" if layer.name == "guess" else layer.name.replace("your ", "best "))
            != layer.name
        ]

    def _set_coefficient(self, name: str, text: str) -> None:
        model = self._plot.model
        if model.guess is None or text == format_number(getattr(model.guess, name)):
            return
        coefficients = {"intercept": model.guess.intercept, "slope": model.guess.slope}
        model.guess = Line(**coefficients | {name: float(parse_number(text))})

    def create_foreground_layers(self, state: State, frame: Frame) -> list[Layer]:
        """Return the visible lines, the points and the handles, from back to front."""
        show = self._plot.show
        is_hidden = not (self._plot.revealed and "line" in show)
        best_line = layers.create_fitted_line(state, frame, hidden=is_hidden)
        points = layers.create_point_layers(state)
        if not self.is_enabled:
            # The caption of the equation names the line.
            return [replace(best_line, legend="") if "equation" in show else best_line, *points]
        lines = best_line, layers.create_guess_line(state, frame)
        best = None if is_hidden else layers.get_best_line(state)
        return [
            *(replace(line, legend="") for line in lines),
            layers.create_line_label(
                "your label", state.guess, frame, "your line", theme.GUESS, "left"
            ),
            layers.create_line_label("best label", best, frame, "best line", theme.FIT),
            *points,
            layers.create_guess_handles(state, frame),
        ]

    def create_readout(self, state: State) -> Readout:
        """Return a readout with the equation of each visible line."""
        readout = Readout()
        if "equation" in self._plot.show:
            if guess := self.get_guess_line(state):
                readout.equations.append(("guess", "Your line", format_equation(guess, state.data)))
            if self._plot.revealed and state.fit:
                caption = "Best line" if guess else "Least-squares line"
                readout.equations.append(("fit", caption, state.fit.equation))
        return readout
