"""The map from a Dataset's points back to the rows that the caller passed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_widgets.errors import DataError

_ADDED = -1


@dataclass(frozen=True, eq=False)
class RowMap:
    """The source row of each point.

    Attributes
    ----------
    labels : sequence or None
        The label of every source row, including rows that were dropped. None for plain sequences.
    positions : integer array or None
        Each point's position among the source rows, or −1 if it was added later. None if point i
        is row i.
    """

    labels: Any = None
    positions: NDArray[np.intp] | None = None

    def select_points(self, mask: NDArray[np.bool_]) -> RowMap:
        """Return the map of the points where `mask` is true."""
        return RowMap(self.labels, self._get_positions(len(mask))[mask])

    def remove_point(self, index: int, point_count: int) -> RowMap:
        """Return the map without point `index`."""
        return RowMap(self.labels, np.delete(self._get_positions(point_count), index))

    def append_point(self, point_count: int) -> RowMap:
        """Return the map with one more point, which has no source row."""
        return RowMap(self.labels, np.append(self._get_positions(point_count), _ADDED))

    def get_label(self, index: int) -> Any:
        """Return the row label of point `index`, or None if the point was added."""
        position = index if self.positions is None else int(self.positions[index])
        if position == _ADDED:
            return None
        return position if self.labels is None else self.labels[position]

    def get_labels(self, point_count: int) -> Any:
        """Return the row label of every point: a pandas Index if the source had one."""
        positions = self._get_positions(point_count)
        if _ADDED not in positions:
            if self.labels is None:
                return positions.copy()
            if hasattr(self.labels, "take"):
                return self.labels.take(positions)
        return [self.get_label(index) for index in range(point_count)]

    def find_label(self, label: Any) -> list[int]:
        """Return the indices of the points labelled `label`. Raise DataError if all are gone."""
        if self.labels is None or isinstance(label, bool):
            return []
        if hasattr(self.labels, "get_indexer_for"):
            rows = [int(row) for row in self.labels.get_indexer_for([label]) if row >= 0]
        else:
            rows = [row for row, row_label in enumerate(self.labels) if row_label == label]
        if self.positions is None or not rows:
            return rows
        if indices := np.flatnonzero(np.isin(self.positions, rows)).tolist():
            return indices
        raise DataError(
            f"Row {label!r} is not in the data: it has a missing value, or it was removed."
        )

    def _get_positions(self, point_count: int) -> NDArray[np.intp]:
        return np.arange(point_count) if self.positions is None else self.positions
