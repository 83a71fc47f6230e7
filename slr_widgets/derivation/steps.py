"""The steps and tables of a derivation."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import format_count

from .exact import Column
from .formulas import Equation, Quantity, Result
from .numerals import Cell, create_cell_formatter, prefers_fractions, to_decimal_numeral, to_numeral


@dataclass(frozen=True)
class Table:
    """Exact columns under their headings, with one row for each point."""

    columns: dict[str, Column]
    has_totals: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def get_total(self, heading: str) -> Quantity:
        """Return the total of column `heading` as a formula operand."""
        symbol = f"Σ({heading})" if " " in heading and heading[0] != "(" else f"Σ{heading}"
        return Quantity(symbol, self.columns[heading].total)

    def get_running_sums(self) -> list[Quantity]:
        """Return the last value of each column of running sums."""
        return [Quantity(name, each[-1]) for name, each in self.columns.items() if name[0] == "Σ"]

    def format_row(self, index: int) -> list[Cell]:
        columns = zip(self._formatters, self.columns.values(), strict=True)
        return [format_cell(column[index]) for format_cell, column in columns]

    def format_totals(self) -> list[Cell]:
        """Return a fraction for a column of fractions, and a decimal for any other."""
        return [
            Cell((to_numeral if prefers_fractions(column) else to_decimal_numeral)(column.total))
            for column in self.columns.values()
        ]

    @cached_property
    def _formatters(self) -> list[Callable[[Fraction], Cell]]:
        return [create_cell_formatter(column) for column in self.columns.values()]

    def select_rows(self, max_rows: int | None, selected: int | None = None) -> list[int | range]:
        """Return the row indices to display, including `selected`, and ranges of omitted rows.

        A truncated table always has `max_rows` lines, so a selection does not shift the layout.
        """
        n = len(self)
        if max_rows is None or n <= (lines := max(max_rows, 7)):
            return list(range(n))
        tail = lines // 3
        head = lines - tail - 1
        if selected is None or not head <= selected < n - tail:
            return [*range(head), range(head, n - tail), *range(n - tail, n)]
        head, tail = head - 1, tail - 1
        return [
            *range(head),
            range(head, selected),
            selected,
            range(selected + 1, n - tail),
            *range(n - tail, n),
        ]


@dataclass(frozen=True)
class Step:
    """One step of a derivation.

    Attributes
    ----------
    title : str
    note : str
        What to do and why, in plain text.
    table : Table or None
    lines : tuple
        The formulas. A `Result` has a `symbol`, a `formula`, its `substituted` form and a
        `value`. An `Equation` has a `left` and a `right` side.
    """

    title: str
    note: str = ""
    table: Table | None = None
    lines: tuple[Result | Equation, ...] = ()


def format_omitted_rows(rows: range) -> str:
    return f"{format_count(len(rows), 'more row')}, counted in the sums"


def get_point_name(data: Dataset, index: int) -> str:
    return (data.names and data.names[index]) or str(index + 1)
