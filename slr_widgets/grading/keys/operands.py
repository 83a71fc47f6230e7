"""What an answer key is built from: a fit's statistics, and the question's options."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.grading.answer_key import AnswerKey
from slr_widgets.grading.rounding import add_final_rounding, get_digit_unit, get_rounding_error
from slr_widgets.stats.curve import CurveFit
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.hypothesis import HypothesisTest
from slr_widgets.stats.transforms import TRANSFORMS

_MAX_COLUMN_LENGTH = 2_500
_MAX_POINTS_BY_HAND = 20


class Operands:
    """NumPy floats, so that a wrong formula that divides by zero gives a value that never matches.

    The line is ŷ = `a` + `b`x, on the transformed scale for a curve. `s` is the residual SD.
    """

    MAX_ALTERNATIVES = 100  # for a misconception that has a value for each point
    undefined_reason: str | None = None  # set by a builder whose statistic the Fit cannot explain

    def __init__(self, fit: Fit | CurveFit, options: Mapping[str, Any]) -> None:
        self.options, self.unused_options = options, set(options)
        self.curve = fit if isinstance(fit, CurveFit) else None
        self.fit = fit = fit.linear_fit if isinstance(fit, CurveFit) else fit
        self.variables = self.curve.data if self.curve else fit.variables
        self.level, self.df = self.get_option("level", 0.95), fit.degrees_of_freedom
        self.n, self.a, self.b = np.array([fit.n, fit.intercept, fit.slope])
        self.r, self.s = np.array([fit.r, fit.residual_sd])
        self.x_mean, self.y_mean = np.array([fit.x_mean, fit.y_mean])
        self.x_sd, self.y_sd, r = np.nan_to_num([fit.x_sd, fit.y_sd, fit.r])
        self.sxx, self.syy = (self.n - 1) * np.square([self.x_sd, self.y_sd])
        self.sxy = (self.n - 1) * r * self.x_sd * self.y_sd
        self.y_scale = abs(self.y_mean) + self.y_sd + abs(self.b) * (abs(self.x_mean) + self.x_sd)
        # Without points, a misconception that needs them is NaN.
        self.x: Any = fit.data.x if fit.has_points else np.array([np.nan])
        self.y: Any = fit.data.y if fit.has_points else self.x

    def get_option(self, name: str, default: Any = None) -> Any:
        self.unused_options.discard(name)
        return self.options.get(name, default)

    def get_coordinate(self, option: str, axis: str) -> float:
        """Return the x or y that `option` gives, on the line's scale."""
        if (given := self.get_option(option)) is None:
            raise DataError(f"This needs the {axis} that it is for, such as {option}=6.")
        value = self.variables.to_x_number(given) if axis == "x" else given
        if np.ndim(value) == 0 and np.isreal(value) and not isinstance(value, str):
            value = TRANSFORMS[getattr(self.curve, f"{axis}_transform", None)](float(value))
            if np.isfinite(value):
                return value
        raise DataError(f"{option}= must be one finite {axis} where the fit exists, not {given!r}.")

    def get_index(self, name: str) -> Any:
        """Return the index that `index` or `point` selects, or else a slice of every point."""
        self.unused_options -= {"index", "point"}
        index = find_index(self.fit.data, self.options)
        if index is None and (name == "residual" or self.n > _MAX_COLUMN_LENGTH):
            raise DataError(f"{name} needs a point: use index= (0 is the first) or point=.")
        return slice(None) if index is None else index

    def run_test(self, name: str) -> HypothesisTest:
        """Return the test that the statistic `name` belongs to: with no prefix, the slope's."""
        alternative = self.get_option("alternative", "two-sided")
        settings: Any = "two-sided" if name.endswith("interval") else alternative, self.level
        if name.startswith("correlation"):
            test = self.fit.test_correlation(self.get_option("method", "pearson"), *settings)
        else:
            run = self.fit.test_intercept if name.startswith("intercept") else self.fit.test_slope
            test = run(self.get_option("null_value", 0), *settings)
        self.undefined_reason = test.undefined_reason
        return test

    def invert_key(self, key: AnswerKey, axis: str) -> AnswerKey:
        """Return `key` in the original units of `axis`. Sorting keeps a low end first."""
        name = getattr(self.curve, f"{axis}_transform", None)
        if name is None:
            return key
        invert, value = TRANSFORMS[name].invert, np.atleast_1d(key.value)
        original = key.transform(lambda values: np.sort(invert(values)))
        other_log = {"log": "log10", "log10": "log"}.get(name, name)
        wrong_base = np.sort(TRANSFORMS[other_log].invert(value))
        error, max_error = (
            np.abs(np.sort(invert(np.array([value - it, value + it]))) - original.value).max(axis=0)
            for it in (add_final_rounding(value, key.working_error), key.max_error)
        )
        mistakes = {"not_transformed_back": value, "wrong_log_base": wrong_base}
        mistakes |= original.misconceptions
        return AnswerKey(original.value, mistakes, error, max_error, key.kind)

    def get_prediction_error(self, x: Any) -> Any:
        """Return the working error of ŷ at `x`, from the coefficients or from the means."""
        a, b, x_mean, y_mean = map(get_rounding_error, (self.a, self.b, self.x_mean, self.y_mean))
        from_means = y_mean + abs(self.b) * x_mean + b * np.abs(x - self.x_mean)
        # An intercept that was worked from the means may then be rounded itself.
        return np.fmax(a + b * np.abs(x), from_means + get_digit_unit(self.a) / 2)

    def list_wrong_divisors(self, standard_error: Any) -> list[Any]:
        """Return `standard_error` as it is if SSE is divided by n or n − 1."""
        return [standard_error * np.sqrt(self.df / divisor) for divisor in (self.n, self.n - 1)]

    def list_mixed_divisors(self, value: Any) -> list[Any]:
        """Return `value` as it is if one part is divided by n and another by n − 1."""
        ratios = (self.n / (self.n - 1), (self.n - 1) / self.n)
        return [value * ratio for ratio in ratios if self.n <= _MAX_POINTS_BY_HAND]


def find_index(data: Dataset, options: Mapping[str, Any]) -> int | None:
    """Return the index of the point in `options`, if any. An integer `index` is never a label."""
    index, point = options.get("index"), options.get("point")
    if index is None:
        return None if point is None else data.find_point(point)
    if point is not None:
        raise DataError("Give index= or point=, not both.")
    return data.find_point(index) if isinstance(index, str) else data.validate_index(index)


def list_neighbors(values: Any, index: Any) -> list[Any]:
    """Return the values beside `index`, or none if `index` selects the whole column."""
    indices = () if isinstance(index, slice) else (index - 1, index + 1)
    return [values[other] for other in indices if 0 <= other < len(values)]
