"""Frees a widget once the cells that created and displayed it have all been run again.

ipywidgets and IPython's `Out` would keep it, and its models in the page, for ever. A released
widget is not destroyed: if the user's code still refers to it, displaying it reopens its models.
"""

import asyncio
import gc
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import ipywidgets as ipw
from ipywidgets.widgets.widget import _instances

from slr_widgets.canvas.live.canvas import Canvas
from slr_widgets.canvas.live.disposal import iterate_references
from slr_widgets.kernel.cell_execution import (
    CellExecution,
    add_finish_listener,
    get_cell_execution,
    get_shell,
)

RELEASE_DELAY_SECONDS = 0.5  # keeps the messages away from the first paint of the replacement
_MIN_POINTS_TO_COLLECT = 50_000
_tracked_widgets: WeakSet[ReleasableWidget] = WeakSet()


class ReleasableWidget(ipw.Widget):
    """A mixin for the root of a widget."""

    def __init__(self, **traits: Any) -> None:
        # The id of the execute request in which each cell last used this widget.
        self._cell_requests: dict[str, str] = {}
        self._is_replaced = self._is_released = False
        if execution := get_cell_execution():
            self._cell_requests[execution.cell_id] = execution.message_id
        super().__init__(**traits)
        _tracked_widgets.add(self)

    def refresh(self) -> None:
        raise NotImplementedError

    def get_hidden_widgets(self) -> Iterable[ipw.Widget]:
        """Return the widgets that are released with this one, although not in `children`."""
        return ()

    def handle_replaced_model(self, model: Any) -> None:
        """React to another cell that displayed `model`, and has been run again without it."""

    def reopen_models(self) -> None:
        """Make a released widget displayable again. It does nothing to any other widget."""
        if self._is_released:
            self._is_released = False
            for part in _list_parts(self):
                part.open()
            self.refresh()

    @property
    def model_id(self) -> str:
        self.reopen_models()  # a new container is serializing its children
        return str(super().model_id)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        self.reopen_models()
        execution = get_cell_execution()
        # No cell has the id "", so a display from a callback is never replaced.
        cell_id, request_id = (execution.cell_id, execution.message_id) if execution else ("", "")
        self._cell_requests[cell_id] = request_id
        return dict(super()._repr_mimebundle_(**options))

    def _forget_earlier_execution(self, execution: CellExecution) -> None:
        if self._cell_requests.get(execution.cell_id, execution.message_id) != execution.message_id:
            del self._cell_requests[execution.cell_id]
            self._is_replaced = True

    @property
    def _is_obsolete(self) -> bool:
        return self._is_replaced and not self._cell_requests and self.comm is not None

    def _release_models(self) -> None:
        parts = _list_parts(self)
        if any(isinstance(part, Canvas) and part.is_mounted for part in parts):
            return  # such as a pasted copy of the cell's output
        children = [child for part in parts for child in iterate_references(part)]
        for child in (*children, *self.get_hidden_widgets()):
            if isinstance(child, ReleasableWidget):
                child._is_replaced = True
        for part in reversed(parts):
            ipw.Widget.close(part)
            vars(part).pop("_repr_mimebundle_", None)  # which `close` has disabled
        self._is_released = True
        _remove_from_output_cache(self)


def _list_parts(root: ipw.Widget) -> list[ipw.Widget]:
    """Return `root` and its models, each after those it refers to, without nested widgets."""
    parts: dict[ipw.Widget, None] = {}

    def visit_part(part: ipw.Widget) -> None:
        for reference in iterate_references(part):
            if reference not in parts and not isinstance(reference, ReleasableWidget):
                visit_part(reference)
        parts[part] = None

    visit_part(root)
    return list(parts)


def _remove_from_output_cache(widget: ipw.Widget) -> None:
    shell = get_shell()
    outputs = shell.user_ns.get("_oh", {})
    for count in [count for count, value in outputs.items() if value is widget]:
        del outputs[count]
        for namespace in (shell.user_ns, shell.user_ns_hidden):
            if namespace.get(f"_{count}") is widget:
                del namespace[f"_{count}"]


def _iterate_obsolete_roots() -> Iterator[ReleasableWidget]:
    if candidates := [widget for widget in list(_tracked_widgets) if widget._is_obsolete]:
        containers = [it for it in list(_instances.values()) if isinstance(it, ipw.DOMWidget)]
        children = {child for container in containers for child in iterate_references(container)}
        yield from (widget for widget in candidates if widget not in children)


def _release_roots() -> list[int]:
    """Release each obsolete widget that is in no open container. Return their point counts."""
    point_counts = []
    for widget in _iterate_obsolete_roots():
        widget._release_models()
        if widget._is_released:
            point_counts.append(widget.model.data.n if hasattr(widget, "model") else 0)
    return point_counts


def release_obsolete_widgets() -> None:
    point_count = 0
    while point_counts := _release_roots():  # releasing a container exposes its children
        point_count += sum(point_counts)
    if point_count >= _MIN_POINTS_TO_COLLECT:
        gc.collect()  # a widget is a reference cycle, and the collector ignores an array's size


def _collect_models(widgets: Iterable[ReleasableWidget]) -> set[Any]:
    return {widget.model for widget in widgets if hasattr(widget, "model")}


def _handle_finished_cell(execution: CellExecution) -> None:
    widgets = set(_tracked_widgets)
    cell_widgets = {widget for widget in widgets if execution.cell_id in widget._cell_requests}
    for widget in cell_widgets:
        widget._forget_earlier_execution(execution)
    replaced = {widget for widget in cell_widgets if widget._is_obsolete}
    for model in _collect_models(replaced) - _collect_models(cell_widgets - replaced):
        for widget in widgets - cell_widgets:
            widget.handle_replaced_model(model)
    if any(widget._is_obsolete for widget in widgets):
        with suppress(RuntimeError):  # a shell with no event loop
            asyncio.get_running_loop().call_later(RELEASE_DELAY_SECONDS, release_obsolete_widgets)


add_finish_listener(_handle_finished_cell)
