"""The Explorer's menus for the source and its columns, and the question about a pending one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from slr_widgets.errors import DataError
from slr_widgets.io import AmbiguityError, Table
from slr_widgets.io.columns import Column, ColumnType
from slr_widgets.io.extraction import MAX_GROUPS
from slr_widgets.widgets.base.controls import Button, Select, create_group
from slr_widgets.widgets.base.markup import Node

from .data_selector import DataSelector
from .sources import is_group_column
from .transfer import TRANSFER_BUTTONS

_MAX_MENU_LENGTH = 500


def find_table(selector: DataSelector) -> Table | None:
    """Return the table that the controls show, or None if the pending selection has none."""
    try:
        return selector.get_table(selector.selection)
    except DataError:
        return None


def build_source_controls(selector: DataSelector) -> Node:
    """Return the Data and Sheet menus, and the Upload and Paste buttons."""
    selection, table = selector.selection, find_table(selector)
    sheets = table.sheets if table else selection.source.list_sheets()

    def choose_source(title: str) -> None:
        selector.pending = None
        selector.submit_selection(selector.find_selection(title))

    def choose_sheet(sheet: str) -> None:
        selector.submit_selection(selection.with_options(sheet=sheet), hold_errors=True)

    titles = {title: title for title in selector.get_titles()}
    sheet = table.sheet if table else selection.options.sheet
    sheet_select = Select("Sheet", choose_sheet, value=sheet, options={it: it for it in sheets})
    return [
        Select("Data", choose_source, value=selection.source.title, options=titles),
        sheet_select if len(sheets) > 1 else None,
        TRANSFER_BUTTONS,
    ]


def build_column_controls(selector: DataSelector, x_extra: Node, y_extra: Node) -> Node:
    """Return the x, y and Colour by menus. Each extra stands after the menu of its axis."""
    selection, table = selector.selection, find_table(selector)
    if table is None:
        return None
    columns = table.visible_columns[:_MAX_MENU_LENGTH]
    # An unusable column is listed too, and choosing it gives the reason.
    names = {it.name + " (not numbers)" * (not it.can_be_x): it.name for it in columns}
    menus = [
        Select(
            axis,
            partial(_choose_column, selector, axis),
            value=name,
            options=names if name in names.values() else {"": name, **names},
        )
        for axis, name in (("x", selection.x), ("y", selection.y))
    ]
    swap = partial(selector.choose_columns, x=selection.y)
    return [
        create_group(menus[0], x_extra),
        Button("Swap x and y", swap, icon="swap", disabled=selection.y is None),
        create_group(menus[1], y_extra),
        _build_group_select(selector, columns),
    ]


def _choose_column(selector: DataSelector, parameter: str, name: Any) -> None:
    selector.choose_columns(**{parameter: name})


def _build_group_select(selector: DataSelector, columns: list[Column]) -> Select | None:
    current = selector.selection.groups or False
    options: dict[str, Any] = {"nothing": False}
    oversized = set()
    for column in columns:
        distinct_count = len(set(column.sample))
        is_categorical = column.type is ColumnType.TEXT or 2 * distinct_count <= len(column.sample)
        if is_group_column(column) or column.name == current:
            options[column.name] = column.name
        elif distinct_count > MAX_GROUPS and is_categorical and column.type is not ColumnType.DATE:
            options[f"{column.name} (over {MAX_GROUPS} groups)"] = column.name
            oversized.add(column.name)

    def choose_groups(name: Any) -> None:
        if name in oversized:
            raise DataError(f"“{name}” has more than {MAX_GROUPS} groups, too many to colour.")
        selector.choose_columns(groups=name)

    select = Select("Colour by", choose_groups, value=current, options=options)
    return select if len(options) > 1 else None


def build_pending_panel(selector: DataSelector, show_table: Callable[[], object] | None) -> Node:
    """Return the pending selection's error, with a button for each way to resolve it."""
    if selector.pending is None:
        return None
    (selection, error), buttons = selector.pending, []
    title = selection.source.title
    text = f"“{title}” was not loaded. {error}"
    if isinstance(error, AmbiguityError):
        text = f"{title}: {error.question}"
        for label, value in error.choices.items():
            answer = partial(selector.answer_question, error.option, value)
            buttons.append(Button(label[0].upper() + label[1:], answer, primary=True))
    if show_table:
        buttons.append(Button("Show the table", show_table))
    buttons.append(Button("Cancel", partial(setattr, selector, "pending", None)))
    return (
        t'<div class="slr-row slr-pending" data-key="pending">'
        t'<p class="slr-message" role="alert">{text}</p>{buttons}</div>'
    )
