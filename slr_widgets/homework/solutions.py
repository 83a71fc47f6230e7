"""An exercise's answer as text, and the working that leads to it from the fitted line."""

from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import format_number, format_p_value
from slr_widgets.grading import Exercise
from slr_widgets.grading.checker import create_operands
from slr_widgets.grading.keys.operands import Operands
from slr_widgets.stats.hypothesis import METHODS

_DIGITS = 5
_AT_AN_X = ("prediction", "confidence_interval", "prediction_interval")
_AT_A_POINT = ("fitted", "residual", "leverage", "cooks_distance")


def format_answer(exercise: Exercise) -> str:
    if exercise.options:
        return str(exercise.answer)
    key = exercise.build_key()
    unit = key.units[0] if key.units else ""
    return f"{format_values(key.value, key.kind, key.min_digits > 2)} {unit}".strip()


def format_values(values: Any, kind: str, is_exact: bool = False) -> str:
    texts = [format_number(value, 12 if is_exact else _DIGITS) for value in np.atleast_1d(values)]
    return (" to " if kind == "interval" else "; ").join(texts)


def list_working_steps(exercise: Exercise, data: Dataset) -> list[str]:
    """Return the method, and the substitutions that `by_hand` does not show."""
    if not exercise.is_statistic:
        return [exercise.explanation] if exercise.explanation else []
    name, o = exercise.answer, create_operands(data, exercise.statistic_options)
    steps = [exercise.build_key().method_hint]
    if o.curve:
        steps.append(f"On the transformed scale, {o.fit.equation}. So {o.curve.equation}.")
    if name in _AT_AN_X:
        steps += _list_prediction_steps(o, name, o.get_coordinate("at", "x"))
    elif (name in _AT_A_POINT or name.endswith("residuals")) and np.ndim(
        o.x[o.get_index(name)]
    ) == 0:
        index = o.get_index(name)
        steps += _list_prediction_steps(o, name, o.x[index])
        steps.append(
            _substitute_values(
                "y − ŷ = {} − {} = {}", o.y[index], o.fit.fitted[index], o.fit.residuals[index]
            )
        )
    elif name in ("x_estimate", "x_interval"):
        y = o.get_coordinate("at_y", "y")
        steps.append(_substitute_values("x = ({} − {})/{} = {}", y, o.a, o.b, (y - o.a) / o.b))
    elif name.endswith(("t_value", "p_value", "critical_value", "_interval")):
        steps += _list_test_steps(o, name)
    return steps


def _list_prediction_steps(o: Operands, name: str, x: float) -> list[str]:
    center, h = o.fit.line.predict(x), o.fit.compute_relative_se(x) ** 2
    steps = [_substitute_values("ŷ = {} + {} × {} = {}", o.a, o.b, x, center)]
    if name not in ("prediction", "fitted", "residual"):
        terms = o.n, x, o.x_mean, o.sxx, h
        steps.append(
            _substitute_values("h = {}", h)
            if o.fit.through_origin
            else _substitute_values("h = 1/{} + ({} − {})²/{} = {}", *terms)
        )
    if name.endswith("_interval"):
        t, variance = o.run_test(name).critical_value, h + (name == "prediction_interval")
        margin = t * o.s * np.sqrt(variance)
        steps.append(
            _substitute_values(
                "{} ± {} × {} × √{} = {} ± {}", center, t, o.s, variance, center, margin
            )
        )
    return steps


def _list_test_steps(o: Operands, name: str) -> list[str]:
    test = o.run_test(name)
    estimate, se, t = test.estimate, test.standard_error, test.critical_value
    if name.endswith("_interval") and test.parameter in METHODS:
        return [
            _substitute_values(
                "atanh({}) = {}, with standard error 1/√{}", estimate, np.arctanh(estimate), o.n - 3
            )
        ]
    if name.endswith("_interval"):
        return [_substitute_values("{} ± {} × {} = {} ± {}", estimate, t, se, estimate, t * se)]
    return [
        _substitute_values("t = ({} − {})/{} = {}", estimate, test.null_value, se, test.statistic),
        _substitute_values("With {} degrees of freedom, the critical value is {}", o.df, t)
        + f" and the p-value is {format_p_value(test.p_value)} ({test.alternative}).",
    ]


def _substitute_values(template: str, *values: Any) -> str:
    """Substitute `values`, with a negative operand in brackets."""
    text, *parts = template.split("{}")
    for value, part in zip(values, parts, strict=True):
        number, is_operand = format_number(value, _DIGITS), text.endswith(("+ ", "− ", "× ", "/"))
        text += (f"({number})" if value < 0 and is_operand else number) + part
    return text
