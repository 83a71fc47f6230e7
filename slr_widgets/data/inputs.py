"""`to_dataset`, through which every public function converts its data arguments."""

from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .arguments import USAGE, bind_arguments
from .dataset import Dataset
from .dates import convert_dates_to_days
from .levels import Levels


def to_dataset(
    *args: Any, x: Any = None, y: Any = None, data: Any = None, x_levels: Levels | None = None
) -> Dataset:
    """Return the Dataset that the arguments of a public function denote.

    The forms are ``(xs, ys)``, ``(x=xs, y=ys)``, ``(frame, x="a", y="b")``,
    ``("a", "b", data=frame)``, and a single Dataset or object whose ``data`` is one: a model, a
    widget or a Fit. None in `args` is ignored. `x_levels` is passed to a new Dataset.
    """
    if len(args) == 1 and isinstance(args[0], Dataset) and x is None and y is None and data is None:
        return args[0]
    x, y, data = bind_arguments(args, x, y, data)
    if x is None or y is None or isinstance(x, Dataset) or isinstance(data, Dataset):
        values = [value for value in (data, x, y) if value is not None]
        if not values:
            raise DataError(f"No data was given. {USAGE}")
        dataset = values[0] if isinstance(values[0], Dataset) else getattr(values[0], "data", None)
        if isinstance(dataset, Dataset):
            if len(values) > 1:
                raise DataError("A Dataset already has its x and y, so pass it alone.")
            return dataset
    return Dataset(x=x, y=y, data=data, x_levels=x_levels)


def to_compatible_dataset(reference: Dataset, *args: Any, **columns: Any) -> Dataset:
    """Return `to_dataset` of the arguments, with x coded by the day 0 or levels of `reference`."""
    data = to_dataset(*args, **columns, x_levels=reference.x_levels)
    if (data.x_origin is None) != (reference.x_origin is None):
        expected = "numbers" if reference.x_origin is None else "dates"
        raise DataError(f"x must be {expected}, as it is in the fitted data.")
    if reference.x_origin is not None and data.x_origin != reference.x_origin:
        offset = convert_dates_to_days(reference.x_origin, np.asarray(data.x_origin))
        return data.replace(x=data.x + offset, x_origin=reference.x_origin)
    if reference.x_levels and data.x_levels and data.x_levels != reference.x_levels:
        codes = reference.to_x_number(data.x_levels)
        return data.replace(x=codes[data.x.astype(np.intp)], x_levels=reference.x_levels)
    return data
