"""What RegressionPlot and ResidualSquares report, before and after the best line is revealed."""

import slr_widgets as slr
from support.controls import get_controls
from support.gestures import get_layer, get_readout_text

X, Y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]


def test_show_omits_parts_and_their_checkboxes():
    plot = slr.RegressionPlot(X, Y, show=["line", "n"])
    assert get_readout_text(plot) == "n = 5."
    assert "Residuals" not in get_controls(plot)


def test_best_line_and_its_sse_are_hidden_until_revealed():
    squares = slr.ResidualSquares(X, Y, guess=True)
    assert repr(squares) == "ResidualSquares(n=5, your SSE=526)"
    assert "46" not in get_readout_text(squares) and not get_layer(squares, "data/line").x.size
    get_controls(squares)["Reveal best line"].click()
    assert "11.4 times as much" in get_readout_text(squares)  # 526 / 46


def test_line_through_end_points_has_smaller_absolute_residual_sum():
    guess = slr.Line(intercept=113 / 7, slope=27 / 7)
    squares = slr.ResidualSquares(X, Y, guess=guess, show=["line", "absolute_sum", "sse"])
    squares.revealed = True
    assert "12.714 (your line), 14 (best line)" in get_readout_text(squares)
