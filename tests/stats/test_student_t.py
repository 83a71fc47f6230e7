"""The mpmath implementation of the t distribution, against SciPy."""

import subprocess
import sys

import pytest
from scipy import stats

from slr_widgets.stats import student_t
from support.reference import approx_digits

DEGREES_OF_FREEDOM = [1, 2, 3, 48, 2223, 20_000_000]


@pytest.fixture
def mpmath_backend(monkeypatch):
    monkeypatch.setattr(student_t, "_select_scipy", lambda: None)
    student_t.compute_upper_quantile.cache_clear()


@pytest.mark.parametrize("df", DEGREES_OF_FREEDOM)
def test_mpmath_p_value_matches_scipy(mpmath_backend, df):
    for t in (0, 1e-9, -0.3, 2, 12, 25, 1e4, 1e100, float("inf"), float("nan")):
        expected = 2 * stats.t.sf(abs(t), df)
        assert student_t.compute_two_sided_p_value(t, df) == approx_digits(expected, 9)


@pytest.mark.parametrize("df", DEGREES_OF_FREEDOM)
def test_mpmath_quantile_matches_scipy(mpmath_backend, df):
    for probability in (1e-15, 1e-4, 0.025, 0.3, 0.4999, 0.9):
        expected = stats.t.isf(probability, df)
        assert student_t.compute_upper_quantile(probability, df) == approx_digits(expected, 10)


@pytest.mark.slow
@pytest.mark.parametrize("is_installed", [True, False])
def test_scipy_is_imported_only_after_many_calls(is_installed):
    code = f"""
import sys
if not {is_installed}:
    sys.modules["scipy"] = sys.modules["pandas"] = None
import slr_widgets as slr
fit = slr.least_squares(slr.datasets.five_points())
repr((fit.summary(), fit.test_correlation("spearman"), fit.estimate_x(30)))
print("scipy.special" in sys.modules)
print({{round(fit.p_value, 12) for _ in range(100)}}, "scipy.special" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["False", "{0.011278345684}", str(is_installed)]
