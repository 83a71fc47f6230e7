"""One panel as a bqplot figure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import bqplot as bq
import ipywidgets as ipw
import numpy as np

from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.scene import FloatArray, Layer

from .axes import LabelledAxis, get_axis_traits
from .batching import BatchedWidget, assign_traits, call_after_batch
from .disposal import close_widget_tree
from .marks import create_mark, get_data_traits

_SIDES = ("top", "right", "bottom", "left")
_PERMANENT_LAYERS = ("points", "line")  # scripts that drive a page rely on these `data-layer`s

DragCallback = Callable[[Layer, dict[str, Any]], None]


class _Figure(BatchedWidget, bq.Figure):
    pass


class _Layout(BatchedWidget, ipw.Layout):
    pass


class Panel:
    """Keeps a figure in step with a frame and its layers, and sends only what has changed.

    Every model delays the first paint, so a layer gets its mark when it first has vertices. The
    figure is the plot area alone: ticks and titles overflow into a CSS margin, which can scale.
    """

    def __init__(
        self,
        frame: Frame,
        layers: list[Layer],
        size: dict[str, str],
        scale: bq.Scale,
        on_drag: DragCallback,
    ) -> None:
        self.frame = frame
        self.layers = {layer.name: layer for layer in layers}
        self.marks: dict[str, Any] = {}
        self._scale, self._on_drag = scale, on_drag
        self._axes: dict[str, LabelledAxis] = {}
        self._replace_marks(layers)
        self._update_axes()
        self.figure = _Figure(
            marks=list(self.marks.values()),
            axes=list(self._axes.values()),
            scale_x=scale,
            scale_y=scale,
            title=frame.title,
            fig_margin=dict.fromkeys(_SIDES, 0),
            padding_y=0,
            display_toolbar=False,
            layout=_Layout(**size, margin=_format_margin(frame)),
        )

    def set_frame(self, frame: Frame, size: dict[str, str]) -> None:
        previous, self.frame = self.frame, frame
        if frame != previous:
            unused_axes = self._update_axes()
            assign_traits(self.figure, {"title": frame.title, "axes": list(self._axes.values())})
            self._close_parts(unused_axes)
        assign_traits(self.figure.layout, {**size, "margin": _format_margin(frame)})

    def draw(self, layers: list[Layer], *, excluded_layer: str = "") -> None:
        self._reconcile_marks(layers)
        for layer in self._add_missing_layers(layers):
            if layer.name != excluded_layer:
                self._draw_layer(layer)

    def draw_structural_changes(self, layers: list[Layer]) -> None:
        """Draw only the layers whose change is more than a movement of their vertices."""
        if self._reconcile_marks(layers):  # bqplot recreates the other views from their models
            self.draw(layers)
        for layer in self._add_missing_layers(layers):
            drawn = self.layers.get(layer.name)
            if drawn is None or _get_structure(layer) != _get_structure(drawn):
                self._draw_layer(layer)

    def is_drawn(self, name: str, coordinates: FloatArray) -> bool:
        """Return whether the layer `name` was last drawn at these normalized `coordinates`."""
        if name not in self.layers:
            return not coordinates.size
        drawn = self.layers[name].normalize_coordinates(self.frame)
        return np.array_equal(drawn, coordinates, equal_nan=True)

    def close(self) -> None:
        self._close_parts([self.figure])

    def _add_missing_layers(self, layers: list[Layer]) -> list[Layer]:
        """Return `layers`, and an empty layer for each drawn layer that they omit."""
        names, empty = {layer.name for layer in layers}, np.empty(0)
        missing = [layer for layer in self.layers.values() if layer.name not in names]
        return layers + [replace(old, x=empty, y=empty, texts=(), sizes=()) for old in missing]

    def _draw_layer(self, layer: Layer) -> None:
        self.layers[layer.name] = layer
        if layer.name in self.marks:
            assign_traits(self.marks[layer.name], get_data_traits(layer, self.frame))

    def _needs_mark(self, layer: Layer) -> bool:
        return bool(layer.x.size) or layer.name in self.marks or layer.name in _PERMANENT_LAYERS

    def _has_mark(self, layer: Layer) -> bool:
        if layer.name not in self.marks:
            return False
        drawn = self.layers[layer.name]
        return (drawn.kind, drawn.style) == (layer.kind, layer.style)

    def _reconcile_marks(self, layers: list[Layer]) -> bool:
        """Create the marks that `layers` lack, and return whether there were any."""
        if all(map(self._has_mark, filter(self._needs_mark, layers))):
            return False
        unused_marks = self._replace_marks(layers)
        self.layers = {layer.name: layer for layer in layers}
        self.figure.marks = list(self.marks.values())
        self._close_parts(unused_marks)
        return True

    def _replace_marks(self, layers: list[Layer]) -> list[Any]:
        """Give each layer that needs one a mark, and return the marks that are left over."""
        previous = self.marks
        self.marks = {
            layer.name: previous[layer.name] if self._has_mark(layer) else self._create_mark(layer)
            for layer in filter(self._needs_mark, layers)
        }
        return [mark for name, mark in previous.items() if self.marks.get(name) is not mark]

    def _create_mark(self, layer: Layer) -> Any:
        mark = create_mark(layer, self.frame, self._scale)
        if layer.kind == "dots":
            name = layer.name
            for add_listener in (mark.on_drag_start, mark.on_drag, mark.on_drag_end):
                add_listener(lambda _, event: self._on_drag(self.layers[name], event))
        return mark

    def _update_axes(self) -> list[LabelledAxis]:
        """Create or update the axes of the frame, and return the axes that are left over."""
        unused, self._axes = self._axes, {}
        for side, traits in get_axis_traits(self.frame).items():
            if side in unused:
                self._axes[side] = unused.pop(side)
                assign_traits(self._axes[side], traits)
            else:
                self._axes[side] = LabelledAxis(scale=self._scale, **traits)
        return list(unused.values())

    def _close_parts(self, parts: list[Any]) -> None:
        for part in parts:
            call_after_batch(partial(close_widget_tree, part, keep=[self._scale]))


def _format_margin(frame: Frame) -> str:
    return " ".join(f"calc({frame.margins[side]}px * var(--slr-scale, 1))" for side in _SIDES)


def _get_structure(layer: Layer) -> tuple[object, ...]:
    """Return what determines the SVG elements of a layer, apart from their positions."""
    is_single_path = layer.kind == "path" and not layer.style.stacks
    return min(layer.x.size, 1) if is_single_path else layer.x.size, layer.texts, layer.sizes
