import numpy as np
import pytest
from scipy.special import ndtri

from slr_widgets.stats.normal import compute_normal_quantiles


def test_normal_quantiles_match_scipy_in_centre_and_tails():
    tail = np.logspace(-16, -1, 500)
    probabilities = np.array([tail, np.linspace(0.01, 0.99, 500), 1 - tail])
    expected = ndtri(probabilities)
    assert compute_normal_quantiles(probabilities) == pytest.approx(expected, rel=1e-14, abs=0)
