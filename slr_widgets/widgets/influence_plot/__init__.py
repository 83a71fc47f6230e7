"""The `InfluencePlot` widget."""

from .widget import InfluencePlot

__all__ = ["InfluencePlot"]
