"""From the names of statistics to their answer keys, and `check`, which grades against them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pkgutil import resolve_name
from typing import Any

import numpy as np

from slr_widgets.data.inputs import to_dataset
from slr_widgets.errors import DataError
from slr_widgets.kernel.exercise_log import exercise_log
from slr_widgets.stats.curve import CurveFit, fit_curve
from slr_widgets.stats.fit import Fit, least_squares

from .answer_key import AnswerKey
from .keys.operands import Operands
from .responses import grade_response, parse_tolerance
from .verdict import CATALOG, Verdict

_LARGE_SAMPLE = 100  # above this n, terms in 1/n vanish at three digits, as does z for t
_FIT_OPTIONS = ("through_origin", "x_transform", "y_transform")
_TEST_OPTIONS = ("level", "null_value", "alternative", "method", "test_data")
OPTIONS = ("at", "at_y", "index", "point", "tolerance", *_TEST_OPTIONS, *_FIT_OPTIONS)
STATISTICS = {
    name: (resolve_name(f"{__package__}.keys.{builder}"), unit, method_hint)
    for names, (builder, *units, method_hint) in CATALOG["statistics"].items()
    for name, unit in zip(names.split(), units, strict=True)
}


def check(*args: Any, x: Any = None, y: Any = None, data: Any = None, **keywords: Any) -> Verdict:
    """Check your answers, and get a hint, but never the answer, for any that is wrong.

    Parameters
    ----------
    *args, x, y, data
        The data, as for `least_squares`; or a Fit or CurveFit.
    **keywords
        Each answer under its statistic's name, such as ``slope=4`` or ``slope_interval=(2, 6)``:
        a number, text such as "3/7" or "undefined", or ``...`` for not yet answered. And any
        options, such as `at`, `index`, `point`, `level` and `tolerance`. See docs/grading.md.

    Examples
    --------
    >>> check([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], slope=14)
    ✗ Not yet. That is the intercept. The slope is the number that multiplies x.
    """
    options = {name: keywords.pop(name) for name in OPTIONS if name in keywords}
    if not keywords:
        raise DataError("There is nothing to check. Name a statistic, as in check(x, y, slope=4).")
    given = [it for it in (*args, x, y, data) if it is not None]
    is_fit = len(given) == 1 and isinstance(given[0], Fit | CurveFit)
    data = given[0] if is_fit else to_dataset(*args, x=x, y=y, data=data)
    keys = build_keys(keywords, data, options)
    verdict = Verdict.from_parts({it: grade_response(keywords[it], keys[it]) for it in keys})
    exercise_log.add_check(list(keys), verdict.status)
    return verdict


@np.errstate(all="ignore")
def build_keys(names: Collection[str], data: Any, options: dict[str, Any]) -> dict[str, AnswerKey]:
    """Return a key for each of `names`. Raise DataError for an option that none of them takes."""
    for name, known in [*((it, STATISTICS) for it in names), *((it, OPTIONS) for it in options)]:
        if name not in known:
            synonyms = {it: it for it in (*STATISTICS, *OPTIONS)} | CATALOG["synonyms"]
            match = get_close_matches(name.lower(), synonyms, n=1)
            fix = f"Did you mean {synonyms[match[0]]}?" if match else f"Choose from {[*known]}."
            raise DataError(f"There is no statistic or option called {name!r}. {fix}")
    options = {name: value for name, value in options.items() if value is not None}
    operands = create_operands(data, options)
    keys = {name: _build_key(name, operands) for name in names}
    for option in sorted(operands.unused_options):
        advice = {"at": "For a point, use index=.", "index": "For an x, use at=."}.get(option)
        raise DataError(f"{option}= does not apply to {', '.join(names)}. {advice or 'Omit it.'}")
    return keys


def create_operands(data: Any, options: Mapping[str, Any]) -> Operands:
    """Fit `data` as `options` say. A Fit or CurveFit is otherwise used as it is."""
    through_origin, x_transform, y_transform = map(options.get, _FIT_OPTIONS)
    if through_origin and (x_transform or y_transform):
        raise DataError("through_origin= cannot be combined with a transform.")
    if x_transform or y_transform:
        data = fit_curve(data, x_transform=x_transform, y_transform=y_transform)
    elif through_origin or not isinstance(data, Fit | CurveFit):
        data = least_squares(data, through_origin=bool(through_origin))
    return Operands(data, {it: options[it] for it in options if it not in _FIT_OPTIONS})


def _build_key(name: str, o: Operands) -> AnswerKey:
    build_key, unit, method_hint = STATISTICS[name]
    key: AnswerKey = build_key(o, name)
    key = replace(
        key,
        units=_list_units(unit, o),
        method_hint=method_hint,
        tolerance=parse_tolerance(o.get_option("tolerance")) or key.tolerance,
        approximations=key.misconceptions if o.n > _LARGE_SAMPLE else ["wrong_degrees_of_freedom"],
    )
    if key.kind != "interval" and np.size(key.value) > 1:
        return replace(key, kind="column", undefined_reason="At least one value is undefined.")
    if np.isnan(key.value).any() and hasattr(Fit, name):
        index = o.get_index(name) if np.ndim(getattr(o.fit, name)) else None
        o.undefined_reason = o.fit.why_undefined(name, index)
    if np.isinf(key.value).any() or (np.isnan(key.value).any() and not o.undefined_reason):
        raise DataError(f"{name} is too large for a float. Rescale the data.")
    return replace(key, undefined_reason=o.undefined_reason or "")


def _list_units(template: str, o: Operands) -> tuple[str, ...]:
    """Return the spellings of a unit. A column with no unit is counted in what its label names."""
    data = o.fit.variables if template.islower() else o.variables
    x_names, y_names = (
        [unit] if unit else ["units", *(it for it in (label, *label.split()[-1:]) if len(it) > 1)]
        for unit, label in ((data.x_unit, data.x_label), (data.y_unit, data.y_label))
    )
    units = tuple(template.lower().format(x=x, y=y) for x in x_names for y in y_names)
    return ("", *units) if "units" in units[0] else units
