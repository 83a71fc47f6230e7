"""Timing a function beside its peers."""

from timeit import timeit

import numpy as np


def measure_best_times(*calls, rounds, repeats=1):
    """Seconds a call, for each. They take turns, and other work only adds time, so least wins."""
    times = [[timeit(call, number=repeats) for call in calls] for _ in range(rounds)]
    return np.min(times, axis=0) / repeats


def generate_cloud(n):
    random = np.random.default_rng(n)
    x = random.normal(50, 10, n)
    return x, 3 + 0.5 * x + random.normal(0, 5, n)
