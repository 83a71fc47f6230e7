import re

import numpy as np
import pytest
from scipy import stats

import slr_widgets as slr
from support.controls import get_controls
from support.gestures import get_frame, get_layer, get_readout_text, press_key

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

POPULATION = slr.Population(intercept=3, slope=2, noise_sd=4)


def get_vertex_rows(widget, name, vertex_count=2):
    layer = get_layer(widget, name)
    return [values[~np.isnan(values)].reshape(-1, vertex_count) for values in (layer.x, layer.y)]


def test_draw_buttons_give_same_samples_as_population():
    lab = slr.SamplingLab(POPULATION, n=12, seed=4)
    assert "Add more points" not in get_readout_text(lab)
    get_controls(lab)["Draw 1"].click()
    assert lab.data == POPULATION.sample(12, seed=4)
    get_controls(lab)["Draw 10"].click()
    x, y = get_vertex_rows(lab, "data/lines")
    assert (np.diff(y) / np.diff(x)).ravel() == pytest.approx(lab.result.slopes[:10])
    assert "Only the latest" not in get_readout_text(lab)
    get_controls(lab)["Draw 1,000"].click()
    assert lab.result.slopes.tolist() == POPULATION.samples(12, 1011, seed=4).slopes.tolist()
    assert (
        len(get_vertex_rows(lab, "data/lines")[0]) + len(get_vertex_rows(lab, "data/line")[0])
        == 100
    )
    assert "Only the latest 100 lines and 50 intervals" in get_readout_text(lab)
    get_controls(lab)["Clear"].click()
    assert (len(lab.result), lab.data.n) == (0, 0)


def test_errors_end_on_true_line_and_residuals_on_fitted_line():
    lab = slr.SamplingLab(POPULATION, seed=1, draws=1)
    get_controls(lab)["Errors"].value = get_controls(lab)["Residuals"].value = True
    x, y = lab.data.x, lab.data.y
    assert get_vertex_rows(lab, "data/errors")[1] == pytest.approx(np.c_[y, 3 + 2 * x])
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    assert get_vertex_rows(lab, "data/residuals")[1] == pytest.approx(np.c_[y, fitted])
    total = f"{(y - 3 - 2 * x).sum():.3g}".replace("-", "−")
    assert f"The errors add up to {total}," in get_readout_text(lab)


def test_the_curve_is_the_normal_density_on_the_scale_of_the_bars():
    lab = slr.SamplingLab(POPULATION, seed=1, draws=1000)
    bars = (get_vertex_rows(lab, f"slopes/{name}", 5) for name in ("bars", "marked"))
    area = sum(np.ptp(x, axis=1) @ np.ptp(y, axis=1) for x, y in bars)
    sd, curve = 4 / np.sqrt(20 * np.linspace(0, 10, 20).var()), get_layer(lab, "slopes/curve")
    assert curve.y == pytest.approx(area * stats.norm.pdf(curve.x, 2, sd))


def test_intervals_are_drawn_as_missing_only_if_they_miss():
    lab = slr.SamplingLab(POPULATION, seed=1, draws=40)
    get_controls(lab)["Level"].value = 0.8
    (covers, low_rows), (misses, rows) = (
        get_vertex_rows(lab, f"intervals/{n}") for n in ("covers", "misses")
    )
    assert ((covers[:, 0] <= 2) & (covers[:, 1] >= 2)).all()
    assert len(misses) and ((misses[:, 0] > 2) | (misses[:, 1] < 2)).all()
    assert f"{len(covers)} of 40" in get_readout_text(lab)
    fit = stats.linregress(lab.data.x, lab.data.y)
    top_interval = np.r_[covers, misses][np.r_[low_rows, rows][:, 0].argmax()]
    assert top_interval == pytest.approx(stats.t.interval(0.8, 18, fit.slope, fit.stderr))


@pytest.mark.parametrize(
    ("noise", "low", "high"), [("normal", 94, 96), ("skewed", 93.5, 96.5), ("unequal", 83, 89)]
)
def test_only_unequal_noise_lowers_coverage(noise, low, high):
    lab = slr.SamplingLab(POPULATION, seed=1, draws=10_000)
    get_controls(lab)["Noise is"].value = noise
    assert low < float(re.search(r"cover = ([\d.]+)%", get_readout_text(lab))[1]) < high


@pytest.mark.parametrize(
    ("label", "value", "factor"), [("Noise SD", 2, 0.5), ("Spread of x", 0.5, 2)]
)
def test_slider_regenerates_samples_from_same_seed(label, value, factor):
    lab = slr.SamplingLab(POPULATION, draws=200)
    before, axis = lab.result.slopes, get_frame(lab).x
    get_controls(lab)[label].value = value
    assert lab.result.slopes - 2 == pytest.approx((before - 2) * factor)
    assert get_frame(lab).x == axis


def test_larger_n_narrows_histogram_on_same_axis():
    lab = slr.SamplingLab(POPULATION, seed=1, draws=1000)
    before, axis = lab.result.slopes.std(), get_frame(lab, "slopes").x
    get_controls(lab)["n"].value = 80
    assert lab.result.slopes.std() == pytest.approx(before / 2, rel=0.1)
    assert (get_frame(lab, "slopes").x, lab.data.n) == (axis, 80)


def test_attributes_accept_values_beyond_slider_range():
    lab = slr.SamplingLab(draws=3)
    lab.n, lab.noise_sd, lab.spread = 5000, 100, 0.01
    assert [get_controls(lab)[it].value for it in ("n", "Noise SD", "Spread of x")] == [
        5000,
        100,
        0.01,
    ]
    assert lab.data.x_extent == pytest.approx((4.95, 5.05))


def test_linked_widget_follows_and_undo_restores_no_sample():
    lab = slr.SamplingLab(seed=1, draws=1)
    linked = slr.RegressionPlot(lab)
    lab.draw()
    press_key(lab, "z")
    assert linked.fit.slope == pytest.approx(lab.result.slopes[1])


@pytest.mark.parametrize(
    "fields",
    [
        {"noise_sd": 0},
        {"noise_sd": 0, "slope": 0},
        {"slope": 1e170, "noise_sd": 1e170},
        {"x_range": (1.7e9, 1.7e9 + 10)},
        {"y_label": "a = <b>cost</b> in $"},
    ],
)
@pytest.mark.slow
def test_extreme_populations_render_without_errors(fields):
    lab = slr.SamplingLab(POPULATION.replace(**fields), n=3, show=list(slr.SamplingLab.PARTS))
    for draws in (1, 1, 100):
        lab.draw(draws)
        assert not lab.message and not re.search(
            r"\b(nan|inf)\b", get_readout_text(lab) + repr(lab)
        )
    assert get_readout_text(lab).count("cost") in (0, 2)
    assert lab.render_figure()


def test_show_and_controls_omit_panels_sliders_and_true_line():
    lab = slr.SamplingLab(POPULATION, show=["line", "equation"], controls=["n"], seed=1, draws=5)
    assert set(get_controls(lab)) == {"Draw 1", "Draw 10", "Draw 1,000", "Clear", "n", "n value"}
    assert list(lab.canvas.renderer.panels) == ["data"]
    assert "true" not in (get_readout_text(lab) + repr(lab)).lower()


def test_repr_is_short_and_reproducible():
    plain, again, doubled = (
        repr(slr.SamplingLab(POPULATION.replace(slope=slope), seed=1, draws=1000))
        for slope in (2, 2, 4)
    )
    assert plain == again != doubled and len(plain) <= 110


@pytest.mark.parametrize(
    "keywords",
    [{"n": 2}, {"spread": 0}, {"draws": -1}, {"level": 95}, {"controls": ["x"]}, {"show": ["x"]}],
)
def test_invalid_keyword_raises_error_naming_it(keywords):
    with pytest.raises(slr.DataError, match=rf"\b{next(iter(keywords))}\b"):
        slr.SamplingLab(**keywords)


@pytest.mark.parametrize("initial_sd", [0, 4])
def test_zero_noise_gives_a_spike_at_the_true_slope(initial_sd):
    lab = slr.SamplingLab(POPULATION.replace(noise_sd=initial_sd), draws=50)
    get_controls(lab)["Noise SD"].value = 0
    (x,), (y,) = get_vertex_rows(lab, "slopes/bars", 5)
    assert (x.min() + x.max()) / 2 == pytest.approx(2) and y.max() == 50
    assert np.ptp(x) < get_frame(lab, "slopes").x.span / 40


@pytest.mark.parametrize(
    ("label", "text", "name", "expected"),
    [
        ("Spread of x", "50%", "spread", 0.5),
        ("Spread of x", "50", "spread", 0.5),
        ("Spread of x", "0,5", "spread", 0.5),
        ("Noise SD", "1/2", "noise_sd", 0.5),
        ("n", "83", "n", 83),
    ],
)
def test_typed_slider_value_is_applied(label, text, name, expected):
    lab = slr.SamplingLab(draws=1)
    get_controls(lab)[f"{label} value"].value = text
    assert (getattr(lab, name), lab.message) == (expected, "")


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("n", "2.5"),
        ("n", "many"),
        ("Spread of x", "150%"),
        ("Noise SD", "-1"),
        ("Noise SD", "9e299"),
    ],
)
def test_invalid_typed_value_is_reported_and_changes_nothing(label, text):
    lab = slr.SamplingLab(draws=5, seed=1)
    settings, slopes = lab.get_settings(), lab.result.slopes.tolist()
    get_controls(lab)[f"{label} value"].value = text
    assert lab.message and lab.get_settings() == settings and lab.result.slopes.tolist() == slopes


def test_unseeded_samples_and_settings_survive_restart(open_notebook):
    notebook = open_notebook("lab = slr.SamplingLab(draws=2)")
    lab = notebook["lab"]
    lab.draw(30)
    lab.n, lab.noise, lab.spread, lab.level = 7, "skewed", 0.5, 0.8
    restored = notebook.reopen()["lab"]
    assert restored is not lab and restored.result.slopes.tolist() == lab.result.slopes.tolist()
    assert (restored.data, repr(restored)) == (lab.data, repr(lab))
    with pytest.raises(slr.DataError, match="seed"):
        restored.apply_settings({"_draws": {"seed": "-1", "count": 5}})


@pytest.mark.slow
def test_regeneration_is_limited_for_large_n():
    lab = slr.SamplingLab(draws=1000)
    lab.n = 100_000
    assert len(lab.result) == 200 and "Only 200 of the 1,000" in lab.message
