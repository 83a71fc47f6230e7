from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import slr_widgets as slr
from support.controls import get_controls, get_markup
from support.gestures import Pointer, drag_item, get_frame, get_layer, get_readout_text

X, Y = np.array([1, 2, 4, 5, 8]), np.array([20, 19, 34, 30, 47])


def get_corners(widget, name):
    """The x and the y of each rectangle's five corners."""
    layer = get_layer(widget, name)
    return (values[~np.isnan(values)].reshape(-1, 5) for values in (layer.x, layer.y))


def get_bar_heights(widget, name):
    return np.ptp([*get_corners(widget, name)][1], axis=1)


def test_draw_buttons_give_same_shuffles_as_permutation_test():
    lab = slr.ResamplingLab(X, Y, seed=3)
    assert lab.result is None
    for label in ("Shuffle 1", "Shuffle 10", "Shuffle 1,000"):
        get_controls(lab)[label].click()
    expected = slr.permutation_test(X, Y, n_resamples=1011, seed=3)
    assert lab.result.slopes.tolist() == expected.slopes.tolist()
    assert (
        get_bar_heights(lab, "slopes/bars").sum() + get_bar_heights(lab, "slopes/marked").sum()
        == 1011
    )
    assert "Lines are drawn only for the latest 30" in get_readout_text(lab)
    get_controls(lab)["Clear"].click()
    assert lab.result is None and get_layer(lab, "slopes/bars").x.size == 0


def test_one_shuffle_shows_points_line_and_marker():
    lab = slr.ResamplingLab(X, Y, seed=1, draws=1)
    points, line = get_layer(lab, "latest/points"), get_layer(lab, "latest/line")
    assert points.x.tolist() == X.tolist()
    assert sorted(points.y) == sorted(Y) and points.y.tolist() != Y.tolist()
    slope, intercept = np.polyfit(points.x, points.y, 1)
    assert line.y == pytest.approx(intercept + slope * line.x)
    assert get_layer(lab, "slopes/latest").x == pytest.approx([slope])


def test_both_tails_are_shaded_and_match_enumeration():
    y = [20, 34, 19, 47, 30]
    observed = np.polyfit(X, y, 1)[0]
    exact = np.mean([abs(np.polyfit(X, it, 1)[0]) >= observed - 1e-9 for it in permutations(y)])
    lab = slr.ResamplingLab(X, y, seed=1, draws=20_000)
    assert lab.result.p_value == pytest.approx(exact, abs=0.012)
    assert get_bar_heights(lab, "slopes/marked").sum() / 20_000 == pytest.approx(exact, abs=0.012)
    marked, _ = get_corners(lab, "slopes/marked")
    assert marked.min() < 0 < marked.max() and abs(marked).min() == pytest.approx(observed)
    (left, right), _ = get_corners(lab, "slopes/tails")
    assert [left.max(), right.min()] == pytest.approx([-observed, observed])


def test_a_resample_shows_how_often_each_point_was_drawn():
    lab = slr.ResamplingLab(X, Y, method="bootstrap", seed=1, draws=1)
    points = get_layer(lab, "latest/points")
    counts = (np.array(points.sizes) / 9) ** 2
    assert counts.sum() == pytest.approx(5) and counts.max() > 1.5
    assert sorted([*points.x, *get_layer(lab, "latest/not drawn").x]) == X.tolist()
    assert lab.result.slopes == pytest.approx(np.polyfit(points.x, points.y, 1, w=counts**0.5)[:1])


@pytest.mark.parametrize("level", [0.95, 0.8, 0.975])
def test_percentile_and_t_intervals_match_references(level):
    cars = slr.datasets.cars()
    lab = slr.ResamplingLab(cars, method="bootstrap", seed=1, draws=1000)
    lab.level = level
    percentile = np.quantile(lab.result.slopes, [(1 - level) / 2, (1 + level) / 2])
    fit = stats.linregress(cars.x, cars.y)
    t = stats.t.interval(level, 48, fit.slope, fit.stderr)
    for name, (low, high) in (("percentile", percentile), ("t", t)):
        assert get_layer(lab, f"slopes/{name}").x[:2] == pytest.approx([low, high])
        assert f"{100 * level:g}% {name} interval = {low:.4g} to {high:.4g}" in get_readout_text(
            lab
        ).replace(":", " =")
    assert get_controls(lab)["Level"].value == level


def test_resamples_with_one_x_are_counted_and_not_drawn():
    lab = slr.ResamplingLab([1, 2, 4], [2, 1, 3], method="bootstrap", seed=1, draws=9000)
    left_out = (
        9000
        - get_bar_heights(lab, "slopes/bars").sum()
        - get_bar_heights(lab, "slopes/marked").sum()
    )
    assert left_out == pytest.approx(1000, abs=100)  # 3 of the 27 possible resamples
    assert f"every x was the same: {left_out:,.0f} resamples" in get_readout_text(lab)


def test_each_method_keeps_its_draws_until_data_changes():
    lab = slr.ResamplingLab(X, Y, draws=10)
    get_controls(lab)["Method"].value = "bootstrap"
    get_controls(lab)["Resample 1"].click()
    lab.method = "shuffle"
    Pointer(lab, "data/points", 1).send("hover")
    drag_item(lab, "data/points", 1, 0, 0)  # a click, which only selects
    assert len(lab.result) == 10
    Pointer(lab, "data/points", 1).send("move", dy=5)
    assert lab.result is None and "were cleared" in get_markup(lab)
    assert get_layer(lab, "slopes/bars").x.size == get_layer(lab, "latest/points").x.size == 0
    lab.method = "bootstrap"
    assert lab.result is None


def test_a_paused_lab_gives_no_result_for_old_data():
    lab = slr.ResamplingLab(X, Y, draws=10)
    lab.set_paused(True)
    lab.model.move_point(0, y=0)
    assert lab.result is None and len(lab.draw(1)) == 1


def test_slope_axis_is_stable_as_draws_are_added():
    lab = slr.ResamplingLab(X, Y, seed=1)
    before = get_frame(lab, "slopes").x
    lab.draw(1000)
    assert get_frame(lab, "slopes").x == before


def test_show_without_result_hides_p_value_and_tails():
    lab = slr.ResamplingLab(X, Y, seed=1, draws=500, show=["latest"])
    assert "p=" not in repr(lab) and "p from" not in get_readout_text(lab)
    assert get_layer(lab, "slopes/marked").x.size == get_layer(lab, "slopes/tails").x.size == 0


def test_long_run_shows_and_then_removes_progress_bar():
    lab, seen = slr.ResamplingLab(slr.datasets.galton()), []
    lab.shell.observe(lambda change: seen.append(change["new"]), "status")
    lab.draw(10)
    assert not any("<progress" in each for each in seen)
    lab.draw(6000)
    assert sum("<progress" in each for each in seen) >= 2
    assert "<progress" not in get_markup(lab)


def test_invalid_input_is_reported_and_keeps_draws():
    lab = slr.ResamplingLab(X, Y, draws=5)
    with pytest.raises(slr.DataError, match="number of shuffles"):
        lab.draw(-1)
    assert len(lab.result) == 5
    for keywords in (
        {"method": "jackknife"},
        {"seed": -1},
        {"level": 95},
        {"draws": 0.5},
        {"alternative": "up"},
    ):
        with pytest.raises(slr.DataError, match=next(iter(keywords))):
            slr.ResamplingLab(X, Y, **keywords)
    constant_x = slr.ResamplingLab([1, 1], [2, 3])
    get_controls(constant_x)["Shuffle 1"].click()
    assert "same x" in constant_x.message


def test_panel_margins_are_stable_as_draws_are_added():
    lab = slr.ResamplingLab(slr.datasets.cars(), seed=1)
    sizes = set()
    for count in (1, 100, 2_000):
        lab.draw(count)
        sizes.add(tuple(str(frame.margins) for frame in lab.canvas.renderer.frames.values()))
    assert len(sizes) == 1


@pytest.mark.parametrize(("alternative", "sign"), [("greater", 1), ("less", -1)])
def test_one_sided_alternative_marks_one_tail_of_the_same_shuffles(alternative, sign):
    y = [20, 34, 19, 47, 30]
    expected = stats.linregress(X, y, alternative=alternative)
    lab = slr.ResamplingLab(X, y, draws=2000)
    slopes = lab.result.slopes
    get_controls(lab)["Alternative"].value = alternative
    extreme_count = (sign * (slopes - expected.slope) >= -1e-9).sum()
    assert lab.result.p_value == (1 + extreme_count) / 2001
    assert get_bar_heights(lab, "slopes/marked").sum() == extreme_count
    (tail,), _ = get_corners(lab, "slopes/tails")
    assert (sign * tail).min() == pytest.approx(sign * expected.slope)
    assert f"p from the t test = {expected.pvalue:.3g}" in get_readout_text(lab)


def test_unseeded_draws_of_edited_data_survive_restart(open_notebook):
    notebook = open_notebook("lab = slr.ResamplingLab(draws=3)")
    lab = notebook["lab"]
    lab.model.move_point(0, y=1)
    shuffles = lab.draw(30)
    lab.method, lab.alternative = "bootstrap", "less"
    resamples = lab.draw(7)
    restored = notebook.reopen()["lab"]
    assert restored is not lab and restored.result.slopes.tolist() == resamples.slopes.tolist()
    restored.method = "shuffle"
    assert restored.result.slopes.tolist() == shuffles.slopes.tolist()
    assert restored.result.alternative == "less"


def test_edit_that_clears_initial_draws_survives_restart(open_notebook):
    notebook = open_notebook("lab = slr.ResamplingLab(draws=3, seed=1)")
    notebook["lab"].model.move_point(0, y=1)
    restored = notebook.reopen()["lab"]
    assert (restored.data.y[0], restored.result) == (1, None)


@pytest.mark.parametrize("method", ["shuffle", "bootstrap"])
@pytest.mark.slow
def test_roundoff_slope_of_a_resample_is_shown_as_zero(method):
    lab = slr.ResamplingLab([0.1, 0.2, 0.3, 0.4], [0.1, 0.7, 0.7, 0.3], method=method, seed=1)
    for _ in range(40):
        lab.draw()
        assert "e−1" not in get_readout_text(lab)
