"""InfluencePlot without a browser, against R and against really leaving each point out."""

import numpy as np
import pandas as pd
import pytest

import slr_widgets as slr
from slr_widgets.stats.outliers import compute_cooks_contour
from support.gestures import drag_item, get_frame, get_layer, get_readout_text
from support.reference import read_reference

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

R_POINTS = read_reference("points").query("not through_origin")


@pytest.mark.parametrize("name", ["five_points", "cars", "florida", "engel"])
def test_map_and_diagnostics_match_r(name):
    plot, r = slr.InfluencePlot(getattr(slr.datasets, name)()), R_POINTS[R_POINTS.name == name]
    dots = get_layer(plot, "map/points")
    assert dots.x[r["index"]] == pytest.approx(r.leverage.to_numpy(), rel=1e-9)
    assert dots.y[r["index"]] == pytest.approx(r.studentized_residuals.to_numpy(), rel=1e-9)
    most_influential = r.loc[r.cooks_distance.idxmax()]
    plot.selected = int(most_influential["index"])
    assert f"Leverage: {most_influential.leverage:.3g} (value)" in get_readout_text(plot)
    assert f"Cook's distance: {most_influential.cooks_distance:.3g} (value)" in get_readout_text(
        plot
    )


def test_cooks_contour_passes_through_r_values():
    r = R_POINTS[R_POINTS.name == "cars"]
    leverage = compute_cooks_contour(
        r.cooks_distance.to_numpy(), r.studentized_residuals.to_numpy(), 48
    )
    assert leverage == pytest.approx(r.leverage.to_numpy(), rel=1e-9)


def test_point_is_beyond_contour_iff_distance_exceeds_it():
    plot = slr.InfluencePlot(selected=7)
    for y in range(50, 120, 3):
        plot.model.move_point(7, y=y)
        ring, contour = get_layer(plot, "map/selected"), get_layer(plot, "map/cook 1")
        upper = contour.y >= 0
        order = np.argsort(contour.y[upper])
        contour_leverage = np.interp(
            abs(ring.y[0]), contour.y[upper][order], contour.x[upper][order]
        )
        assert (ring.x[0] > contour_leverage) == (plot.fit.cooks_distance[7] > 1)


def test_reduced_fit_excludes_point_selected_by_name():
    data = slr.datasets.florida()
    plot = slr.InfluencePlot(data, selected="Palm Beach")
    kept = np.array(data.names) != "Palm Beach"
    expected = np.polyfit(data.x[kept], data.y[kept], 1)
    line = get_layer(plot, "data/without")
    assert line.y == pytest.approx(np.polyval(expected, line.x))
    assert plot.fit_without.slope == pytest.approx(expected[0])
    assert "Without Palm Beach" in get_readout_text(plot)
    with pytest.raises(slr.DataError, match="name or row label 'Atlantis'"):
        slr.InfluencePlot(data, selected="Atlantis")


def test_central_outlier_is_not_influential():
    plot = slr.InfluencePlot()
    drag_item(plot, "data/points", 4, -0.7, -22)  # to the mean of the other x
    text = get_readout_text(plot)
    assert "An outlier with little influence" in text and "influential (verdict)" not in text
    assert plot.fit.slope == pytest.approx(plot.fit_without.slope, rel=0.01)


@pytest.mark.slow
def test_high_leverage_point_is_influential_with_small_residual():
    plot = slr.InfluencePlot()
    for _ in range(12):  # each release at the edge extends the axis
        drag_item(plot, "data/points", 7, 100, 0)
    assert plot.data.x[7] > 20
    assert np.abs(plot.fit.residuals).argsort()[:4].tolist().count(7)
    assert "influential (verdict)" in get_readout_text(
        plot
    ) and "high (verdict)" in get_readout_text(plot)


def test_leverage_one_diagnostics_are_undefined_with_reason():
    plot = slr.InfluencePlot(slr.datasets.anscombe("IV"))
    assert "Not on the map" in get_readout_text(plot) and "leverage 1" in get_readout_text(plot)
    plot.selected = 7
    text = get_readout_text(plot)
    assert "Residual: 0 (value)" in text and "without Point 8 = no line" in text
    assert "Cook's distance: undefined" in text and "Studentized residual: undefined" in text
    assert "it alone sets the slope" in text
    assert plot.fit_without is None and get_layer(plot, "data/without").x.size == 0


@pytest.mark.parametrize("data", [slr.datasets.anscombe("III"), ([1, 2, 3, 4, 5], [1, 2, 9, 4, 5])])
def test_extreme_point_is_clamped_to_map_edge(data):
    plot = slr.InfluencePlot(*data if isinstance(data, tuple) else [data], selected=2)
    assert get_layer(plot, "map/selected").y.tolist() == [get_frame(plot, "map").y.high]
    assert "drawn at its edge: 1 point" in get_readout_text(
        plot
    ) and "outlier (verdict)" in get_readout_text(plot)


def test_map_click_selects_without_editing():
    plot = slr.InfluencePlot()
    drag_item(plot, "map/points", 3, 0.1, 1)
    assert plot.selected == 3 and not plot.model.can_undo
    assert get_layer(plot, "data/selected").x.tolist() == [plot.data.x[3]]


def test_show_list_limits_panels_and_readout():
    plot = slr.InfluencePlot([1, 2, 3, 10], [1, 2, 3, 0], selected=3, show=["line", "without"])
    assert repr(plot) == "InfluencePlot(n=4, slope=−0.2, selected=3, without=1)"
    assert list(plot.canvas.renderer.panels) == ["data"] and get_readout_text(plot) == ""


@pytest.mark.parametrize(
    ("x", "verdict"),
    [
        ([1, 2, 3, 10], "high"),
        ([1, 2, 30], "high"),
        ([1, 2, 3, 4], "ordinary"),
        ([1, 2, 3], "ordinary"),
    ],
)
def test_leverage_near_one_is_high_in_small_samples(x, verdict):
    plot = slr.InfluencePlot(x, [1, 2, 3, 0][-len(x) :], selected=-1, show=["leverage", "verdicts"])
    assert f"{verdict} (verdict)" in get_readout_text(plot)


@pytest.mark.parametrize("widget_class", [slr.InfluencePlot, slr.ResidualPlot])
def test_roundoff_residual_is_displayed_as_zero(widget_class):
    plot = widget_class([1, 2, 3, 4, 5], [1.2, 1.9, 3.1, 4.3, 5.0], selected=2)
    assert "e−" not in get_readout_text(plot) + repr(plot)


@pytest.mark.parametrize("widget_class", [slr.InfluencePlot, slr.ResidualPlot])
def test_selected_accepts_row_label_of_frame(widget_class):
    frame = pd.DataFrame({"a": [1, None, 2, 4, 7], "b": [2, 9, 1, 3, 8]})
    assert widget_class(frame, x="a", y="b", selected=3).selected == 2
