"""A widget that displays a `RegressionModel` and follows its edits."""

from typing import Any

import ipywidgets as ipw

from slr_widgets.data.dataset import Dataset
from slr_widgets.state.model import RegressionModel, to_model
from slr_widgets.state.serialization import compute_data_digest
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.fit_arguments import reject_unsupported_fits

from .base_widget import BaseWidget
from .controls import Button


def resolve_model(*args: Any, x: Any = None, y: Any = None, data: Any = None) -> RegressionModel:
    """Return the model for a widget's data arguments. Raise DataError for an unsupported fit."""
    reject_unsupported_fits(*args, x, data)
    return to_model(*args, x=x, y=y, data=data)


class ModelWidget(BaseWidget):
    """Refreshes after every edit of `model`, unless it is paused."""

    def __init__(self, model: RegressionModel) -> None:
        self._model = model
        self._is_paused = False
        super().__init__()

    @property
    def model(self) -> RegressionModel:
        """The shared state. Pass it to another widget to link the two."""
        return self._model

    @property
    def data(self) -> Dataset:
        """The current data, including edits."""
        return self._model.data

    @property
    def fit(self) -> Fit | None:
        """The current least-squares fit, or ``None`` when no line exists."""
        return self._model.fit

    @property
    def selected(self) -> int | None:
        """The index of the selected point. Assign an index, a point's name or ``None``."""
        return self._model.selected

    @selected.setter
    def selected(self, point: int | str | None) -> None:
        self._model.selected = point

    def assemble(self, *children: ipw.Widget) -> None:
        super().assemble(*children)
        self._stop_observing = self._model.observe_weakly(self._handle_edit)

    def create_history_buttons(self, *, can_remove: bool = True) -> list[Button]:
        """Return Undo, Redo, Reset and, with `can_remove`, Remove point."""
        model = self._model
        buttons = [
            Button("Undo", model.undo, icon="undo", disabled=not model.can_undo),
            Button("Redo", model.redo, icon="redo", disabled=not model.can_redo),
            Button("Reset", model.reset, icon="reset"),
            Button(
                "Remove point",
                lambda: model.remove_point(model.selected),
                icon="remove",
                disabled=model.selected is None,
            ),
        ]
        return buttons if can_remove else buttons[:-1]

    def refresh(self) -> None:
        if not self._is_paused:
            super().refresh()

    def set_paused(self, is_paused: bool) -> None:
        """Stop refreshing while the widget is not displayed, or refresh and resume."""
        was_paused, self._is_paused = self._is_paused, is_paused
        if was_paused:
            self.refresh()

    def _handle_edit(self, _: object) -> None:
        self.message = ""
        self.refresh()

    def get_saved_identity(self) -> Any:
        return compute_data_digest(self._model.state.initial)

    def format_repr_fields(self) -> str:
        return self._model.state.format_repr_fields()

    def close(self) -> None:
        if self.comm is not None:
            self._stop_observing()
        super().close()
