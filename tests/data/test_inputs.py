"""Each form of input gives the same line, or an error that names the cause."""

import datetime as dt
from collections import deque
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import slr_widgets as slr
from slr_widgets.data.inputs import to_dataset

pytestmark = pytest.mark.filterwarnings("error")

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
DAYS = np.arange("2020-02-27", "2020-03-03", dtype="M8[D]")
FORMS = {
    "tuple": tuple,
    "deque": deque,
    "generator": lambda values: (v for v in values),
    "dictionary values": lambda values: dict(enumerate(values)).values(),
    "Decimal": lambda values: list(map(Decimal, values)),
    "Fraction": lambda values: list(map(Fraction, values)),
    "NumPy scalars": lambda values: list(np.array(values)),
    "uint8": lambda values: np.array(values, np.uint8),
    "float32": lambda values: np.array(values, np.float32),
    "big-endian": lambda values: np.array(values, ">f8"),
    "column": lambda values: np.array(values)[:, None],
    "nested lists": lambda values: [[v] for v in values],
    "Int64": lambda values: pd.Series(values, dtype="Int64"),
    "Float64": lambda values: pd.array(values, dtype="Float64"),
    "category": lambda values: pd.Series(values, dtype="category"),
    "Index": pd.Index,
    "one-column frame": pd.DataFrame,
    "durations": lambda values: pd.to_timedelta(values, unit="D"),
}


def assert_base_line(fit, intercept=2.2):
    assert (fit.n, fit.slope, fit.intercept) == pytest.approx((5, 0.6, intercept), rel=1e-13)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_numeric_containers_give_same_line(form):
    assert_base_line(slr.least_squares(form(X), form(Y)))


def test_ranges_and_booleans_are_accepted():
    assert_base_line(slr.least_squares(range(1, 6), Y))
    assert slr.least_squares([False, False, True], [1, 3, 7]).slope == pytest.approx(5)


def test_int32_input_does_not_overflow():
    x = 20_000 * np.array(X, np.int32)
    assert slr.least_squares(x, Y).slope == pytest.approx(3e-5, rel=1e-13, abs=0)


@pytest.mark.parametrize(
    "incomplete",
    [
        *([*X, missing] for missing in (np.nan, None, pd.NA, pd.NaT, np.ma.masked, Decimal("NaN"))),
        pd.Series([*X, None], dtype="Int64"),
        pd.Series([*X, None], dtype="category"),
        np.ma.array([*X, 99], mask=[0, 0, 0, 0, 0, 1]),
        np.ma.masked_invalid([*X, np.inf]),
    ],
)
def test_missing_pair_is_dropped_and_counted(incomplete):
    fit = slr.least_squares(incomplete, [*Y, 100])
    assert_base_line(fit)
    assert fit.data.dropped == slr.Dataset([*Y, 100], incomplete).dropped == 1


@pytest.mark.parametrize(
    ("invalid", "cause"),
    [
        ([1, 2, np.inf, 4, 5], "infinite at index 2"),
        ([1, None, 3, 4, -np.inf], "infinite at index 4"),
        ([1, 2, 3, 4, 1e308], "beyond"),
        ([1, 2, 3, 4, 10**400], "beyond"),
        ([1, 2, "n/a", 4, 5], "text, 'n/a' at index 2"),
        (np.array(list("12345")), "text"),
        (pd.Series(list("abcde")), "text"),
        ("speed", "data="),
        ([1, 2, 3], "differ in length"),
        (np.ones((5, 2)), r"shape \(5, 2\)"),
        ([[1, 2]] * 5, "shape"),
        (pd.DataFrame({"a": X, "b": X}), r"shape \(5, 2\)"),
        (np.array(X) * 1j, "complex"),
        (set(X), "set"),
        (3, "not a list"),
        ([1, 2, 3, 4, dt.date(2020, 1, 1)], "mixes"),
        (np.array(X) + 1_700_000_000_000_000_000, "Subtract"),
        ([v + 10**20 for v in X], "Subtract"),
        (range(10**10), "limit"),
        (range(10**30), "limit"),
        (np.broadcast_to(1.0, 10**10), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_invalid_input_error_names_cause(invalid, cause):
    for arguments in ((invalid, Y), (X, invalid)):
        with pytest.raises(slr.DataError, match=cause):
            slr.least_squares(*arguments)


def test_series_are_paired_by_label():
    x, y = pd.Series(X, list("abcde"), name="age"), pd.Series(Y, list("abcde"), name="mass")
    data = slr.Dataset(x, y[::-1], names=x.index.to_series()[::-1])
    assert (data.y.tolist(), data.names) == (Y, tuple("abcde"))
    assert (data.x_label, data.y_label) == ("age", "mass")
    assert_base_line(slr.least_squares(x.to_frame(), y[::-1].to_frame()))


@pytest.mark.parametrize("labels", ["abcdz", "aabcd"])
def test_series_with_mismatched_labels_are_rejected(labels):
    with pytest.raises(slr.DataError, match="to_numpy"):
        slr.Dataset(pd.Series(X, list("abcde")), pd.Series(Y, list(labels)))


@pytest.mark.parametrize("table", [dict, pd.DataFrame, lambda d: pd.DataFrame(d).to_records()])
def test_columns_are_selected_by_name(table):
    data = table({"age": X, "mass": Y})
    assert to_dataset("age", "mass", data=data) == slr.Dataset(X, Y, x_label="age", y_label="mass")
    with pytest.raises(slr.DataError, match=r"no column 'year'.*'age', 'mass'"):
        to_dataset("year", "mass", data=data)


def test_to_dataset_unwraps_data_attribute():
    data = slr.Dataset(X, Y)
    for holder in (data, slr.least_squares(data), SimpleNamespace(data=data)):
        assert to_dataset(holder) is to_dataset(data=holder) is data


@pytest.mark.parametrize(
    ("x", "y", "data", "cause"),
    [
        (None, None, None, "No data"),
        (np.array(X), None, None, "Both x and y"),
        (slr.Dataset(X, Y), Y, None, "alone"),
        ("x", "y", slr.Dataset(X, Y), "alone"),
        (X, Y, {"a": X}, "column names"),
        ("a", "b", [X, Y], "no named columns"),
        ("a", "a", pd.DataFrame([[1, 2]], columns=["a", "a"]), "More than one"),
    ],
)
def test_invalid_argument_combination_raises_data_error(x, y, data, cause):
    with pytest.raises(slr.DataError, match=cause):
        to_dataset(x, y, data=data)


@pytest.mark.parametrize(
    "dates",
    [
        *(DAYS.astype(f"M8[{unit}]") for unit in ("D", "h", "s", "ms", "us", "ns")),
        DAYS.tolist(),
        DAYS.astype("M8[s]").tolist(),
        list(DAYS),
        pd.Series(DAYS),
        list(pd.DatetimeIndex(DAYS)),
        pd.period_range("2020-02-27", periods=5),
        pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        pd.DatetimeIndex(DAYS, tz="UTC"),
    ],
)
def test_dates_give_slope_per_day(dates):
    fit = slr.least_squares(dates, Y)
    assert_base_line(fit, intercept=2.8)
    assert "per day, and day 0 is 2020-02-27." in repr(fit)
    assert fit.predict(dates) == pytest.approx([2.8, 3.4, 4, 4.6, 5.2])


def test_datetime_units_are_converted_to_days():
    assert slr.Dataset(np.array(["2020-02", "2020-03"], "M8[M]"), [1, 2]).x.tolist() == [0, 29]
    assert slr.Dataset(np.array(["2020", "2021"], "M8[Y]"), [1, 2]).x.tolist() == [0, 366]
    assert slr.Dataset(np.array([0, 864 * 10**14], "M8[ps]"), [1, 2]).x.tolist() == [0, 1]


def test_nanosecond_dates_do_not_overflow():
    data = slr.Dataset(np.array(["1700-01-01", "2200-01-01"], "M8[ns]"), [1, 2])
    assert data.x[1] == (dt.date(2200, 1, 1) - dt.date(1700, 1, 1)).days
    assert data.format_x(data.to_x_number(dt.date(2500, 1, 1))) == "2500-01-01"


def test_zoned_times_are_converted_to_utc():
    zones = [dt.timezone(dt.timedelta(hours=hours)) for hours in (2, -4)]
    data = slr.Dataset([dt.datetime(2020, 1, 1, 12, tzinfo=zone) for zone in zones], [1, 2])
    assert data.x.tolist() == [0, 0.25]
    assert data.remarks == (
        "The slope is per day, and day 0 is 2020-01-01 10:00.",
        "Times are in UTC.",
    )


def test_x_origin_is_earliest_complete_date():
    data = slr.Dataset([dt.date(1999, 1, 1), pd.NaT, *DAYS.tolist()], [None, 1, *Y])
    assert (data.x_origin, data.dropped) == (DAYS[0], 2)
    assert data.without_point(0).to_x_number(DAYS[1]) == 1
    assert slr.Dataset(DAYS, [None] * 5).n == 0


@pytest.mark.parametrize(
    "date",
    [
        dt.date(2020, 3, 3),
        pd.Timestamp("2020-03-03"),
        DAYS[-1] + np.timedelta64(1, "D"),
        "2020-03-03",
    ],
)
def test_predictions_and_intervals_accept_dates(date):
    fit, plain = slr.least_squares(DAYS, Y), slr.least_squares(X, Y)
    assert fit.predict(date) == pytest.approx(5.8)
    assert fit.predict([date, date]) == pytest.approx([5.8, 5.8])
    assert fit.confidence_interval(date) == pytest.approx(plain.confidence_interval(6))
    assert fit.prediction_interval(date) == pytest.approx(plain.prediction_interval(6))


def test_dates_are_rejected_where_numbers_are_required():
    with pytest.raises(slr.DataError, match="y holds dates"):
        slr.Dataset(X, DAYS)
    with pytest.raises(slr.DataError, match="dates where numbers"):
        slr.least_squares(X, Y).predict(DAYS[0])
    with pytest.raises(slr.DataError, match="not a date"):
        slr.least_squares(DAYS, Y).predict("3/4/2020")


def test_predict_preserves_shape_and_nan():
    fit = slr.least_squares(X, Y)
    for one in (5, np.int32(5), np.float64(5), np.array(5), Fraction(5), Decimal(5)):
        assert type(fit.predict(one)) is float
        assert fit.predict(one) == pytest.approx(5.2)
    np.testing.assert_allclose(fit.predict([0, None]), [2.2, np.nan])
    assert fit.predict(np.zeros((2, 3))).shape == (2, 3)
    with pytest.raises(slr.DataError, match="infinite"):
        fit.confidence_interval([1, np.inf])


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_inputs_are_copied_and_outputs_are_read_only(form):
    x, y = form([float(v) for v in X]), form([float(v) for v in Y])
    fit = slr.least_squares(x, y)
    assert (list(x), list(y)) == (X, Y)
    x[0] = y[0] = 100
    assert fit.ss_residual == pytest.approx(2.4)
    for array in (fit.data.x, fit.data.y, fit.fitted, fit.residuals, fit.leverage):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"x": "marks.csv"}, "'marks.csv' is not data.*read_data"),
        ({"x": "a", "y": "b", "data": Path("marks.csv")}, "'marks.csv' is not data.*read_data"),
        ({"x": pd.DataFrame({"a": X, "b": Y})}, "whole table.*x=.*y="),
        ({"x": "a", "y": "b", "data": {"a": ["2020-03-01"], "b": [1]}}, "text.*read_data"),
        ({"x": slr.datasets.cars}, r"Call it.*cars\(\)"),
    ],
)
def test_non_data_argument_error_suggests_conversion(given, advice):
    with pytest.raises(slr.DataError, match=advice):
        slr.least_squares(**given)
