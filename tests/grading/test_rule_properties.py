"""The grading rule on random class-sized data, against an oracle that shares no code with it."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import cache
from math import atanh, exp, inf, log, log10, sqrt, tanh
from random import Random
from statistics import fmean, linear_regression

import pytest
from scipy import special

from slr_widgets import Dataset, fit_curve
from slr_widgets.grading.checker import STATISTICS, build_keys
from slr_widgets.grading.responses import grade_response

pytestmark = pytest.mark.slow

DATASET_COUNT = 200
COLUMN_ALIASES = {"residuals": "residual"}
WRONG_DF = "wrong_degrees_of_freedom"


@dataclass
class Case:
    """What the manual promises for one statistic. Each value is a tuple: a number, or two ends."""

    truth: tuple
    mistakes: list = field(default_factory=list)
    wrong_df_value: tuple = ()  # one of `mistakes`, which is harmless if right to three digits
    residual_sd: float = 0.0
    position_limit: float = inf
    min_digits: int = 2
    options: dict = field(default_factory=dict)


def round_digits(value, digits):
    return float(Context(digits, ROUND_HALF_EVEN).create_decimal(Decimal(f"{value:.13g}")))


def format_digits(values, digits):
    return " to ".join(f"{round_digits(value, digits):.{digits - 1}e}" for value in values)


def generate_points(seed):
    rng = Random(seed)
    n, x_scale, y_scale = rng.randint(5, 30), 10.0 ** rng.randint(-1, 1), 10.0 ** rng.randint(-1, 2)
    offset, slope = rng.choice([1, 5, 40]), rng.choice([-1, 1]) * rng.uniform(0.3, 2)
    x = [offset + value / 4 for value in rng.sample(range(80), n)]
    noise_sd = rng.uniform(1, 8)
    y = [round(90 + slope * (value - offset) + rng.gauss(0, noise_sd), 1) for value in x]
    return [round(it * x_scale, 4) for it in x], [round(it * y_scale, 4) for it in y]


def compute_critical_t(df, tail=0.025):
    return float(special.stdtrit(df, 1 - tail))


def compute_p(t, df):
    return 2 * float(special.stdtr(df, -abs(t)))


def compute_statistics(x, y, keep):
    """Return each statistic by its textbook routes, with `keep` applied to every operand."""
    n, df, at, at_y = len(x), len(x) - 2, x[0] * 1.1, y[0]
    x_mean, y_mean, (b, a) = fmean(x), fmean(y), linear_regression(x, y)
    dx, dy = [it - x_mean for it in x], [it - y_mean for it in y]
    sxx, sxy, syy = (
        sum(map(float.__mul__, u, v, strict=True)) for u, v in ((dx, dx), (dx, dy), (dy, dy))
    )
    fitted = [a + b * it for it in x]
    residuals = [observed - predicted for observed, predicted in zip(y, fitted, strict=True)]
    sse, r = sum(e * e for e in residuals), sxy / sqrt(sxx * syy)
    x_sd, y_sd, s = sqrt(sxx / (n - 1)), sqrt(syy / (n - 1)), sqrt(sse / df)
    h, h_at, h_0 = (1 / n + (it - x_mean) ** 2 / sxx for it in (x[1], at, 0))
    b_se, a_se, t, e = s / sqrt(sxx), s * sqrt(h_0), compute_critical_t(df), residuals[1]
    k, r_t = keep, r * sqrt(df / (1 - r * r))
    standardized = k(e) / k(s) / sqrt(1 - k(h))
    s_without = sqrt((sse - e * e / (1 - h)) / (df - 1))
    rounded_residuals = [observed - k(a) - k(b) * it for it, observed in zip(x, y, strict=True)]
    rounded_sse = sum(it * it for it in rounded_residuals)
    log_b, log_a = linear_regression(x, [log(it) for it in y])
    z_margin = 1.959963984540054 * k(1 / sqrt(n - 3))

    def predict(x):
        return [k(a) + k(b) * x, k(k(y_mean) - k(b) * k(x_mean)) + k(b) * x]

    def build_ends(center, margin):
        return (center - margin, center + margin)

    # The calibration interval's ends solve (at_y − ŷ)² = t²s²(1 + h), a quadratic in x − x̄.
    quadratic = b * b - (t * b_se) ** 2, -b * (at_y - y_mean)
    constant = (at_y - y_mean) ** 2 - (t * s) ** 2 * (1 + 1 / n)
    root = sqrt(quadratic[1] ** 2 - quadratic[0] * constant) if quadratic[0] > 0 else None
    return {
        "n": [n],
        "degrees_of_freedom": [df],
        "sum_x": [sum(x)],
        "sum_y": [sum(y)],
        "sum_xy": [sum(map(float.__mul__, x, y, strict=True))],
        "sum_x_squared": [sum(it * it for it in x)],
        "sum_y_squared": [sum(it * it for it in y)],
        "x_mean": [x_mean],
        "y_mean": [y_mean],
        "x_sd": [sqrt(k(sxx) / (n - 1)), sqrt(k(x_sd**2))],
        "y_sd": [sqrt(k(syy) / (n - 1)), sqrt(k(y_sd**2))],
        "sxx": [sum((it - k(x_mean)) ** 2 for it in x)],
        "syy": [sum((it - k(y_mean)) ** 2 for it in y)],
        "sxy": [sxy + n * (x_mean * y_mean - k(x_mean) * k(y_mean))],
        "slope": [k(sxy) / k(sxx), k(r) * k(y_sd) / k(x_sd)],
        "intercept": [k(y_mean) - k(b) * k(x_mean)],
        "prediction": predict(at),
        "fitted": predict(x[1]),
        "residual": [y[1] - it for it in (*predict(x[1]), k(predict(x[1])[0]))],
        "r": [k(sxy) / sqrt(k(sxx) * k(syy)), k(b) * k(x_sd) / k(y_sd)],
        "r_squared": [k(r) ** 2, 1 - k(sse) / k(syy), k(syy - sse) / k(syy)],
        "adjusted_r_squared": [1 - k(sse) / df / (k(syy) / (n - 1))],
        "ss_residual": [sum(k(it) ** 2 for it in residuals), k(syy) - k(b) * k(sxy)],
        "ss_explained": [k(b) * k(sxy)],
        "ss_total": [sum(k(it) ** 2 for it in dy)],
        "mse": [rounded_sse / n],
        "rmse": [sqrt(rounded_sse / n)],
        "mae": [fmean(map(abs, rounded_residuals))],
        "residual_sd": [sqrt(k(sse) / df)],
        "slope_se": [k(s) / sqrt(k(sxx)), k(s) / k(sqrt(sxx))],
        "intercept_se": [k(s) * sqrt(k(h_0))],
        "t_value": [k(b) / k(b_se)],
        "intercept_t_value": [k(a) / k(a_se)],
        "correlation_t_value": [k(r) * sqrt(df / max(1 - k(r) ** 2, 1e-9))],
        "f_value": [k(b / b_se) ** 2, k(syy - sse) / k(s * s)],
        "p_value": [compute_p(k(b / b_se), df)],
        "intercept_p_value": [compute_p(k(a / a_se), df)],
        "correlation_p_value": [compute_p(k(r_t), df)],
        "critical_value": [t],
        "leverage": [k(1 / n) + (x[1] - k(x_mean)) ** 2 / k(sxx)],
        "standardized_residuals": [standardized],
        "studentized_residuals": [k(e) / s_without / sqrt(1 - k(h))],
        "cooks_distance": [standardized**2 * k(h) / (1 - k(h)) / 2],
        "slope_interval": [build_ends(k(b), k(t) * k(b_se))],
        "intercept_interval": [build_ends(k(a), k(t) * k(a_se))],
        "confidence_interval": [build_ends(predict(at)[0], k(t) * k(s) * sqrt(k(h_at)))],
        "prediction_interval": [build_ends(predict(at)[0], k(t) * k(s) * k(sqrt(1 + h_at)))],
        "correlation_interval": [tuple(map(tanh, build_ends(k(atanh(r)), z_margin)))],
        "x_estimate": [(at_y - k(a)) / k(b)],
        "x_interval": root
        and [tuple(x_mean + it / quadratic[0] for it in build_ends(-quadratic[1], root))],
        "multiplier": [exp(k(log_a))],
        "growth_factor": [exp(k(log_b))],
        "exponent": [linear_regression([log10(it) for it in x], [log10(it) for it in y]).slope],
    }


@cache
def build_cases(seed):
    x, y = generate_points(seed)
    exact = {name: it[0] for name, it in compute_statistics(x, y, float).items() if it}
    cases = {name: Case(it if isinstance(it, tuple) else (it,)) for name, it in exact.items()}
    n, a, b, r, s = (exact[it] for it in ("n", "intercept", "slope", "r", "residual_sd"))
    at, t, df, x_mean = x[0] * 1.1, exact["critical_value"], n - 2, exact["x_mean"]
    h, center = 1 / n + (at - x_mean) ** 2 / exact["sxx"], exact["prediction"]
    mistakes = {
        "sum_xy": [sum(x) * sum(y)],
        "sum_x_squared": [sum(x) ** 2],
        "x_mean": [exact["y_mean"]],
        "x_sd": [exact["x_sd"] * sqrt((n - 1) / n), exact["x_sd"] ** 2],
        "slope": [a, r, -b, 1 / b, exact["sxy"] / exact["syy"], exact["y_sd"] / exact["x_sd"]],
        "intercept": [b, exact["y_mean"], exact["y_mean"] + b * x_mean],
        "prediction": [b * at, b + a * at, a - b * at],
        "residual": [-exact["residual"], exact["fitted"], y[1] - exact["y_mean"]],
        "r": [r * r, -r, b],
        "r_squared": [abs(r), 1 - r * r, exact["adjusted_r_squared"]],
        "ss_residual": [exact["ss_total"], exact["ss_explained"]],
        "residual_sd": [s * sqrt(df / n), s * sqrt(df / (n - 1)), exact["y_sd"]],
        "rmse": [s, exact["mse"], exact["mae"]],
        "slope_se": [s, exact["intercept_se"]],
        "t_value": [exact["f_value"], exact["intercept_t_value"]],
        "p_value": [exact["p_value"] / 2, compute_p(exact["t_value"], n - 1)],
        "critical_value": [1.959964, compute_critical_t(n - 1), compute_critical_t(df, 0.05)],
        "leverage": [exact["leverage"] - 1 / n],
        "x_estimate": [x_mean + exact["sxy"] / exact["syy"] * (y[0] - exact["y_mean"])],
        "growth_factor": [log(exact["growth_factor"])],
    }
    for name, values in mistakes.items():
        cases[name].mistakes = [(value,) for value in values]
    wrong_ts = (1, 1.959963985, compute_critical_t(n - 1), compute_critical_t(df, 0.05))
    for name, middle, margins in (
        ("slope_interval", b, [it * exact["slope_se"] for it in wrong_ts]),
        ("confidence_interval", center, [t * s * sqrt(1 + h), t * s * h, t * s / sqrt(n)]),
        ("prediction_interval", center, [t * s, t * s * (1 + h), t * s * sqrt(h)]),
    ):
        cases[name].mistakes = [(middle - margin, middle + margin) for margin in margins]
    for name, index in (("p_value", 1), ("critical_value", 1), ("slope_interval", 2)):
        cases[name].wrong_df_value = cases[name].mistakes[index]
    for name, case in cases.items():
        if len(case.truth) == 2:
            case.position_limit = (case.truth[1] - case.truth[0]) / 20
        if name.startswith("sum_") or name in ("n", "degrees_of_freedom"):
            case.min_digits = 4
        if name in ("intercept", "prediction", "fitted", "residual") or name[:4] in (
            "conf",
            "pred",
        ):
            case.residual_sd = s
        if name in ("y_mean", "intercept", "prediction", "fitted"):
            case.position_limit = exact["y_sd"] / 4
        if name in ("x_mean", "x_estimate"):
            case.position_limit = exact["x_sd"] / 4
        if name.startswith(("pred", "conf")):
            case.options = {"at": at}
        if name in ("x_estimate", "x_interval"):
            case.options = {"at_y": y[0]}
        if name in ("fitted", "leverage", "cooks_distance") or name.endswith(
            ("residual", "residuals")
        ):
            case.options = {} if name.startswith("ss") else {"index": 1}
    return cases


@cache
def build_key(seed, name):
    data = Dataset(*generate_points(seed))
    if name in ("multiplier", "growth_factor", "exponent"):
        data = fit_curve(data, x_transform="log" if name == "exponent" else None)
    return build_keys([name], data, build_cases(seed)[name].options)[name]


def iterate_cases():
    for seed in range(DATASET_COUNT):
        for name, case in build_cases(seed).items():
            yield seed, name, case


def grade_digits(seed, name, values, digits):
    return grade_response(format_digits(values, digits), build_key(seed, name))


def is_within_cap(case, values, *, with_position_limit):
    return all(
        abs(value - truth) <= 0.02 * max(abs(truth), case.residual_sd) * (1 + 1e-6)
        and value * truth >= 0
        and (abs(value - truth) <= case.position_limit / 5 or not with_position_limit)
        for value, truth in zip(values, case.truth, strict=True)
    )


def is_rounding(typed, values, digits):
    """Whether `typed`, which has `digits` digits, is `values` rounded to at least two digits."""
    return all(
        abs(number - value) <= 0.500001 * min(get_unit(number, digits), get_unit(value, 2))
        for number, value in zip(typed, values, strict=True)
    )


def get_unit(value, digits):
    return 10.0 ** (Decimal(f"{value:.13g}").adjusted() - digits + 1)


def test_oracle_covers_every_statistic():
    names = {name for _, name, _ in iterate_cases()}
    assert names == {COLUMN_ALIASES.get(name, name) for name in STATISTICS}


def test_proper_rounding_is_correct_unless_a_misconception_rounds_to_it_too():
    for seed, name, case in iterate_cases():
        rivals = build_key(seed, name).list_rivals(skip_harmless=False)
        assert grade_digits(seed, name, case.truth, 9), (seed, name)
        for digits in range(case.min_digits, 5):
            if max(abs(round_digits(it, digits) - it) for it in case.truth) > case.position_limit:
                continue
            verdict = grade_digits(seed, name, case.truth, digits)
            typed = [round_digits(it, digits) for it in case.truth]
            matching = {
                misconception.identifier
                for misconception, value in rivals
                if is_rounding(typed, value, digits)
            }
            expected = {"unclear"} if matching else {"correct"}
            if matching == {WRONG_DF} or typed == pytest.approx(case.truth, rel=1e-11, abs=0):
                expected.add("correct")
            assert verdict.status in expected, (seed, name, digits, matching, verdict)


@pytest.mark.parametrize("digits", [3, 4])
def test_working_from_rounded_operands_is_never_wrong_within_the_cap(digits):
    statuses = Counter()
    for seed in range(DATASET_COUNT):
        results = compute_statistics(*generate_points(seed), lambda it: round_digits(it, digits))
        for name, case in build_cases(seed).items():
            for result in results[name]:
                values = result if isinstance(result, tuple) else (result,)
                typed = [round_digits(it, 5) for it in values]
                if case.min_digits == 2 and is_within_cap(case, typed, with_position_limit=True):
                    verdict = grade_digits(seed, name, values, 5)
                    statuses[verdict.status] += 1
                    assert verdict.status != "wrong", (seed, name, values, case.truth, verdict)
    assert statuses["unclear"] <= 0.005 * statuses["correct"], statuses


def test_nothing_beyond_the_cap_is_accepted_unless_it_is_a_rounding():
    rng, rejected_count = Random(0), 0
    for seed, name, case in iterate_cases():
        for spread in (0.03, 0.06, 2):
            digits = rng.choice([1, 2, 3, 5])
            values = [
                it + rng.uniform(-spread, spread) * max(abs(it), case.residual_sd)
                for it in case.truth
            ]
            typed = [round_digits(it, digits) for it in values]
            if grade_digits(seed, name, values, digits):
                for value, truth in zip(typed, case.truth, strict=True):
                    roundings = [
                        round_digits(truth * it, k) for k in (2, 3) for it in (1 - 1e-9, 1 + 1e-9)
                    ]
                    end = Case((truth,), residual_sd=case.residual_sd)
                    is_in_band = is_within_cap(end, [value], with_position_limit=False)
                    assert is_in_band or value in roundings, (seed, name, typed, case.truth)
            else:
                rejected_count += 1
    assert rejected_count > 100 * DATASET_COUNT


def test_band_is_unbroken_and_early_rounding_is_named_just_outside_it():
    for seed, name, case in iterate_cases():
        if seed < 20 and len(case.truth) == 1 and case.min_digits == 2:
            (truth,), side = case.truth, (-1) ** seed
            step = side * 0.00100137 * max(abs(truth), case.residual_sd)
            verdicts = [grade_digits(seed, name, [truth + k * step], 9) for k in range(22)]
            edge = [bool(it) for it in verdicts].index(False)
            assert not any(verdicts[edge:]), (seed, name)
            if abs(build_key(seed, name).band) > abs(step):
                assert verdicts[edge].misconception, (seed, name, verdicts[edge])


def test_no_misconception_earns_a_mark_except_degrees_of_freedom_that_three_digits_hide():
    named = Counter()
    for seed, name, case in iterate_cases():
        for mistake in case.mistakes:
            is_harmless = mistake is case.wrong_df_value
            is_harmless &= format_digits(mistake, 3) == format_digits(case.truth, 3)
            for digits in (2, 3, 4, 7):
                verdict = grade_digits(seed, name, mistake, digits)
                typed = [round_digits(it, digits) for it in mistake]
                is_rounding_too = any(
                    typed == [round_digits(it, k) for it in case.truth] for k in (2, 3, 4, 7)
                )
                is_exact = typed == pytest.approx(case.truth, rel=1e-11, abs=0)
                if not (is_exact or (is_rounding_too and is_harmless)):
                    assert not verdict, (seed, name, mistake, case.truth, digits)
            named[verdict.misconception is not None and "round" not in verdict.hint] += 1
    assert named[False] <= 0.002 * named[True], named
