from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_widgets import DataError
from slr_widgets.formatting.parsing import (
    parse_interval,
    parse_number,
    parse_p_value_bounds,
    parse_quantity,
)
from slr_widgets.formatting.units import is_same_unit

NUMBERS = {
    "3/7": "3/7", " -3 / 7 ": "-3/7", "1 3/7": "10/7", "1½": "3/2", "0,43": ".43", "0,430": ".43",
    "88%": ".88", "88 per cent": ".88", "−1,385.32": "-1385.32", "1 385,32": "1385.32",
    "1.385,32": "1385.32", "1'385.32": "1385.32", "1,234,567": "1234567", "1.234": "1.234",
    "1,23,456": "123456", "1e-3": ".001", "1.2 × 10⁻³": ".0012", "b = 4": "4", ".5": ".5",
    "4.": "4", "4.207*10^(-7)": "4.207e-7", "4.2 E-7": "4.2e-7", "10^-3": ".001", "(-0.75)": "-.75",
    "None.": "0", "1.5.": "1.5", "Zero": "0", "negative 2": "-2", "t* ≈ 2.01": "2.01",
    "p-value = 0.2": ".2",
}  # fmt: skip
INVALID_NUMBERS = (
    "", "four", "2+2", "14 + 4x", "4 or 5", "4 5", "1/0", "1,2,3", "1..2", "10²", "5 million",
    "20k", "1e999999999", "1e-999999999", "9" * 5000, "abs(4)", "1.5, 2.5", "4 kg", "(4", "zeros",
)  # fmt: skip


@pytest.mark.parametrize("text", NUMBERS)
def test_parse_number_reads_common_notations(text):
    assert parse_number(text) == Fraction(NUMBERS[text])


@pytest.mark.parametrize("text", INVALID_NUMBERS, ids=lambda text: text[:20])
def test_parse_number_rejects_other_text(text):
    with pytest.raises(DataError):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("3.93 feet per mph", "ft/mph", "3.93"),
        ("46 cm²", "cm^2", "46"),
        ("46 square feet", "ft²", "46"),
        ("-$5", "dollars", "-5"),
        ("4 euros", "€", "4"),
        ("4 l per 100 km", "L/100 km", "4"),
        ("21 miles per hour", "mph", "21"),
        ("20 degrees C", "°C", "20"),
        ("12%", "%", "12"),
    ],
)
def test_parse_number_accepts_expected_unit(text, unit, expected):
    assert parse_number(text, unit=unit) == Fraction(expected)


@pytest.mark.parametrize("units", ["g kg", "mg Mg", "m ms", "ft/mph mph/ft", "cm cm²", "°C °F"])
def test_different_units_do_not_match(units):
    assert not is_same_unit(*units.split())


def test_ambiguous_comma_is_resolved_only_by_magnitude():
    assert parse_quantity("1,234", magnitude=2000).value == 1234
    assert parse_quantity("-1,234", magnitude=-2).value == Fraction("-1.234")
    with pytest.raises(DataError, match=r"1234 or 1\.234"):
        parse_quantity("1,234", magnitude=50)


@pytest.mark.parametrize(
    "text",
    [
        *("(-3.1,4.8)", "[-3.1, 4.8]", "-3,1; 4,8", "(-3,1, 4,8)", "from −3.1 to 4.8"),
        *("Between -3.1 and 4.8", "-3.1 – 4.8", "-3.1 ≤ slope ≤ 4.8", "CI = (-3.1, 4.8) ft"),
    ],
)
def test_parse_interval_reads_ends(text):
    quantities, has_margin = parse_interval(text)
    assert ([float(it.value) for it in quantities], has_margin) == ([-3.1, 4.8], False)


@pytest.mark.parametrize("text", ["2 ± 0.5", "2+/-0.5", "2 +- 0,5", "(2 ± 0.5) ft"])
def test_parse_interval_reads_center_and_margin(text):
    quantities, has_margin = parse_interval(text)
    assert ([float(it.value) for it in quantities], has_margin) == ([2, 0.5], True)


@pytest.mark.parametrize("text", ["3.1", "1, 2, 3", "1 to", "1,2,3", "1 to 2 to 3", "1" * 500])
def test_parse_interval_rejects_other_text(text):
    with pytest.raises(DataError, match="two numbers"):
        parse_interval(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<.001", (0, 0.001)),
        ("p-value is less than 5%", (0, 0.05)),
        ("P ≥ 0,1", (0.1, 1)),
        ("0.01<p<0.02", (0.01, 0.02)),
        ("p = 0.01", None),
        ("0.01 < p > 0.02", None),
    ],
)
def test_parse_p_value_bounds_reads_inequalities(text, expected):
    assert parse_p_value_bounds(text) == expected


@pytest.mark.slow
def test_fuzzed_text_gives_a_bounded_value_or_data_error():
    rng, parsed_count = Random(1), 0
    tokens = [*"0123456789" * 3, *" .,'/-−+eE%x×^²½=$m()[]<>±;p\0٣", " to ", "e300", "10^", "zero"]
    for _ in range(6000):
        text = "".join(rng.choices(tokens, k=rng.choice([2, 4, 8, 16, 90])))
        with suppress(DataError):
            assert abs(parse_quantity(text, 1000).value) <= 10**300
            parsed_count += 1
        with suppress(DataError):
            assert len(parse_interval(text)[0]) == 2
        with suppress(DataError):
            assert len(parse_p_value_bounds(text) or (0, 1)) == 2
    assert 500 < parsed_count < 3000


@settings(max_examples=50)
@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "\u202f,", "'."]))
def test_each_separator_convention_round_trips(hundredths, separators):
    text = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", separators))
    assert parse_number(text) == Fraction(hundredths, 100)
