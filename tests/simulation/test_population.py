import math
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from slr_widgets import DataError, Population
from slr_widgets.simulation.population import NOISE_SHAPES, Samples

POPULATION = Population(intercept=3, slope=2, noise_sd=4)
parametrize_noise = pytest.mark.parametrize("noise", NOISE_SHAPES)


def test_sample_has_evenly_spaced_x_and_labels():
    population = POPULATION.replace(x_range=[10, 30], x_label="dose", x_unit="mg", noise_sd=0)
    data = population.sample(5)
    assert data.x.tolist() == [10, 15, 20, 25, 30]
    assert data.y.tolist() == [23, 33, 43, 53, 63]
    assert data.x_title == "dose (mg)"
    assert population.with_x_spread(0.25).x_range == (17.5, 22.5)


def test_seed_reproduces_sample():
    y = POPULATION.sample(9, seed=1).y
    assert np.array_equal(y, POPULATION.sample(9, seed=1).y)
    assert np.array_equal(y, POPULATION.samples(9, 5, seed=1).get_sample(0).data.y)
    assert not np.array_equal(y, POPULATION.sample(9, seed=2).y)
    assert not np.array_equal(POPULATION.sample(9).y, POPULATION.sample(9).y)


@parametrize_noise
def test_errors_have_the_stated_distribution(noise):
    population = POPULATION.replace(noise=noise)
    data = population.sample(100_000, seed=1)
    errors = data.y - (3 + 2 * data.x)
    shape = stats.expon(loc=-1) if noise == "skewed" else stats.norm()
    assert stats.kstest(errors / population.compute_noise_sd(data.x), shape.cdf).pvalue > 0.001
    assert errors.std() == pytest.approx(4, rel=0.02)
    left, right = population.compute_noise_sd([0, 10])
    assert right / left == pytest.approx(20 if noise == "unequal" else 1)


@pytest.mark.slow
@pytest.mark.parametrize("n", [3, 10, 100])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_intervals_cover_within_sampling_error(n, level):
    coverage = POPULATION.samples(n, 200_000, seed=n).coverage(level)
    assert coverage == pytest.approx(level, abs=3 * math.sqrt(level * (1 - level) / 200_000))


@pytest.mark.parametrize("n", [10, 30, 200])
def test_unequal_noise_lowers_coverage(n):
    assert POPULATION.replace(noise="unequal").samples(n, 5000, seed=1).coverage() < 0.89


@parametrize_noise
@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"x_range": (1.7e9, 1.7e9 + 60), "intercept": -3.4e9, "noise_sd": 400},
        {"x_range": (0, 1e-170), "intercept": 0, "noise_sd": 1e-170},
        {"x_range": (0, 1e170), "intercept": 0, "noise_sd": 1e170},
    ],
)
def test_rows_match_least_squares(noise, fields):
    population = POPULATION.replace(noise=noise, **fields)
    samples = population.samples(12, 40, seed=1)
    lows, highs = samples.compute_intervals(0.8)
    fitted_values = samples.predict(samples.x)
    tolerance = 1e-6 * population.noise_sd
    for i in range(40):
        sample = samples.get_sample(i)
        fit = sample.fit
        low, high = fit.slope_interval(0.8)
        actual = samples.intercepts[i], samples.slopes[i], samples.slope_ses[i], lows[i], highs[i]
        expected = fit.intercept, fit.slope, fit.slope_se, low, high
        assert actual == pytest.approx(expected, rel=1e-6, abs=0)
        assert samples.compute_coverage_mask(0.8)[i] == (low <= 2 <= high)
        assert fitted_values[i] == pytest.approx(fit.fitted, abs=tolerance)
        true_y = population.intercept + 2 * sample.data.x
        assert sample.errors == pytest.approx(sample.data.y - true_y, abs=tolerance)


def test_slope_sd_matches_formula():
    assert Samples(POPULATION, 3).slope_sd == pytest.approx(4 / math.sqrt(25 + 0 + 25))


@parametrize_noise
def test_slope_density_matches_histogram(noise):
    samples = POPULATION.replace(noise=noise).samples(60, 50_000, seed=1)
    assert samples.observed_slope_sd == pytest.approx(samples.slope_sd, rel=0.015)
    assert samples.mean_slope == pytest.approx(2, abs=0.02 * samples.slope_sd)
    histogram = samples.compute_histogram()
    midpoints = (histogram.edges[1:] + histogram.edges[:-1]) / 2
    expected = histogram.area * np.interp(midpoints, *samples.compute_slope_density())
    assert histogram.counts == pytest.approx(expected, abs=0.06 * expected.max())
    assert histogram.marked_counts.sum() == round(50_000 * (1 - samples.coverage()))


def test_samples_are_independent_of_batching():
    incremental = (
        Samples(POPULATION, 101, seed=5)
        .with_draws_added(1)
        .with_draws_added(10)
        .with_draws_added(989)
    )
    whole = POPULATION.samples(101, 1000, seed=5)
    assert np.array_equal(incremental.compute_intervals(), whole.compute_intervals())
    assert np.array_equal(incremental.intercepts, whole.intercepts)


def test_zero_noise_and_zero_samples_are_handled():
    exact = POPULATION.replace(noise_sd=0).samples(5, 10)
    assert set(exact.slopes) == {2} and exact.coverage() == 1
    assert (
        exact.compute_histogram().counts.max() == 10 and exact.compute_slope_density()[0].size == 0
    )
    empty = Samples(POPULATION, 5)
    assert math.isnan(empty.coverage()) and "mean undefined" in repr(empty)


@pytest.mark.slow
def test_memory_is_bounded():
    incremental = POPULATION.samples(2000, 1)
    tracemalloc.start()
    incremental.with_draws_added(5000)  # All at once, each array would take 80 MB.
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4e6


@pytest.mark.parametrize(
    "fields",
    [
        {"slope": "2"},
        {"intercept": math.nan},
        {"noise_sd": -1},
        {"noise": "uniform"},
        {"x_range": 10},
        {"x_range": (5, 5)},
        {"x_range": (0, math.inf)},
    ],
)
def test_invalid_field_raises_error_naming_it(fields):
    with pytest.raises(DataError, match=next(iter(fields))):
        POPULATION.replace(**fields)


@pytest.mark.parametrize("n", [1, 2.5, "10", 10**12])
def test_invalid_sample_size_raises_data_error(n):
    with pytest.raises(DataError, match=r"n must be .* from 2"):
        POPULATION.sample(n)


def test_population_is_immutable():
    with pytest.raises(AttributeError):
        POPULATION.slope = 5
