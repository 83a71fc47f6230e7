"""Editing a Dataset, and measuring a Line against one."""

import copy
import dataclasses
import datetime as dt

import numpy as np
import pytest

from slr_widgets import DataError, Dataset, Line

pytestmark = pytest.mark.filterwarnings("error")

DATA = Dataset(
    [1, None, 2, 4],
    [2, 9, 1, 3],
    x_label="speed",
    x_unit="mph",
    names=["a", "gap", "b", "c"],
    groups=[1, 1, 2, None],
    notes="A totals row was left out.",
)


def test_names_and_groups_stay_aligned_after_edits():
    assert (DATA.names, DATA.groups) == (("a", "b", "c"), ("1", "2", ""))
    assert DATA.without_point(-2).names == ("a", "c")
    assert DATA.with_point_added(0, 0).names == ("a", "b", "c", "")
    with pytest.raises(DataError, match="x and names differ in length"):
        DATA.replace(names=["a"])


@pytest.mark.parametrize(
    ("edited", "x", "y"),
    [
        (DATA.with_point_moved(1, 7, -8), [1, 7, 4], [2, -8, 3]),
        (DATA.with_point_moved(2, x=1.5), [1, 2, 1.5], [2, 1, 3]),
        (DATA.with_point_moved(0, y=9), [1, 2, 4], [9, 1, 3]),
        (DATA.with_point_added(5, 6), [1, 2, 4, 5], [2, 1, 3, 6]),
        (DATA.without_point(0), [2, 4], [1, 3]),
    ],
)
def test_edit_returns_copy_with_only_points_changed(edited, x, y):
    assert (edited.x.tolist(), edited.y.tolist()) == (x, y)
    assert (edited.x_extent, edited.y_extent) == ((min(x), max(x)), (min(y), max(y)))
    assert (edited.x_title, edited.remarks) == ("speed (mph)", DATA.remarks)
    assert not edited.x.flags.writeable and not edited.y.flags.writeable
    assert (DATA.x.tolist(), DATA.y.tolist()) == ([1, 2, 4], [2, 1, 3])


@pytest.mark.parametrize("invalid", [np.nan, np.inf, "2", [1, 2]])
def test_added_point_must_be_finite(invalid):
    for point in ((invalid, 1), (1, invalid)):
        with pytest.raises(DataError):
            DATA.with_point_added(*point)


@pytest.mark.parametrize("index", [3, -4, 1.0, None])
def test_invalid_index_raises_data_error(index):
    with pytest.raises(DataError, match="has 3 points"):
        DATA.without_point(index)


def test_dataset_is_immutable_and_hashable():
    duplicate = copy.deepcopy(DATA)
    assert duplicate == DATA and hash(duplicate) == hash(DATA)
    assert not duplicate.x.flags.writeable
    assert DATA.with_point_moved(0, y=0) != DATA != DATA.replace(y_unit="ft")
    with pytest.raises(AttributeError):
        DATA.x_label = "other"


def test_replace_validates_and_accumulates_dropped_count():
    replaced = DATA.replace(y=[5, None, 7])
    assert (replaced.x.tolist(), replaced.names, replaced.dropped) == ([1, 4], ("a", "c"), 2)
    with pytest.raises(TypeError, match="no field 'colour'"):
        DATA.replace(colour="red")


def test_x_origin_converts_days_to_dates():
    data = Dataset([1, 2.5], [3, 4]).replace(x_origin=dt.date(1990, 3, 1), dropped=4)
    assert [data.format_x(x) for x in data.x] == ["1990-03-02", "1990-03-03 12:00"]
    assert data.remarks[0] == "4 pairs with a missing value were left out."
    assert data.to_frame().x.tolist() == [dt.datetime(1990, 3, 2), dt.datetime(1990, 3, 3, 12)]
    assert data.with_point_added(dt.date(1990, 2, 28), 0).x[-1] == -1
    swapped = data.swapped()
    assert (swapped.x_origin, swapped.y_title) == (None, "x (days since 1990-03-01)")
    assert (swapped.x.tolist(), swapped.y.tolist()) == ([3, 4], [1, 2.5])


def test_format_x_distinguishes_close_values():
    assert DATA.format_x(21.5) == "21.5"
    assert Dataset([1.7e9, 1.7e9 + 1], [0, 0]).format_x(1.7e9 + 0.25) == "1700000000.25"


def test_to_frame_deduplicates_headings():
    frame = DATA.replace(y_label="speed").to_frame()
    assert list(frame) == ["speed", "speed_", "name", "group"]
    assert frame.iloc[0].tolist() == [1, 2, "a", "1"]


def test_line_residual_sums_match_expected():
    line = Line(intercept=0, slope=1)
    assert line.residuals(DATA).tolist() == [1, -1, -1]
    assert (line.residual_sum(DATA), line.absolute_sum(DATA), line.ss_residual(DATA)) == (-1, 3, 3)
    assert line.ss_residual(Dataset([], [])) == 0
    assert line.ss_residual(Dataset(range(20_000), range(2, 20_002))) == 80_000


def test_line_through_two_points_is_accurate_far_from_zero():
    assert Line.through((1, 5), (3, 9)) == Line(intercept=3, slope=2)
    far = Line.through((1.7e15, 0.1), (1.7e15 + 3, 0.2))
    assert far.predict(1.7e15 + 6) == pytest.approx(0.3, rel=1e-14)
    assert dataclasses.replace(Line.through((1, 5), (3, 9)), slope=0).predict(7) == 3


def test_line_rejects_non_finite_coefficients():
    with pytest.raises(DataError, match="vertical"):
        Line.through((1, 2), (1, 3))
    with pytest.raises(DataError, match="slope must be a finite number"):
        Line(intercept=0, slope=np.nan)


def test_long_columns_are_copied_and_validated_in_every_block():
    x = np.arange(200_000.0)
    x[150_000] = np.nan
    data, whole = Dataset(x, -x), Dataset(x[:150_000], x[:150_000])
    x[:] = 0
    assert (data.dropped, data.y_extent) == (1, (-199_999, 0))
    assert whole.x_extent == (0, 149_999) == (whole.x[0], whole.x[-1])
