"""The summary of a Fit, in this package's layout or in that of R, Minitab or Excel."""

from slr_widgets.data.validation import validate_choice
from slr_widgets.stats.protocols import FitLike

from . import default, excel, minitab, r
from .base import Summary
from .default import create_brief_report

__all__ = ["Summary", "create_brief_report", "create_summary"]

_LAYOUTS = {None: default, "r": r, "minitab": minitab, "excel": excel}


def create_summary(fit: FitLike, level: float, style: str | None) -> Summary:
    """Return the summary of `fit` in the layout `style`, with intervals at `level`."""
    style = validate_choice(style.lower() if isinstance(style, str) else style, "style", _LAYOUTS)
    return _LAYOUTS[style].create_summary(fit, level)
