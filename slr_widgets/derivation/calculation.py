"""`by_hand`, and the `Derivation` that it returns."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.errors import DataError, NoLineError
from slr_widgets.stats.fit_arguments import reject_unsupported_fits
from slr_widgets.stats.student_t import validate_level
from slr_widgets.stats.undefined import explain_no_line

from .exact import Value
from .formulas import Quantity, Result
from .goodness_of_fit import create_fit_steps
from .html_output import load_stylesheet, render_html
from .inference import create_inference_steps
from .input_values import recover_column
from .interpretation import describe_data, interpret_line
from .markdown_output import render_markdown
from .methods import METHODS, validate_method
from .notation import TEXT
from .numerals import to_decimal_numeral
from .steps import Step
from .symbols import LETTERS, validate_letters

MAX_POINTS = 100_000


def by_hand(
    *args: Any,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    method: str = "sums",
    letters: str = "a + bx",
    inference: bool = True,
    level: float = 0.95,
) -> Derivation:
    """Derive the least-squares line as it is done by hand, showing every step.

    The arithmetic is exact, on the values as they were entered: 0.1 is 1/10.

    Parameters
    ----------
    *args, x, y, data
        The data, as for `least_squares`. Up to 100,000 points.
    method : str
        "sums" (Σx, Σy, Σx², Σxy, Σy²), "means" (of the same five), "deviations" (Sxy/Sxx),
        "correlation" (r·sy/sx), "normal_equations", or "calculator" (running sums).
    letters : str
        How your book writes the line: "a + bx", "ax + b", "mx + b", "mx + c", "b0 + b1x",
        "beta0 + beta1 x" or "alpha + beta x". Greek letters and subscripts may be typed as such.
    inference : bool, default True
        Whether to continue to s, the standard error of the slope, t and the confidence interval.
    level : float, default 0.95
        The confidence level of that interval.

    Returns
    -------
    Derivation

    Raises
    ------
    NoLineError
        If there are too few points, or they all have the same x.
    DataError
        If the input cannot be used, or is too large for exact arithmetic.

    Examples
    --------
    >>> by_hand([1, 2, 4], [2, 1, 3], method="means").slope
    Fraction(3, 7)
    """
    method, level = validate_method(method), validate_level(level)
    symbols = LETTERS[validate_letters(letters)]
    reject_unsupported_fits(*args, x, data)
    data = to_dataset(*args, x=x, y=y, data=data)
    if reason := explain_no_line(data):
        raise NoLineError(reason)
    if data.n > MAX_POINTS:
        raise DataError(
            f"The derivation is shown for up to {MAX_POINTS:,} points, and this data has "
            f"{data.n:,}. Take a sample of it, or use least_squares."
        )
    x_column, y_column = recover_column(data.x), recover_column(data.y)
    line = METHODS[method](x_column, y_column, symbols)
    slope, intercept = line.slope.value, line.intercept.value
    fit_steps, sse = create_fit_steps(x_column, y_column, line)
    steps = [
        *line.steps,
        *fit_steps,
        Step("What the line says", interpret_line(data, slope, intercept)),
    ]
    if inference:
        steps += create_inference_steps(x_column, line, sse, level)
    return Derivation(data, method, slope, intercept, tuple(steps))


@dataclass(frozen=True, repr=False, eq=False)
class Derivation:
    """The result of `by_hand`. In a notebook it displays every table and formula.

    Attributes
    ----------
    data : Dataset
    method : str
    slope, intercept : Fraction
    steps : tuple of Step
        Each has a title, a note, perhaps a table, and its formulas.
    """

    data: Dataset
    method: str
    slope: Fraction
    intercept: Fraction
    steps: tuple[Step, ...]

    @property
    def values(self) -> dict[str, Value]:
        """Every total and result by its symbol, such as "Σxy", "Sxx", "SSE", "SE" or "lower".

        Each is a Fraction, except for irrational values, which `float` converts.
        """
        quantities: list[Quantity] = []
        for step in self.steps:
            if step.table and step.table.has_totals:
                quantities += map(step.table.get_total, step.table.columns)
            elif step.table:
                quantities += step.table.get_running_sums()
            quantities += [line for line in step.lines if isinstance(line, Result)]
        return {TEXT.format_symbol(quantity.symbol): quantity.value for quantity in quantities}

    @property
    def r(self) -> float:
        """The correlation, from this method's own totals. NaN if y is constant."""
        return float(self.values.get("r", float("nan")))

    @property
    def r_squared(self) -> Value | float:
        """R² as a Fraction. NaN if y is constant."""
        return self.values.get("R²", float("nan"))

    def to_markdown(self, *, max_rows: int | None = 200) -> str:
        """Return Markdown with LaTeX formulas, to paste into homework.

        Parameters
        ----------
        max_rows : int or None
            Longer tables are truncated to this many lines. None shows every row.
        """
        return render_markdown(describe_data(self.data), self.steps, self.data, max_rows)

    def to_html(
        self,
        *,
        steps: int | None = None,
        selected: int | None = None,
        max_rows: int | None = 16,
    ) -> str:
        """Return HTML that includes its styles and inherits the page's colours.

        Parameters
        ----------
        steps : int, optional
            Show only this many steps, from the first.
        selected : int, optional
            The index of a point, whose row is highlighted and never omitted.
        max_rows : int or None
            Longer tables are truncated to this many lines (at least 7). None shows every row.
        """
        html = self.render_steps(steps=steps, selected=selected, max_rows=max_rows)
        return f"<style>{load_stylesheet()}</style>{html}"

    def render_steps(
        self, *, steps: int | None, selected: int | None, max_rows: int | None = 16
    ) -> str:
        """Return the result of `to_html` without its styles."""
        selected = None if selected is None else self.data.validate_index(selected)
        introduction = describe_data(self.data)
        return render_html(introduction, self.steps[:steps], self.data, max_rows, selected)

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        statistics = {"slope": self.slope, "intercept": self.intercept, "R²": self.values.get("R²")}
        parts = (_format_statistic(name, value) for name, value in statistics.items())
        return f"Derivation({self.method}, n = {self.data.n}, {', '.join(parts)})"


def _format_statistic(name: str, value: Value | None) -> str:
    if value is None:
        return f"{name} undefined"
    numeral = to_decimal_numeral(value)
    return f"{name} {'≈' if numeral.is_rounded else '='} {TEXT.format_numeral(numeral)}"
