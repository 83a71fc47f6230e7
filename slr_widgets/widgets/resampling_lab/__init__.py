"""The `ResamplingLab` widget."""

from .widget import ResamplingLab

__all__ = ["ResamplingLab"]
