"""Files that `to_csv` wrote in version 0.1.0, kept byte for byte, give back their datasets."""

from pathlib import Path

import numpy as np
import pytest

from slr_widgets import Dataset, read_data

DIRECTORY = Path(__file__).with_name("saved_by_0_1_0")
X, Y = [1, 2.5, 4, 7], [3, -5, 6.125, 0.1]
DAYS = np.array(["1990-03-02", "1990-04-01", "1991-01-01", "1991-02-03"], "M8[D]")
TIMES = np.array(["2020-01-01T06:30", "2020-01-01T18:00", "2020-01-03", "2020-01-04"], "M8[s]")
DATASETS = {
    "plain": Dataset(X, Y, x_label="speed", x_unit="mph", y_label="distance"),
    "names_and_groups": Dataset(X, Y, names=["Ann", "Max", "Bo, Jr", "Cy"], groups=list("abab")),
    "groups_with_gap": Dataset(X, Y, groups=["a", "", "b", "a"]),
    "numeric_texts": Dataset(X, Y, names=["007", "1.50", "NA", ""], groups=["1", "2", "1", "2"]),
    "unknown_units": Dataset(
        X, Y, x_label="income", x_unit="francs", y_unit="jars", source="A book"
    ),
    "accents": Dataset(X, Y, x_label="größe", y_label="身長", names=["Zoë", "Ōta", "Ива", "é"]),
    "formulas": Dataset(X, Y, x_label="=1+1", y_label="-y", names=["@A1", "'a", " +2", "\tb"]),
    "line_breaks": Dataset(X, Y, x_label='a "b"\nc', names=["a\r\nb", "1,2\n3,4", " c ", "d;e"]),
    "same_labels": Dataset(X, Y, x_label="name", y_label="name", names=list("abcd")),
    "reversed_labels": Dataset(X, Y, x_label="y", y_label="x"),
    "year_labels": Dataset(X, Y, x_label="2019", y_label="2020"),
    "reserved_label": Dataset(X, Y, x_label="slr-widgets"),
    "dates": Dataset(DAYS, Y, x_label="date"),
    "times": Dataset(TIMES, Y, x_label="when", groups=list("aabb")),
    "dates_without_day_zero": Dataset(DAYS, Y).without_point(0),
    "dragged_date": Dataset(DAYS, Y, names=list("abcd")).with_point_moved(1, 1 / 7, 2),
    "row_named_total": Dataset([1, 2, 4, 7], [3, 5, 6, 14], names=["a", "b", "c", "Total"]),
    "last_row_is_sum": Dataset([1, 2, 4, 7], [3, 5, 6, 14]),
    "sparse_counts": Dataset([0, 1, 0, 0, 1, 0], [0, 0, 2, 1, 2, 0]),
    "month_like_numbers": Dataset([202001, 202002, 202003, 202004], Y, x_label="month"),
    "missing_code": Dataset(X, [3, 4, 5, -999]),
    "extreme_floats": Dataset([1e-300, -0.0, 1 / 3, 1e300], [2.0**60, 2.0**60 + 512, 5e-324, 0.1]),
    "two_points": Dataset([1, 2], [3, 5]),
    "one_point": Dataset([1], [3]),
    "empty": Dataset([], [], x_label="dose"),
}


@pytest.mark.parametrize("name", DATASETS)
def test_released_csv_restores_dataset(name):
    data, expected = read_data(DIRECTORY / f"{name}.csv"), DATASETS[name]
    assert data == expected.replace(source=expected.source or f"{name}.csv")
    assert (data.x.tobytes(), data.y.tobytes()) == (expected.x.tobytes(), expected.y.tobytes())
