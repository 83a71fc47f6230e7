"""A line-up as small multiples in one panel, which draws far faster than twelve figures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slr_widgets.canvas import theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    FloatArray,
    Layer,
    create_curves,
    create_rectangles,
    create_text,
)
from slr_widgets.simulation.lineup import PANEL_COUNT, Lineup
from slr_widgets.stats.normality import compute_normal_scores

_COLUMNS, _ROWS = 4, 3
_WIDTH, _HEIGHT = 2.0, 1.2
_GAP = 0.025  # this and the insets below are fractions of a cell
_LEFT, _RIGHT, _BOTTOM, _TOP = 0.08, 0.92, 0.08, 0.84
_COLUMN, _ROW = np.arange(PANEL_COUNT) % _COLUMNS, _ROWS - 1 - np.arange(PANEL_COUNT) // _COLUMNS
_HEXAGON = np.exp(2j * np.pi * np.arange(7) / 6)
_REAL_STYLE = theme.EXPLAINED_AREA.replace(width=2.5, fill=0.1)
_PICKED_STYLE = theme.GUESS


@dataclass(frozen=True)
class LineupFrame(Frame):
    """A frame with the line-up, or the reason that there is none, which a drag must not change."""

    lineup: Lineup | str = ""


def build_lineup_frame(title: str, pick: Callable[[int], object], lineup: Lineup | str) -> Frame:
    def handle_click(x: float, y: float) -> None:
        pick(1 + int(np.hypot(_COLUMN + 0.5 - x, _ROW + 0.5 - y).argmin()))

    x, y = Axis(0, _COLUMNS, has_ticks=False), Axis(0, _ROWS, has_ticks=False)
    return LineupFrame(x, y, _WIDTH, _HEIGHT, title=title, on_click=handle_click, lineup=lineup)


def build_lineup_layers(
    lineup: Lineup, view: str, picked: int | None, real: int | None
) -> list[Layer]:
    """Return the layers. `picked` and `real` count from 1, and are None before a pick."""
    numbers = [str(number) for number in range(1, PANEL_COUNT + 1)]
    label = theme.LABEL.replace(align="start")
    return [
        _create_outlines(
            "cells", list(range(1, PANEL_COUNT + 1)), theme.GUIDE.replace(opacity=0.5)
        ),
        _create_outlines("real", [real] if real else [], _REAL_STYLE, "the real residuals"),
        _create_outlines("picked", [picked] if picked else [], _PICKED_STYLE, "your pick"),
        *(
            _create_histogram_layers(lineup)
            if view == "histogram"
            else _create_scatter_layers(lineup, view)
        ),
        create_text("numbers", _COLUMN + 0.06, _ROW + 0.885, numbers, label),
    ]


def _create_outlines(name: str, panels: list[int], style: theme.Style, legend: str = "") -> Layer:
    indices = np.array(panels, dtype=np.intp) - 1
    left, bottom, side = _COLUMN[indices] + _GAP, _ROW[indices] + _GAP, 1 - 2 * _GAP
    return create_rectangles(name, left, bottom, left + side, bottom + side, style, legend=legend)


def _map_to_cells(
    x_fractions: FloatArray, y_fractions: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Map normalized coordinates, with one row for each cell, to those of the panel."""
    x = _COLUMN[:, None] + _LEFT + (_RIGHT - _LEFT) * x_fractions
    return x, _ROW[:, None] + _BOTTOM + (_TOP - _BOTTOM) * y_fractions


def _create_scatter_layers(lineup: Lineup, view: str) -> list[Layer]:
    fit, residuals = lineup.fit, lineup.residuals
    x_values, guides = fit.data.x, []
    if view == "fitted":
        x_values = fit.fitted
    if view == "quantiles":
        x_values, residuals = compute_normal_scores(np.arange(fit.n), fit.n), np.sort(residuals)
    else:
        ends = _map_to_cells(np.array([0.0, 1.0]), np.array([0.5, 0.5]))
        guides = [create_curves("zero", *ends, theme.FIT.replace(width=1))]
    y_fractions = 0.5 + residuals / np.abs(residuals).max() / 2
    x, y = _map_to_cells(Axis.from_values(x_values, pad=0).normalize_values(x_values), y_fractions)
    # One path of small hexagons: bqplot would create an element for each of 2,400 dots.
    radius = np.interp(fit.n, [15, 200], [0.011, 0.005])
    x = x.reshape(-1, 1) + radius * _COLUMNS / _WIDTH * _HEXAGON.real
    y = y.reshape(-1, 1) + radius * _ROWS / _HEIGHT * _HEXAGON.imag
    return [*guides, create_curves("dots", x, y, theme.DATA.replace(width=0.5), smooth=False)]


def _create_histogram_layers(lineup: Lineup) -> list[Layer]:
    edges = np.linspace(0, 1, 1 + int(np.clip(2 * np.sqrt(lineup.fit.n), 6, 16)))
    fractions = 0.5 + lineup.residuals / np.abs(lineup.residuals).max() / 2
    counts = np.array([np.histogram(row, edges)[0] for row in fractions])
    start, end = (
        _map_to_cells(edges[:-1], np.zeros(1)),
        _map_to_cells(edges[1:], counts / counts.max()),
    )
    return [
        create_rectangles("bars", *start, *end, theme.RESIDUAL_AREA.replace(fill=0.3), smooth=False)
    ]
