"""Python and R scripts that reproduce a fit without this package."""

from .plan import CSV_NAME, MAX_INLINE_POINTS, Script
from .python import generate_python_script
from .r import generate_r_script

__all__ = [
    "CSV_NAME",
    "MAX_INLINE_POINTS",
    "Script",
    "generate_python_script",
    "generate_r_script",
]
