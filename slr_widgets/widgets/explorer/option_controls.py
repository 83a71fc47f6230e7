"""The Data tab's controls for the options of `read_data`."""

import re
from typing import Any

from slr_widgets.data.frames import is_frame
from slr_widgets.widgets.base.controls import Select, TextInput, create_disclosure
from slr_widgets.widgets.base.markup import Node

from .data_selector import DataSelector
from .sources import FileSource
from .toolbar import find_table

_AUTOMATIC = {"auto": None}
_HEADER_LINE_COUNT = 40
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bar": "|", "colon": ":"}
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16-le",
    "Western": "cp1252",
    "Western (Mac)": "mac-roman",
    "Central European": "cp1250",
    "Baltic": "cp1257",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Chinese (GB)": "gb18030",
    "Chinese (Big5)": "big5",
}
_MORE_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}),
    "dayfirst": ("Date order", {"day first": True, "month first": False}),
    "parse_dates": ("202003 is a", {"date": True, "number": False}),
    "across": ("Variables in", {"columns": False, "rows": True}),
    "summary_rows": ("Possible totals", {"leave out": "drop", "keep": "keep"}),
}


def build_option_controls(selector: DataSelector) -> Node:
    """Return a control for each option that applies to the selected source."""
    selection, table = selector.selection, find_table(selector)
    source, options = selection.source, selection.options

    def set_option(name: str, value: Any) -> None:
        selector.submit_selection(selection.with_options(**{name: value}), hold_errors=True)

    def create_select(name: str, label: str, choices: dict[str, Any]) -> Select:
        # Choices are identified by repr, because True, a valid header=, equals line 1.
        current, choices = getattr(options, name), _AUTOMATIC | choices
        if repr(current) not in map(repr, choices.values()):
            choices[str(current)] = current
        values = {repr(value): value for value in choices.values()}
        keys = {text: repr(value) for text, value in choices.items()}
        return Select(
            label, lambda key: set_option(name, values[key]), value=repr(current), options=keys
        )

    def set_missing_codes(text: str) -> None:
        codes = re.split(r";|,(?!\d)", text.replace("−", "-"))
        set_option("missing", [code for code in codes if code.strip()])

    missing = TextInput(
        "Missing codes",
        set_missing_codes,
        value="; ".join(options.missing),
        size=8,
        description="Such as -999; absent",
    )
    if not isinstance(source, FileSource) or is_frame(source.content):
        return missing
    numbers = (
        table.grid.line_numbers[:_HEADER_LINE_COUNT] if table else range(1, _HEADER_LINE_COUNT)
    )
    controls = [
        create_select("header", "Header", {"none": False} | {f"line {n}": int(n) for n in numbers})
    ]
    if table is None or table.grid.separator:
        controls.append(create_select("separator", "Separator", _SEPARATORS))
        controls.append(create_select("encoding", "Encoding", _ENCODINGS))
    elif table.grid.has_typed_columns:
        return missing
    more = [create_select(name, *definition) for name, definition in _MORE_OPTIONS.items()]
    return [controls, missing, create_disclosure("More", t'<div class="slr-popover">{more}</div>')]
