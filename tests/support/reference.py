"""The values that R computed for the shipped data, in tests/reference."""

from pathlib import Path

import pandas as pd
import pytest

import slr_widgets as slr

REFERENCE_DIRECTORY = Path(__file__).parents[1] / "reference"


def read_reference(name):
    return pd.read_csv(
        REFERENCE_DIRECTORY / f"r_{name}.csv", keep_default_na=False, na_values="nan"
    )


def load_shipped(name):
    """Load a data set by its name in the reference tables, such as "anscombe II"."""
    function_name, *arguments = name.split()
    return getattr(slr.datasets, function_name)(*arguments)


def approx_digits(expected, digits):
    return pytest.approx(expected, rel=10.0**-digits, abs=0, nan_ok=True)
