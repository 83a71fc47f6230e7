"""The `PredictionPlot` widget."""

from .widget import PredictionPlot

__all__ = ["PredictionPlot"]
