"""What the user has chosen about a table. It is the State's origin, so Undo restores it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from slr_widgets.io.body import RowStatus
from slr_widgets.io.options import ReadOptions
from slr_widgets.state.state import DataOrigin

from .sources import DataSource

# Options that cannot move a cell to another row or column, so that table edits stay valid.
_VALUE_OPTIONS = {"encoding", "decimal", "dayfirst", "parse_dates", "missing", "summary_rows"}


@dataclass(frozen=True)
class ColumnSelection:
    """A source, how it is read, the chosen columns and the edits made in the Data tab.

    An `x`, `y` or `groups` of None stands for the source's default, and `groups` of False for none.
    """

    source: DataSource
    options: ReadOptions = field(default_factory=ReadOptions)
    x: Any = None
    y: Any = None
    groups: Any = None
    names: Any = None
    requested: tuple[str, ...] = ()  # the headings named in Python, which locate the header
    row_statuses: Mapping[int, RowStatus] = field(default_factory=dict)  # overrides, by grid row
    corrections: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row and column

    @property
    def has_table_edits(self) -> bool:
        return bool(self.row_statuses or self.corrections)

    def with_options(self, **changes: Any) -> ColumnSelection:
        """Return the selection with other reading options."""
        options = replace(self.options, **changes)
        if "sheet" in changes:
            return ColumnSelection(self.source, ReadOptions(changes["sheet"]))
        if changes.keys() - {"header"} <= _VALUE_OPTIONS:
            selection = replace(self, options=options)
        else:
            selection = replace(self.without_table_edits(), options=options)
        if changes.keys() <= _VALUE_OPTIONS - {"encoding"}:
            return selection
        return replace(
            selection, x=None, y=None, groups=None, names=None, requested=()
        )  # new headings

    def without_table_edits(self) -> ColumnSelection:
        return replace(self, row_statuses={}, corrections={})

    def has_same_points(self, other: ColumnSelection) -> bool:
        """Return whether `other` plots the same two columns of the same rows, perhaps swapped."""
        layouts = [
            (it.source, {it.x, it.y}, it.options.sheet, it.options.separator, it.options.across)
            for it in (self, other)
        ]
        return layouts[0] == layouts[1]


@dataclass(frozen=True, eq=False)
class LoadedSelection(DataOrigin):
    """A selection with its columns resolved, and what became of each row of its table."""

    selection: ColumnSelection
    point_rows: np.ndarray  # the grid row of each point, ascending
    statuses: np.ndarray  # the RowStatus of each grid row
