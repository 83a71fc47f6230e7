"""The `ByHand` widget."""

from .widget import ByHand

__all__ = ["ByHand"]
