"""An interactive permutation test and bootstrap of the slope."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Unpack

from slr_widgets.canvas import layers
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.data.validation import validate_choice
from slr_widgets.errors import DataError, NoLineError
from slr_widgets.formatting.numbers import (
    format_count,
    format_interval,
    format_number,
    format_p_value,
    format_percent,
)
from slr_widgets.simulation.base import validate_seed
from slr_widgets.simulation.bootstrap import Bootstrap
from slr_widgets.simulation.permutation import PermutationTest
from slr_widgets.state.state import State
from slr_widgets.stats.hypothesis import validate_alternative
from slr_widgets.widgets.base import simulation_controls
from slr_widgets.widgets.base.histogram_layers import HISTOGRAM_PANEL, create_drop_tweens
from slr_widgets.widgets.base.level import create_level_select, create_level_setting
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.setting import Setting
from slr_widgets.widgets.base.simulation_controls import DrawRecord

from . import scene
from .readout import create_readout
from .view import ResamplingView

_RESULT_CLASSES: dict[str, type[Bootstrap | PermutationTest]] = {
    "shuffle": PermutationTest,
    "bootstrap": Bootstrap,
}
_DRAW_NAMES = {"shuffle": "shuffle", "bootstrap": "resample"}
_METHOD_OPTIONS = {"Shuffle: is it real?": "shuffle", "Bootstrap: how big?": "bootstrap"}
_ALTERNATIVE_OPTIONS = {"slope ≠ 0": "two-sided", "slope > 0": "greater", "slope < 0": "less"}
_PANEL_HEIGHT = 1.1


def _validate_method(method: object) -> str:
    return validate_choice(method, "method", _RESULT_CLASSES)


def _validate_draw_records(records: object) -> dict[str, DrawRecord]:
    if not isinstance(records, dict):
        raise DataError("Saved draws must map each method to a seed and a count.")
    return {
        _validate_method(method): simulation_controls.validate_draw_record(record)
        for method, record in records.items()
    }


class ResamplingLab(Plot):
    """A permutation test and a bootstrap of the slope: one draw at a time, then thousands.

    Each method keeps its own draws, and both are cleared when the data changes.

    Parameters
    ----------
    *args, x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``.
    method : {"shuffle", "bootstrap"}
    alternative : {"two-sided", "less", "greater"}
        The alternative hypothesis of the permutation test and of the t test.
    draws : int
        The initial number of shuffles or resamples.
    seed : int, optional
        Makes the draws reproducible, and equal to those of ``permutation_test`` or ``bootstrap``.
    level : float
        The confidence level of the intervals.
    show : list of str, optional
        From "equation", "latest" (the panel of the latest draw), "lines" (of earlier draws),
        "result" (the tails and p-value, or the percentile interval), "t" (the t test or t
        interval) and "alternative" (its menu).

    Examples
    --------
    >>> lab = ResamplingLab([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], seed=1)
    >>> len(lab.draw(1000).slopes)
    1000
    """

    PARTS: ClassVar[Mapping[str, bool]] = dict.fromkeys(
        ("equation", "latest", "lines", "result", "t", "alternative"), True
    )
    CSS_CLASS = "slr-resampling-lab"
    STYLESHEET = ".slr-resampling-lab { --slr-reserved-height: 20px; }"  # the toolbar can wrap
    columns = 3

    method = Setting(_validate_method, 'The visible method: "shuffle" or "bootstrap".')
    alternative = Setting(validate_alternative, '"two-sided", "less" or "greater".')
    level = create_level_setting()
    _draws = Setting(_validate_draw_records, "The seed and the draw count of each method.")
    _draws.tag(random_default=True)

    def __init__(
        self,
        *args: Any,
        method: str = "shuffle",
        alternative: str = "two-sided",
        draws: int = 0,
        seed: int | None = None,
        level: float = 0.95,
        **options: Unpack[PlotOptions],
    ) -> None:
        self.method, self.alternative, self.level, self._draws = method, alternative, level, {}
        self._requested_seed = None if seed is None else validate_seed(seed)
        self._views: dict[str, ResamplingView] = {}
        self._initial_draw_count = simulation_controls.validate_draw_count(draws)
        self._was_cleared = False
        super().__init__(*args, **options)
        if draws:
            with self.report_errors():
                self.draw(draws)
        self.observe(self._restore_draws, "_draws")
        self.assemble()

    @property
    def result(self) -> Bootstrap | PermutationTest | None:
        """What ``permutation_test`` or ``bootstrap`` returns for the draws so far, or ``None``."""
        view = self._get_view(self.model.state)
        return view.result if view else None

    def draw(self, count: int = 1) -> Bootstrap | PermutationTest:
        """Add `count` shuffles or resamples, as the buttons do, and return `result`."""
        state = self.model.state
        previous = self._get_view(state) or self._create_empty_view(state)
        if previous is None:
            raise NoLineError(state.no_line_reason)
        result = simulation_controls.add_draws_with_progress(self, previous.result, count)
        self._views[self.method] = current = ResamplingView(result, self.level)
        if count == 1 and self.comm is not None:
            self._queue_draw_transition(previous, current)
        self._was_cleared = False
        self._record_draws()
        assert self.result is not None
        return self.result

    def clear(self) -> None:
        """Remove the draws of the visible method."""
        self._views.pop(self.method, None)
        self._was_cleared = False
        self._record_draws()

    def _get_view(self, state: State) -> ResamplingView | None:
        """Return the current method's draws from `state.data`, or None if there are none."""
        view = self._views.get(self.method)
        if view is None or view.result.data is not state.data:
            return None
        result = view.result
        if isinstance(result, PermutationTest) and result.alternative != self.alternative:
            result = result.with_alternative(self.alternative)
        if result is not view.result or view.level != self.level:
            view = self._views[self.method] = ResamplingView(result, self.level)
        return view

    def _create_empty_view(self, state: State) -> ResamplingView | None:
        if state.fit is None:
            return None
        result = _RESULT_CLASSES[self.method](state.data, seed=self._requested_seed)
        return ResamplingView(result, self.level)

    def _create_draw_records(self) -> dict[str, DrawRecord]:
        return {
            method: simulation_controls.create_draw_record(view.result)
            for method, view in self._views.items()
            if view.result.data is self.data
        }

    def _record_draws(self) -> None:
        """Assign `_draws`, which refreshes the widget. Refresh even if it is unchanged."""
        previous_records, self._draws = self._draws, self._create_draw_records()
        if self._draws == previous_records:
            self.refresh()

    def _restore_draws(self, _: object) -> None:
        if self._draws == self._create_draw_records() or self.fit is None:
            return
        self._views = {}
        for method, record in self._draws.items():
            empty = _RESULT_CLASSES[method](self.data, seed=int(record["seed"]))
            result, message = simulation_controls.regenerate_draws(empty, record["count"])
            self.message = message or self.message
            if len(result):
                self._views[method] = ResamplingView(result, self.level)

    def _queue_draw_transition(self, previous: ResamplingView, current: ResamplingView) -> None:
        drawn_layers, frames = self.canvas.renderer.get_drawn_scene(), self.canvas.renderer.frames
        tweens = []
        if frame := frames.get("latest"):
            tweens += scene.create_resample_tweens(previous, current, self.model.state, frame)
        if HISTOGRAM_PANEL in drawn_layers and current.latest_line:
            panel = drawn_layers[HISTOGRAM_PANEL], frames[HISTOGRAM_PANEL]
            tweens += create_drop_tweens(*panel, current.latest_line.slope)
        self.canvas.queue_transition(tweens)

    def get_saved_identity(self) -> Any:
        return [super().get_saved_identity(), str(self._requested_seed), self._initial_draw_count]

    def redraw(self) -> None:
        if self._draws and not self._create_draw_records():
            self._was_cleared, self._views = True, {}
            self._draws = {}
        super().redraw()

    def build_controls(self) -> Node:
        verb = _DRAW_NAMES[self.method].capitalize()
        controls = [
            self.create_select("method", "Method", _METHOD_OPTIONS),
            simulation_controls.create_draw_buttons(verb, self.draw, self.clear),
        ]
        if self.method == "bootstrap" and "result" in self.show:
            controls.append(create_level_select(self))
        elif self.method == "shuffle" and "alternative" in self.show:
            controls.append(self.create_select("alternative", "Alternative", _ALTERNATIVE_OPTIONS))
        return controls

    def get_hint(self) -> str:
        if self._was_cleared:
            return "The data changed, so the earlier draws were cleared."
        return "Draw one at a time and watch its slope join the pile. Then draw a thousand."

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        draw_name = _DRAW_NAMES[self.method]
        frame = self.build_data_frame(state).replace(width=0.7, height=_PANEL_HEIGHT)
        frames = {"data": frame.replace(title="The data")}
        if "latest" in self.show:
            frames["latest"] = frame.replace(
                y=frame.y.replace(title=""), title=f"The latest {draw_name}", adds_points=False
            )
        view = self._get_view(state) or self._create_empty_view(state)
        frames[HISTOGRAM_PANEL] = scene.create_histogram_frame(view, self.show).replace(
            width=0.95, height=_PANEL_HEIGHT, title=f"Slopes of the {draw_name}s"
        )
        return frames

    def build_scene(self, state: State, frames: Frames) -> Scene:
        view, show = self._get_view(state), self.show
        line = replace(layers.create_fitted_line(state, frames["data"]), legend="observed slope")
        result = {
            "data": [line, *layers.create_point_layers(state)],
            HISTOGRAM_PANEL: scene.create_histogram_layers(
                view, state, frames[HISTOGRAM_PANEL], show
            ),
        }
        if frame := frames.get("latest"):
            result["latest"] = scene.create_resample_layers(view, state, frame, show)
        return result

    def build_readout(self, state: State, frames: Frames) -> Readout:
        if state.fit is None:
            return Readout()
        view, draw_name = self._get_view(state), _DRAW_NAMES[self.method]
        return create_readout(view, state.fit, draw_name, self.level, self.show)

    def format_repr_fields(self) -> str:
        result, fit = self.result, self.fit
        fields = [f"n={self.data.n}", f"slope={format_number(fit.slope)}" if fit else "no line"]
        fields.append(format_count(len(result) if result else 0, _DRAW_NAMES[self.method]))
        if isinstance(result, PermutationTest) and "result" in self.show:
            label = "p" if self.alternative == "two-sided" else "one-sided p"
            fields.append(f"{label}={format_p_value(result.p_value)}")
        elif isinstance(result, Bootstrap) and "result" in self.show:
            bounds = format_interval(*result.interval(self.level))
            fields.append(f"{format_percent(self.level)} interval {bounds}")
        return ", ".join(fields)
