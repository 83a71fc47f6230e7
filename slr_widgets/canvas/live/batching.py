"""Sends the trait changes of many widgets as one message, which loader.js applies."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as ipw
import numpy as np

from .scripts import ScriptWidget


@dataclass
class _Batch:
    sender: ScriptWidget
    changed_traits: dict[ipw.Widget, set[str]] = field(default_factory=dict)
    callbacks: list[Callable[[], object]] = field(default_factory=list)
    is_sent: bool = False


_current_batch: ContextVar[_Batch | None] = ContextVar("batch", default=None)


def _get_open_batch() -> _Batch | None:
    # A timer or task that is created during a batch inherits it, and runs after it is sent.
    batch = _current_batch.get()
    return None if batch is None or batch.is_sent else batch


class BatchedWidget(ipw.Widget):
    """A mixin. Inside `batch_updates`, the widget's changes join the batch."""

    def send_state(self, key: str | Iterable[str] | None = None) -> None:
        batch = _get_open_batch()
        if batch is None or key is None:
            super().send_state(key)
        else:
            batch.changed_traits.setdefault(self, set()).update(
                [key] if isinstance(key, str) else key
            )


@contextmanager
def batch_updates(sender: ScriptWidget | None) -> Iterator[None]:
    """Send every `BatchedWidget` change through `sender` on exit. ``None`` disables batching."""
    if sender is None or _get_open_batch() is not None:
        yield
        return
    token = _current_batch.set(batch := _Batch(sender))
    try:
        yield
    finally:
        _current_batch.reset(token)
        batch.is_sent = True
        _send_changes(batch)
        for callback in batch.callbacks:
            callback()


def flush_batch() -> None:
    """Send the changes that the current batch holds so far."""
    if batch := _get_open_batch():
        _send_changes(batch)


def call_after_batch(callback: Callable[[], object]) -> None:
    """Call `callback` once the current batch is sent, or now if there is no batch."""
    if batch := _get_open_batch():
        batch.callbacks.append(callback)
    else:
        callback()


def assign_traits(widget: ipw.Widget, traits: dict[str, Any]) -> None:
    """Set the `traits` that differ, in one message. traitlets cannot compare arrays itself."""
    changed = {
        name: new for name, new in traits.items() if not _is_equal(getattr(widget, name), new)
    }
    if changed:
        with widget.hold_sync():
            for name, value in changed.items():
                setattr(widget, name, value)


def _is_equal(old: Any, new: Any) -> bool:
    if isinstance(new, np.ndarray):
        return old is not None and np.array_equal(old, new, equal_nan=new.dtype.kind == "f")
    return bool(old == new)


def _send_changes(batch: _Batch) -> None:
    updates: list[dict[str, Any]] = []
    buffers: list[memoryview] = []
    for widget, names in batch.changed_traits.items():
        if widget.comm is None or not names:
            continue
        state, buffer_indices = widget.get_state(names), {}
        for name, value in state.items():
            # bqplot serializes an array as a dict that has the bytes under "value".
            if isinstance(value, dict) and isinstance(value.get("value"), memoryview):
                buffer_indices[name] = len(buffers)
                buffers.append(value.pop("value"))
        updates.append(
            {"modelId": widget.model_id, "state": state, "bufferIndices": buffer_indices}
        )
    batch.changed_traits.clear()
    if updates:
        batch.sender.send({"updates": updates}, buffers)
