"""A page of x and y values in text boxes."""

from functools import partial

from slr_widgets.canvas.interaction.keyboard import add_point
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.formatting.parsing import parse_number
from slr_widgets.widgets.base.controls import Button, TextInput, create_group, create_row
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.model_widget import ModelWidget

ROWS_PER_PAGE = 8
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class PointTable:
    """Typing moves a point, a new pair adds one, and the page follows the selected point."""

    def __init__(self, host: ModelWidget) -> None:
        self._host, self._first_index = host, 0
        self._selected_index: int | None = None
        self._new_pair = {"x": "", "y": ""}

    def update_page(self) -> None:
        """Go to the page of a newly selected point, and stay within the data."""
        selected = self._host.selected
        if selected is not None and selected != self._selected_index:
            self._first_index = selected
        self._selected_index = selected
        index = max(min(self._first_index, self._host.data.n - 1), 0)
        self._first_index = index // ROWS_PER_PAGE * ROWS_PER_PAGE

    def build_node(self) -> Node:
        data, first = self._host.data, self._first_index
        stop = min(first + ROWS_PER_PAGE, data.n)
        rows = [self._build_row(index) for index in range(first, stop)]
        new_pair = [
            TextInput(f"new {axis}", partial(self._enter_new_value, axis), value=text)
            for axis, text in self._new_pair.items()
        ]
        pager = [
            Button("Earlier rows", partial(self._change_page, -1), disabled=first == 0),
            Button("Later rows", partial(self._change_page, 1), disabled=stop == data.n),
        ]
        footer = create_row(
            t'<div class="slr-pair">{new_pair}</div>',
            create_group(pager) if data.n > ROWS_PER_PAGE else None,
        )
        return t'<div class="slr-cells" role="group" aria-label="Points">{rows}{footer}</div>'

    def _build_row(self, index: int) -> Node:
        boxes = [
            TextInput(
                f"{axis}{index + 1}".translate(_SUBSCRIPTS),
                partial(self._move_point, index, axis),
                value=_format_cell(self._host.data, index, axis),
            )
            for axis in "xy"
        ]
        css_class = "slr-pair slr-selected" if index == self._selected_index else "slr-pair"
        return t'<div class="{css_class}" data-key="{index}">{boxes}</div>'

    def _move_point(self, index: int, axis: str, text: str) -> None:
        data = self._host.data
        if text == (current_text := _format_cell(data, index, axis)):
            return
        try:
            value = {axis: _parse_cell(data, axis, text)}
        except DataError as error:
            raise DataError(
                f"Point {index + 1} keeps {axis} = {current_text}, and not “{text[:40]}”. {error}"
            ) from None
        self._host.model.edit(lambda it: it.with_point_moved(index, **value).with_selected(index))

    def _enter_new_value(self, axis: str, text: str) -> None:
        self._new_pair[axis] = text
        data = self._host.data
        pair = [_parse_cell(data, *it) for it in self._new_pair.items() if it[1].strip()]
        if len(pair) == 2:
            add_point(self._host.model, *pair)
            self._new_pair = {"x": "", "y": ""}
            self._host.refresh()
            self._host.shell.focus_control("new x")

    def _change_page(self, page_offset: int) -> None:
        self._first_index += page_offset * ROWS_PER_PAGE


def _has_text_x(data: Dataset) -> bool:
    return data.x_origin is not None or data.x_levels is not None


def _format_cell(data: Dataset, index: int, axis: str) -> str:
    if axis == "x" and _has_text_x(data):
        return data.format_x(data.x[index])
    return format_number(getattr(data, axis)[index], 17)


def _parse_cell(data: Dataset, axis: str, text: str) -> float:
    if axis == "x" and _has_text_x(data):
        return data.to_x_number(text.strip())
    # In a column of data, 12% means 12 unless all the other values are fractions.
    low, high = getattr(data, f"{axis}_extent")
    are_fractions = -1 <= low <= high <= 1 and "%" not in getattr(data, f"{axis}_title")
    unit = getattr(data, f"{axis}_unit")
    return float(parse_number(text, unit=unit, percent_is_unit=not are_fractions))
