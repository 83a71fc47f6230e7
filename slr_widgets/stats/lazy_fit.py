"""`LazyFit`: a fit computed on first use, or the reason that there is none."""

from abc import ABC, abstractmethod
from functools import cached_property

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import NoLineError

from .fit import Fit, least_squares


class LazyFit(ABC):
    """A mixin for widget state, in which data with no line is not an error."""

    @property
    @abstractmethod
    def _to_fit(self) -> Dataset | str:
        """The data, or the reason that there is none."""

    @cached_property
    def _fit_or_reason(self) -> Fit | str:
        data = self._to_fit
        try:
            return data if isinstance(data, str) else least_squares(data)
        except NoLineError as error:
            return str(error)

    @property
    def fit(self) -> Fit | None:
        return None if isinstance(self._fit_or_reason, str) else self._fit_or_reason

    @property
    def no_line_reason(self) -> str:
        return self._fit_or_reason if isinstance(self._fit_or_reason, str) else ""
