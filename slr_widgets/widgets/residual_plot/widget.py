"""`ResidualPlot`: the data beside its residuals, with transforms and a line-up."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar, Unpack

from slr_widgets.canvas import layers
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.data.validation import validate_choice, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.simulation.base import validate_seed
from slr_widgets.simulation.lineup import PANEL_COUNT, Lineup, choose_real_panel
from slr_widgets.state.state import State
from slr_widgets.stats.fit import Fit
from slr_widgets.widgets.base.controls import Button, ButtonGroup, create_row
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.setting import Setting
from slr_widgets.widgets.base.transform_controls import TransformControls, create_transform_setting

from .data_scene import build_data_layers, transform_frame
from .lineup_scene import LineupFrame, build_lineup_frame, build_lineup_layers
from .residual_scene import VIEWS, build_residual_frame, build_residual_layers

_HINT = "A line that suits the data leaves residuals with no curve, fan or stray point."
_PANEL_WIDTH = 1.05


class ResidualPlot(Plot):
    """The residuals in four views, with transforms that refit the line.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``. Ranges and steps are in the original units.
    view : {"x", "fitted", "histogram", "quantiles"}
        The residuals against x or the fitted values, their histogram, or a normal quantile plot.
    x_transform, y_transform : {None, "log", "log10", "sqrt", "reciprocal", "square"}
        Fit the line to these in place of x or y. "log" is the natural log. The model's data, and
        ``fit``, stay as they are; ``transformed_fit`` is the line in view.
    original_units : bool
        Draw the data as it is, and the transformed line as a curve through it.
    lineup : bool
        Hide the real residual plot among eleven simulated ones, for the learner to pick out.
    seed : int, optional
        Makes the line-ups the same each time.
    selected : int or str, optional
        The point to start with: its name, row label or index.
    show : list of str, optional
        From "line", "equation", "r_squared", "residual_sd" and "residuals" (drawn on the data),
        and the controls "views", "transforms" and "lineup".

    Examples
    --------
    >>> plot = ResidualPlot([1, 2, 3, 4], [10, 100, 1000, 10000], y_transform="log10")
    >>> plot.transformed_fit.slope
    1.0
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "r_squared": True,
        "residual_sd": True,
        "residuals": False,
        "views": True,
        "transforms": True,
        "lineup": True,
    }

    view = Setting(
        partial(validate_choice, name="view", choices=VIEWS),
        '"x", "fitted", "histogram" or "quantiles".',
    )
    x_transform = create_transform_setting("x_transform")
    y_transform = create_transform_setting("y_transform")
    original_units = Setting(bool, "Whether a transformed line is drawn as a curve.")
    lineup = Setting(bool, "Whether the line-up is in view.")

    def __init__(
        self,
        *args: Any,
        view: str = "x",
        x_transform: str | None = None,
        y_transform: str | None = None,
        original_units: bool = False,
        lineup: bool = False,
        seed: int | None = None,
        selected: int | str | None = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        self.view, self.x_transform, self.y_transform = view, x_transform, y_transform
        self.original_units, self.lineup = original_units, lineup
        self._seed, self._attempt = validate_seed(seed), 0
        self._picked: int | None = None
        super().__init__(*args, **options)
        self._transforms = TransformControls(self)
        if selected is not None:
            self.selected = self.data.find_point(selected)
        self.observe(
            self._discard_pick, [it for it in self.trait_names(setting=True) if it != "show"]
        )
        self.assemble()

    def build_controls(self) -> Node:
        controls: list[Node] = []
        if "views" in self.show:
            views = {label: name for name, label in VIEWS.items()}
            controls.append(self.create_select("view", "View", views))
        if "transforms" in self.show:
            controls += self._transforms.build_controls()
        if "lineup" in self.show:
            controls.append(self.create_checkbox("lineup", "Line-up"))
        if self.lineup:
            options = {str(number): number for number in range(1, PANEL_COUNT + 1)}
            is_picked = self._picked is not None
            panels = ButtonGroup(
                "Panel", self.pick, value=self._picked, options=options, disabled=is_picked
            )
            lineup_controls: Node = [panels, Button("New line-up", self.new_lineup)]
            return [controls, create_row(lineup_controls)] if controls else lineup_controls
        if "transforms" in self.show:
            disabled = not (self.x_transform or self.y_transform)
            controls.append(
                self.create_checkbox("original_units", "Original units", disabled=disabled)
            )
        return [*controls, self.create_part_checkboxes(residuals="Residuals")]

    def get_hint(self) -> str:
        return "" if self.lineup else _HINT  # a line-up's readout says what to do

    def _discard_pick(self, _: object) -> None:
        if self._picked is not None:  # the real panel is known, so it must move
            self._attempt, self._picked = self._attempt + 1, None

    @property
    def transformed_fit(self) -> Fit | None:
        """The fit whose residuals are in view, or ``None`` if there is none."""
        return self._transforms.get_transformed_fit(self.model.state).fit

    @property
    def picked(self) -> int | None:
        """The panel of the line-up that the learner picked, counted from 1."""
        return self._picked

    @property
    def real_panel(self) -> int | None:
        """The panel that holds the real residuals, counted from 1. ``None`` before a pick."""
        return None if self._picked is None else 1 + choose_real_panel(self._seed, self._attempt)

    def pick(self, panel: int) -> None:
        """Pick a panel of the line-up, from 1 to 12, and see which was real. The first counts."""
        panel = validate_integer(panel, "The panel", 1, PANEL_COUNT)
        if not self.lineup:
            raise DataError("There is no line-up to pick from. Set lineup to True first.")
        if isinstance(reason := self._create_lineup(self.model.state), str):
            raise DataError(reason)
        if self._picked is None:
            self._picked = panel
            self.refresh()

    def new_lineup(self) -> None:
        """Simulate the other panels afresh, and hide the real one somewhere again."""
        self._attempt, self._picked = self._attempt + 1, None
        self.refresh()

    def _create_lineup(self, state: State) -> Lineup | str:
        """Return the line-up, or the reason that there is none."""
        transformed = self._transforms.get_transformed_fit(state)
        if transformed.fit is None:
            return transformed.domain_error or state.no_line_reason or transformed.no_line_reason
        try:
            return Lineup.from_fit(transformed.fit, self._seed, self._attempt)
        except DataError as error:
            return str(error)

    @property
    def shows_model(self) -> bool:
        return not self.lineup

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        if self.lineup:
            # Created with the frame, so that a drag in a linked view does not change it.
            title = f"{VIEWS[self.view]}: which is real?"
            pick = partial(self.run_callback, self.pick)
            return {"lineup": build_lineup_frame(title, pick, self._create_lineup(state))}
        transformed = self._transforms.get_transformed_fit(state)
        data_frame = fit_frame = self.build_data_frame(state)
        if transformed.is_transformed and not transformed.domain_error:
            fit_frame = transform_frame(data_frame, transformed)
            # A drag on a transformed axis must be invertible, which x² of a negative x is not.
            is_invertible = not state.data.x_extent[0] < transformed.x_transform.minimum
            if is_invertible and not self.original_units:
                data_frame = fit_frame
        residual_frame = build_residual_frame(self.view, state, transformed.fit, fit_frame.x)
        return {
            "data": data_frame.replace(width=_PANEL_WIDTH),
            "residuals": residual_frame.replace(width=_PANEL_WIDTH),
        }

    def build_scene(self, state: State, frames: Frames) -> Scene:
        if "lineup" in frames:
            if isinstance(lineup := _get_lineup(frames), str):
                return {}
            return {"lineup": build_lineup_layers(lineup, self.view, self._picked, self.real_panel)}
        transformed = self._transforms.get_transformed_fit(state)
        return {
            "data": build_data_layers(state, frames["data"], transformed, self.show),
            "residuals": build_residual_layers(
                self.view, state, transformed.fit, frames["residuals"]
            ),
        }

    def build_readout(self, state: State, frames: Frames) -> Readout:
        if "lineup" in frames:
            return self._build_lineup_readout(state, frames)
        readout, curve = Readout(), self._transforms.get_transformed_fit(state).curve
        if curve is None:
            return self._transforms.create_no_line_readout(state)
        fit = curve.linear_fit
        if "equation" in self.show:
            readout.equations.append(("fit", "", fit.equation))
            if self.y_transform and self.original_units:
                readout.equations.append(("fit", "In the original units", curve.equation))
        for part, label in (("r_squared", "R²"), ("residual_sd", "residual SD")):
            if part in self.show:
                readout.add_statistic(label, fit, part)
        readout.promote_statistic("R²", "explained")
        readout.promote_statistic("residual SD", "residual")
        if state.selected is not None:
            name = layers.get_point_name(state, state.selected)
            readout.add_statistic(f"residual of {name}", fit, "residuals", state.selected)
        if self.y_transform and {"r_squared", "residual_sd"} & self.show:
            readout.notes.append(
                f"These figures describe {fit.data.y_label}, so they cannot be compared with "
                f"those for {state.data.y_label} itself."
            )
        return readout

    def _build_lineup_readout(self, state: State, frames: Frames) -> Readout:
        if isinstance(lineup := _get_lineup(frames), str):
            return Readout(notes=[lineup])
        if self._picked is None:
            verdict = (
                "One panel shows the real residuals. The others were simulated from a straight "
                "line with plain normal noise. Click the one that looks different, or its number."
            )
        elif self._picked == self.real_panel:
            verdict = (
                f"Yes, panel {self.real_panel} is the real one. A blind guess finds it 1 time in "
                f"{PANEL_COUNT}, so if it stood out, that is evidence of more than plain noise."
            )
        else:
            verdict = (
                f"You picked panel {self._picked}, but the real one is panel {self.real_panel}. "
                "Whatever you saw in your pick was made by chance alone."
            )
        sampled = f"Each panel uses the same sample of {lineup.fit.n} points, fitted afresh."
        picked, real = (str(panel or "?") for panel in (self._picked, self.real_panel))
        return Readout(
            headline=[("guess", "Your pick", picked), ("explained", "Real panel", real)],
            notes=[verdict, sampled if lineup.fit.n < state.data.n else ""],
        )

    def format_repr_fields(self) -> str:
        fit, fields = self.transformed_fit, [f"n={self.data.n}", *self._transforms.format_labels()]
        if fit is None:
            return ", ".join([*fields, "no line"])
        fields += [f"slope={format_number(fit.slope)}", f"intercept={format_number(fit.intercept)}"]
        if not self.lineup:
            if "r_squared" in self.show:
                fields.append(f"R²={format_number(fit.r_squared)}")
        elif self._picked is None:
            fields.append("line-up")
        else:
            fields.append(f"picked={self._picked}, real={self.real_panel}")
        return ", ".join(fields)


def _get_lineup(frames: Frames) -> Lineup | str:
    frame = frames["lineup"]
    assert isinstance(frame, LineupFrame)
    return frame.lineup
