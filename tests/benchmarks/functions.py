"""The speed of fitting and of importing, each timed alternately with its peer."""

import subprocess
import sys
from functools import partial

from scipy.stats import linregress

import slr_widgets as slr

from .timing import generate_cloud, measure_best_times

FIRST_FIT = "import slr_widgets as slr; repr(slr.least_squares([1, 2, 4], [2, 1, 3]))"


def generate_rows():
    """Yield (measure, our seconds, peer, peer's seconds, greatest ratio allowed)."""
    for n in (10, 1_000):
        x, y = generate_cloud(n)
        ours, peer = measure_best_times(
            partial(_compute_five_statistics, x, y),
            partial(linregress, x, y),
            rounds=200,
            repeats=10,
        )
        measure = f"Slope, intercept, r, p and slope SE, n = {n:,}"
        yield measure, ours, "scipy.stats.linregress", peer, 1 / 5

    x, y = generate_cloud(1_000_000)
    ours, peer = measure_best_times(
        partial(_compute_coefficients, x, y), partial(linregress, x, y), rounds=60
    )
    yield "Slope and intercept, n = 1,000,000", ours, "scipy.stats.linregress", peer, 1 / 2

    runs = (
        partial(subprocess.check_call, [sys.executable, "-c", it])
        for it in (FIRST_FIT, "import numpy")
    )
    ours, peer = measure_best_times(*runs, rounds=20)
    yield "Start Python, import slr_widgets and show a first fit", ours, "import numpy", peer, 1.5


def _compute_five_statistics(x, y):
    fit = slr.least_squares(x, y)
    return fit.slope, fit.intercept, fit.r, fit.p_value, fit.slope_se


def _compute_coefficients(x, y):
    fit = slr.least_squares(x, y)
    return fit.slope, fit.intercept
