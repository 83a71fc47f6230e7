"""The points moved, removed and added in a plot, expressed in the rows and columns of the table."""

from dataclasses import dataclass, field

import numpy as np

from slr_widgets.data.dates import convert_dates_to_days
from slr_widgets.state.state import State

from .column_selection import LoadedSelection

ADDED_ROW = -1


def get_initial_indices(state: State) -> np.ndarray:
    """Return each point's index in the initial data. An added point's is beyond its end."""
    indices = np.arange(state.data.n + len(state.removed))
    for index in state.removed:
        indices = np.delete(indices, index)
    return indices


@dataclass
class PlotEdits:
    """Values are keyed by column name, so that they also apply once x and y are swapped."""

    point_rows: np.ndarray  # the grid row of each current point, or ADDED_ROW
    x_origin: np.datetime64 | None
    moved: dict[int, dict[str, float]] = field(default_factory=dict)  # by grid row
    removed_rows: set[int] = field(default_factory=set)
    added: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def from_state(cls, state: State, loaded: LoadedSelection) -> PlotEdits:
        data, initial_data = state.data, state.initial.data
        if data is initial_data:
            return cls(loaded.point_rows, data.x_origin)
        indices = get_initial_indices(state)
        indices = indices[indices < initial_data.n]
        rows = np.append(loaded.point_rows[indices], np.full(data.n - len(indices), ADDED_ROW))
        edits = cls(rows, data.x_origin)
        edits.removed_rows.update(np.delete(loaded.point_rows, indices).tolist())
        x_name, y_name = loaded.selection.x, loaded.selection.y
        for name, values, initial in (
            (x_name, data.x, initial_data.x),
            (y_name, data.y, initial_data.y),
        ):
            for index in np.flatnonzero(values[: len(indices)] != initial[indices]):
                edits.moved.setdefault(int(rows[index]), {})[name] = float(values[index])
        pairs = zip(data.x[len(indices) :].tolist(), data.y[len(indices) :].tolist(), strict=True)
        edits.added += [{x_name: x, y_name: y} for x, y in pairs]
        return edits

    def __bool__(self) -> bool:
        return bool(self.moved or self.removed_rows or self.added)

    def apply_to_state(self, state: State, loaded: LoadedSelection) -> State:
        """Return the initial `state` of `loaded` with the edits whose rows it has."""
        x_name, y_name, rows = loaded.selection.x, loaded.selection.y, loaded.point_rows
        day_shift = 0.0  # day 0 changes if the earliest row is excluded
        if self.x_origin is not None and state.data.x_origin is not None:
            day_shift = float(convert_dates_to_days(state.data.x_origin, np.array(self.x_origin)))
        for index in np.flatnonzero(np.isin(rows, [*self.moved])).tolist():
            values = self.moved[rows[index]]
            x = values[x_name] + day_shift if x_name in values else None
            state = state.with_point_moved(index, x, values.get(y_name))
        for index in np.flatnonzero(np.isin(rows, [*self.removed_rows])).tolist()[::-1]:
            state = state.without_point(index)
        for values in self.added:
            state = state.with_point_added(values[x_name] + day_shift, values[y_name])
        return state
