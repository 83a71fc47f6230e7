"""The peer in the browser: residual squares as a careful user writes them with bqplot alone.

One path holds all the squares, and each step of a drag costs one message for each mark.
"""

import bqplot as bq
import ipywidgets as ipw
import numpy as np

WIDTH, HEIGHT = 630, 420  # of the plot area, on which both axes run from 0 to 10


def create_plain_plot(x, y):
    scales = {name: bq.LinearScale(min=0, max=10, allow_padding=False) for name in ("x", "y")}
    dots = bq.Scatter(x=x, y=y, scales=scales, enable_move=True, update_on_move=True)
    line = bq.Lines(x=[0.0, 10.0], y=[0.0, 0.0], scales=scales, colors=["crimson"])
    squares = bq.Lines(scales=scales, fill="inside", fill_colors=["teal"], fill_opacities=[0.2])
    equation = ipw.HTML()

    def update_marks(_=None):
        x, y = dots.x, dots.y
        deviations = x - x.mean()
        slope = deviations @ y / (deviations @ deviations)
        intercept = y.mean() - slope * x.mean()
        fitted = intercept + slope * x
        far_x, gaps = x - (y - fitted) * HEIGHT / WIDTH, np.full(len(x), np.nan)
        line.y = intercept + slope * line.x
        equation.value = f"<p class='equation'>ŷ = {intercept:.4f} + {slope:.4f}x</p>"
        with squares.hold_sync():
            squares.x = np.column_stack([x, far_x, far_x, x, x, gaps]).ravel()[:-1]
            squares.y = np.column_stack([y, y, fitted, fitted, y, gaps]).ravel()[:-1]

    # Unlike drag events, which queue up, trait changes wait until the kernel is ready for more.
    dots.observe(update_marks, ["x", "y"])
    update_marks()
    figure = bq.Figure(
        marks=[squares, line, dots],
        axes=[bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], side="left")],
        padding_y=0,
        fig_margin=dict.fromkeys(("top", "right", "bottom", "left"), 30),
        layout=ipw.Layout(width=f"{WIDTH + 60}px", height=f"{HEIGHT + 60}px"),
    )
    return ipw.VBox([figure, equation], _dom_classes=["plain"])
