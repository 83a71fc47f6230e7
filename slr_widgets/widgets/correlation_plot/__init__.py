"""The `CorrelationPlot` widget."""

from .widget import CorrelationPlot

__all__ = ["CorrelationPlot"]
