import itertools
import math
import operator
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from slr_widgets import (
    DataError,
    Dataset,
    NoLineError,
    Population,
    bootstrap,
    least_squares,
    permutation_test,
)
from slr_widgets.simulation import progress
from slr_widgets.simulation.bootstrap import Bootstrap
from slr_widgets.simulation.permutation import PermutationTest

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
parametrize_function = pytest.mark.parametrize("function", [bootstrap, permutation_test])

# Written as text, so that Fraction reads the decimals that were meant.
CASES = {
    "plain": ("1 2 4 5 8", "20 19 34 30 47"),
    "decimal ties": ("0.1 0.2 0.3 0.4 0.5", "0.7 0.1 0.4 1.3 1.0"),
    "two groups": ("0.1 0.1 0.1 0.3 0.3", "1.1 2.2 3.3 2.2 4.4"),
    "falling": ("1 2 3 4 5", "0.5 0.3 0.4 0.1 0.2"),
    "zero slope": ("0.1 0.2 0.3 0.4 0.5", "0.3 0.7 0.9 0.7 0.3"),
    "constant y": ("1 2 3 4 5", "0.1 0.1 0.1 0.1 0.1"),
    "seconds": (" ".join(f"1700000000.{i}" for i in range(1, 6)), "2 1 4 3 5"),
    "microseconds": (" ".join(f"170000000000000{i}" for i in range(1, 6)), "2 1 4 3 5"),
    "offset y": ("1 2 3 4 5", " ".join(f"1000000.{i}" for i in (2, 1, 4, 3, 5))),
    "tiny": ("1e-170 2e-170 3e-170 4e-170 5e-170", "2e-170 1e-170 4e-170 3e-170 5e-170"),
    "huge": ("1e170 2e170 3e170 4e170 5e170", "2e170 1e170 4e170 3e170 5e170"),
    "tiny x": ("1e-170 2e-170 3e-170 4e-170 5e-170", "2 1 4 3 5"),
    "huge y": ("1 2 3 4 5", "2e170 1e170 4e170 3e170 5e170"),
    "far x": ("1.001 1.002 1.003 1.004 1e6", "2 1 4 3 5"),
    "far point": ("1 2 3 4 999999999", "2 1 4 3 999999999"),
    "far decimal point": ("0.1 0.2 0.3 0.4 1e12", "0.2 0.1 0.4 0.3 -1e12"),
}


def parse_case(case):
    return [[Fraction(word) for word in text.split()] for text in CASES[case]]


def to_floats(values):
    return [float(value) for value in values]


def compute_exact_slope(x, y):
    x, y = [Fraction(v) for v in x], [Fraction(v) for v in y]
    dx = [v - sum(x) / len(x) for v in x]
    return sum(d * v for d, v in zip(dx, y, strict=True)) / sum(d * d for d in dx)


@pytest.mark.parametrize(
    ("alternative", "statistic"),
    [("two-sided", abs), ("greater", operator.pos), ("less", operator.neg)],
)
@pytest.mark.parametrize("case", CASES)
def test_p_value_agrees_with_full_enumeration(case, alternative, statistic):
    x, y = parse_case(case)
    observed = statistic(compute_exact_slope(x, y))
    counts = {
        order: statistic(compute_exact_slope(x, [y[i] for i in order])) >= observed
        for order in itertools.permutations(range(5))
    }
    p = sum(counts.values()) / len(counts)
    result = permutation_test(
        to_floats(x), to_floats(y), alternative=alternative, n_resamples=100_000, seed=1
    )
    assert result.p_value == pytest.approx(p, abs=4 * math.sqrt(p * (1 - p) / 100_000))

    expected = [counts[tuple(result.get_resample(i).source_indices)] for i in range(300)]
    assert result.extreme[:300].tolist() == expected


@pytest.mark.parametrize("case", CASES)
def test_each_bootstrap_slope_is_the_exact_slope_of_its_pairs(case):
    x, y = map(to_floats, parse_case(case))
    result = bootstrap(x, y, n_resamples=150, seed=2)
    drawn = [result.get_resample(i).data for i in range(150)]
    drawn = [data for data in drawn if len(set(data.x)) > 1]
    for slope, data in zip(result.slopes, drawn, strict=True):
        steepest = np.ptp(data.y) / np.ptp(data.x)
        assert abs(slope - float(compute_exact_slope(data.x, data.y))) <= 1e-14 * steepest


@parametrize_function
def test_resamples_match_least_squares_and_keep_their_labels(function):
    data = Dataset(X, Y, x_label="speed", y_unit="ft", names=list("abcde"))
    result = function(data, n_resamples=20, seed=3)
    for index in range(20):
        resample = result.get_resample(index)
        fit = least_squares(resample.data)
        assert resample.line.slope == result.slopes[index] == pytest.approx(fit.slope)
        assert resample.line.intercept == pytest.approx(fit.intercept)
        assert resample.data.y.tolist() == [Y[i] for i in resample.source_indices]
        assert [X["abcde".index(name)] for name in resample.data.names] == resample.data.x.tolist()
        assert resample.draw_counts.tolist() == [
            list(resample.source_indices).count(i) for i in range(5)
        ]
        assert (resample.data.x_label, resample.data.y_unit) == ("speed", "ft")
    with pytest.raises(IndexError, match="There are 20"):
        result.get_resample(20)


@pytest.mark.parametrize(("function", "outcomes"), [(bootstrap, 27), (permutation_test, 6)])
@pytest.mark.slow
def test_every_outcome_is_equally_likely(function, outcomes):
    result = function([1, 2, 3], [1, 3, 2], n_resamples=1500, seed=4)
    drawn = [result.get_resample(i).source_indices for i in range(1500)]
    _, counts = np.unique(drawn, axis=0, return_counts=True)
    assert len(counts) == outcomes
    assert stats.chisquare(counts).pvalue > 0.001


def test_resamples_with_equal_x_are_left_out_and_counted():
    result = bootstrap([0.1, 0.1, 0.7], [1, 2, 4], n_resamples=30_000, seed=1)
    assert result.left_out / 30_000 == pytest.approx((2 / 3) ** 3 + (1 / 3) ** 3, abs=0.01)
    assert len(result.slopes) + result.left_out == result.n_resamples == 30_000
    assert set(np.round(result.slopes * 0.6, 9)) == {2, 2.5, 3}
    assert f"x are all equal: {result.left_out:,}" in repr(result)
    for resample in map(result.get_resample, range(30)):
        assert (resample.line is None) == (len(set(resample.data.x)) == 1)


def test_constant_y_gives_zero_interval_and_p_of_one():
    assert bootstrap(X, [0.1] * 5, seed=1).interval() == (0, 0)
    assert permutation_test(X, [0.1] * 5, seed=1).p_value == 1


def test_p_value_counts_the_observed_order():
    assert permutation_test(range(30), range(30), n_resamples=99, seed=1).p_value == 1 / 100


def test_interval_and_standard_error_agree_with_scipy():
    data = Population(intercept=1, slope=2, noise_sd=3, noise="unequal").sample(40, seed=1)

    def compute_slope(x, y, axis):
        dx = x - x.mean(axis, keepdims=True)
        return (dx * y).sum(axis) / (dx * dx).sum(axis)

    options = {"paired": True, "method": "percentile", "confidence_level": 0.9, "random_state": 1}
    expected = stats.bootstrap((data.x, data.y), compute_slope, n_resamples=50_000, **options)
    actual = bootstrap(data, n_resamples=50_000, seed=1)
    assert actual.slope_se == pytest.approx(expected.standard_error, rel=0.02)
    assert actual.interval(0.9) == pytest.approx(
        expected.confidence_interval, abs=0.06 * actual.slope_se
    )


def test_the_interval_is_the_quantiles_of_the_slopes():
    result = bootstrap(X, Y, n_resamples=37, seed=1)
    assert result.interval(0.8) == pytest.approx(np.quantile(result.slopes, [0.1, 0.9]))


@parametrize_function
def test_repr_shows_roundoff_slope_as_zero(function):
    assert "slope 0, with" in repr(function(*map(to_floats, parse_case("zero slope")), seed=1))


@pytest.mark.slow
def test_percentile_intervals_cover_within_sampling_error_of_95_percent():
    population = Population(intercept=1, slope=2, noise_sd=3)
    intervals = [
        bootstrap(population.sample(200, seed=seed), n_resamples=1000, seed=seed).interval()
        for seed in range(600)
    ]
    coverage = np.mean([low <= 2 <= high for low, high in intervals])
    assert coverage == pytest.approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / 600))


def test_shuffles_are_unrelated_to_a_sample_with_the_same_seed():
    data = Population(intercept=0, slope=0, noise_sd=1).sample(500, seed=1)
    assert (
        abs(least_squares(permutation_test(data, n_resamples=1, seed=1).get_resample().data).r)
        < 0.2
    )


@pytest.mark.parametrize("n", [5, 101, 301, 20_001])
@pytest.mark.parametrize(
    ("result_class", "function"), [(Bootstrap, bootstrap), (PermutationTest, permutation_test)]
)
@pytest.mark.slow
def test_slopes_are_independent_of_batching(result_class, function, n):
    data = Population(intercept=1, slope=2, noise_sd=3).sample(n, seed=1)
    first = result_class(data, seed=7).with_draws_added(1)
    incremental = first.with_draws_added(10).with_draws_added(1).with_draws_added(388)
    assert np.array_equal(incremental.slopes, function(data, n_resamples=400, seed=7).slopes)
    assert first.n_resamples == 1


@parametrize_function
def test_generated_seed_is_random_and_reproduces_run(function):
    result = function(X, Y, n_resamples=50)
    assert not np.array_equal(result.slopes, function(X, Y, n_resamples=50).slopes)
    assert np.array_equal(result.slopes, function(X, Y, n_resamples=50, seed=result.seed).slopes)


def test_draws_depend_only_on_raw_pcg64_output():
    def get_raw_bits(stream):
        return np.random.PCG64(np.random.SeedSequence(1, spawn_key=(stream,))).random_raw(5)

    halves = [half for word in get_raw_bits(0).tolist() for half in (word % 2**32, word // 2**32)]
    indices = [half * 5 // 2**32 for half in halves[:5]]
    assert bootstrap(X, Y, seed=1).get_resample(0).source_indices.tolist() == indices
    order = np.argsort(get_raw_bits(1)).tolist()
    assert permutation_test(X, Y, seed=1).get_resample(0).source_indices.tolist() == order


def test_zero_resamples_give_undefined_results():
    assert np.isnan(Bootstrap(Dataset(X, Y)).interval()).all()
    assert math.isnan(Bootstrap(Dataset(X, Y)).slope_se)
    assert "p-value: undefined" in repr(PermutationTest(Dataset(X, Y)))
    assert (
        Bootstrap(Dataset(X, Y)).compute_histogram().area
        == PermutationTest(Dataset(X, Y)).compute_histogram().area
        == 0
    )


@parametrize_function
def test_named_columns_are_accepted_and_repr_shows_remarks(function):
    result = function("a", "b", data={"a": [*X, 9], "b": [*Y, None]}, seed=1)
    assert result.data.dropped == 1
    assert repr(function({"a": [*X, 9], "b": [*Y, None]}, x="a", y="b", seed=1)) == repr(result)
    assert repr(result) == "\n".join([repr(function(X, Y, seed=1)), *result.data.remarks])


@parametrize_function
@pytest.mark.parametrize("case", CASES)
def test_histogram_holds_every_slope_in_few_bins(function, case):
    result = function(*map(to_floats, parse_case(case)), n_resamples=2000, seed=1)
    histogram = result.compute_histogram()
    widened = histogram.edges + 1e-6 * np.diff(histogram.edges)[0] * np.array([[-1], [1]])
    below = (result.slopes < widened[..., None]).sum(axis=-1)
    cumulative = np.r_[0, histogram.counts.cumsum()]
    assert (below[0] <= cumulative).all() and (cumulative <= below[1]).all()
    assert cumulative[-1] == len(result.slopes)
    assert len(histogram.counts) < 120


def test_histograms_mark_the_tails():
    result = permutation_test([1, 2, 3, 4, 5], [0.2, 0.1, 0.4, 0.3, 0.5], seed=1)
    histogram = result.compute_histogram()
    in_a_tail = abs(histogram.edges[1:] + histogram.edges[:-1]) / 2 > 0.08
    assert histogram.marked_counts.tolist() == (histogram.counts * in_a_tail).tolist()
    assert histogram.marked_counts.sum() == result.n_extreme

    data = Population(intercept=1, slope=2, noise_sd=3).sample(30, seed=1)
    assert bootstrap(data, seed=1).compute_histogram(0.9).marked_counts.sum() == 1000


@parametrize_function
@pytest.mark.slow
def test_memory_is_bounded(function):
    data = Population(intercept=1, slope=2, noise_sd=3).sample(5000, seed=1)
    tracemalloc.start()
    function(data, n_resamples=5000, seed=1)  # All at once, each array would take 200 MB.
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4e6


@parametrize_function
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_resamples": 0}, "from 1 to 1,000,000"),
        ({"n_resamples": 10**9}, "from 1 to 1,000,000"),
        ({"n_resamples": 2.5}, "number of .* must be"),
        ({"n_resamples": "100"}, "number of .* must be"),
        ({"seed": -1}, "seed"),
        ({"seed": "one"}, "seed"),
    ],
)
def test_invalid_options_raise_data_error(function, options, message):
    with pytest.raises(DataError, match=message):
        function(X, Y, **options)


@parametrize_function
def test_exceeded_limits_and_constant_x_raise_errors(function):
    with pytest.raises(DataError, match="at most 500,000"):
        function(np.arange(20_000), np.arange(20_000), n_resamples=1e6)
    with pytest.raises(DataError, match=r"10 .* already"):
        function(X, Y, n_resamples=10).with_draws_added(1_000_000)
    with pytest.raises(NoLineError):
        function([0.1, 0.1, 0.1], [1, 2, 3])


def test_interval_rejects_percentage_level():
    with pytest.raises(DataError, match=r"0\.95"):
        bootstrap(X, Y).interval(95)


def test_progress_appears_only_in_long_runs(capsys, monkeypatch):
    def capture_stderr(seconds_per_call, **options):
        monkeypatch.setattr(progress, "monotonic", itertools.count(0, seconds_per_call).__next__)
        bootstrap(X, Y, n_resamples=100_000, **options)
        return capsys.readouterr().err

    assert capture_stderr(0.01) == capture_stderr(1, progress=False) == ""
    output = capture_stderr(1)
    assert output.count("\r") > 2
    assert output.endswith("\r100,000 of 100,000 resamples\n")

    calls = []
    assert capture_stderr(1, progress=lambda *call: calls.append(call)) == ""
    assert len(calls) > 2 and calls == sorted(calls) and calls[-1] == (100_000, 100_000)


def test_alternative_is_validated_and_named_in_repr():
    with pytest.raises(DataError, match="alternative"):
        permutation_test(X, Y, alternative="positive")
    result = permutation_test(X, Y, n_resamples=50, seed=1)
    one_sided = result.with_alternative("less")
    assert np.array_equal(one_sided.slopes, result.slopes) and result.alternative == "two-sided"
    assert "at least as low" in repr(one_sided) and "One-sided p-value" in repr(one_sided)


def test_short_key_permutations_match_their_slopes_and_count_ties():
    x, y = np.arange(301) % 2 / 10, np.arange(301) % 3 / 10
    result = permutation_test(x, y, alternative="greater", n_resamples=100, seed=1)
    orders = np.array([result.get_resample(index).source_indices for index in range(100)])
    assert (np.sort(orders) == np.arange(301)).all()
    assert result.slopes == pytest.approx(np.polyfit(x, y[orders].T, 1)[0])
    # The slope increases with the sum of y over the odd rows, which is exact in integers.
    sums, observed = (orders[:, 1::2] % 3).sum(axis=1), (np.arange(1, 301, 2) % 3).sum()
    assert (sums == observed).any() and result.extreme.tolist() == (sums >= observed).tolist()


@pytest.mark.slow
def test_key_collisions_do_not_bias_permutations_of_sorted_data():
    # With one high-leverage point, the slope is determined by the y that lands in its row.
    n = 2**17
    x = np.r_[1.0, np.zeros(n - 1)]
    slopes = permutation_test(x, np.linspace(0, 1, n), n_resamples=300, seed=1).slopes
    assert stats.kstest(slopes, stats.uniform(-0.5, 1).cdf).pvalue > 0.001


def test_histogram_of_equal_slopes_is_one_bin_centered_on_them():
    histogram = bootstrap([1, 2, 3, 4], [0.3, 0.6, 0.9, 1.2], seed=1).compute_histogram()
    (index,) = np.flatnonzero(histogram.counts)
    assert histogram.edges[index : index + 2].mean() == pytest.approx(0.3)
