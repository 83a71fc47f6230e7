"""The mean squared, root mean squared and mean absolute error of predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.formatting.roundoff import remove_roundoff

from .sums import choose_scale


@dataclass(frozen=True, repr=False)
class PredictionErrors:
    """The errors of a fit's predictions on n points, as `compute_errors` returns them.

    Attributes
    ----------
    mse, rmse, mae : float
        Each mean divides by n, not by the degrees of freedom.
    n, dropped : int
        The number of points used, and of pairs dropped as missing.
    """

    mse: float
    rmse: float
    mae: float
    n: int
    dropped: int

    @classmethod
    def from_data(cls, data: Dataset, predict: Callable[[Any], Any]) -> PredictionErrors:
        """Compare `predict` of each x in `data` with its y."""
        if data.n == 0:
            raise DataError("There are no complete pairs to compute errors on. Pass some points.")
        errors = np.abs(data.y - predict(data.x))
        largest = float(errors.max())
        if not remove_roundoff(largest, data.y_extent[1] - data.y_extent[0]):
            return cls(0.0, 0.0, 0.0, data.n, data.dropped)
        scale = choose_scale(largest)
        errors /= scale
        mean_square, mean = float(np.square(errors).mean()), float(errors.mean())
        rmse = sqrt(mean_square) * scale
        return cls(mean_square * scale * scale, rmse, mean * scale, data.n, data.dropped)

    def __repr__(self) -> str:
        mse, rmse, mae = map(format_number, (self.mse, self.rmse, self.mae))
        text = f"MSE = {mse}, RMSE = {rmse}, MAE = {mae}, on {format_count(self.n, 'point')}"
        dropped = f" ({format_count(self.dropped, 'pair')} with a missing value left out)"
        return text + dropped if self.dropped else text
