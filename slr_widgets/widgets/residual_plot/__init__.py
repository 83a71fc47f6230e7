"""The `ResidualPlot` widget."""

from .widget import ResidualPlot

__all__ = ["ResidualPlot"]
