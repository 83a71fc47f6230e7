"""The `ErrorSurface` widget."""

from .widget import ErrorSurface

__all__ = ["ErrorSurface"]
