"""`run_gradient_descent` against the update rule applied to the points themselves."""

import numpy as np
import pytest

import slr_widgets as slr

pytestmark = pytest.mark.filterwarnings("error")

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])
FEATURES = {None: X, "centred": X - X.mean(), "standardised": (X - X.mean()) / X.std()}
each_scaling = pytest.mark.parametrize("x_scaling", FEATURES)


def create_design_matrix(x_scaling):
    return np.column_stack([np.ones(5), FEATURES[x_scaling]])


@each_scaling
def test_path_matches_pointwise_updates(x_scaling):
    path = slr.run_gradient_descent(X, Y, learning_rate=0.03, step_count=40, x_scaling=x_scaling)
    design, weights = create_design_matrix(x_scaling), np.zeros(2)
    for step in range(41):
        errors = Y - design @ weights
        assert path.intercepts[step] + path.slopes[step] * X == pytest.approx(Y - errors, abs=1e-9)
        assert path.losses[step] == pytest.approx(np.mean(errors**2))
        weights += 0.03 * 2 * design.T @ errors / 5


@each_scaling
def test_max_learning_rate_separates_convergence_from_divergence(x_scaling):
    design = create_design_matrix(x_scaling)
    limit = 1 / np.linalg.eigvalsh(design.T @ design / 5).max()
    below, above = (
        slr.run_gradient_descent(
            X, Y, learning_rate=factor * limit, step_count=2000, x_scaling=x_scaling
        )
        for factor in (0.98, 1.02)
    )
    assert below.max_learning_rate == pytest.approx(limit)
    assert (below.status, above.status) == ("converged", "diverging")
    assert (below.line.intercept, below.line.slope) == pytest.approx((14, 4))
    assert above.step_count < 2000 and 1e9 < above.losses[-1] < np.inf


def test_remaining_step_count_suffices_for_convergence():
    crawl = slr.run_gradient_descent(X, Y, learning_rate=0.005, step_count=10)
    assert crawl.status == "crawling"
    for fraction, has_converged in ((1, True), (0.8, False)):
        step_count = 10 + int(fraction * crawl.remaining_step_count)
        path = slr.run_gradient_descent(X, Y, learning_rate=0.005, step_count=step_count)
        assert (path.status == "converged") == has_converged


@pytest.mark.parametrize(
    "keywords",
    [{"learning_rate": 0}, {"step_count": 10**6}, {"x_scaling": "minmax"}, {"start": (0, 0)}],
)
def test_invalid_argument_raises_data_error_naming_it(keywords):
    with pytest.raises(slr.DataError, match=f"{next(iter(keywords))} must be"):
        slr.run_gradient_descent(X, Y, **{"learning_rate": 0.01} | keywords)
