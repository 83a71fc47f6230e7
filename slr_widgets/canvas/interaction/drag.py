"""A drag: its target, and the state that each pointer position gives."""

from dataclasses import dataclass, field

import numpy as np

from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.scene import DragHandler, Layer
from slr_widgets.state.gesture import GestureContext
from slr_widgets.state.state import State

_SEARCH_RADIUS = 0.08  # normalized; a greater distance means that the scene has changed


@dataclass(frozen=True)
class DragTarget:
    """One draggable item, and its position in data coordinates."""

    panel: str
    layer: str
    drag_handler: DragHandler
    item: int
    x: float
    y: float

    @classmethod
    def from_vertex(cls, panel: str, layer: Layer, index: int) -> DragTarget:
        """Return the dot at `index` in `layer`, which must have a drag handler."""
        handler = layer.drag_handler
        assert handler is not None
        item = index if handler.points is None else int(handler.points[index])
        return cls(panel, layer.name, handler, item, float(layer.x[index]), float(layer.y[index]))

    @property
    def is_point(self) -> bool:
        return self.drag_handler.points is not None

    @property
    def key(self) -> tuple[str, str, int]:
        """Identifies the same item in another scene."""
        return self.panel, self.layer, self.item

    def select_item(self, state: State) -> State:
        return state.with_selected(self.item) if self.is_point else state

    def move_item(self, state: State, x: float, y: float) -> State:
        return self.drag_handler.move(state, self.item, x, y) if self.drag_handler.move else state

    def offset_position(self, frame: Frame, dx: float, dy: float) -> tuple[float, float]:
        """Return the snapped position after a move by (`dx`, `dy`) in data units."""
        return (
            frame.x.offset_value(self.x, dx if "x" in self.drag_handler.axes else 0),
            frame.y.offset_value(self.y, dy if "y" in self.drag_handler.axes else 0),
        )

    def normalize_position(self, frame: Frame) -> list[float]:
        return [float(frame.x.normalize_values(self.x)), float(frame.y.normalize_values(self.y))]


def find_target(panel: str, layer: Layer, frame: Frame, position: list[float]) -> DragTarget | None:
    """Return the item at the normalized `position`. An index from the browser could be stale."""
    if layer.drag_handler is None or not layer.x.size:
        return None
    vertices = layer.normalize_coordinates(frame).T
    if layer.kind == "path":
        start, direction = vertices[0], vertices[-1] - vertices[0]
        x, y = start + direction * ((position - start) @ direction) / (direction @ direction)
        x, y = frame.x.denormalize_value(x), frame.y.denormalize_value(y)
        return DragTarget(panel, layer.name, layer.drag_handler, 0, x, y)
    distances = np.hypot(*(vertices - position).T)
    index = int(distances.argmin())
    if np.isnan(layer.x[index] + layer.y[index]) or distances[index] >= _SEARCH_RADIUS:
        return None
    return DragTarget.from_vertex(panel, layer, index)


@dataclass(eq=False, kw_only=True)
class Drag(GestureContext):
    """One gesture, from hover to release. The model merges its edits into one undo step."""

    drag_id: str
    target: DragTarget
    frame: Frame
    start: State
    patched_layers: set[tuple[str, str, str]] = field(default_factory=set)  # view, panel, layer
    is_pressed: bool = False
    finished: bool = False

    def __post_init__(self) -> None:
        self.position = self.target.x, self.target.y

    def can_continue(self, state: State) -> bool:
        """Return whether the target's index in `state` still denotes the same point."""
        same_points = state.data.n == self.start.data.n and state.removed == self.start.removed
        return same_points and state.initial is self.start.initial

    def apply_offset(self, state: State, dx: float, dy: float) -> State:
        """Return the state for a pointer at the normalized offset (`dx`, `dy`) from its start."""
        if not self.can_continue(state):
            self.finished = True
            return state
        state, frame = self.target.select_item(state), self.frame
        position = self.target.offset_position(frame, dx * frame.x.span, dy * frame.y.span)
        if position != self.position:
            state = self.move_target(state, *position)
            self.position = position
        elif self.finished and state.pinned_indices is not None:
            state = state.replace(pinned_indices=None)
        return state

    def move_target(self, state: State, x: float, y: float) -> State:
        moved = self.target.move_item(state, x, y)
        return moved if self.finished else moved.replace(pinned_indices=self.start.visible_indices)

    @property
    def applied_offset(self) -> list[float]:
        """The normalized distance that the target has moved, after snapping."""
        x, y = self.position
        return [(x - self.target.x) / self.frame.x.span, (y - self.target.y) / self.frame.y.span]
