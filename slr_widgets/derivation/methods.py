"""The six textbook methods for deriving the line. Each uses only its own totals."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from slr_widgets.data.validation import validate_choice

from .exact import Column
from .formulas import ONE, Equation, Formula, Quantity, Result, define_result
from .steps import Step, Table
from .symbols import CoefficientSymbols

LINE_STEP_TITLE = "The intercept and the line"
_UNDEFINED_R_NOTE = (
    "Every y is the same, so the formula for r would divide by zero: r is undefined."
)


@dataclass(frozen=True)
class LineDerivation:
    """The steps up to the line and r, and their results. `r` is None if y is constant."""

    steps: list[Step]
    slope: Result
    intercept: Result
    r: Result | None

    @property
    def sxx(self) -> Result | None:
        """Sxx, if the method computes it."""
        results = (line for step in self.steps for line in step.lines if isinstance(line, Result))
        return next((result for result in results if result.symbol == "S_xx"), None)


def derive_from_sums(x: Column, y: Column, symbols: CoefficientSymbols) -> LineDerivation:
    n, step, (sum_x, sum_y, sum_xx, sum_xy, sum_yy) = _derive_five_sums(x, y)
    xy_term = n * sum_xy - sum_x * sum_y
    xx_term = n * sum_xx - sum_x.take_square()
    yy_term = n * sum_yy - sum_y.take_square()
    b = define_result(symbols.slope, xy_term / xx_term)
    a = define_result(symbols.intercept, (sum_y - b * sum_x) / n)
    return _complete_derivation(
        [step], b, a, xy_term / (xx_term.take_root() * yy_term.take_root()), symbols
    )


def derive_from_means(x: Column, y: Column, symbols: CoefficientSymbols) -> LineDerivation:
    n, step, sums = _derive_five_sums(x, y)
    means = tuple(_define_mean(total, n) for total in sums)
    mean_x, mean_y, mean_xx, mean_xy, mean_yy = means
    xy_term = mean_xy - mean_x * mean_y
    xx_term = mean_xx - mean_x.take_square()
    yy_term = mean_yy - mean_y.take_square()
    b = define_result(symbols.slope, xy_term / xx_term)
    a = define_result(symbols.intercept, mean_y - b * mean_x)
    steps = [
        step,
        Step("The five means", "A bar stands for the mean of what is under it.", lines=means),
    ]
    return _complete_derivation(
        steps, b, a, xy_term / (xx_term.take_root() * yy_term.take_root()), symbols
    )


def derive_from_deviations(x: Column, y: Column, symbols: CoefficientSymbols) -> LineDerivation:
    _, steps, (mean_x, mean_y), (sxx, sxy, syy) = _derive_deviations(x, y)
    b = define_result(symbols.slope, sxy / sxx)
    a = define_result(symbols.intercept, mean_y - b * mean_x)
    return _complete_derivation(steps, b, a, sxy / (sxx * syy).take_root(), symbols)


def derive_from_correlation(x: Column, y: Column, symbols: CoefficientSymbols) -> LineDerivation:
    n, steps, (mean_x, mean_y), (sxx, sxy, syy) = _derive_deviations(x, y)
    sd_x = define_result("s_x", (sxx / (n - ONE)).take_root())
    sd_y = define_result("s_y", (syy / (n - ONE)).take_root())
    steps.append(Step("The standard deviations", lines=(sd_x, sd_y)))
    r, r_step = _derive_correlation(sxy / ((n - ONE) * sd_x * sd_y))
    if r is None:
        b = define_result(symbols.slope, sxy / sxx)
        note = "Without r this route does not apply, so the slope comes from the deviations."
    else:
        b = define_result(symbols.slope, r * (sd_y / sd_x))
        note = "The slope is r, rescaled from standard deviations to the data's units."
    a = define_result(symbols.intercept, mean_y - b * mean_x)
    steps += [r_step, Step("The slope", note, lines=(b,)), _create_intercept_step(b, a, symbols)]
    return LineDerivation(steps, b, a, r)


def derive_from_normal_equations(
    x: Column, y: Column, symbols: CoefficientSymbols
) -> LineDerivation:
    n, step, (sum_x, sum_y, sum_xx, sum_xy, sum_yy) = _derive_five_sums(x, y)
    unknown_a, unknown_b = Quantity(symbols.intercept), Quantity(symbols.slope)
    normal_equations = Step(
        "The two normal equations",
        "SSE is least where both of its partial derivatives are zero. The one for the intercept "
        "says that the residuals e have Σe = 0, and the one for the slope that Σxe = 0. "
        "Written out, these are:",
        lines=(
            Equation(n * unknown_a + sum_x * unknown_b, sum_y),
            Equation(sum_x * unknown_a + sum_xx * unknown_b, sum_xy),
        ),
    )
    left, right = n * sum_xx - sum_x.take_square(), n * sum_xy - sum_x * sum_y
    elimination = Step(
        "Eliminate the intercept",
        "Take n times the second equation, and subtract Σx times the first.",
        lines=(Equation(left * unknown_b, right),),
    )
    b = define_result(symbols.slope, right / left)
    a = define_result(symbols.intercept, (sum_y - b * sum_x) / n)
    r = b * (left / (n * sum_yy - sum_y.take_square())).take_root()
    return _complete_derivation([step, normal_equations, elimination], b, a, r, symbols)


def derive_from_running_sums(x: Column, y: Column, symbols: CoefficientSymbols) -> LineDerivation:
    running_sums = {
        f"Σ{name}": column.compute_running_totals()
        for name, column in _compute_products(x, y).items()
    }
    table = Table({"x": x, "y": y} | running_sums, has_totals=False)
    entry_step = Step(
        "Enter the pairs",
        "A calculator adds each pair to five running sums, and counts the pairs as n. "
        "Each row shows the sums once that pair is in, so the last row is all it needs.",
        table,
    )
    n = create_count(x)
    sum_x, sum_y, sum_xx, sum_xy, sum_yy = table.get_running_sums()
    sxx = define_result("S_xx", sum_xx - sum_x.take_square() / n)
    sxy = define_result("S_xy", sum_xy - sum_x * sum_y / n)
    syy = define_result("S_yy", sum_yy - sum_y.take_square() / n)
    b = define_result(symbols.slope, sxy / sxx)
    a = define_result(symbols.intercept, (sum_y - b * sum_x) / n)
    steps = [entry_step, Step("Sums of squares and products", lines=(sxx, sxy, syy))]
    return _complete_derivation(steps, b, a, sxy / (sxx * syy).take_root(), symbols)


METHODS: dict[str, Callable[[Column, Column, CoefficientSymbols], LineDerivation]] = {
    "sums": derive_from_sums,
    "means": derive_from_means,
    "deviations": derive_from_deviations,
    "correlation": derive_from_correlation,
    "normal_equations": derive_from_normal_equations,
    "calculator": derive_from_running_sums,
}
METHOD_TITLES = {
    "sums": "Five sums",
    "means": "Five means",
    "deviations": "Deviations from the means",
    "correlation": "r and standard deviations",
    "normal_equations": "Normal equations",
    "calculator": "Calculator's running sums",
}


def validate_method(method: object) -> str:
    return validate_choice(method, "method", METHODS)


def create_count(x: Column) -> Quantity:
    return Quantity("n", Fraction(len(x)))


def _define_mean(total: Quantity, n: Quantity) -> Result:
    return define_result(f"mean[{total.symbol.removeprefix('Σ')}]", total / n)


def _compute_products(x: Column, y: Column) -> dict[str, Column]:
    return {"x": x, "y": y, "x²": x * x, "xy": x * y, "y²": y * y}


def _derive_five_sums(x: Column, y: Column) -> tuple[Quantity, Step, list[Quantity]]:
    table = Table(_compute_products(x, y))
    note = f"Square and multiply along each of the n = {len(x)} rows, then add up each column."
    return (
        create_count(x),
        Step("The five sums", note, table),
        [table.get_total(k) for k in table.columns],
    )


def _derive_deviations(
    x: Column, y: Column
) -> tuple[Quantity, list[Step], tuple[Result, ...], tuple[Result, ...]]:
    n, points = create_count(x), Table({"x": x, "y": y})
    mean_x, mean_y = means = (
        _define_mean(points.get_total("x"), n),
        _define_mean(points.get_total("y"), n),
    )
    dx, dy = x - mean_x.value, y - mean_y.value
    dx_heading, dy_heading = "x − mean[x]", "y − mean[y]"
    xx, xy, yy = f"({dx_heading})²", f"({dx_heading})({dy_heading})", f"({dy_heading})²"
    table = Table({dx_heading: dx, dy_heading: dy, xx: dx * dx, xy: dx * dy, yy: dy * dy})
    sums = (
        define_result("S_xx", table.get_total(xx)),
        define_result("S_xy", table.get_total(xy)),
        define_result("S_yy", table.get_total(yy)),
    )
    steps = [
        Step("The means", f"Add up each column, and divide by n = {len(x)}.", points, means),
        Step(
            "Deviations from the means",
            "Subtract the means, then square and multiply. The first two columns must total 0.",
            table,
            sums,
        ),
    ]
    return n, steps, means, sums


def _derive_correlation(formula: Formula) -> tuple[Result | None, Step]:
    try:
        r = define_result("r", formula)
    except ZeroDivisionError:
        return None, Step("The correlation", _UNDEFINED_R_NOTE)
    return r, Step("The correlation", lines=(r,))


def _create_intercept_step(b: Result, a: Result, symbols: CoefficientSymbols) -> Step:
    slope_term = b * Quantity("x")
    line = Equation(Quantity("ŷ"), slope_term + a if symbols.slope_first else a + slope_term)
    return Step(
        LINE_STEP_TITLE,
        "The line goes through the point of means, which fixes its height.",
        lines=(a, line),
    )


def _complete_derivation(
    steps: list[Step], b: Result, a: Result, r_formula: Formula, symbols: CoefficientSymbols
) -> LineDerivation:
    r, r_step = _derive_correlation(r_formula)
    slope_step = Step("The slope", lines=(b,))
    return LineDerivation(
        [*steps, slope_step, _create_intercept_step(b, a, symbols), r_step], b, a, r
    )
