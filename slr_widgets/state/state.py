"""Everything that linked views share, as one immutable value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import MAX_MAGNITUDE
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.lazy_fit import LazyFit
from slr_widgets.stats.line import Line

from .downsampling import select_visible_indices

_COEFFICIENTS = ("slope", "intercept")
_MAX_AT_MAGNITUDE = MAX_MAGNITUDE / 10  # leaves room for the padding of an axis


class DataOrigin:
    """Base class for an immutable record of where a dataset came from, such as its columns."""


@dataclass(frozen=True, eq=False)
class _DatasetFit(LazyFit):
    """A dataset and its cached fit. States that have the same data share one instance."""

    data: Dataset

    @property
    def _to_fit(self) -> Dataset:
        return self.data


@dataclass(frozen=True, eq=False)
class InitialState:
    """The data as loaded, before any edit. Views read from it what a drag must not change."""

    data: Dataset
    origin: DataOrigin | None = None

    @cached_property
    def state(self) -> State:
        return State(_DatasetFit(self.data), self)

    @cached_property
    def group_names(self) -> list[str]:
        return [name for name in dict.fromkeys(self.data.groups or ()) if name]


@dataclass(frozen=True, eq=False)
class State:
    """The input of every view. Each edit returns a new instance."""

    _dataset_fit: _DatasetFit
    initial: InitialState
    guess: Line | None = None
    first_guess: Line | None = None
    selected: int | None = None
    at: float | None = None  # the x of the requested prediction
    removed: tuple[int, ...] = ()  # each removed point's index at the time of its removal
    pinned_indices: NDArray[np.intp] | None = None  # overrides `visible_indices` during a drag

    @property
    def data(self) -> Dataset:
        return self._dataset_fit.data

    @property
    def fit(self) -> Fit | None:
        return self._dataset_fit.fit

    @property
    def no_line_reason(self) -> str:
        return self._dataset_fit.no_line_reason

    @cached_property
    def visible_indices(self) -> NDArray[np.intp]:
        """The indices of the points to draw: all of them, unless the data is downsampled."""
        if self.pinned_indices is not None:
            return self.pinned_indices
        return select_visible_indices(self.data, self.fit, self.initial.data, self.selected)

    def replace(self, *, data: Dataset | None = None, **fields: Any) -> State:
        """Return a copy with `fields` replaced. The fit is reused unless `data` differs."""
        if data is not None and data is not self.data:
            fields["_dataset_fit"] = _DatasetFit(data)
        fields.setdefault("pinned_indices", None)
        return replace(self, **fields)

    def copy_without_cache(self) -> State:
        """Return a copy for the undo stack, without the arrays that the fit has cached."""
        return self.replace(_dataset_fit=_DatasetFit(self.data))

    def format_repr_fields(self, *, with_fit: bool = True) -> str:
        """Return the point count and the rounded coefficients, for a repr."""
        fields = [f"n={self.data.n}"]
        if self.data.dropped:
            fields.append(f"dropped={self.data.dropped}")
        if with_fit and self.fit is None:
            fields.append("no line")
        elif with_fit and self.fit is not None:
            fields += [f"{name}={format_number(getattr(self.fit, name))}" for name in _COEFFICIENTS]
        return ", ".join(fields)

    def with_point_moved(self, index: int, x: Any = None, y: Any = None) -> State:
        moved = self.data.with_point_moved(index, x, y)
        before = self.data.x[index], self.data.y[index]
        return self if (moved.x[index], moved.y[index]) == before else self.replace(data=moved)

    def with_point_added(self, x: Any, y: Any) -> State:
        return self.replace(data=self.data.with_point_added(x, y))

    def without_point(self, index: int) -> State:
        index, selected = self.data.validate_index(index), self.selected
        if selected is not None:
            selected = None if selected == index else selected - (selected > index)
        data, removed = self.data.without_point(index), (*self.removed, index)
        return self.replace(data=data, selected=selected, removed=removed)

    def map_index_from(self, other: State, index: int) -> int | None:
        """Return the index here of point `index` of `other`, or ``None`` if it was removed."""
        if other.initial is not self.initial:
            return index
        index = other.data.validate_index(index)
        for removed in reversed(other.removed):
            index += index >= removed
        for removed in self.removed:
            if index == removed:
                return None
            index -= index > removed
        return index

    def with_selected(self, point: int | str | None) -> State:
        """Return this state with `point`, an index or a name, selected."""
        if isinstance(point, str):
            point = self.data.find_point(point)
        index = None if point is None else self.data.validate_index(point)
        return self if index == self.selected else self.replace(selected=index)

    def with_at(self, x: Any) -> State:
        """Return this state with a prediction requested at `x`, a number or a date."""
        at = None if x is None else self.data.to_x_number(x)
        if not (at is None or (isinstance(at, float) and abs(at) <= _MAX_AT_MAGNITUDE)):
            raise DataError(
                f"at must be one date, or number within ±{_MAX_AT_MAGNITUDE:g}, not {x!r}."
            )
        return self if at == self.at else self.replace(at=at)

    def with_at_from(self, other: State) -> State:
        """Copy `at` from a state of the same dataset. Undo and reset do not change `at`."""
        return self.with_at(other.at) if self.initial is other.initial else self

    def with_guess(self, guess: Line | None) -> State:
        if guess is not None and not isinstance(guess, Line):
            raise DataError(f"A guess is a Line(intercept=..., slope=...), not {guess!r}.")
        return self if guess == self.guess else self.replace(guess=guess)

    def with_first_guess(self, first_guess: Line | None = None) -> State:
        """Return this state with a guess, by default the horizontal line at the mean of y."""
        if first_guess is None:
            if self.guess is not None:
                return self
            y_mean = float(self.initial.data.y.mean()) if self.initial.data.n else 0.0
            first_guess = Line(intercept=y_mean, slope=0.0)
        return self.with_guess(first_guess).replace(first_guess=first_guess)

    def with_dataset(self, data: Dataset, origin: DataOrigin | None = None) -> State:
        """Return the initial state of `data`, with a default guess if this state has a guess."""
        loaded = InitialState(data, origin).state
        return loaded if self.guess is None else loaded.with_first_guess()

    def without_edits(self) -> State:
        unedited = self.initial.state.with_at_from(self)
        return unedited if self.guess is None else unedited.with_first_guess(self.first_guess)
