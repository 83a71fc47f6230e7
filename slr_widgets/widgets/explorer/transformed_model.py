"""A model that shows another model's data under a transform, and passes edits back to it."""

from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.state.gesture import GestureContext
from slr_widgets.state.model import Edit, RegressionModel
from slr_widgets.state.state import InitialState, State
from slr_widgets.stats.transforms import TRANSFORMS, transform_dataset


class TransformedModel(RegressionModel):
    """The points, the selection and the undo history belong to `source`.

    The learner's line is on the transformed scale, so it belongs to this model. If a transform is
    invalid for the data, this model has no points, and its data's note gives the reason.
    """

    def __init__(self, source: RegressionModel, x_key: str | None, y_key: str | None) -> None:
        super().__init__([], [])
        self._source, self._lock = source, source.lock  # type: ignore[assignment]
        self._transforms = TRANSFORMS[x_key], TRANSFORMS[y_key]
        self._source_state: State | None = None
        self._is_editing = False
        self._follow_source()
        self._stop_following = source.observe_weakly(self._follow_source)

    def close(self) -> None:
        """Stop following the source."""
        self._stop_following()

    @property
    def can_undo(self) -> bool:
        return self._source.can_undo

    @property
    def can_redo(self) -> bool:
        return self._source.can_redo

    def undo(self) -> None:
        self._source.undo()

    def redo(self) -> None:
        self._source.redo()

    def edit(
        self, change: Edit, *, gesture: GestureContext | None = None, finished: bool = False
    ) -> None:
        with self._lock:
            old, new = self.state, change(self.state)
            self._is_editing = True
            try:
                self._source.edit(
                    lambda state: self._invert_edit(state, old, new),
                    gesture=gesture,
                    finished=finished,
                )
            finally:
                self._is_editing = False
            self._source_state = self._source.state
            self._publish_state(new, self._source.gesture)

    def _invert_edit(self, state: State, old: State, new: State) -> State:
        """Return the source's `state` after the edit that takes this model from `old` to `new`."""
        if new.initial is not old.initial or (
            new.data is not old.data and old.data.n != state.data.n
        ):
            raise DataError("Remove the transform first, or edit the points in the Residuals tab.")
        if new.data is not old.data and new.data is new.initial.data:
            return state.without_edits()
        for index in new.removed[len(old.removed) :]:
            state, old = state.without_point(index), old.without_point(index)
        (x_transform, y_transform), before, after = self._transforms, old.data, new.data
        if after is not before:
            is_x_moved, is_y_moved = (
                after.x[: before.n] != before.x,
                after.y[: before.n] != before.y,
            )
            for index in np.flatnonzero(is_x_moved | is_y_moved).tolist():
                x = float(x_transform.invert(after.x[index])) if is_x_moved[index] else None
                y = float(y_transform.invert(after.y[index])) if is_y_moved[index] else None
                state = state.with_point_moved(index, x, y)
            for x, y in zip(after.x[before.n :], after.y[before.n :], strict=True):
                state = state.with_point_added(
                    float(x_transform.invert(x)), float(y_transform.invert(y))
                )
            self._validate_round_trip(state.data, after)
        return state.with_selected(new.selected)

    def _validate_round_trip(self, original: Dataset, transformed: Dataset) -> None:
        """Raise DataError if a point is outside a transform's range, as √y = −1 is."""
        for transform, axis in zip(self._transforms, "xy", strict=True):
            expected = getattr(transformed, axis)
            if not np.allclose(transform(getattr(original, axis)), expected, rtol=1e-9, atol=1e-12):
                label = getattr(transformed, f"{axis}_label")
                raise DataError(f"That position is outside the range of {label}.")

    def _follow_source(self, _: Any = None) -> None:
        if self._is_editing:
            return
        source, previous, state = self._source.state, self._source_state, self.state
        self._source_state = source
        if previous is None or source.initial is not previous.initial:
            loaded = InitialState(self._transform_data(source.initial.data)).state
            state, previous = loaded if state.guess is None else loaded.with_first_guess(), None
        data = state.data
        if source.data is source.initial.data:
            data = state.initial.data
        elif previous is None or source.data is not previous.data:
            data = self._transform_data(source.data)
        if data.n != source.data.n:
            state = InitialState(data).state if state.guess is None else state.with_dataset(data)
            self._source_state = None  # the next state starts from the source's initial data again
        else:
            state = state.replace(data=data, selected=source.selected, removed=source.removed)
        self._publish_state(state, self._source.gesture)

    def _transform_data(self, data: Dataset) -> Dataset:
        try:
            return transform_dataset(data, *self._transforms)
        except DataError as error:
            return Dataset([], [], x_label=data.x_label, y_label=data.y_label, notes=[str(error)])
