from io import BytesIO

import numpy as np
import pytest
from matplotlib.image import imread

import slr_widgets as slr
from support.controls import ControlHandle

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def test_toolbar_operates_the_owning_plot_and_follows_it():
    first = slr.RegressionPlot(X, Y)
    second = slr.RegressionPlot(first.model)
    pair = slr.SideBySide(first, second)
    ControlHandle(pair.shell, "1:Residuals").value = True
    assert ["residuals" in plot.show for plot in pair.plots] == [False, True]
    first.show = ["means"]
    assert ControlHandle(pair.shell, "0:Point of means").value
    pair.model.move_point(0, y=0)
    ControlHandle(pair.shell, "Undo").click()
    assert second.data.y.tolist() == Y


def test_error_in_a_plot_control_is_shown_in_the_shared_status():
    first = slr.RegressionPlot(X, Y)
    pair = slr.SideBySide(first, slr.ResidualSquares(first.model, guess=True))
    ControlHandle(pair.shell, "1:Your slope").value = "steep"
    assert 'role="alert"' in pair.shell.status
    assert "slope=4" not in repr(pair)


def test_static_image_contains_both_plots():
    first = slr.RegressionPlot(X, Y, show=["line"])
    pair = slr.SideBySide(first, slr.ResidualSquares(first.model, show=["squares"]))
    pixels = imread(BytesIO(pair._repr_mimebundle_()["image/png"]))[40:]
    red, green, blue = np.moveaxis(pixels[..., :3], 2, 0)
    line_columns = np.nonzero((blue - red > 0.4).any(axis=0))[0]
    square_columns = np.nonzero((red - green > 0.15).any(axis=0))[0]
    assert np.median(line_columns) < pixels.shape[1] / 2 < np.median(square_columns)


@pytest.mark.parametrize(
    ("create_plots", "expected_message"),
    [
        (lambda plot: [plot], "2 to 4 plots, not 1"),
        (lambda plot: [plot, plot.model], "not a RegressionModel"),
        (lambda plot: [plot, slr.ResidualSquares()], r"ResidualSquares\(first_plot.model\)"),
    ],
)
def test_invalid_arguments_raise_with_the_cause(create_plots, expected_message):
    with pytest.raises(slr.DataError, match=expected_message):
        slr.SideBySide(*create_plots(slr.RegressionPlot()))
