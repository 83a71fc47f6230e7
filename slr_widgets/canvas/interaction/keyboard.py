"""Keyboard equivalents of the pointer gestures, with announcements for a screen reader."""

from typing import Protocol

from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.state.model import RegressionModel

from .drag import DragTarget

KEYS_HINT = (
    "Arrows move the chosen point (Shift: further). N and P choose the next and previous, "
    "A adds, Delete removes, H chooses a handle or marker, Z undoes, Y redoes."
)
_ARROWS = {"arrowleft": (-1, 0), "arrowright": (1, 0), "arrowdown": (0, -1), "arrowup": (0, 1)}
KEYS = [*_ARROWS, "n", "p", "a", "h", "z", "y", "delete", "backspace", "escape"]
_LOCKED_MESSAGE = "The points are locked."
_SHIFT_MULTIPLIER = 5


class DrawnView(Protocol):
    """The part of a renderer that the keyboard reads."""

    frames: Frames

    @property
    def editable(self) -> bool: ...
    def get_drawn_scene(self) -> Scene: ...


class KeyboardController:
    """Applies keys to the active handle or, if there is none, to the selected point."""

    def __init__(self, model: RegressionModel, view: DrawnView) -> None:
        self._model, self._view = model, view
        self._handle_key: tuple[str, str, int] | None = None

    def activate_target(self, target: DragTarget) -> None:
        self._handle_key = None if target.is_point else target.key

    def get_active_target(self) -> DragTarget | None:
        if self._handle_key:
            handles = self._get_targets(points=False)
            return next((handle for handle in handles if handle.key == self._handle_key), None)
        points = self._get_targets(points=True)
        return next((point for point in points if point.item == self._model.selected), None)

    def handle_key(self, key: str, *, shift: bool) -> str:
        """Apply `key`. Return an announcement, or "" if the target's description is enough."""
        model = self._model
        if key in _ARROWS:
            return self._move_target(*_ARROWS[key], shift=shift)
        if key in ("n", "p"):
            self._cycle_targets(self._get_targets(points=True), -1 if key == "p" else 1)
            return ""
        if key == "h":
            handles = self._get_targets(points=False)
            self._cycle_targets(handles, -1 if shift else 1)
            return "" if handles else "There is no handle here."
        if key == "escape":
            self._handle_key = model.selected = None
            return "Nothing chosen."
        if key == "y" or (key == "z" and shift):
            announcement = "Redone." if model.can_redo else "Nothing to redo."
            model.redo()
            return announcement
        if key == "z":
            announcement = "Undone." if model.can_undo else "Nothing to undo."
            model.undo()
            return announcement
        if not self._view.editable:
            return _LOCKED_MESSAGE
        return self._add_point() if key == "a" else self._remove_point()

    def _get_targets(self, *, points: bool) -> list[DragTarget]:
        """Return the points of the first panel that has any, or else the handles of all panels."""
        targets: list[DragTarget] = []
        for panel, layers in self._view.get_drawn_scene().items():
            for layer in layers:
                handler = layer.drag_handler
                if handler and layer.kind == "dots" and (handler.points is not None) == points:
                    indices = range(layer.x.size)
                    targets += [DragTarget.from_vertex(panel, layer, index) for index in indices]
            if points and targets:
                return sorted(targets, key=lambda target: (target.x, target.y, target.item))
        return targets

    def _get_default_target(self) -> DragTarget | None:
        """Return the target of an arrow key when none is active."""
        handles = self._get_targets(points=False)
        points = self._get_targets(points=True) if self._view.editable else []
        points.sort(key=lambda point: point.item)
        primary = [handle for handle in handles if handle.drag_handler.is_primary]
        return next(iter(primary + points + handles), None)

    def _cycle_targets(self, targets: list[DragTarget], direction: int) -> None:
        if not targets:
            return
        keys, active = [target.key for target in targets], self.get_active_target()
        is_listed = active is not None and active.key in keys
        index = keys.index(active.key) + direction if active and is_listed else min(direction, 0)
        self.activate_target(target := targets[index % len(targets)])
        self._model.edit(target.select_item)

    def _move_target(self, x_direction: int, y_direction: int, *, shift: bool) -> str:
        target = self.get_active_target() or self._get_default_target()
        if target is None or target.drag_handler.move is None:
            return _LOCKED_MESSAGE if self._model.data.n else "There are no points. A adds one."
        self.activate_target(target)
        frame, step_count = self._view.frames[target.panel], _SHIFT_MULTIPLIER if shift else 1
        dx = frame.x.get_key_distance(target.x, x_direction * step_count)
        dy = frame.y.get_key_distance(target.y, y_direction * step_count)
        x, y = target.offset_position(frame, dx, dy)
        self._model.edit(lambda state: target.move_item(target.select_item(state), x, y))
        return ""

    def _add_point(self) -> str:
        frame = next((frame for frame in self._view.frames.values() if frame.adds_points), None)
        if frame is None:
            return "Points cannot be added in this view."
        self._handle_key = None
        add_point(self._model, *frame.get_snapped_point(0.5, 0.5))
        return "Point added."

    def _remove_point(self) -> str:
        model = self._model
        if model.selected is None or self._handle_key:
            return "Choose a point first, with N."
        model.remove_point(model.selected)
        return f"Point removed; {model.data.n} left."


def add_point(model: RegressionModel, x: float, y: float) -> None:
    """Add a point and select it, as one edit."""
    model.edit(lambda state: state.with_point_added(x, y).with_selected(state.data.n))
