"""Repeated samples from a population whose true line is known."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.data.arrays import MAX_POINTS
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_finite_number, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number, format_percent
from slr_widgets.formatting.parsing import parse_number
from slr_widgets.simulation.population import (
    MIN_SAMPLE_SIZE,
    NOISE_SHAPES,
    Population,
    Samples,
    validate_noise,
    validate_noise_sd,
)
from slr_widgets.state.model import RegressionModel
from slr_widgets.state.state import State
from slr_widgets.widgets.base import simulation_controls
from slr_widgets.widgets.base.controls import Slider, create_row
from slr_widgets.widgets.base.histogram_layers import HISTOGRAM_PANEL, create_drop_tweens
from slr_widgets.widgets.base.level import create_level_select, create_level_setting
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, Show
from slr_widgets.widgets.base.setting import Setting, validate_parts

from . import scene
from .readout import create_readout

_SAMPLING_SETTINGS = ("noise_sd", "n", "spread", "noise")
_CONTROLS = (*_SAMPLING_SETTINGS, "level")


def _validate_sample_size(n: int) -> int:
    return validate_integer(n, "n", MIN_SAMPLE_SIZE, MAX_POINTS)


def _validate_spread(spread: float) -> float:
    if not 0 < validate_finite_number(spread, "spread") <= 1:
        raise DataError(f"spread must be above 0 and at most 1 (100%), not {spread!r}.")
    return float(spread)


class SamplingLab(Plot):
    """Draw samples from a known line, and see how their lines, slopes and intervals vary.

    Changing a setting regenerates the samples from the same seed, so that only the setting makes
    the difference. ``model`` holds the latest sample, for other widgets to follow.

    Parameters
    ----------
    population : Population, optional
        By default y = 3 + 2x with noise of standard deviation 4.
    n : int
        The number of points in each sample, 3 or more.
    spread : float
        The fraction of the population's ``x_range`` that the samples cover, in (0, 1].
    draws : int
        The initial number of samples.
    seed : int, optional
        Makes the samples reproducible, and equal to those of ``population.samples``.
    level : float
        The confidence level of the intervals.
    show : list of str, optional
        From "true_line", "band" (of the noise), "line", "lines" (of earlier samples), "equation",
        "errors", "residuals", "histogram", "curve" and "intervals".
    controls : list of str, optional
        The settings that the learner can change, from "noise_sd", "n", "spread", "noise" (its
        shape) and "level". Each is also an attribute.

    Examples
    --------
    >>> lab = SamplingLab(Population(intercept=3, slope=2, noise_sd=4), n=20, seed=1)
    >>> len(lab.draw(1000).slopes)
    1000
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        **dict.fromkeys(("true_line", "band", "line", "lines", "equation"), True),
        **dict.fromkeys(("errors", "residuals"), False),
        **dict.fromkeys(("histogram", "curve", "intervals"), True),
    }
    CSS_CLASS = "slr-sampling-lab"
    # The sliders are a second row of the toolbar. On a phone, the icon precedes the menus.
    STYLESHEET = """.slr-sampling-lab {
      --slr-reserved-height: 36px;
      @container (width < 30em) { .slr-toolbar > .slr-field { order: 1; } }
    }"""
    columns = 3

    n = Setting(_validate_sample_size, "The number of points in each sample.")
    noise_sd = Setting(validate_noise_sd, "The standard deviation of the errors.")
    noise = Setting(validate_noise, 'The shape of the errors: "normal", "unequal" or "skewed".')
    spread = Setting(_validate_spread, "The fraction of `x_range` that the samples cover.")
    level = create_level_setting()
    _draws = Setting(simulation_controls.validate_draw_record, "The seed and the sample count.")
    _draws.tag(random_default=True)

    def __init__(
        self,
        population: Population | None = None,
        *,
        n: int = 20,
        spread: float = 1.0,
        draws: int = 0,
        seed: int | None = None,
        level: float = 0.95,
        show: Show = None,
        controls: str | Iterable[str] | None = None,
    ) -> None:
        if population is None:
            population = Population(intercept=3, slope=2, noise_sd=4)
        if not isinstance(population, Population):
            raise DataError("population must be a Population(intercept=, slope=, noise_sd=).")
        self._initial_population, self._requested_seed = population, seed
        self._offered_controls = validate_parts(
            _CONTROLS if controls is None else controls, _CONTROLS, "controls"
        )
        self._initial_draw_count = simulation_controls.validate_draw_count(draws)
        self._is_loading = False
        self.n, self.spread, self.level = n, spread, level
        self.noise_sd, self.noise = population.noise_sd, population.noise
        samples = Samples(self.population, self.n, seed=seed)
        self._initial_slope_sd, self._initial_n = samples.slope_sd, self.n
        if draws:
            samples = samples.with_draws_added(draws)
        super().__init__(RegressionModel(_get_latest_data(samples)), show=show, editable=False)
        self._view = scene.SamplesView(samples, self.level)
        self._draws = simulation_controls.create_draw_record(samples)
        self.observe(self._regenerate_samples, [*_SAMPLING_SETTINGS, "_draws"])
        self.assemble()

    @property
    def result(self) -> Samples:
        """The samples drawn so far, as ``population.samples`` returns them. It may be empty."""
        return self._view.samples

    @property
    def population(self) -> Population:
        """The population with the current settings."""
        population = self._initial_population.with_x_spread(self.spread)
        return population.replace(noise_sd=self.noise_sd, noise=self.noise)

    def draw(self, count: int = 1) -> Samples:
        """Add `count` samples, as the buttons do, and return `result`."""
        samples = simulation_controls.add_draws_with_progress(self, self.result, count)
        if count == 1:
            self._queue_draw_transition(samples)
        self._set_samples(samples)
        return samples

    def clear(self) -> None:
        """Remove all the samples."""
        self._set_samples(Samples(self.population, self.n, seed=self._requested_seed))

    def _set_samples(self, samples: Samples) -> None:
        data = _get_latest_data(samples)
        self._view = scene.SamplesView(samples, self.level)
        self._is_loading = True  # the new value of `_draws`, or of another setting, will refresh
        try:
            self.model.load_dataset(data)
        finally:
            self._is_loading = False
        self._draws = simulation_controls.create_draw_record(samples)

    def _regenerate_samples(self, change: Any) -> None:
        """Bring `result` up to date with the settings, or undo `change` and raise DataError."""
        try:
            current, draws = self.result, self._draws
            current_key = current.population, current.n
            is_current = draws == simulation_controls.create_draw_record(current)
            if is_current and current_key == (self.population, self.n):
                return
            empty = Samples(self.population, self.n, seed=int(draws["seed"]))
            samples, message = simulation_controls.regenerate_draws(empty, draws["count"])
            self._set_samples(samples)
            self.message = message or self.message
        except DataError:
            setattr(self, change.name, change.old)
            raise

    def _queue_draw_transition(self, samples: Samples) -> None:
        layers, frames = self.canvas.renderer.get_drawn_scene(), self.canvas.renderer.frames
        tweens = []
        if "data" in layers:
            tweens += scene.create_sample_tweens(layers["data"], samples, frames["data"])
        if HISTOGRAM_PANEL in layers:
            panel = layers[HISTOGRAM_PANEL], frames[HISTOGRAM_PANEL]
            tweens += create_drop_tweens(*panel, samples.slopes[-1])
        self.canvas.queue_transition(tweens)

    def get_saved_identity(self) -> Any:
        return [repr(self._initial_population), str(self._requested_seed), self._initial_draw_count]

    def refresh(self) -> None:
        if not self._is_loading:
            super().refresh()

    def redraw(self) -> None:
        if self._view.level != self.level:
            self._view = replace(self._view, level=self.level)
        super().redraw()

    def build_controls(self) -> Node:
        offered = self._offered_controls
        shapes: dict[str, str] = {shape: shape for shape in NOISE_SHAPES}
        sliders = [slider for name, slider in self._build_sliders().items() if name in offered]
        has_level = "level" in offered and "intervals" in self.offered_parts
        return [
            simulation_controls.create_draw_buttons("Draw", self.draw, self.clear),
            self.create_part_checkboxes(errors="Errors", residuals="Residuals"),
            self.create_select("noise", "Noise is", shapes) if "noise" in offered else None,
            create_level_select(self) if has_level else None,
            create_row(sliders) if sliders else None,
        ]

    def _build_sliders(self) -> dict[str, Slider]:
        population = self._initial_population
        y_span = abs(population.slope) * (population.x_range[1] - population.x_range[0])
        max_noise_sd = 3 * (population.noise_sd or y_span / 5 or 1)
        return {
            "noise_sd": Slider(
                "Noise SD",
                partial(setattr, self, "noise_sd"),
                value=self.noise_sd,
                minimum=0,
                maximum=max_noise_sd,
                step=choose_round_step(max_noise_sd / 24),
                text=format_number(self.noise_sd),
                text_action=partial(self._enter_number, "noise_sd"),
            ),
            # In steps of 5, each value is wider than a pixel. The box takes any other.
            "n": Slider(
                "n",
                lambda n: setattr(self, "n", max(n, MIN_SAMPLE_SIZE)),
                value=self.n,
                minimum=0,
                maximum=max(200, self._initial_n),
                step=5,
                text=str(self.n),
                text_action=partial(self._enter_number, "n"),
            ),
            "spread": Slider(
                "Spread of x",
                partial(setattr, self, "spread"),
                value=self.spread,
                minimum=0.1,
                maximum=1,
                step=0.05,
                text=format_percent(self.spread, 4),
                text_action=self._enter_spread,
            ),
        }

    def _enter_number(self, name: str, text: str) -> None:
        setattr(self, name, float(parse_number(text)))

    def _enter_spread(self, text: str) -> None:
        """Accept "50%", "0.5" and, since the box shows a percentage, "50"."""
        value = parse_number(text)
        self.spread = float(value / 100 if value > 1 and "%" not in text else value)

    def get_hint(self) -> str:
        hint = "Draw a few samples one at a time, then a thousand."
        has_settings = not self._offered_controls.isdisjoint(_SAMPLING_SETTINGS)
        return f"{hint} Then change a setting." if has_settings else hint

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        initial = self._initial_population
        y_values = [*scene.compute_y_extent(initial), *scene.compute_y_extent(self.population)]
        frame = self.build_data_frame(state, 0.03, also_x=initial.x_range, also_y=y_values)
        if self.show & {"histogram", "intervals"}:
            frame = frame.replace(width=0.82, height=scene.PANEL_HEIGHT)
        frames = {"data": frame.replace(title="The latest sample", adds_points=False)}
        if "histogram" in self.show:
            frames[HISTOGRAM_PANEL] = scene.create_histogram_frame(
                self._view, self._initial_slope_sd
            )
        if "intervals" in self.show:
            frames["intervals"] = scene.create_interval_frame(self._view, self._initial_slope_sd)
        return frames

    def build_scene(self, state: State, frames: Frames) -> Scene:
        view, show = self._view, self.show
        layers = {"data": scene.create_data_layers(view, state, frames["data"], show)}
        if frame := frames.get(HISTOGRAM_PANEL):
            layers[HISTOGRAM_PANEL] = scene.create_histogram_layers(view, frame, show)
        if frame := frames.get("intervals"):
            layers["intervals"] = scene.create_interval_layers(view, frame, show)
        return layers

    def build_readout(self, state: State, frames: Frames) -> Readout:
        return create_readout(self._view, state, self.show)

    def build_data_notes(self, state: State) -> list[str]:
        # Before the first sample, the advice to add points does not apply.
        return super().build_data_notes(state) if state.data.n else []

    def format_repr_fields(self) -> str:
        samples, show, fields = self.result, self.show, []
        if "true_line" in show:
            fields.append(f"true slope={format_number(self.population.slope)}")
        fields += [f"n={self.n}", f"noise={format_number(self.noise_sd)}"]
        fields.append(format_count(len(samples), "sample"))
        if len(samples) > 1 and "histogram" in show:
            fields.append(f"mean slope={format_number(samples.mean_slope)}")
        elif len(samples) and "line" in show:
            fields.append(f"slope={format_number(samples.slopes[-1])}")
        if len(samples) and "intervals" in show:
            fields.append(f"{format_percent(samples.coverage(self.level), 4)} cover")
        return ", ".join(fields)


def _get_latest_data(samples: Samples) -> Dataset:
    """Return the last sample's points, or an empty dataset with the population's labels."""
    if len(samples):
        return samples.get_sample().data
    names = ("x_label", "y_label", "x_unit", "y_unit")
    return Dataset([], [], **{name: getattr(samples.population, name) for name in names})
