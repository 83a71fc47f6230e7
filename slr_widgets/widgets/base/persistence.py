"""Connects a widget, and the model that it shows, to the work store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from slr_widgets.kernel.cell_execution import get_cell_execution
from slr_widgets.state import serialization
from slr_widgets.state.model import RegressionModel
from slr_widgets.state.saved_work import RESPONSE_KIND
from slr_widgets.state.state import State
from slr_widgets.state.work_store import Event, SavedValue, work_store

EDITS_RESTORED_MESSAGE = "Your earlier edits are restored. Reset clears them."
SETTINGS_RESTORED_MESSAGE = "Your earlier settings are restored."
TOO_LARGE_MESSAGE = "This work is too large to save in the notebook, so download what you need."
_SET_ASIDE_MESSAGES: dict[Event, str] = {
    "set aside": "This cell has changed, so your earlier work in it was set aside.",
    "unreadable": "The work saved in this cell could not be read, so it was set aside.",
}

_is_suspended = ContextVar("is_suspended", default=False)


@contextmanager
def suspend_persistence() -> Iterator[None]:
    """Create widgets that save nothing, because the widget that contains them does."""
    token = _is_suspended.set(True)
    try:
        yield
    finally:
        _is_suspended.reset(token)


class WidgetPersistence:
    """The saved values of one `BaseWidget`: its own state, its model's, and its settings."""

    def __init__(self, widget: Any) -> None:
        self._widget = widget
        self._values: list[SavedValue] = []
        self._oversized_kinds: set[str] = set()

    @property
    def warning(self) -> str:
        """A message that lasts for as long as some work cannot be saved."""
        return TOO_LARGE_MESSAGE if self._oversized_kinds else ""

    def restore_values(self) -> None:
        """Restore the widget from the executing cell, and save its changes from now on."""
        widget, execution = self._widget, get_cell_execution()
        if execution is None or execution.client is None or _is_suspended.get():
            return
        is_response = widget.SAVED_STATE_KIND == RESPONSE_KIND
        if not (is_response or execution.client.keep_plot_edits or work_store.keeps_plot_edits):
            return
        # Each can reset the next: loading data clears edits, and edits clear simulated draws.
        own_values = [self._create_own_value()] if widget.SAVED_STATE_KIND else []
        model_values = self._connect_model(widget.model) if hasattr(widget, "model") else []
        names = sorted(widget.get_settings(), key=lambda name: name.startswith("_"))
        setting_values = [self._create_setting_value(name) for name in names]
        self._values = own_values + setting_values
        work_store.attach_values(own_values + model_values + setting_values)
        for name in widget.trait_names(setting=True):
            widget.observe(lambda _: self.save_values(), name)

    def save_values(self) -> None:
        """Save the widget's own state and its settings, if they have changed."""
        for value in self._values:
            work_store.save_value(value)

    def handle_event(self, kind: str, event: Event) -> None:
        """Tell the learner what the store did with a value of `kind`."""
        widget = self._widget
        if event in _SET_ASIDE_MESSAGES:
            widget.message = _SET_ASIDE_MESSAGES[event]
        elif event == "restored" and kind in ("points", "guess"):
            widget.message = EDITS_RESTORED_MESSAGE
        elif event == "restored" and kind != RESPONSE_KIND:
            widget.message = widget.message or SETTINGS_RESTORED_MESSAGE
        elif event != "restored" and (event == "too large") != (kind in self._oversized_kinds):
            self._oversized_kinds ^= {kind}
            if widget.comm is not None:
                widget.refresh_status()

    def _create_own_value(self) -> SavedValue:
        widget, kind = self._widget, self._widget.SAVED_STATE_KIND
        return SavedValue(
            kind,
            widget.get_saved_identity,
            widget.dump_saved_state,
            widget.load_saved_state,
            partial(self.handle_event, kind),
            follows_code=kind != RESPONSE_KIND,
        )

    def _create_setting_value(self, name: str) -> SavedValue:
        widget = self._widget
        return SavedValue(
            "setting",
            lambda: [type(widget).__name__, name, widget.get_saved_identity()],
            lambda: {name: widget.get_settings()[name]},
            lambda state: widget.apply_settings({name: state[name]}),
            partial(self.handle_event, "setting"),
            has_random_initial_state=name in widget.trait_names(random_default=True),
        )

    def _connect_model(self, model: RegressionModel) -> list[SavedValue]:
        persistence = _model_persistences.get(id(model)) or _ModelPersistence(model)
        persistence.add_view(self)
        return persistence.values


class _ModelPersistence:
    """The saved values of a model, which all its widgets share. The model keeps this alive."""

    def __init__(self, model: RegressionModel) -> None:
        self._model = model
        self._views: WeakSet[WidgetPersistence] = WeakSet()
        self._restored_kind = ""  # cleared by the learner's next edit
        self.values = [
            self._create_value("points", serialization.dump_points, serialization.load_points),
            self._create_value("guess", serialization.dump_guess, serialization.load_guess),
            self._create_value("at", serialization.dump_at, serialization.load_at),
        ]
        model.observe(self._save_values, "state")
        _model_persistences[id(model)] = self

    def add_view(self, view: WidgetPersistence) -> None:
        self._views.add(view)
        if self._restored_kind:
            view.handle_event(self._restored_kind, "restored")

    def _create_value(
        self, kind: str, dump: Callable[[State], Any], load: Callable[[State, Any], State]
    ) -> SavedValue:
        model = self._model
        return SavedValue(
            kind,
            lambda: serialization.compute_data_digest(model.state.initial),
            lambda: dump(model.state),
            lambda saved: model.edit(lambda state: load(state, saved)),
            partial(self._handle_event, kind),
        )

    def _handle_event(self, kind: str, event: Event) -> None:
        if event == "saved":
            self._restored_kind = ""
        elif event == "restored" and kind == "points":
            self._restored_kind = kind
        for view in list(self._views):
            view.handle_event(kind, event)

    def _save_values(self, _: object) -> None:
        if self._model.gesture is not None:
            return
        for view in list(self._views):
            view.save_values()
        for value in self.values:
            work_store.save_value(value)


_model_persistences: WeakValueDictionary[int, _ModelPersistence] = WeakValueDictionary()
