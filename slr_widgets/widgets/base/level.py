"""The confidence level, for a widget that shows intervals."""

from slr_widgets.formatting.numbers import format_percent
from slr_widgets.stats.student_t import validate_level

from .base_widget import BaseWidget
from .controls import Select
from .setting import Setting

_COMMON_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


def create_level_setting() -> Setting[float]:
    return Setting(validate_level, "The confidence level of the intervals, such as 0.95.")


def create_level_select(widget: BaseWidget) -> Select:
    """Return a menu for `widget.level`, with the common levels and the current one."""
    levels = sorted({*_COMMON_LEVELS, widget.level})
    return widget.create_select("level", "Level", {format_percent(it): it for it in levels})
