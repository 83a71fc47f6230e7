"""A data frame or a mapping of columns as a Grid."""

from typing import Any

import numpy as np

from slr_widgets.data import frames
from slr_widgets.data.arrays import is_missing, to_array, to_column, to_list
from slr_widgets.errors import DataError

from .grid import ArrayGrid


def convert_frame(frame: Any) -> ArrayGrid:
    """Return the columns of `frame`. A pandas index that holds more than row numbers is one too."""
    row_labels = None
    if frames.is_pandas_instance(frame, "DataFrame"):
        row_labels = frame.index
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index(allow_duplicates=True)
    headings = [str(heading) for heading in frames.get_headings(frame)]
    series = [frames.get_series(frame, index) for index in range(len(headings))]
    grid = ArrayGrid(headings, list(map(_convert_series, series, headings, strict=True)))
    if len(grid) == 1:
        raise DataError("There is no data: the table has no rows.")
    grid.row_labels = row_labels
    dtypes: list[Any] = [getattr(values, "dtype", None) for values in series]
    grid.level_orders = {i: d.categories for i, d in enumerate(dtypes) if hasattr(d, "categories")}
    if any(getattr(dtype, "tz", None) or getattr(dtype, "time_zone", None) for dtype in dtypes):
        grid.notes = ["Times are in UTC."]
    return grid


def _convert_series(series: Any, heading: str) -> np.ndarray:
    values = to_column(frames.unwrap_series(series), heading)
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "kind", "O") in "iufmM" or str(dtype).startswith("period"):
        try:
            return to_array(values, heading)
        except DataError:
            pass  # integers too long for float64, which only matter if the column is chosen
    items = (None if is_missing(item) else item for item in to_list(values))
    return np.fromiter(items, object)
