"""The widget that draws the scene of a view, and follows the pages that display it."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from importlib.resources import files
from typing import Any
from uuid import uuid4

import ipywidgets as ipw
import numpy as np
import traitlets

from slr_widgets.canvas.export.view import ExportView, isolate_rtl_text
from slr_widgets.canvas.interaction.keyboard import KEYS, KEYS_HINT
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import FloatArray, Layer
from slr_widgets.canvas.sizing import compute_canvas_width
from slr_widgets.canvas.transition import Tween
from slr_widgets.state.state import State

from .batching import BatchedWidget, batch_updates
from .controller import CanvasController, Host, Message
from .renderer import SceneRenderer
from .scripts import ScriptWidget, read_script


class _DeferredWidget(BatchedWidget):
    """Opens its comm when a parent first refers to it, so that its first state is complete."""

    _is_referenced = False

    def open(self) -> None:
        if self._is_referenced:
            super().open()

    @property
    def model_id(self) -> str:
        if not self._is_referenced:
            self._is_referenced = True
            self.open()
        return str(super().model_id)


class _DeferredLayout(_DeferredWidget, ipw.Layout):
    pass


class Frontend(_DeferredWidget, ScriptWidget):
    """The browser's half of a canvas: it reports input, and paints previews and transitions."""

    script = read_script(__package__, "frontend.js")
    stylesheet = files(__package__).joinpath("canvas.css").read_text(encoding="utf-8")
    config = traitlets.Dict().tag(sync=True)


class Canvas(_DeferredWidget, ipw.Box):
    """Draws any scene with bqplot, and converts gestures on it to edits of the model."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.controller = CanvasController(host, self._update_config)
        self.frontend = Frontend(_dom_classes=["slr-overlay"])
        self.frontend.on_msg(lambda _, request, __: self.handle_request(request))
        self._queued_tweens: list[Tween] = []
        self._tween_targets: list[tuple[Tween, FloatArray]] = []
        super().__init__(layout=_DeferredLayout(), _dom_classes=["slr-canvas"])

    @property
    def renderer(self) -> SceneRenderer:
        return self.controller.renderer

    @property
    def is_mounted(self) -> bool:
        """Whether any page has a view of this canvas."""
        return bool(self.controller.page_ids)

    @property
    def is_previewing(self) -> bool:
        """Whether the browser paints the current drag here, so that the marks need no update."""
        gesture = self.host.model.gesture
        return gesture is not None and self.renderer.view_id in (gesture.previewed_views or ())

    @property
    def can_wait(self) -> bool:
        """Whether this canvas is off screen during a drag, and can be drawn at the release."""
        gesture = self.host.model.gesture
        is_previewed = gesture is not None and gesture.previewed_views is not None
        return is_previewed and not self.is_previewing and bool(self.renderer.panels)

    def queue_transition(self, tweens: Iterable[Tween]) -> None:
        """Animate from `tweens` to the scene of the next `draw`."""
        self._queued_tweens = list(tweens)

    def draw(self) -> None:
        model, renderer = self.host.model, self.renderer
        # JupyterLab handles gestures on one thread while it runs cells on another.
        with model.lock, self._batch_updates():
            scene = renderer.build_scene(self._update_frames())
            unused_panels = renderer.draw(scene, excluded=self.controller.get_bqplot_drag_layer())
            self.layout.max_width = compute_canvas_width(renderer.frames, self.host.columns)
            self._update_config()
            self._send_transition()
            self.children = [self.frontend, *(panel.figure for panel in renderer.panels.values())]
            for panel in unused_panels:
                panel.close()

    def clear(self) -> None:
        """Close the figures. The next `draw` creates new ones."""
        with self.host.model.lock:
            self.children = [self.frontend]
            self.renderer.clear()
            self.controller.clear_drags()

    def create_export_view(self, build_readout: Callable[[], Readout]) -> ExportView:
        """Return the current state for export. It is up to date even if no page shows it."""
        with self.host.model.lock:
            state = self._update_frames()
            build_scene = partial(self.host.build_scene, state)
            return ExportView(self.renderer.frames, build_scene, build_readout(), self.host.columns)

    def download_image(self, filename: str) -> None:
        """Have the browser save the panels as SVG or PNG. It needs no matplotlib."""
        legend = {
            layer.legend: f"{panel}/{layer.name}"
            for panel, layers in self.renderer.get_drawn_scene().items()
            for layer in layers
            if layer.legend and layer.x.size
        }
        caption = isolate_rtl_text(self.host.get_aria_text())
        request = {"id": uuid4().hex, "filename": filename, "legend": legend, "caption": caption}
        self.frontend.send({"download": request})

    def handle_request(self, request: Message) -> None:
        """Handle a request from frontend.js, and respond even if that fails."""
        with self.host.model.lock, batch_updates(self.frontend):
            response, buffers = self.controller.handle_request(request)
        self.frontend.send(response, buffers)

    def _update_frames(self) -> State:
        """Fit the axes to the model's state, except during a drag, and return that state."""
        model = self.host.model
        if not (self.renderer.frames and (model.gesture or self.controller.is_dragging)):
            self.renderer.update_axis_limits(model.state)
        return model.state

    def _batch_updates(self) -> AbstractContextManager[None]:
        # A mounted view proves that a page runs the script that applies batches.
        return batch_updates(self.frontend if self.is_mounted else None)

    def _update_config(self) -> None:
        """Tell frontend.js which layer each mark draws, and which gestures it accepts."""
        editable = self.host.editable
        self.frontend.config = {
            "viewId": self.renderer.view_id,
            "modelId": str(id(self.host.model)),
            "keys": KEYS,
            "ariaLabel": f"Interactive plot. {KEYS_HINT}",
            "panels": [
                {
                    "name": name,
                    "figureId": panel.figure.model_id,
                    "acceptsClicks": bool(
                        (editable and panel.frame.adds_points) or panel.frame.on_click
                    ),
                    "layers": [_get_layer_config(panel.layers[layer]) for layer in panel.marks],
                }
                for name, panel in self.renderer.panels.items()
            ],
        }

    def _send_transition(self) -> None:
        """Start the queued tweens, or end the previous ones if this draw moved their layers."""
        tweens, self._queued_tweens = self._queued_tweens, []
        is_new = bool(tweens)
        targets = [
            (tween, panel.layers[tween.start.name].normalize_coordinates(panel.frame))
            for tween in tweens or [tween for tween, _ in self._tween_targets]
            if (panel := self.renderer.panels.get(tween.panel)) and tween.start.name in panel.layers
        ]
        if not is_new and all(
            np.array_equal(new, old, equal_nan=True)
            for (_, new), (_, old) in zip(targets, self._tween_targets, strict=False)
        ):
            return
        self._tween_targets = targets if is_new else []
        if not self.is_mounted:
            return
        timings: list[Message] = []
        buffers: list[bytes] = []
        for tween, end in targets:
            delay, duration = (tween.delay_ms, tween.duration_ms) if is_new else (0, 0)
            layer = f"{tween.panel}/{tween.start.name}"
            timings.append({"layer": layer, "delayMs": delay, "durationMs": duration})
            start = tween.start.normalize_coordinates(self.renderer.frames[tween.panel])
            buffers += [start.astype(np.float32).tobytes(), end.astype(np.float32).tobytes()]
        self.frontend.send({"tweens": timings}, buffers)


def _get_layer_config(layer: Layer) -> dict[str, Any]:
    config = {"name": layer.name, "strokeWidth": layer.style.width}
    if handler := layer.drag_handler:
        config |= {"targetKind": layer.kind, "axes": handler.axes if handler.move else ""}
    return config
