import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import slr_widgets as slr
from slr_widgets import datasets
from slr_widgets.datasets.sources import SOURCES


@pytest.mark.parametrize(
    ("data", "n", "slope", "intercept"),
    [
        (datasets.followers(), 14, 209000 / 109, 305000 / 109),
        (datasets.three_points(), 3, 3 / 7, 1),
        (datasets.four_points(), 4, 41 / 42, -5 / 21),
        (datasets.five_points(), 5, 4, 14),
        # The rest are from R's lm, to the seven digits that it prints.
        (datasets.cars(), 50, 3.932409, -17.57909),
        (datasets.iris(), 150, -0.2233611, 6.526223),
        (datasets.iris("petal width", "petal length"), 150, 2.22994, 1.083558),
        (datasets.anscombe(), 11, 0.5000909, 3.000091),
        (datasets.anscombe(2), 11, 0.5, 3.000909),
        (datasets.anscombe("III"), 11, 0.4997273, 3.002455),
        (datasets.anscombe(4), 11, 0.4999091, 3.001727),
        (datasets.datasaurus(), 142, -0.1035825, 53.45298),
        (datasets.galton(), 928, 0.6462906, 23.94153),
        (datasets.penguins(), 342, 49.68557, -5780.831),
        (datasets.florida(), 67, 0.004916828, 45.28986),
        (datasets.engel(), 235, 0.4851784, 147.4754),
        (datasets.co2(), 2225, 0.003676783, 310.208),
    ],
)
def test_each_dataset_matches_published_line(data, n, slope, intercept):
    fit = slr.least_squares(data)
    assert (fit.n, fit.slope, fit.intercept) == approx((n, slope, intercept), rel=5e-7)


def test_followers_matches_published_sums():
    data = datasets.followers()
    sums = data.x.sum(), data.y.sum(), data.x @ data.x, data.x @ data.y
    assert sums == (99, 229_000, 739, 1_694_000)
    assert "reconstructed" in data.source


def test_iris_matches_r_copy():
    assert slr.least_squares(datasets.iris()).r_squared == approx(0.01382265, rel=5e-7)
    assert Counter(datasets.iris().groups) == {"setosa": 50, "versicolor": 50, "virginica": 50}


def test_penguin_bill_slope_reverses_within_species():
    data = datasets.penguins(x="bill length", y="bill depth")
    assert (data.n, data.dropped) == (342, 2)
    assert slr.least_squares(data).slope == approx(-0.085, abs=5e-4)
    for species in ("Adélie", "Chinstrap", "Gentoo"):
        rows = np.array(data.groups) == species
        assert slr.least_squares(data.x[rows], data.y[rows]).slope > 0


def test_palm_beach_has_largest_residual():
    data = datasets.florida()
    assert data.names[int(slr.least_squares(data).residuals.argmax())] == "Palm Beach"


def test_engel_log_log_slope_matches_reference():
    data = datasets.engel()
    assert slr.least_squares(np.log(data.x), np.log(data.y)).slope == approx(0.855897, abs=5e-7)


def test_co2_has_date_origin_and_dropped_count():
    data = datasets.co2()
    assert (data.x_origin, data.dropped) == (np.datetime64("1958-03-29"), 59)


def test_galton_has_48_duplicate_points():
    data = datasets.galton()
    assert max(Counter(zip(data.x, data.y, strict=True)).values()) == 48


def test_anscombe_iv_eighth_point_has_leverage_one():
    assert slr.least_squares(datasets.anscombe("IV")).leverage[7] == approx(1)


@pytest.mark.parametrize("shape", ["away", "star", "circle", "bullseye", "wide_lines"])
def test_datasaurus_shapes_have_equal_means(shape):
    data = datasets.datasaurus(shape)
    assert (data.n, data.x.mean(), data.y.mean()) == approx((142, 54.265, 47.835), abs=0.005)
    assert not np.array_equal(data.x, datasets.datasaurus().x)


@pytest.mark.parametrize("spelling", ["petal width", "petal_width", "Petal.Width"])
def test_column_label_is_independent_of_requested_spelling(spelling):
    data = datasets.iris(x=spelling)
    assert (data.x_label, data.x_unit, data.x[0]) == ("petal width", "cm", 0.2)


@pytest.mark.parametrize(
    ("load", "message"),
    [
        (lambda: datasets.iris(x="stem"), "no column 'stem'.*'sepal length'.*'petal width'"),
        (lambda: datasets.penguins(y="species"), "no column 'species'.*'body mass'"),
        (lambda: datasets.anscombe(0), "'I', 'II', 'III', 'IV'"),
        (lambda: datasets.datasaurus("cat"), "no shape 'cat'.*'dino'.*'wide_lines'"),
        (lambda: datasets.table("trains"), "no data set 'trains'.*'cars'"),
        (lambda: datasets.table("cars", "I"), "has no parts"),
    ],
)
def test_unknown_name_error_lists_choices(load, message):
    with pytest.raises(slr.DataError, match=message):
        load()


@pytest.mark.parametrize("example", datasets.CATALOGUE.values(), ids=datasets.CATALOGUE)
def test_catalogue_code_loads_same_data(example):
    default, table = example.load(), example.table()
    assert np.array_equal(eval(example.code(), {"slr": slr}).y, default.y)
    assert np.array_equal(table.pair(default.x_label, default.y_label).y, default.y)
    other = eval(example.code(x=default.y_label), {"slr": slr})
    assert np.array_equal(other.x, default.y)


def test_every_dataset_is_catalogued_and_credited():
    assert {example.function.__name__ for example in datasets.CATALOGUE.values()} == set(SOURCES)
    manual = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    for name, source in SOURCES.items():
        assert any(f"`{name}(" in row and source.licence in row for row in manual.splitlines())


@pytest.mark.slow
def test_loading_does_not_import_pandas():
    script = (
        "import sys, slr_widgets as slr\n"
        "for example in slr.datasets.CATALOGUE.values(): example.load()\n"
        "assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
