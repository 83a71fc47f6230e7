"""Converts the requests of frontend.js to edits of the model, and builds the responses."""

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from time import perf_counter
from typing import Any, ClassVar, Protocol
from weakref import WeakValueDictionary

import numpy as np

from slr_widgets.canvas.interaction.drag import Drag, DragTarget, find_target
from slr_widgets.canvas.interaction.keyboard import KeyboardController, add_point
from slr_widgets.canvas.scene import Layer
from slr_widgets.state.model import RegressionModel

from .batching import flush_batch
from .preview import Patch, compute_patches
from .renderer import SceneRenderer, View

Message = dict[str, Any]


class Host(View, Protocol):
    """The widget that contains a canvas."""

    @property
    def model(self) -> RegressionModel: ...
    @property
    def shows_model(self) -> bool: ...
    def report_errors(self) -> AbstractContextManager[None]: ...
    def set_on_page(self, on_page: bool) -> None: ...
    def get_aria_text(self) -> str: ...


class CanvasController:
    """Positions and offsets in messages are normalized: (0, 0) is a panel's bottom left corner."""

    _instances: ClassVar[WeakValueDictionary[str, CanvasController]] = WeakValueDictionary()

    def __init__(self, host: Host, on_marks_changed: Callable[[], None]) -> None:
        self.renderer = SceneRenderer(host, self._handle_bqplot_drag)
        self.page_ids: set[str] = set()
        self._host, self._on_marks_changed = host, on_marks_changed
        self._keyboard = KeyboardController(host.model, self.renderer)
        self._drags: deque[Drag] = deque(maxlen=2)  # a late retry can name the previous drag
        self._instances[self.renderer.view_id] = self

    @property
    def is_dragging(self) -> bool:
        """Whether the pointer holds an item here, even if a cell has edited the model since."""
        return any(
            drag.is_pressed and not drag.finished and drag.can_continue(self._host.model.state)
            for drag in list(self._drags)[-1:]
        )

    def get_bqplot_drag_layer(self) -> tuple[str, str]:
        """Return the (panel, layer) that bqplot itself is dragging. An update makes it jump."""
        if self._drags and self._host.model.gesture is (drag := self._drags[-1]):
            return drag.target.panel, drag.target.layer
        return "", ""

    def clear_drags(self) -> None:
        self._drags.clear()

    def handle_request(self, request: Message) -> tuple[Message, list[bytes]]:
        """Return the response to `request`, and its binary buffers."""
        handlers: dict[str, Callable[[Message], Message]] = {
            "mount": self._handle_mount,
            "unmount": self._handle_mount,
            "hover": self._handle_pointer,
            "move": self._handle_pointer,
            "release": self._handle_pointer,
            "click": self._handle_click,
            "remove": self._handle_remove,
            "key": self._handle_key,
        }
        start_time = perf_counter()
        response = {"pageId": request["pageId"], "requestId": request["requestId"]}
        with self._host.report_errors():
            response |= handlers[request["type"]](request)
        response["kernelMs"] = round(1000 * (perf_counter() - start_time), 1)
        return response, response.pop("buffers", [])

    def _handle_mount(self, request: Message) -> Message:
        if request["type"] == "mount":
            self.page_ids.add(request["pageId"])
        else:
            self.page_ids.discard(request["pageId"])
        if self._drags and self._drags[-1].is_pressed:  # the page was closed during a drag
            self._finish_drag(self._drags[-1])
        self._host.set_on_page(bool(self.page_ids))
        return {}

    def _find_target(self, request: Message) -> DragTarget | None:
        panel = request["panel"]
        if panel not in self.renderer.panels:
            return None
        # The drawn layers are out of date while a drag is unfinished.
        layers = self.renderer.build_scene(self._host.model.state)[panel]
        layer = next((layer for layer in layers if layer.name == request["layer"]), None)
        frame = self.renderer.frames[panel]
        return find_target(panel, layer, frame, request["position"]) if layer else None

    def _start_drag(self, drag_id: str, target: DragTarget) -> Drag:
        frame, state = self.renderer.frames[target.panel], self._host.model.state
        self._drags.append(drag := Drag(drag_id=drag_id, target=target, frame=frame, start=state))
        return drag

    def _continue_drag(self, drag: Drag, dx: float, dy: float, *, is_release: bool) -> None:
        self._keyboard.activate_target(drag.target)
        drag.is_pressed, drag.finished = True, is_release
        try:
            self._host.model.edit(
                lambda state: drag.apply_offset(state, dx, dy), gesture=drag, finished=is_release
            )
        finally:
            if drag.finished:
                self._finish_drag(drag)

    def _finish_drag(self, drag: Drag) -> None:
        drag.finished = True
        if self._host.model.gesture is drag:
            self._host.model.edit(lambda state: state)

    def _handle_pointer(self, request: Message) -> Message:
        model, request_type = self._host.model, request["type"]
        drag = next((drag for drag in self._drags if drag.drag_id == request["dragId"]), None)
        if drag is None or (not drag.is_pressed and drag.start is not model.state):
            target = self._find_target(request)  # a new drag, or an edit since the hover
            if target is None:
                return {}
            drag = self._start_drag(request["dragId"], target)
        if request_type != "hover" and not drag.finished:
            drag.previewed_views = frozenset(request["viewIds"])
            with self._host.report_errors():
                self._continue_drag(drag, *request["offset"], is_release=request_type == "release")
            flush_batch()  # the printed numbers need not wait for the patches, which take longer
        patches = self._preview_drag(drag, request["viewIds"])
        axes = (drag.frame.x, drag.target.x), (drag.frame.y, drag.target.y)
        response = {
            "appliedOffset": drag.applied_offset,
            "snapSteps": [(axis.step or 0) / axis.span for axis, _ in axes],
            "snapOffsets": [(axis.snap_value(start) - start) / axis.span for axis, start in axes],
            "patches": [
                {
                    "viewId": patch.view_id,
                    "layer": f"{patch.panel}/{patch.layer}",
                    "termCount": len(patch.coefficients),
                }
                for patch in patches
            ],
            "buffers": [patch.coefficients.astype(np.float32).tobytes() for patch in patches],
        }
        tooltip = ""
        if drag.can_continue(model.state):
            tooltip = drag.target.drag_handler.describe(model.state, drag.target.item)
        if request_type == "release":
            response |= self._build_announcement(tooltip and f"{tooltip}.")
        return response | {"tooltip": tooltip}

    def _preview_drag(self, drag: Drag, view_ids: list[str]) -> list[Patch]:
        """Draw what patches cannot express, and return the patches of the layers that move."""
        model = self._host.model
        candidates = filter(None, map(self._instances.get, view_ids))
        controllers = [it for it in candidates if it._host.model is model and it.renderer.panels]
        scenes = [(it.renderer, it.renderer.build_scene(model.state)) for it in controllers]
        panels = {it.renderer.view_id: it.renderer.panels for it in controllers}
        if drag.is_pressed:
            for controller, (renderer, scene) in zip(controllers, scenes, strict=True):
                for name, panel in renderer.panels.items():
                    panel.draw_structural_changes(scene[name])
                controller._on_marks_changed()
        patches = []
        for patch in compute_patches(drag, model.state, scenes, self.renderer.view_id):
            key = patch.view_id, patch.panel, patch.layer
            panel = panels[patch.view_id][patch.panel]
            # A layer stays patched once it has been, because its mark no longer matches the page.
            if patch.coefficients[1:].any() or not panel.is_drawn(
                patch.layer, patch.coefficients[0]
            ):
                drag.patched_layers.add(key)
            if key in drag.patched_layers:
                patches.append(patch)
        return patches

    def _build_announcement(self, *sentences: str) -> Message:
        return {"announcement": " ".join(filter(None, [*sentences, self._host.get_aria_text()]))}

    def _handle_click(self, request: Message) -> Message:
        frame, (x, y) = self.renderer.frames[request["panel"]], request["position"]
        if frame.on_click:
            frame.on_click(frame.x.denormalize_value(x), frame.y.denormalize_value(y))
            return self._build_announcement()
        if self._host.editable and frame.adds_points:
            add_point(self._host.model, *frame.get_snapped_point(x, y))
            return self._build_announcement("Point added.")
        return {}

    def _handle_remove(self, request: Message) -> Message:
        target = self._find_target(request)
        if not (target and target.is_point and self._host.editable):
            return {}
        self._host.model.remove_point(target.item)
        return self._build_announcement("Point removed.")

    def _handle_key(self, request: Message) -> Message:
        if not self._host.shows_model:  # keys must not edit data that is not displayed
            return self._build_announcement()
        result = self._keyboard.handle_key(request["key"], shift=request["shift"])
        target = self._keyboard.get_active_target()
        if target is None:
            return self._build_announcement(result)
        tooltip = target.drag_handler.describe(self._host.model.state, target.item)
        return self._build_announcement(result, f"{tooltip}.") | {
            "tooltip": tooltip,
            "panel": target.panel,
            "position": target.normalize_position(self.renderer.frames[target.panel]),
        }

    def _handle_bqplot_drag(self, panel: str, layer: Layer, event: Message) -> None:
        """Drag through the kernel, for a page on which frontend.js is not running."""
        with self._host.report_errors():
            if event["event"] == "drag_start":
                self._start_drag("bqplot", DragTarget.from_vertex(panel, layer, event["index"]))
            drag, point = self._drags[-1], event["point"]
            x, y = drag.target.normalize_position(drag.frame)
            is_release = event["event"] == "drag_end"
            self._continue_drag(drag, point["x"] - x, point["y"] - y, is_release=is_release)
