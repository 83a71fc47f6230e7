"""One page of the table as it was read, with the reason for each row that is left out."""

from functools import partial
from typing import Any

import numpy as np

from slr_widgets.errors import DataError
from slr_widgets.io import Table
from slr_widgets.io.body import RowStatus
from slr_widgets.io.cells import format_cell
from slr_widgets.io.columns import Column
from slr_widgets.widgets.base.controls import Button, Checkbox, TextInput, create_row
from slr_widgets.widgets.base.markup import Node, build_attributes

from .data_selector import DataSelector
from .plot_edits import ADDED_ROW
from .toolbar import find_table

ROWS_PER_PAGE = 8
_MAX_COLUMN_COUNT = 24
_REASONS = {
    RowStatus.HEADER: "header",
    RowStatus.BLANK: "blank",
    RowStatus.MISSING_VALUE: "missing value",
    RowStatus.UNITS: "units",
    RowStatus.TEXT: "title or note",
    RowStatus.REPEATED_HEADER: "repeated header",
    RowStatus.OTHER_TABLE: "another table",
    RowStatus.SUMMARY: "total or summary",
    RowStatus.EXCLUDED: "excluded",
}


class DataTable:
    """Renders one page at a time, so its cost does not depend on the row count.

    Points added in a plot follow the grid's rows, and are numbered on from them.
    """

    def __init__(self, selector: DataSelector) -> None:
        self._selector = selector
        self._page = 0
        self._shows_only_omitted = False
        self._followed: tuple[Any, int | None] = None, None  # the source and the selected point

    def build_node(self) -> Node:
        selector, table = self._selector, find_table(self._selector)
        if table is None:
            return t'<p class="slr-hint">No table was found. Try another separator or sheet.</p>'
        statuses = table.statuses if selector.pending else selector.loaded.statuses
        is_omitted = statuses > RowStatus.HEADER
        added_count = 0
        if not selector.pending:
            is_omitted[[*selector.plot_edits.removed_rows]] = True
            added_count = len(selector.plot_edits.added)
        self._follow_selection(table)
        rows: Any = range(table.grid.has_typed_columns, len(statuses) + added_count)
        if self._shows_only_omitted:
            rows = np.flatnonzero(is_omitted)
        page_count = max(1, -(-len(rows) // ROWS_PER_PAGE))
        self._page = min(self._page, page_count - 1)
        columns = self._get_columns(table)
        body = [
            self._build_row(table, columns, int(row), RowStatus(statuses[row]))
            if row < len(statuses)
            else self._build_added_row(columns, row - len(statuses))
            for row in rows[self._page * ROWS_PER_PAGE :][:ROWS_PER_PAGE]
        ]
        axes = {selector.selection.x: " (x)", selector.selection.y: " (y)"}
        headings = [t'<th scope="col">{it.name}{axes.get(it.name)}</th>' for it in columns]
        return [
            t'<div class="slr-data-table" tabindex="0" role="group" aria-label="Table"><table>'
            t'<thead><tr><th scope="col">Line</th><th scope="col">Use</th>{headings}</tr>'
            t"</thead><tbody>{body}</tbody></table></div>",
            self._build_pager(table, page_count, int(np.count_nonzero(is_omitted))),
        ]

    def _get_columns(self, table: Table) -> list[Column]:
        """Return x and y, then the other columns in their order."""
        selection = self._selector.selection
        order = {selection.x: 0, selection.y: 1}
        if len(table.visible_columns) <= 4:  # these fit without scrolling
            return table.visible_columns
        return sorted(table.visible_columns, key=lambda it: order.get(it.name, 2))[
            :_MAX_COLUMN_COUNT
        ]

    def _get_selected_row(self, table: Table) -> int | None:
        selector, index = self._selector, self._selector.model.selected
        if index is None or selector.pending:
            return None
        edits = selector.plot_edits
        if edits.point_rows[index] == ADDED_ROW:
            return len(table.grid) + index - (len(edits.point_rows) - len(edits.added))
        return int(edits.point_rows[index])

    def _follow_selection(self, table: Table) -> None:
        """Turn to the page of a newly selected point, or to the first page of a new source."""
        source, row = self._selector.selection.source, self._get_selected_row(table)
        if source != self._followed[0]:
            self._page, self._shows_only_omitted = 0, False
        if row is not None and (source, row) != self._followed:
            self._show_row(table, row)
        self._followed = source, row

    def _show_row(self, table: Table, row: int) -> None:
        index = row - table.grid.has_typed_columns  # a frame's headings are not one of its rows
        self._page, self._shows_only_omitted = max(0, index) // ROWS_PER_PAGE, False

    def _build_row(self, table: Table, columns: list[Column], row: int, status: RowStatus) -> Node:
        selector, line_number = self._selector, int(table.grid.line_numbers[row])
        edits = None if selector.pending else selector.plot_edits
        reason = (
            "removed in the plot" if edits and row in edits.removed_rows else _REASONS.get(status)
        )
        cells = dict(enumerate(map(format_cell, table.grid.get_row(row))))
        is_fixed = status in (RowStatus.HEADER, RowStatus.BLANK) or row < table.header.data_start
        if not reason and any(cells[it] for it in range(len(table.columns), len(cells))):
            reason = "too many cells"
        is_used = status == RowStatus.DATA and not (edits and row in edits.removed_rows)
        checkbox = Checkbox(
            f"Use line {line_number}",
            partial(selector.set_row_included, row),
            value=is_used,
            disabled=status == RowStatus.MISSING_VALUE,
        )
        moved, corrections = (
            edits.moved.get(row, {}) if edits else {},
            selector.selection.corrections,
        )
        nodes = []
        for column in columns:
            key = row, column.position
            text = corrections.get(key, cells.get(column.position, ""))
            if column.name in moved:
                text = self._format_coordinate(column.name, moved[column.name])
            action = partial(selector.correct_cell, *key)
            name = f"{column.name}, line {line_number}"
            box = TextInput(name, action, value=text, size=1, css_class="slr-unlabelled")
            is_edited = key in corrections or column.name in moved
            attributes = build_attributes(class_="slr-edited" if is_edited else None)
            nodes.append(t"<td{attributes}>{text if is_fixed else box}</td>")
        label: Node = line_number
        if is_used and edits is not None:
            label = Button(str(line_number), partial(self._select_row, row), key=f"select {row}")
        is_selected = row == self._followed[1]
        attributes = build_attributes(
            data_key=row, class_=None if is_used else "slr-omitted", aria_current=is_selected
        )
        use = t"<td>{None if is_fixed else checkbox}<span>{reason}</span></td>"
        return t'<tr{attributes}><th scope="row">{label}</th>{use}{nodes}</tr>'

    def _build_added_row(self, columns: list[Column], added_index: int) -> Node:
        model, added = self._selector.model, self._selector.plot_edits.added
        index = model.data.n - len(added) + added_index
        texts = {name: self._format_coordinate(name, it) for name, it in added[added_index].items()}
        cells = [t'<td class="slr-edited">{texts.get(column.name)}</td>' for column in columns]
        select = Button("new", partial(setattr, model, "selected", index), key=f"new {added_index}")
        checkbox = Checkbox(
            f"Use new point {added_index + 1}", lambda _: model.remove_point(index), value=True
        )
        attributes = build_attributes(aria_current=index == model.selected)
        return t'<tr{attributes}><th scope="row">{select}</th><td>{checkbox}</td>{cells}</tr>'

    def _format_coordinate(self, column_name: str, value: float) -> str:
        data = self._selector.model.data
        is_x = column_name == self._selector.selection.x
        return (data.format_x(value) if is_x else data.format_y(value)).replace("−", "-")

    def _select_row(self, row: int) -> None:
        self._selector.model.selected = int(np.argmax(self._selector.plot_edits.point_rows == row))

    def _build_pager(self, table: Table, page_count: int, omitted_count: int) -> Node:
        def turn_page(step: int) -> None:
            self._page += step

        def filter_rows(is_checked: bool) -> None:
            self._page, self._shows_only_omitted = 0, is_checked

        def go_to_line(text: str) -> None:
            if not (digits := text.replace(",", "").strip()).isdecimal():
                raise DataError(f"“{text}” is not a line number.")
            row = int(np.searchsorted(table.grid.line_numbers, min(int(digits), 2**31 - 1)))
            self._show_row(table, row)

        last_line = int(table.grid.line_numbers[-1])
        return create_row(
            Button("Previous", partial(turn_page, -1), disabled=self._page == 0),
            Button("Next", partial(turn_page, 1), disabled=self._page == page_count - 1),
            TextInput("Go to line", go_to_line, value="", size=5, description=f"1 to {last_line}"),
            Checkbox(
                f"Left out ({omitted_count:,})",
                filter_rows,
                value=self._shows_only_omitted,
                key="left out",
            ),
            css_class="slr-pager",
        )
