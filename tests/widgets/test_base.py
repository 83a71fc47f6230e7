"""The base classes and their components, through the simplest widgets that use them."""

import inspect
import json

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread
from matplotlib.text import Text

import slr_widgets as slr
from slr_widgets.widgets.base.controls import Button
from slr_widgets.widgets.base.markup import RawHtml, render_html
from support.controls import get_controls, get_markup
from support.gestures import get_frame, get_layer

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def test_render_html_escapes_text_and_collects_controls():
    text, controls = '"><script>&', []
    button = Button(text, print)
    html = render_html(t'<p title="{text}">{[text, None, RawHtml("<br>"), button]}</p>', controls)
    paragraph = BeautifulSoup(html, "html.parser").p
    assert [tag.name for tag in paragraph.find_all()] == ["br", "button"]
    assert paragraph["title"] == paragraph.button.text == paragraph.button["data-control"] == text
    assert controls == [button]
    assert render_html(t"{1 / 3:.2f} {'<'!r}", []) == "0.33 &#x27;&lt;&#x27;"


def test_request_for_a_disabled_or_removed_control_is_acknowledged_and_ignored():
    plot = slr.RegressionPlot(X, Y)
    for key in ("Remove point", "No such control"):
        plot.shell.handle_request({"key": key, "value": "", "requestId": key})
        assert (plot.shell.handled_request_id, plot.message, plot.data.n) == (key, "", 5)


def test_settings_round_trip_through_json():
    source, target = slr.CorrelationPlot(X, Y), slr.CorrelationPlot(X, Y)
    for label in ("Standard units", "SD line"):
        get_controls(source)[label].value = True
    target.apply_settings(json.loads(json.dumps(source.get_settings())))
    assert target.standard_units and "sd_line" in target.show
    assert get_markup(target) == get_markup(source)


def test_signature_lists_the_shared_keywords_and_rejects_others():
    assert {"guess", "x", "x_range"} <= set(inspect.signature(slr.RegressionPlot).parameters)
    with pytest.raises(TypeError, match="x_rnage"):
        slr.RegressionPlot(X, Y, x_rnage=(0, 1))


@pytest.mark.parametrize(
    "function",
    [
        slr.RegressionPlot,
        slr.bootstrap,
        slr.permutation_test,
        slr.by_hand,
        lambda fit: slr.run_gradient_descent(fit, learning_rate=0.01),
    ],
)
def test_through_origin_fit_and_curve_are_refused_with_the_reason(function):
    with pytest.raises(slr.DataError, match=r"through_origin=True.*fit\.data"):
        function(slr.least_squares(X, Y, through_origin=True))
    curve = slr.fit_curve(X, Y, y_transform="log")
    with pytest.raises(slr.DataError, match=r"curve\.linear_fit.*curve\.data"):
        function(curve)
    function(curve.linear_fit)


def test_guess_boxes_set_one_coefficient_and_keep_the_digits_of_the_other():
    plot = slr.RegressionPlot(X, Y, guess=slr.Line(intercept=1 / 3, slope=2))
    controls = get_controls(plot)
    controls["Your intercept"].value = controls["Your intercept"].value
    controls["Your slope"].value = "−3/2"
    assert plot.model.guess == slr.Line(intercept=1 / 3, slope=-1.5)
    for text in ("steep", "", "1e999"):
        controls["Your slope"].value = text
        assert plot.message and plot.model.guess.slope == -1.5


def test_export_applies_title_size_and_dpi(tmp_path):
    plot = slr.RegressionPlot(X, Y)
    plot.save_figure(tmp_path / "plot.png", size=(6, 4), dpi=50)
    assert imread(tmp_path / "plot.png").shape[:2] == (200, 300)
    figure = plot.to_matplotlib(title="Five points", size=(7, 5))
    assert figure.get_size_inches() == pytest.approx([7, 5], abs=0.01)
    assert "Five points" in [text.get_text() for text in figure.findobj(Text)]


def test_axis_shrinks_after_an_outlier_is_removed():
    plot = slr.ResidualSquares([1, 2, 3, 4, 5], [52, 61, 6100, 70, 88])
    plot.model.remove_point(2)
    assert 30 < get_frame(plot).y.low < get_frame(plot).y.high < 110


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 99)), min_size=3, max_size=6),
    st.integers(0, 99),
)
@pytest.mark.slow
def test_variation_squares_are_never_clipped(points, edited_y):
    widget = slr.VariationSquares(*np.transpose(points))
    for y in (points[0][1], edited_y):
        widget.model.move_point(0, y=y)
        for name in ("total", "explained", "residual"):
            squares = get_layer(widget, f"{name}/squares")
            coordinates = squares.normalize_coordinates(get_frame(widget, name))
            assert not (np.abs(coordinates - 0.5) > 0.5).any()
    widget.close()
