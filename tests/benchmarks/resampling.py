"""Resampling against SciPy's, given a vectorised statistic and its best batch size."""

from functools import partial

import numpy as np
from scipy import stats

import slr_widgets as slr

from .timing import measure_best_times

RESAMPLES = 10_000


def compute_slope(x, y, axis):
    dx = x - x.mean(axis=axis, keepdims=True)
    return np.vecdot(dx, y, axis=axis) / np.vecdot(dx, dx, axis=axis)


def run_bootstrap(x, y):
    return slr.bootstrap(x, y, n_resamples=RESAMPLES, seed=1, progress=False).interval()


def run_scipy_bootstrap(x, y, batch):
    return stats.bootstrap(
        (x, y),
        compute_slope,
        paired=True,
        vectorized=True,
        method="percentile",
        n_resamples=RESAMPLES,
        batch=batch,
        random_state=np.random.default_rng(1),
    ).confidence_interval


def run_permutation_test(x, y):
    return slr.permutation_test(x, y, n_resamples=RESAMPLES, seed=1, progress=False).p_value


def run_scipy_permutation_test(x, y, batch):
    # Only y is shuffled, and the terms in x are computed once.
    dx = x - x.mean()
    weights = dx / (dx @ dx)
    return stats.permutation_test(
        (y,),
        lambda shuffled, axis: abs(np.vecdot(shuffled, weights, axis=axis)),
        permutation_type="pairings",
        alternative="greater",
        vectorized=True,
        n_resamples=RESAMPLES,
        batch=batch,
        random_state=np.random.default_rng(1),
    ).pvalue


def generate_rows():
    for name, function, peer in [
        ("bootstrap", run_bootstrap, run_scipy_bootstrap),
        ("permutation_test", run_permutation_test, run_scipy_permutation_test),
    ]:
        for n in (20, 100, 2_000):
            rng = np.random.default_rng(n)
            x = rng.uniform(0, 50, n)
            y = 3 + 0.05 * x + rng.normal(0, 8, n)
            batches = (None, 30_000 // n, 300_000 // n)
            our_seconds, *peer_seconds = measure_best_times(
                partial(function, x, y),
                *(partial(peer, x, y, batch) for batch in batches),
                rounds=5,
            )
            measure = f"{name}, {RESAMPLES:,} resamples, n = {n:,}"
            yield measure, our_seconds, f"scipy.stats.{name}", min(peer_seconds), 0.5
