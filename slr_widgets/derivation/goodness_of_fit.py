"""The steps that follow every method: the residuals, their check, and R² three ways."""

from .exact import Column
from .formulas import ONE, Result, define_result
from .methods import LineDerivation, create_count
from .steps import Step, Table


def create_fit_steps(x: Column, y: Column, line: LineDerivation) -> tuple[list[Step], Result]:
    """Return the steps, and SSE."""
    predicted = x * line.slope.value + line.intercept.value
    e = y - predicted
    residuals = Table({"x": x, "y": y, "ŷ": predicted, "e": e, "xe": x * e})
    residual_step = Step(
        "Predicted values and residuals",
        "Put each x into the line to get ŷ. The residual is observed minus predicted: e = y − ŷ. "
        "As a check, the last two columns must total 0, as they do for no other line.",
        residuals,
        (define_result("Σe", residuals.get_total("y") - residuals.get_total("ŷ")),),
    )

    mean_y = define_result("mean[y]", residuals.get_total("y") / create_count(y))
    fitted_deviations, deviations = predicted - mean_y.value, y - mean_y.value
    squares = Table(
        {
            "(y − ŷ)²": e * e,
            "(ŷ − mean[y])²": fitted_deviations * fitted_deviations,
            "(y − mean[y])²": deviations * deviations,
        }
    )
    sse, explained, sst = (
        define_result(symbol, squares.get_total(heading))
        for symbol, heading in zip(("SSE", "explained", "SST"), squares.columns, strict=True)
    )
    squares_step = Step(
        "Three sums of squares",
        "What the line misses (SSE) and what it explains add up to the total variation in y (SST).",
        squares,
        (mean_y, sse, explained, sst),
    )

    if line.r is None:
        note = "Every y is the same, so there is no variation to explain: R² is undefined."
        return [residual_step, squares_step, Step("R² three ways", note)], sse
    formulas = (ONE - sse / sst, explained / sst, line.r.take_square())
    r_squared_step = Step(
        "R² three ways",
        "R² is the share of the variation in y that the line explains.",
        lines=tuple(define_result("R²", formula) for formula in formulas),
    )
    return [residual_step, squares_step, r_squared_step], sse
