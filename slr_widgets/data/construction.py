"""Conversion and validation of a Dataset's fields."""

from itertools import compress
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from . import arrays, dates
from .arguments import USAGE, select_column, suggest_conversion
from .frames import get_row_labels, is_frame
from .levels import encode_levels, is_binary, validate_levels
from .rows import RowMap

Fields = dict[str, Any]

TEXT_FIELDS = ("names", "groups")
_DEFAULT_LABELS = (
    ("x", "x_label", "x"),
    ("y", "y_label", "y"),
    ("names", "names_label", "name"),
    ("groups", "groups_label", "group"),
)
_UNLABELLED_ROWS = RowMap()


def select_columns(fields: Fields, frame: Any) -> None:
    """Replace the column names in `fields` with the columns of `frame`, if there is one."""
    x, y = fields["x"], fields["y"]
    if x is None or y is None or (frame is None and _is_frame_and_name(x, y)):
        values = [value for value in (frame, x, y) if value is not None]
        value = next(filter(is_frame, values), values[0] if values else None)
        raise DataError(suggest_conversion(value) or f"Both x and y are needed. {USAGE}")
    if frame is None:
        return
    for field, label_field, _ in _DEFAULT_LABELS:
        if field not in TEXT_FIELDS or isinstance(fields[field], str):
            heading, fields[field] = select_column(frame, fields[field])
            if fields[label_field] is None:
                fields[label_field] = heading


def convert_fields(fields: Fields, row_labels: Any, frame: Any = None) -> None:
    """Convert, align and validate `fields` in place, and drop the pairs with a missing value."""
    columns, index = arrays.align_columns(
        {"x": fields["x"], "y": fields["y"], "names": fields["names"], "groups": fields["groups"]}
    )
    for field, label_field, default in _DEFAULT_LABELS:
        label = fields[label_field]
        if label is None and field in columns:
            label = getattr(columns[field], "name", None)
        fields[label_field] = default if label is None else str(label) or default
    if "names" in columns:
        fields["names"] = arrays.to_texts(columns["names"])
    if "groups" in columns:
        fields["groups"] = arrays.to_groups(columns["groups"])
    notes = fields["notes"]
    fields["notes"] = (notes,) if isinstance(notes, str) else tuple(notes)
    fields["source"] = str(fields["source"] or "")

    if row_labels is not None:
        fields["rows"] = RowMap(_validate_row_labels(row_labels, len(columns["x"])))
    elif fields["rows"] is None:
        labels = index if frame is None or index is not None else get_row_labels(frame)
        fields["rows"] = _UNLABELLED_ROWS if labels is None else RowMap(labels)

    y = arrays.to_array(columns["y"], "y")
    fields["y_unit"] = "days" if y.dtype.kind == "m" else str(fields["y_unit"] or "")
    y = arrays.to_numbers(y, "y")
    x = _convert_x(columns["x"], y, fields)
    # The extents reveal both NaN and infinity, and the fit needs them anyway.
    x, (x_low, x_high) = arrays.copy_with_extent(x)
    y, (y_low, y_high) = arrays.copy_with_extent(y)
    if abs(x_low) + abs(x_high) + abs(y_low) + abs(y_high) <= arrays.MAX_MAGNITUDE:
        fields["x_extent"], fields["y_extent"] = (x_low, x_high), (y_low, y_high)
    else:
        x, y = _drop_missing_pairs(x, y, fields)
    fields["x"], fields["y"] = arrays.make_read_only(x), arrays.make_read_only(y)


def _is_frame_and_name(x: Any, y: Any) -> bool:
    """Return whether a call passed a frame and only one column name."""
    return (isinstance(y, str) and is_frame(x)) or (isinstance(x, str) and is_frame(y))


def _convert_x(column: Any, y: arrays.FloatArray, fields: Fields) -> arrays.FloatArray:
    """Return `column` as float64, and set the fields x_unit, x_levels and x_origin."""
    fields["x_unit"] = str(fields["x_unit"] or "")
    if encoded := encode_levels(column, fields["x_levels"]):
        x, fields["x_levels"] = encoded
        return x
    x = arrays.to_array(column, "x")
    if fields["x_origin"] is not None:
        fields["x_origin"] = dates.to_datetime64(fields["x_origin"])
    if x.dtype.kind in "Mm" or fields["x_origin"] is not None:
        fields["x_unit"] = "days"
    if x.dtype.kind != "M":
        x = arrays.to_numbers(x, "x")
        if fields["x_levels"] is not None:
            fields["x_levels"] = validate_levels(fields["x_levels"])
            if not is_binary(x):
                raise DataError("x has two levels, so each x must be one of them, or 0 or 1.")
        return x
    if fields["x_origin"] is None:
        complete_dates = x[~(np.isnan(x) | np.isnan(y))]
        if len(complete_dates) == 0:
            return np.full(len(x), np.nan)
        fields["x_origin"] = complete_dates.min()
        if arrays.has_time_zone(column):
            fields["notes"] += ("Times are in UTC.",)
    return dates.convert_dates_to_days(fields["x_origin"], x)


def _drop_missing_pairs(
    x: arrays.FloatArray, y: arrays.FloatArray, fields: Fields
) -> tuple[arrays.FloatArray, arrays.FloatArray]:
    arrays.validate_magnitudes(x, "x")
    arrays.validate_magnitudes(y, "y")
    is_complete = ~(np.isnan(x) | np.isnan(y))
    for field in TEXT_FIELDS:
        if fields[field] is not None:
            fields[field] = tuple(compress(fields[field], is_complete.tolist()))
    fields["rows"] = fields["rows"].select_points(is_complete)
    fields["dropped"] += len(x) - int(np.count_nonzero(is_complete))
    return x[is_complete], y[is_complete]


def _validate_row_labels(labels: Any, row_count: int) -> Any:
    labels = arrays.to_column(labels, "row_labels")
    if len(labels) != row_count:
        raise DataError(
            f"x and row_labels differ in length: {row_count:,} and {len(labels):,} values. "
            "Give a label for every row, including rows with a missing value."
        )
    is_immutable = isinstance(labels, range) or hasattr(labels, "get_indexer_for")
    return labels if is_immutable else tuple(arrays.to_list(labels))
