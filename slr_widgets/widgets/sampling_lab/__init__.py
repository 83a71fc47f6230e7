"""The `SamplingLab` widget."""

from .widget import SamplingLab

__all__ = ["SamplingLab"]
