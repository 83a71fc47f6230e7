"""The equation of a line as text, in the data's names."""

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import MINUS, format_number
from slr_widgets.formatting.roundoff import remove_roundoff

from .line import Line

# The printed equation may differ from the line by this fraction of the range of y.
EQUATION_TOLERANCE = 5e-4


def format_equation(line: Line, data: Dataset) -> str:
    """Format `line` with enough digits to reproduce its predictions over `data`.

    Examples
    --------
    >>> format_equation(Line(intercept=14, slope=4), Dataset([], []))
    'ŷ = 14 + 4x'
    """
    return f"{format_response_name(data)} = {format_expression(line, data)}"


def format_expression(line: Line, data: Dataset) -> str:
    """Format the right-hand side of the equation of `line`, such as "−17.58 + 3.932 × speed"."""
    x_name = format_predictor_name(data)
    intercept, slope, x_origin = _format_coefficients(line, data)
    if x_origin:
        x_name = f"({x_name} {_format_term(format_number(-x_origin, 17))})"
    operator = "" if x_name == "x" and "e" not in slope else " × "
    if slope == "0":
        return intercept
    if intercept == "0":
        return f"{slope}{operator}{x_name}"
    return f"{intercept} {_format_term(slope)}{operator}{x_name}"


def format_predictor_name(data: Dataset) -> str:
    """Return the name of x in an equation, which states the coding of dates or levels."""
    if data.x_levels is not None:
        return f"({data.x_label} is {data.x_levels[1]})"
    return data.x_label if data.x_origin is None else f"(days since {data.format_x(0)})"


def format_response_name(data: Dataset) -> str:
    """Return "ŷ", or "predicted" and the label of y."""
    return "ŷ" if data.y_label == "y" else f"predicted {data.y_label}"


def _format_term(number_text: str) -> str:
    return f"{MINUS} {number_text[1:]}" if number_text.startswith(MINUS) else f"+ {number_text}"


def _format_coefficients(line: Line, data: Dataset) -> tuple[str, str, float]:
    """Return the intercept and slope as text, and the origin of x, which is nearly always 0."""
    if data.n == 0:
        return format_number(line.intercept), format_number(line.slope), 0.0
    x_extent, y_extent = data.x_extent, data.y_extent
    predictions = [line.predict(x) for x in x_extent]
    magnitude = max(map(abs, (*predictions, *y_extent)))
    spread = max(abs(predictions[1] - predictions[0]), y_extent[1] - y_extent[0]) or magnitude
    tolerance = EQUATION_TOLERANCE * spread
    slope = line.slope if remove_roundoff(line.slope * max(map(abs, x_extent)), spread) else 0.0
    # When x is so far from 0 that no float intercept is accurate enough, shift its origin.
    for x_origin, intercept in ((0.0, line.intercept), (x_extent[0], predictions[0])):
        for digits in range(4, 16):
            texts = format_number(intercept, digits), format_number(slope, digits)
            a, b = (float(text.replace(MINUS, "-")) for text in texts)
            pairs = zip(x_extent, predictions, strict=True)
            error = max(abs(a + b * (x - x_origin) - y) for x, y in pairs)
            if error + abs(b * (x_extent[0] - x_origin)) * 2e-16 <= tolerance:
                return *texts, x_origin
    return format_number(predictions[0], 17), format_number(slope), x_extent[0]
