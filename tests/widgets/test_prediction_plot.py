"""PredictionPlot without a browser. Expected intervals are R's."""

import datetime

import numpy as np
import pytest

import slr_widgets as slr
from support.controls import get_controls
from support.gestures import drag_item, get_frame, get_layer, get_readout_text, press_key
from support.reference import read_reference

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

R_FITS = read_reference("fits").query("not through_origin")
R_CURVES = read_reference("curves").query("name == 'cars'")
FIVE = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


@pytest.mark.parametrize("r", list(R_FITS.itertuples()), ids=list(R_FITS.name))
def test_prediction_and_intervals_match_r(r):
    loader, *which = r.name.split()
    plot = slr.PredictionPlot(getattr(slr.datasets, loader)(*which), at=r.at, level=0.9)
    assert plot.prediction == pytest.approx(r.prediction, rel=1e-9)
    assert get_layer(plot, "data/predicted").y == pytest.approx([r.prediction], rel=1e-9)
    expected = [r.mean_low_90, r.mean_high_90]
    assert get_layer(plot, "data/confidence interval").y == pytest.approx(expected, rel=1e-9)
    plot.level = 0.99
    expected = [r.new_low_99, r.new_high_99]
    assert get_layer(plot, "data/prediction interval").y == pytest.approx(expected, rel=1e-9)


def test_bands_match_textbook_formula():
    plot = slr.PredictionPlot(*FIVE)
    for name, own_scatter in (("confidence", 0), ("prediction", 1)):
        band = get_layer(plot, f"data/{name} band")
        margin = 3.18244630528 * np.sqrt(46 / 3 * (own_scatter + 1 / 5 + (band.x - 4) ** 2 / 30))
        assert np.abs(band.y - (14 + 4 * band.x)) == pytest.approx(margin)


def test_intervals_are_described_in_data_units():
    plot = slr.PredictionPlot(slr.datasets.cars(), at=21)
    text = get_readout_text(plot)
    assert "At speed = 21 mph: 65 ft" in text
    assert (
        "mean stopping distance of all cases with speed = 21 mph is between 58.6 and 71.41 ft"
        in text
    )
    assert "one new case with speed = 21 mph will be between 33.42 and 96.58 ft" in text
    assert "extrapolation" not in text
    plot.at = 25.5
    assert "This is extrapolation: the data covers only 4 to 25 mph" in get_readout_text(plot)
    assert get_layer(plot, "data/extrapolation").x[[0, 6]].tolist() == [4, 25]


def test_coverage_counts_points_in_each_band():
    plot = slr.PredictionPlot(slr.datasets.cars())
    get_controls(plot)["Count points inside"].value = True
    assert "confidence band = 17 of 50 (34%)" in get_readout_text(plot)
    assert "prediction band = 48 of 50 (96%)" in get_readout_text(plot)


def test_marker_drags_when_locked_and_extends_axis():
    plot = slr.PredictionPlot(*FIVE, at=6, editable=False)
    drag_item(plot, "data/marker", 0, 1.5, 30)
    assert (plot.at, plot.prediction, get_controls(plot)["Predict at"].value) == (7.5, 44, "7.5")
    for _ in range(3):
        edge = get_frame(plot).x.high
        drag_item(plot, "data/predicted", 0, 100, 0)
        assert plot.at == pytest.approx(edge, abs=0.05)
        assert get_frame(plot).x.high > edge + 0.5
    before = plot.at
    press_key(plot, "h")
    press_key(plot, "arrowleft")
    assert plot.at < before


def test_undo_preserves_marker_and_new_data_resets_it():
    plot = slr.PredictionPlot(*FIVE, at=3)
    model = plot.model
    drag_item(plot, "data/marker", 0, 1, 0)
    assert not model.can_undo
    model.move_point(0, y=0)
    plot.at = 12
    for action in (model.undo, model.redo, model.reset, model.undo):
        action()
        assert plot.at == 12
    model.data = slr.Dataset([100, 200, 300], [1, 3, 2])
    assert 100 < plot.at < 300
    model.undo()
    assert plot.at == 12


def test_default_marker_ignores_point_edits():
    plot = slr.PredictionPlot(*FIVE)
    at = plot.at
    plot.model.move_point(4, x=80)
    assert 1 < plot.at == at < 8


def test_marker_accepts_dates():
    days = np.datetime64("2020-01-01") + np.array(FIVE[0], "m8[D]") * 10
    plot = slr.PredictionPlot(days, FIVE[1], at="2020-03-01")
    assert (plot.at, plot.prediction) == (50, pytest.approx(38))
    plot.at = datetime.date(2020, 1, 21)
    assert "at=2020-01-21, ŷ=22" in repr(plot)
    get_controls(plot)["Predict at"].value = "2020-04-10"
    assert plot.prediction == pytest.approx(54)
    get_controls(plot)["Predict at"].value = "soon"
    assert "not a date" in plot.message and plot.at == 90


def test_typed_x_is_parsed_and_validated():
    plot = slr.PredictionPlot(*FIVE)
    box = get_controls(plot)["Predict at"]
    box.value = "−2,5"
    assert plot.prediction == 4
    box.value = "six"
    assert "does not read as a number" in plot.message and plot.at == -2.5
    box.value = "1e299"
    assert plot.prediction == pytest.approx(4e299) and not plot.message
    box.value = "1e300"
    assert "within ±1e+299" in plot.message and plot.at == 1e299
    plot.at = 1 / 3
    assert plot.at == 1 / 3  # the box shows it rounded, and must not write that back


def test_level_menu_and_attribute_stay_in_sync():
    plot = slr.PredictionPlot(*FIVE, level=0.85)
    menu = get_controls(plot)["Level"]
    assert menu.value == menu.options["85%"]
    menu.value = 0.5
    assert plot.level == 0.5 and "50% confident" in get_readout_text(plot)
    plot.level = 0.975
    assert menu.value == menu.options["97.5%"] == plot.level == 0.975


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"level": 95}, "level=0.95"), ({"at": [1, 2]}, "at must"), ({"at": np.nan}, "at must")],
)
def test_invalid_keywords_raise_data_error(keywords, message):
    with pytest.raises(slr.DataError, match=message):
        slr.PredictionPlot(*FIVE, **keywords)


def test_two_points_have_prediction_but_undefined_intervals():
    plot = slr.PredictionPlot([1, 2], [2, 5], at=3)
    assert plot.prediction == 8
    assert (
        "The intervals are undefined. The line passes through any two points"
        in get_readout_text(plot)
    )


def test_hidden_band_is_absent_from_readout():
    plot = slr.PredictionPlot(*FIVE, at=6, show=["line", "confidence"])
    assert repr(plot) == "PredictionPlot(n=5, at=6, ŷ=38, level=95%, mean=(30.81, 45.19))"
    assert "Prediction" not in get_readout_text(plot) and "Prediction band" not in get_controls(
        plot
    )


@pytest.mark.parametrize(
    "r", list(R_CURVES.itertuples()), ids=lambda r: f"{r.x_transform}-{r.y_transform}"
)
def test_back_transformed_intervals_match_r(r):
    transforms = {name: getattr(r, name) or None for name in ("x_transform", "y_transform")}
    plot = slr.PredictionPlot(slr.datasets.cars(), at=r.at, level=0.9, **transforms)
    assert get_layer(plot, "data/predicted").y == pytest.approx([r.prediction], rel=1e-9)
    for band, bounds in (
        ("confidence", [r.mean_low, r.mean_high]),
        ("prediction", [r.new_low, r.new_high]),
    ):
        assert get_layer(plot, f"data/{band} interval").y == pytest.approx(bounds, rel=1e-9)
    assert get_layer(plot, "data/points").y.tolist() == plot.data.y.tolist()
    assert ("do not cover its mean" in get_readout_text(plot)) == bool(r.y_transform)
    assert not plot.message


def test_power_law_is_drawn_in_original_units_and_undefined_outside_domain():
    plot = slr.PredictionPlot([1, 2, 3, 4], [3, 12, 27, 48], at=5)
    get_controls(plot)["Use for x"].value = get_controls(plot)["Use for y"].value = "log"
    curve = get_layer(plot, "data/line")
    assert curve.y == pytest.approx(3 * curve.x**2)
    assert plot.prediction == pytest.approx(75) and plot.curve_fit.equation == "ŷ = 3·x^2"
    plot.at = -1
    assert np.isnan(plot.prediction) and "where ln(x) is undefined" in get_readout_text(plot)
    plot.model.move_point(0, y=0)
    assert "Cannot take the natural log of y" in get_readout_text(plot)
    assert get_layer(plot, "data/invalid").x.tolist() == [1] and not plot.message


def test_two_level_x_predicts_group_means():
    plot = slr.PredictionPlot(["no", "no", "yes", "yes"], [1, 3, 6, 10])
    assert (plot.at, plot.prediction) == (1, 8)
    get_controls(plot)["Predict at"].value = "no"
    assert plot.prediction == 2 and "At x = no" in get_readout_text(plot)
