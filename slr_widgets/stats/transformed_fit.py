"""`TransformedFit`: a curve for a widget, in which invalid data is a state and not an error."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError

from .curve import CurveFit
from .fit import Fit
from .lazy_fit import LazyFit
from .transforms import TRANSFORMS, Transform, find_invalid_values, transform_dataset

_CURVE_VERTEX_COUNT = 90


@dataclass(frozen=True, eq=False)
class TransformedFit(LazyFit):
    """The line of transformed y on transformed x. Each transform is a key of TRANSFORMS."""

    original: Dataset
    x_transform_name: str | None = None
    y_transform_name: str | None = None
    original_fit: Fit | None = None  # reused when there is no transform

    @property
    def x_transform(self) -> Transform:
        return TRANSFORMS[self.x_transform_name]

    @property
    def y_transform(self) -> Transform:
        return TRANSFORMS[self.y_transform_name]

    @property
    def is_transformed(self) -> bool:
        return bool(self.x_transform_name or self.y_transform_name)

    @property
    def fit(self) -> Fit | None:
        return (None if self.is_transformed else self.original_fit) or super().fit

    @property
    def data(self) -> Dataset | None:
        """The transformed data, or None if a value is outside a transform's domain."""
        return None if isinstance(self._to_fit, str) else self._to_fit

    @property
    def domain_error(self) -> str:
        """Why the data cannot be transformed, or ""."""
        return self._to_fit if isinstance(self._to_fit, str) else ""

    @property
    def curve(self) -> CurveFit | None:
        """The fit in the original units, or None if there is no line."""
        if self.fit is None:
            return None
        return CurveFit(self.original, self.fit, self.x_transform_name, self.y_transform_name)

    def find_invalid_points(self, indices: Any) -> NDArray[np.bool_]:
        """Return a mask of the points at `indices` that have a value outside a domain."""
        x, y = self.original.x[indices], self.original.y[indices]
        return find_invalid_values(x, self.x_transform, is_response=False) | find_invalid_values(
            y, self.y_transform, is_response=True
        )

    def sample_x(self, low: float, high: float) -> FloatArray:
        """Return the x of the vertices of a polyline that draws the curve from `low` to `high`."""
        fractions = np.linspace(0, 1, _CURVE_VERTEX_COUNT)
        if self.x_transform_name and self.original.x_extent[0] >= self.x_transform.minimum:
            low = max(low, self.x_transform.minimum)
            fractions **= 2  # logs, roots and reciprocals bend most near 0
        return low + (high - low) * fractions if low <= high else np.empty(0)

    @cached_property
    def _to_fit(self) -> Dataset | str:
        data = self.original
        if self.is_transformed and (data.names or data.groups):  # not copied on each drag event
            data = data.replace(names=None, groups=None)
        try:
            return transform_dataset(data, self.x_transform, self.y_transform)
        except DataError as error:
            return str(error)
