"""The steps from SSE to s, the standard error of the slope, t and the confidence interval."""

from fractions import Fraction

from slr_widgets.formatting.numbers import format_count, format_percent
from slr_widgets.stats.student_t import compute_critical_value

from .exact import Approximation, Column
from .formulas import TWO, Quantity, Result, define_result
from .methods import LineDerivation, create_count
from .steps import Step

_SD_TITLE = "The residual standard deviation"
_SE_TITLE = "The slope's standard error, and t"


def create_inference_steps(
    x: Column, line: LineDerivation, sse: Result, level: float
) -> list[Step]:
    """Return three steps for any data. An undefined statistic is explained in its step's note."""
    interval_title = f"The {format_percent(level)} confidence interval for the slope"
    if len(x) == 2:
        note = (
            "A line always passes through two points, which leaves n − 2 = 0 degrees of freedom to "
            "measure the scatter with. This step is undefined."
        )
        return [Step(title, note) for title in (_SD_TITLE, _SE_TITLE, interval_title)]

    n, slope = create_count(x), line.slope
    s = define_result("s", (sse / (n - TWO)).take_root())
    sd_note = (
        "s is the typical size of a residual. Fitting the line used up two degrees of freedom."
    )

    sxx, sxx_lines = line.sxx, []
    if sxx is None:
        sum_x, sum_xx = Quantity("Σx", x.total), Quantity("Σx²", (x * x).total)
        sxx = define_result("S_xx", sum_xx - sum_x.take_square() / n)
        sxx_lines = [sxx]
    se = define_result("SE", s / sxx.take_root())
    se_note = "SE estimates how much the slope varies from sample to sample. "
    if sse.value:
        se_note += "t counts how many standard errors the slope is from 0."
        t_lines = [define_result("t", slope / se)]
    else:
        se_note += "Every point is on the line, so SE is 0 and t is undefined."
        t_lines = []

    degrees_of_freedom = len(x) - 2
    critical_value = Approximation(Fraction(compute_critical_value(level, degrees_of_freedom)))
    margin = define_result("margin", Quantity("t*", critical_value) * se)
    interval_note = (
        f"A t table gives t* ≈ {float(critical_value):.3f} for {format_percent(level)} confidence "
        f"and n − 2 = {format_count(degrees_of_freedom, 'degree')} of freedom. Go t* standard "
        "errors either side of the slope."
    )
    bounds = define_result("lower", slope - margin), define_result("upper", slope + margin)
    return [
        Step(_SD_TITLE, sd_note, lines=(s,)),
        Step(_SE_TITLE, se_note, lines=(*sxx_lines, se, *t_lines)),
        Step(interval_title, interval_note, lines=(margin, *bounds)),
    ]
