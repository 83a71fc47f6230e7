"""The fit against outside truth: worked examples, NIST's certified values, and R."""

import numpy as np
import pandas as pd
import pytest

import slr_widgets as slr
from support.reference import REFERENCE_DIRECTORY, approx_digits, load_shipped, read_reference

pytestmark = pytest.mark.filterwarnings("error")

R_FITS = read_reference("fits").set_index(["name", "through_origin"])
R_POINTS = read_reference("points")


def assert_statistics(fit, digits, **expected):
    for name, value in expected.items():
        assert getattr(fit, name) == approx_digits(value, digits), name


def test_followers_fit_matches_published_values():
    fit = slr.least_squares(slr.datasets.followers())
    assert_statistics(fit, 13, slope=209000 / 109, intercept=305000 / 109)
    assert round(fit.predict(5), 2) == 12385.32
    assert round(fit.residuals[0], 2) == -1385.32
    assert round(fit.predict(9), 2) == 20055.05


def test_three_point_fit_matches_fractions():
    assert_statistics(slr.least_squares([1, 2, 4], [2, 1, 3]), 14, slope=3 / 7, intercept=1)


def test_four_point_fit_matches_fractions():
    fit = slr.least_squares([-2, -1, 1, 4], [-3, -1, 2, 3])
    assert_statistics(
        fit, 14, slope=41 / 42, intercept=-5 / 21, ss_total=22.75, r_squared=1681 / 1911
    )
    assert_statistics(fit, 9, ss_residual=2.738095238)


def test_five_point_fit_matches_r():
    fit = slr.least_squares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47])
    assert (fit.slope, fit.intercept, fit.ss_explained, fit.ss_total) == (4, 14, 480, 526)
    assert fit.residuals.tolist() == [2, -3, 4, -4, 1]
    assert (round(fit.r, 4), round(fit.r_squared, 4)) == (0.9553, 0.9125)
    assert_statistics(
        fit,
        11,
        slope_se=0.714920352984,
        intercept_se=3.353273690656,
        t_value=5.59502884944,
        p_value=0.0112783456837,
        residual_sd=3.91578004149,
        f_value=31.3043478261,
        leverage=[0.5, 0.333333333333, 0.2, 0.233333333333, 0.733333333333],
    )
    cooks = [0.260869565217, 0.220108695652, 0.163043478261, 0.207117613216, 0.336277173913]
    rstudent = [0.648885684523, -0.911465430375, 1.240347345892, -1.288758958836, 0.421325044235]
    assert_statistics(fit, 11, cooks_distance=cooks, studentized_residuals=rstudent)
    assert fit.slope_interval() == approx_digits((1.72480436407, 6.27519563593), 10)
    assert fit.confidence_interval(6) == approx_digits((30.805199668, 45.194800332), 10)
    assert fit.prediction_interval(6) == approx_digits((23.610399336, 52.389600664), 10)


def test_iris_fit_matches_published_values():
    sepals = slr.least_squares(slr.datasets.iris())
    assert (round(sepals.intercept, 4), round(sepals.slope, 4)) == (6.5262, -0.2234)
    assert round(sepals.r_squared, 8) == 0.01382265
    assert sepals.slope == approx_digits(sepals.r * sepals.y_sd / sepals.x_sd, 13)
    petals = slr.least_squares(slr.datasets.iris("petal width", "petal length"))
    assert_statistics(petals, 6, intercept=1.083558, slope=2.22994, r_squared=0.92711)


def test_norris_fit_matches_nist():
    assert_statistics(
        slr.least_squares("x", "y", data=pd.read_csv(REFERENCE_DIRECTORY / "norris.csv")),
        12,
        slope=1.00211681802045,
        intercept=-0.262323073774029,
        slope_se=0.429796848199937e-3,
        intercept_se=0.232818234301152,
        residual_sd=0.884796396144373,
        r_squared=0.999993745883712,
        ss_explained=4255954.13232369,
        ss_residual=26.6173985294224,
        f_value=5436385.54079785,
    )


@pytest.mark.parametrize(
    ("x", "y", "certified"),
    [
        (
            range(60, 71),
            range(130, 141),
            (2.07438016528926, 0.0165289256198347, 3.56753034006338, 0.999365492298663),
        ),
        (
            [4, 5, 6],
            [3, 4, 4],
            (0.727272727272727, 0.0420827318078432, 0.369274472937998, 0.993348115299335),
        ),
    ],
    ids=["NoInt1", "NoInt2"],
)
def test_through_origin_fit_matches_nist(x, y, certified):
    fit = slr.least_squares(x, y, through_origin=True)
    assert (fit.slope, fit.slope_se, fit.residual_sd, fit.r_squared) == approx_digits(certified, 13)
    assert fit.intercept == 0


@pytest.mark.parametrize(("name", "through_origin"), R_FITS.index)
def test_statistics_and_intervals_match_r(name, through_origin):
    fit, r = (
        slr.least_squares(load_shipped(name), through_origin=through_origin),
        R_FITS.loc[(name, through_origin)],
    )
    assert_statistics(fit, 9, **r["n":"y_sd"])
    assert fit.slope_interval() == approx_digits((r.slope_low, r.slope_high), 9)
    at = r["at"]
    assert fit.predict(at) == approx_digits(r.prediction, 9)
    assert fit.confidence_interval(at, 0.9) == approx_digits((r.mean_low_90, r.mean_high_90), 9)
    assert fit.prediction_interval(at, 0.99) == approx_digits((r.new_low_99, r.new_high_99), 9)


@pytest.mark.parametrize(("name", "through_origin"), R_FITS.index)
def test_diagnostics_match_r(name, through_origin):
    fit = slr.least_squares(load_shipped(name), through_origin=through_origin)
    r = R_POINTS.query("name == @name and through_origin == @through_origin")
    assert len(r) >= min(fit.n, 15)
    for column in r.columns[3:]:
        # Where the true value is 0, R leaves rounding error in proportion to the others.
        actual = getattr(fit, column)[r["index"]]
        roundoff = 1e-13 * r[column].abs().max()
        np.testing.assert_allclose(actual, r[column], rtol=1e-9, atol=roundoff, err_msg=column)
