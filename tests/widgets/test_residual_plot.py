"""ResidualPlot without a browser. Stored numbers are from R's lm, qqnorm and qqline."""

import numpy as np
import pytest
from scipy import stats

import slr_widgets as slr
from slr_widgets.simulation.lineup import Lineup, choose_real_panel
from support.controls import get_controls, get_markup
from support.gestures import (
    Pointer,
    drag_item,
    get_frame,
    get_layer,
    get_readout_text,
    press_key,
    send_message,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CARS = slr.datasets.cars()
FIVE = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def test_all_views_share_selected_point():
    plot = slr.ResidualPlot(*FIVE)
    assert get_layer(plot, "residuals/points").x.tolist() == FIVE[0]
    get_controls(plot)["View"].value = "fitted"
    dots = get_layer(plot, "residuals/points")
    assert (dots.x.tolist(), dots.y.tolist()) == ([18, 22, 30, 34, 46], [2, -3, 4, -4, 1])
    drag_item(plot, "residuals/points", 3, 0, 0)
    assert get_layer(plot, "data/selected").y.tolist() == [30]
    for view, axis in (("x", "y"), ("quantiles", "y"), ("histogram", "x")):
        plot.view = view
        assert getattr(get_layer(plot, "residuals/selected"), axis).tolist() == [-4]
        assert get_controls(plot)["View"].value == view


def test_quantile_plot_matches_r():
    plot = slr.ResidualPlot(CARS, view="quantiles")
    scores = [0.495850347347453, 0.125661346855074, 0.176374164780861, 2.32634787404084]
    assert get_layer(plot, "residuals/points").x[[0, 16, 17, 48]] == pytest.approx(scores, rel=1e-9)
    line = get_layer(plot, "residuals/normal")
    assert line.y == pytest.approx(-0.15530291970803 + 13.8920098421825 * line.x, rel=1e-9)
    few = get_layer(slr.ResidualPlot(*FIVE, view="quantiles"), "residuals/points").x
    near, far = 0.497200570681554, 1.17976111761186
    assert few == pytest.approx([near, -near, far, -far, 0], rel=1e-9)


def test_downsampled_plot_ranks_and_counts_all_points():
    x = np.arange(5000.0)
    plot = slr.ResidualPlot(x, np.sin(x), view="quantiles")
    scores = stats.norm.ppf((stats.rankdata(plot.fit.residuals) - 0.5) / 5000)
    assert get_layer(plot, "residuals/points").x == pytest.approx(
        scores[plot.model.state.visible_indices]
    )
    plot.view = "histogram"
    assert get_layer(plot, "residuals/bars").y[1::6].sum() == 5000


def test_histogram_counts_and_normal_curve_match_scipy():
    plot = slr.ResidualPlot(CARS, view="histogram")
    residuals = CARS.y - np.polyval(np.polyfit(CARS.x, CARS.y, 1), CARS.x)
    bars, density_curve = get_layer(plot, "residuals/bars"), get_layer(plot, "residuals/normal")
    for left, right, height in zip(bars.x[::6], bars.x[2::6], bars.y[1::6], strict=True):
        assert height == np.count_nonzero((left <= residuals) & (residuals < right))
    density = stats.norm.pdf(density_curve.x, scale=residuals.std(ddof=2))
    assert density_curve.y == pytest.approx(50 * (right - left) * density)


@pytest.mark.parametrize(
    ("x_transform", "y_transform", "expected"),
    [
        (
            "log",
            "log",
            [-0.729668749971991, 1.602391206440507, 0.733144439277278, 0.42467498140992],
        ),
        (None, "sqrt", [1.277050217645928, 0.322412507408812, 0.709413061885646, 1.93950075464591]),
        ("log10", None, [-80.8223631210509, 107.086685632826, 0.560706545286996, 53.0201157729876]),
        (
            "sqrt",
            "log",
            [0.00855083230852611, 0.913995206171576, 0.715441880803259, 0.301297145533],
        ),
    ],
)
def test_transformed_fit_matches_r_and_leaves_model_unchanged(x_transform, y_transform, expected):
    plot = slr.ResidualPlot(CARS, x_transform=x_transform, y_transform=y_transform)
    fit, drawn = plot.transformed_fit, get_layer(plot, "residuals/points").y[48]
    assert [fit.intercept, fit.slope, fit.r_squared, drawn] == pytest.approx(expected, rel=1e-9)
    assert plot.data is CARS and plot.fit.data is CARS and not plot.model.can_undo


def test_original_units_draws_back_transformed_curve():
    plot = slr.ResidualPlot([1, 2, 3, 4], [3, 12, 27, 48], original_units=True)
    get_controls(plot)["Use for x"].value = get_controls(plot)["Use for y"].value = "log"
    curve = get_layer(plot, "data/line")
    assert curve.y == pytest.approx(3 * curve.x**2)
    assert get_layer(plot, "data/points").y.tolist() == [3, 12, 27, 48]
    assert "ŷ = 3·x^2" in get_readout_text(plot)
    assert repr(plot) == "ResidualPlot(n=4, ln(x), ln(y), slope=2, intercept=1.099, R²=1)"
    get_controls(plot)["Use for y"].value = None
    assert plot.y_transform is None


def test_transformed_axis_supports_drag_and_add():
    plot = slr.ResidualPlot(
        [1, 2, np.pi, 8], [20, 19, 34, 47], x_transform="log", y_transform="log"
    )
    drag_item(plot, "data/points", 2, 0, np.log(25 / 34))
    assert plot.data.x[2] == np.pi
    assert plot.data.y[2] == pytest.approx(25, abs=0.06) and len(str(plot.data.y[2])) <= 5
    axes = get_frame(plot)
    send_message(
        plot,
        "click",
        panel="data",
        position=[axes.x.normalize_values(np.log(6)), axes.y.normalize_values(np.log(40))],
    )
    assert (plot.data.x[4], plot.data.y[4]) == (6, 40)


@pytest.mark.parametrize(
    ("name", "transform"), [("log", np.log), ("log10", np.log10), ("sqrt", np.sqrt)]
)
def test_step_applies_in_original_units(name, transform):
    plot = slr.ResidualPlot(
        [1, 2, np.pi, 8], [20, 19, 34, 47], x_transform=name, y_transform=name, step=(1, 5)
    )
    drag_item(
        plot, "data/points", 2, transform(3.3) - transform(np.pi), transform(26.4) - transform(34)
    )
    assert (plot.data.x[2], plot.data.y[2]) == (np.pi, 25)
    press_key(plot, "arrowup")
    press_key(plot, "arrowright")
    assert (plot.data.x[2], plot.data.y[2]) == (4, 30)
    press_key(plot, "arrowleft", shift=True)
    assert (plot.data.x[2], plot.data.y[2]) == (1, 30)
    axes = get_frame(plot)
    position = [axes.x.normalize_values(transform(5.7)), axes.y.normalize_values(transform(41.9))]
    send_message(plot, "click", panel="data", position=position)
    assert (plot.data.x[4], plot.data.y[4]) == (6, 40)


def test_transformed_drag_preview_follows_pointer():
    plot = slr.ResidualPlot(*FIVE, y_transform="sqrt")
    response, buffers = Pointer(plot, "data/points", 2).send("move", 0.3, -0.4)
    index = [patch["layer"] for patch in response["patches"]].index("data/points")
    _, by_dx, by_dy = np.frombuffer(buffers[index], np.float32).reshape(-1, 2, 5)[:3, :, 2]
    assert [*by_dx, *by_dy] == pytest.approx([1, 0, 0, 1], abs=1e-3)


def test_sqrt_axis_drag_is_clamped_at_zero():
    plot = slr.ResidualPlot([1, 2, 3], [0.01, 4, 90], y_transform="sqrt")
    drag_item(plot, "data/points", 1, 0, -100)
    assert plot.data.y[1] == 0 and plot.transformed_fit


def test_values_outside_domain_are_marked_and_explained():
    plot = slr.ResidualPlot([1, 2, 3, 4], [-1, 0, 3, 4], y_transform="log")
    assert (
        "natural log of y: it needs values above 0, and 2 values are 0 or less"
        in get_readout_text(plot)
    )
    assert plot.transformed_fit is None and get_layer(plot, "data/invalid").x.tolist() == [1, 2]
    plot.y_transform = "sqrt"
    assert "it needs values of 0 or more, and 1 value is negative" in get_readout_text(plot)
    drag_item(plot, "data/points", 0, 0, 2)
    assert "Cannot" not in get_readout_text(plot)
    assert get_layer(plot, "data/points").y == pytest.approx(np.sqrt([1, 0, 3, 4]))


def test_linked_drag_outside_domain_reports_error():
    plot = slr.ResidualPlot(*FIVE, y_transform="log")
    other = slr.RegressionPlot(plot.model, y_range=(-20, 50))
    pointer = Pointer(other, "data/points", 0, linked=[plot])
    pointer.send("move", 0, -30)
    assert "Cannot take the natural log of y" in get_readout_text(plot)
    pointer.send("release", 0, -30)
    assert get_layer(plot, "data/invalid").y.tolist() == [-10]
    plot.model.undo()
    assert get_layer(plot, "data/points").y == pytest.approx(np.log(FIVE[1]))


def test_transformed_dates_become_numbers():
    days = np.datetime64("2020-01-01") + np.array([0, 1, 4, 9], "m8[D]")
    plot = slr.ResidualPlot(days, [1, 3, 5, 7], x_transform="sqrt")
    fit = plot.transformed_fit
    assert (fit.slope, fit.data.x_origin, get_frame(plot).x.date_origin) == (2, None, None)
    assert get_frame(plot).x.title == "√(days since 2020-01-01)"
    plot.x_transform, plot.y_transform = None, "log"
    assert get_frame(plot, "residuals").x.date_origin == days[0]


def test_fixed_range_is_transformed():
    plot = slr.ResidualPlot(*FIVE, y_transform="log10", y_range=(1, 1000))
    assert (get_frame(plot).y.low, get_frame(plot).y.high) == (0, 3)


@pytest.mark.parametrize("keywords", [{"view": "qq"}, {"y_transform": "ln"}, {"seed": -1}])
def test_invalid_keywords_raise_data_error(keywords):
    with pytest.raises(slr.DataError, match=f"{next(iter(keywords))} must be"):
        slr.ResidualPlot(*FIVE, **keywords)


def test_simulated_residuals_satisfy_least_squares_constraints():
    fit = slr.least_squares(CARS)
    rows = Lineup.from_fit(fit, seed=1).residuals
    assert rows.sum(axis=1) == pytest.approx(0, abs=1e-9)
    assert rows @ CARS.x == pytest.approx(0, abs=1e-8)
    assert (rows**2).sum(axis=1) == pytest.approx(11353.5210510949)
    assert [i for i, row in enumerate(rows) if (row == fit.residuals).all()] == [
        choose_real_panel(1, 0)
    ]
    assert len(np.unique(rows[:, 0])) == 12


@pytest.mark.slow
def test_lineup_is_unbiased_under_null_hypothesis():
    rng, x, ranks = np.random.default_rng(0), np.arange(12.0), []
    for attempt in range(360):
        rows = Lineup.from_fit(slr.least_squares(x, x + rng.normal(size=12)), 5, attempt).residuals
        ranks.append(stats.rankdata(np.abs(rows).max(axis=1))[choose_real_panel(5, attempt)] - 1)
    real_panels = [choose_real_panel(5, attempt) for attempt in range(360)]
    for outcomes in (ranks, real_panels):
        assert stats.chisquare(np.bincount(np.array(outcomes, int), minlength=12)).pvalue > 0.01


def test_lineup_hides_real_panel_until_pick():
    plot = slr.ResidualPlot(slr.datasets.anscombe("II"), lineup=True, seed=3)
    assert plot.real_panel is None and "real=" not in repr(plot)
    assert get_layer(plot, "lineup/real").x.size == 0
    dots = get_layer(plot, "lineup/dots").y
    heights = np.append(dots, 0).reshape(12, 11, 8)[:, :, 0]
    parabola = [np.polyfit(plot.data.x, row, 2, full=True)[1][0] for row in heights]
    real = int(np.argmin(parabola))
    send_message(
        plot, "click", panel="lineup", position=[(real % 4 + 0.5) / 4, (2.5 - real // 4) / 3]
    )
    assert plot.picked == plot.real_panel == real + 1 and plot.data.n == 11
    assert f"Yes, panel {real + 1} is the real one" in get_readout_text(plot)
    plot.pick(1 + (real + 1) % 12)
    assert plot.picked == real + 1

    same = slr.ResidualPlot(plot.model, lineup=True, seed=3)
    assert np.array_equal(get_layer(same, "lineup/dots").y, dots, equal_nan=True)
    numbers = get_controls(same)["Panel"]
    numbers.value = 1 + (real + 1) % 12
    assert f"but the real one is panel {real + 1}" in get_readout_text(same)
    get_controls(same)["New line-up"].click()
    assert same.picked is numbers.value is None
    assert not np.array_equal(get_layer(same, "lineup/dots").y, dots, equal_nan=True)


def test_lineup_rejects_few_points_and_samples_many():
    few = slr.ResidualPlot([1, 2, 3], [1, 3, 2], lineup=True)
    assert "four or more points" in get_readout_text(few)
    with pytest.raises(slr.DataError, match="four or more points"):
        few.pick(1)
    many = slr.ResidualPlot(slr.datasets.co2(), lineup=True, seed=1)
    assert "the same sample of 200 points" in get_readout_text(
        many
    ) and "1,000" not in get_readout_text(many)


def test_lineup_hides_hint():
    plot = slr.ResidualPlot(CARS, lineup=True)
    assert "suits the data" not in get_markup(plot)
    plot.lineup = False
    assert "suits the data" in get_markup(plot)


@pytest.mark.parametrize("step", [None, 1])
def test_reciprocal_axis_drag_stays_finite_and_snaps(step):
    plot = slr.ResidualPlot([1, 2, 3, 4], [1, 2, 5, 100], y_transform="reciprocal", step=step)
    drag_item(plot, "data/points", 2, 0, 1 / 4 - 1 / 5)
    assert plot.data.y[2] == pytest.approx(4, abs=0.05)
    drag_item(plot, "data/points", 2, 0, -10)
    assert 20 < plot.data.y[2] < 1000 and plot.transformed_fit and not plot.message


def test_square_of_negative_x_is_drawn_in_original_units():
    plot = slr.ResidualPlot([-2, -1, 1, 3], [9, 3, 3, 19], x_transform="square")
    curve = get_layer(plot, "data/line")
    assert curve.y == pytest.approx(1 + 2 * curve.x**2) and curve.x.min() < -2
    assert get_layer(plot, "residuals/points").x.tolist() == [4, 1, 1, 9]
