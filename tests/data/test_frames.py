"""Data frames of each library, row labels, and a two-level x."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import slr_widgets as slr
from slr_widgets.data.columns import find_column

pytestmark = pytest.mark.filterwarnings("error")

X, Y = [1, 2, None, 3, 4, 5], [2, 4, 100, 5, 4, 5]
TIMES = [x and dt.datetime(2020, 1, x, tzinfo=dt.UTC) for x in X]
each_library = pytest.mark.parametrize(
    "create_frame", [pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "pyarrow"]
)


@each_library
def test_every_call_form_gives_same_fit(create_frame):
    frame = create_frame({"age": X, "mass": Y})
    expected = slr.Dataset(X, Y, x_label="age", y_label="mass")
    for function in (slr.least_squares, slr.fit_curve):
        assert function(frame, x="age", y="mass").data == expected
        assert function("age", "mass", data=frame).data == expected
        assert function("age", y="mass", data=frame).data == expected
        assert function(data=frame, x="Age", y="mass").data == expected
    assert slr.least_squares(x=frame["age"], y=frame["mass"]).slope == pytest.approx(0.6)


@pytest.mark.parametrize(
    "x",
    [
        pd.array(X, "Int64"),
        pd.array(X, "Float32"),
        pd.array(X, "int8[pyarrow]"),
        pd.Series(X, dtype="double[pyarrow]"),
        pl.Series(X),
        pl.DataFrame({"x": X}),
        pl.Series([x and Decimal(x) for x in X]),
        pl.Series([x and dt.timedelta(days=x) for x in X]),
        pl.Series([time and time.date() for time in TIMES]),
        pa.array(X),
        pa.array(X).dictionary_encode(),
        pa.chunked_array([X[:2], X[2:]]),
        pa.array([time and time.date() for time in TIMES]),
    ],
    ids=lambda x: f"{type(x).__name__}-{getattr(x, 'dtype', getattr(x, 'type', ''))}",
)
def test_nullable_column_drops_missing_pair(x):
    fit = slr.least_squares(x, Y)
    assert (fit.slope, fit.n, fit.data.dropped) == pytest.approx((0.6, 5, 1))
    assert "UTC" not in repr(fit)


@pytest.mark.parametrize(
    "x",
    [
        pd.Series(TIMES).dt.tz_convert("Asia/Tokyo").array,
        pd.Series(TIMES, dtype=pd.ArrowDtype(pa.timestamp("us", "Asia/Tokyo"))),
        pl.Series(TIMES).dt.convert_time_zone("Asia/Tokyo"),
        pa.array(TIMES, pa.timestamp("us", "Asia/Tokyo")),
    ],
    ids=lambda x: type(x).__name__,
)
def test_zoned_column_is_converted_to_utc(x):
    fit = slr.least_squares(x, Y)
    assert fit.slope == pytest.approx(0.6)
    assert "day 0 is 2020-01-01.\nTimes are in UTC." in repr(fit)


def test_lazy_frame_raises_data_error_with_advice():
    with pytest.raises(slr.DataError, match=r"collect\(\)"):
        slr.least_squares(pl.LazyFrame({"a": X, "b": Y}), x="a", y="b")


def test_frame_with_one_column_name_raises_data_error_with_advice():
    for keywords in ({"x": "a"}, {"y": "b"}):
        with pytest.raises(slr.DataError, match="Name two of its columns"):
            slr.least_squares(pd.DataFrame({"a": X, "b": Y}), **keywords)


@each_library
@pytest.mark.parametrize(("low", "high"), [(False, True), ("control", "Treated")])
def test_two_level_x_is_coded_zero_and_one(create_frame, low, high):
    frame = create_frame({"arm": [high, low, None, low, high], "score": [6, 1, 50, 3, 10]})
    fit = slr.least_squares(frame, x="arm", y="score")
    assert (fit.intercept, fit.slope, fit.data.dropped) == (2, 6, 1)
    assert fit.data.x_levels == (str(low), str(high))
    assert fit.predict(high) == 8 and fit.predict(frame["arm"])[:2].tolist() == [8, 2]
    assert fit.equation == f"predicted score = 2 + 6 × (arm is {high})"
    assert f"arm is coded 0 for {low} and 1 for {high}." in repr(fit)


def test_level_order_follows_categories_or_x_levels():
    values = ["low", "high", "NA"]
    for x in (pd.Categorical(values[:2], values), pl.Series(values[:2], dtype=pl.Enum(values))):
        assert slr.Dataset(x, [1, 2]).x_levels == ("low", "high")
    assert slr.Dataset(values, [1, 2, 3]).x.tolist() == [1, 0]
    assert slr.Dataset(values, [1, 2, 3], x_levels=values[:2]).x.tolist() == [0, 1]


@pytest.mark.parametrize("x", [["a", "b", "c"], ["a", "a", "a"], ["10", "20", "10"], ["a", "b", 1]])
def test_other_text_x_raises_data_error(x):
    with pytest.raises(slr.DataError, match="exactly two levels"):
        slr.Dataset(x, [1, 2, 3])


def test_edits_keep_x_on_its_levels():
    data = slr.Dataset(["a", "b"], [1, 2])
    assert data.with_point_moved(0, x=0.7).with_point_added("a", 5).x.tolist() == [1, 1, 0]
    assert data.replace(x=[1, 0]).x_levels == ("a", "b") and not data.replace(x=[3, 4]).x_levels
    assert data.swapped().y_title == "x (0 = a, 1 = b)"
    assert data.to_frame().x.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(list("uvwxyz"), name="id"),
        pd.Index([9, 7, 5, 3, 1, 0]),
        pd.date_range("2020-01-01", periods=6),
        pd.MultiIndex.from_product([["a", "b"], [1, 2, 3]]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_fit_to_frame_aligns_with_callers_rows(index):
    frame = pd.DataFrame({"age": X, "mass": Y}, index)
    for fit in (
        slr.least_squares(frame, x="age", y="mass"),
        slr.least_squares(frame.age, frame.mass[::-1]),
    ):
        residuals = frame.assign(residual=fit.to_frame()["residual"]).residual
        np.testing.assert_allclose(residuals, [-0.8, 0.6, np.nan, 1, -0.6, -0.2])
        assert fit.data.find_point(index[3]) == 2


def test_row_labels_follow_edits():
    data = slr.Dataset(pl.DataFrame({"a": X, "b": Y}), x="a", y="b")
    assert data.without_point(0).with_point_added(9, 9).row_labels == [1, 3, 4, 5, None]
    assert slr.least_squares(X, Y).to_frame().index.tolist() == [0, 1, 3, 4, 5]


def test_find_point_prefers_names_then_row_labels_then_indices():
    frame = pd.DataFrame({"a": X, "b": Y, "Pupil": ["Al", "Bo", "Cy", "Di", "Ed", "Ed"]})
    data = slr.Dataset(frame, x="a", y="b", names="pupil")
    assert data.names_label == "Pupil"
    assert [data.find_point(key) for key in ("Di", "di", 3, -1)] == [2, 2, 2, 4]
    assert slr.Dataset(X, Y).find_point(3) == 3
    assert slr.Dataset(X, Y, row_labels=range(100, 106)).find_point(0) == 0
    assert data.exclude_points("Al", 3, "Di").names == ("Bo", "Ed", "Ed")
    for key, message in [
        (2, "Row 2 is not in the data"),
        ("Ed", "2 points are called"),
        ("Bob", "Did you mean 'Bo'"),
        (6, "no point 6"),
        ([1], r"no point \[1\]"),
    ]:
        with pytest.raises(slr.DataError, match=message):
            data.find_point(key)


def test_missing_markers_are_not_groups():
    groups = ["NA", "#N/A", pd.NA, np.nan, "Na", "None"]
    assert slr.Dataset(range(6), Y, groups=groups).groups == ("", "", "", "", "Na", "None")


def test_edit_marks_data_that_has_source():
    data = slr.datasets.engel()
    assert not data.with_point_moved(0).is_edited
    for edited in (data.with_point_moved(0, y=1), data.without_point(0).swapped()):
        assert edited.is_edited and "no longer the original data" in repr(edited)


@pytest.mark.parametrize("year", [2030, np.int64(2030), [2030, 2040], pd.Series([2030])])
def test_integer_year_is_rejected_for_dates(year):
    fit = slr.least_squares(slr.datasets.co2())
    with pytest.raises(slr.DataError, match=r"'2030-01-01'.*1963-10-19.*2030\.0"):
        fit.predict(year)
    assert fit.predict(2030.0) == fit.predict(range(5000))[2030] == pytest.approx(317.67, abs=0.01)


def test_find_column_prefers_exact_match_and_rejects_ambiguity():
    headings = ["Speed", "speed", "Body.Mass (g)", "body mass (kg)", "CO₂ [ppm]", 7]
    names = ["speed", "body_mass (G)", "co2", 7, "7"]
    assert [find_column(name, headings) for name in names] == [1, 2, 4, 5, 5]
    for name in ("SPEED", "body mass"):
        with pytest.raises(slr.DataError, match="More than one column"):
            find_column(name, headings)
