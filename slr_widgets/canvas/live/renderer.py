"""The panels of one view, kept in step with its scene."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol
from uuid import uuid4

import bqscales
import ipywidgets as ipw

from slr_widgets.canvas.scene import Frames, Layer, Scene
from slr_widgets.canvas.sizing import compute_panel_sizes
from slr_widgets.state.state import State

from .batching import call_after_batch

if TYPE_CHECKING:
    from .panel import Panel


class View(Protocol):
    """What a widget provides to its renderer."""

    @property
    def columns(self) -> int: ...
    @property
    def editable(self) -> bool: ...
    def build_frames(self, state: State, previous_frames: Frames) -> Frames: ...
    def build_scene(self, state: State, frames: Frames) -> Scene: ...


class SceneRenderer:
    """Holds the frames of a view, builds its scenes, and draws them on bqplot figures."""

    def __init__(self, view: View, on_drag: Callable[[str, Layer, dict[str, Any]], None]) -> None:
        self.view_id = uuid4().hex
        self.view = view
        self.frames: Frames = {}
        self.panels: dict[str, Panel] = {}
        self._on_drag = on_drag
        self._scale: Any = None

    @property
    def editable(self) -> bool:
        return self.view.editable

    def update_axis_limits(self, state: State) -> None:
        self.frames = {
            name: frame.stabilize_limits(self.frames.get(name))
            for name, frame in self.view.build_frames(state, self.frames).items()
        }

    def build_scene(self, state: State) -> Scene:
        scene = self.view.build_scene(state, self.frames)
        if self.view.editable:
            return {name: scene.get(name, []) for name in self.frames}
        return {name: list(map(_lock_points, scene.get(name, []))) for name in self.frames}

    def get_drawn_scene(self) -> Scene:
        return {name: list(panel.layers.values()) for name, panel in self.panels.items()}

    def draw(self, scene: Scene, *, excluded: tuple[str, str] = ("", "")) -> list[Panel]:
        """Draw all but the `excluded` (panel, layer), and return the panels left over."""
        # Every mark and axis shares this scale, because layers are sent normalized.
        self._scale = self._scale or bqscales.LinearScale(min=0, max=1, allow_padding=False)
        # A page fetches each JavaScript module when it first receives one of its models. Opening
        # a scale and a control first lets it fetch two while Python imports bqplot and pandas.
        if "bqplot" not in sys.modules:
            ipw.ButtonStyle().close()
        from .panel import Panel

        sizes, unused = compute_panel_sizes(self.frames, self.view.columns), self.panels
        self.panels = {}
        for name, frame in self.frames.items():
            if panel := unused.pop(name, None):
                panel.set_frame(frame, sizes[name])
                panel.draw(scene[name], excluded_layer=excluded[1] if excluded[0] == name else "")
            else:
                on_drag = partial(self._on_drag, name)
                panel = Panel(frame, scene[name], sizes[name], self._scale, on_drag)
            self.panels[name] = panel
        return list(unused.values())

    def clear(self) -> None:
        for panel in self.panels.values():
            panel.close()
        if self._scale is not None:
            call_after_batch(self._scale.close)
        self.panels, self._scale = {}, None


def _lock_points(layer: Layer) -> Layer:
    """Make the data points of `layer` selectable only. Handles, such as a guess, still move."""
    if layer.drag_handler is None or layer.drag_handler.points is None:
        return layer
    return replace(layer, drag_handler=replace(layer.drag_handler, move=None))
