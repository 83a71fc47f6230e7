"""A widget with a canvas. A subclass overrides `build_scene`, and usually `build_readout`."""

import inspect
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar, Self, TypedDict
from weakref import WeakSet

import ipywidgets as ipw
import numpy as np

from slr_widgets.canvas import layers
from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.interaction.keyboard import KEYS_HINT
from slr_widgets.canvas.live.canvas import Canvas
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.canvas.sizing import choose_layout_class
from slr_widgets.formatting.numbers import format_count
from slr_widgets.state.state import State

from .axis_options import AxisOptions
from .controls import Checkbox, create_tools
from .figure_export import FigureExport
from .markup import Node
from .model_widget import ModelWidget, resolve_model
from .readout_view import build_detail, build_headline
from .setting import PartsSetting
from .squares_frame import fit_frame_to_squares, stabilize_squares_frame

Show = str | Iterable[str] | None
Range = tuple[Any, Any] | None
Step = float | tuple[float | None, float | None] | None

KEYS_PARAGRAPH = t'<p class="slr-keys">{KEYS_HINT}</p>'
POINTS_HINT = "Drag a point. Click empty space to add one, and double-click one to remove it."


class PlotOptions(TypedDict, total=False):
    """The keywords of `Plot`, which a subclass takes as `**options: Unpack[PlotOptions]`."""

    x: Any
    y: Any
    data: Any
    show: Show
    editable: bool
    x_range: Range
    y_range: Range
    step: Step


class Plot(FigureExport, ModelWidget):
    """Adds dragging, keys, a readout, export and the shared keywords to a scene function."""

    PARTS: ClassVar[Mapping[str, bool]] = {}  # the names that `show` accepts, and their defaults
    columns = 2  # the maximum number of panels in a row
    show = PartsSetting("The parts that are visible. Assign a list of names to change them.")
    _unmounted_plots: ClassVar[WeakSet[Self]] = WeakSet()

    def __init_subclass__(cls) -> None:
        """List the shared keywords in place of `**options`, for `help` and tab completion."""
        super().__init_subclass__()
        signature = inspect.signature(cls.__init__)
        *own, last = signature.parameters.values()
        if last.kind == last.VAR_KEYWORD:
            shared = inspect.signature(Plot.__init__).parameters
            parameters = [*own, *(shared[name] for name in PlotOptions.__annotations__)]
            cls.__init__.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]

    def __init__(
        self,
        *args: Any,
        x: Any = None,
        y: Any = None,
        data: Any = None,
        show: Show = None,
        editable: bool = True,
        x_range: Range = None,
        y_range: Range = None,
        step: Step = None,
    ) -> None:
        super().__init__(resolve_model(*args, x=x, y=y, data=data))
        self.axis_options = AxisOptions.from_keywords(self.data, x_range, y_range, step)
        self.show = [part for part, is_on in self.PARTS.items() if is_on] if show is None else show
        # A `show` list removes the controls of the parts that it omits.
        self.offers_all_parts = show is None
        self.offered_parts = frozenset(self.PARTS) if show is None else self.show
        self._editable = self.offers_history = bool(editable)

    # Overridden by subclasses. Each is a pure function of its arguments and the settings.

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        """Return the panels and their axes. Not called during a drag, so axes stay fixed."""
        return {"data": self.build_data_frame(state)}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        """Return each panel's layers, from back to front. Called several times a drag step."""
        raise NotImplementedError

    def build_readout(self, state: State, frames: Frames) -> Readout:
        """Return the text and numbers. Without a `headline`, the equations take its position."""
        return Readout()

    def get_hint(self) -> str:
        return POINTS_HINT if self.editable else ""

    @property
    def shows_model(self) -> bool:
        """``False`` while the panels show something other than the model's data, as in a game."""
        return True

    # Called by subclasses.

    def assemble(self, *children: ipw.Widget) -> None:
        self.add_class("slr-plot")
        self._layout_class = ""
        self.canvas = Canvas(self)
        super().assemble(self.canvas, *children)

    def build_data_frame(
        self, state: State, pad: float = 0.1, also_x: Any = (), also_y: Any = ()
    ) -> Frame:
        """Return the axes of the data, extended to contain `also_x` and `also_y`."""
        return self.axis_options.build_frame(state, pad=pad, also_x=also_x, also_y=also_y)

    def build_squares_frame(
        self,
        state: State,
        width: float = 1.5,
        height: float = 1.0,
        also: Iterable[Any] = (),
        previous: Frame | None = None,
    ) -> Frame:
        """Return a data frame that contains the squares of the least-squares line.

        `also` holds further sets of squares, each as (x, start y, end y). The limits of
        `previous` are kept if they contain every square.
        """
        best_squares = layers.compute_heights(state, layers.get_best_line(state))
        x, start, end = np.hstack([best_squares, *also])
        frame = self.build_data_frame(state, 0.12, also_x=x, also_y=[start, end])
        sides = layers.choose_square_side(state) * (end - start)
        frame = fit_frame_to_squares(frame.replace(width=width, height=height), x, sides)
        return stabilize_squares_frame(frame, previous, x, sides) if previous else frame

    def create_part_checkboxes(self, **labels: str) -> list[Checkbox]:
        """Return a check box for each part in `labels` that is in `offered_parts`."""
        return [
            Checkbox(label, partial(self._set_part_visible, part), value=part in self.show)
            for part, label in labels.items()
            if part in self.offered_parts
        ]

    def _set_part_visible(self, part: str, is_visible: bool) -> None:
        self.show = self.show | {part} if is_visible else self.show - {part}

    # Public API.

    @property
    def editable(self) -> bool:
        """Whether the points can be moved, added and removed in this widget."""
        return self._editable

    # Called by the base classes, the canvas and Jupyter.

    def refresh(self) -> None:
        if self.comm is not None and not self.canvas.can_wait:
            super().refresh()

    def redraw(self) -> None:
        if self.canvas.is_previewing:
            return
        self.canvas.draw()
        frames = self.canvas.renderer.frames
        layout_class = choose_layout_class(frames, self.columns)
        if layout_class != self._layout_class:
            self.remove_class(self._layout_class).add_class(layout_class)
            self._layout_class = layout_class

    def build_regions(self) -> dict[str, Node]:
        regions, readout = super().build_regions(), self.build_full_readout()
        history = self.offers_history and self.shows_model
        buttons = self.create_history_buttons(can_remove=self.editable) if history else None
        panels = self.canvas.renderer.panels.values()
        return regions | {
            "toolbar": [regions["toolbar"], create_tools(buttons)],
            "headline": build_headline(readout),
            "detail": build_detail(readout, (it for p in panels for it in p.layers.values())),
        }

    def build_status(self) -> Node:
        return [super().build_status(), KEYS_PARAGRAPH]

    def build_full_readout(self) -> Readout:
        """Return the result of `build_readout`, with the notes on the data that all plots show."""
        state = self.model.state
        readout = self.build_readout(state, self.canvas.renderer.frames)
        if not readout.headline:
            readout.promote_equations()
        if self.shows_model:
            readout.notes += self.build_data_notes(state)
        return readout

    def build_data_notes(self, state: State) -> list[str]:
        """Return why there is no line, and which points are not drawn."""
        data, indices, options = state.data, state.visible_indices, self.axis_options
        notes = [state.no_line_reason, *data.remarks]
        if len(indices) < data.n:
            notes.append(
                f"The fit uses all {data.n:,} points. About 1,000 are drawn: the extremes, the "
                "most influential, and a fixed sample of the others."
            )
        is_outside = np.zeros(len(indices), dtype=bool)
        for values, limits in ((data.x, options.x_range), (data.y, options.y_range)):
            if limits:
                is_outside |= (values[indices] < limits[0]) | (values[indices] > limits[1])
        if count := int(is_outside.sum()):
            notes.append(f"Beyond the axes, but still in the fit: {format_count(count, 'point')}.")
        return notes

    def get_aria_text(self) -> str:
        return self.build_full_readout().get_aria_text()

    def set_on_page(self, on_page: bool) -> None:
        """Pause a plot that has no view, such as the output of a cell's previous run."""
        self.set_paused(not on_page)
        if not on_page:
            self._unmounted_plots.add(self)
        # Closing a figure costs a message for each model, so it waits for the next mount.
        while on_page and self._unmounted_plots:
            if (plot := self._unmounted_plots.pop())._is_paused:
                plot.canvas.clear()

    def get_exported_plots(self) -> tuple[Plot, ...]:
        return (self,)
