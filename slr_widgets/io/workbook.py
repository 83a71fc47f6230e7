"""The cells of an .xlsx workbook, as the spreadsheet shows them."""

import io
import re
from decimal import Decimal
from functools import cache, partial
from typing import Any

from .cells import UNIT_SYMBOL, Cell, Number, Row
from .grid import RowGrid, Sheets, convert_to_cell, validate_size

# Built-in formats that ECMA-376 defines for East Asian locales, and openpyxl does not list.
_ASIAN_DATE_FORMAT_IDS = {*range(27, 37), *range(50, 59)}


def open_workbook(content: bytes) -> Sheets:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    reader.read()
    # openpyxl defaults this attribute to True, so only the XML says whether it is set.
    xml = reader.archive.read(reader.parser.workbook_part_name)
    is_uncalculated = bool(re.search(rb"""fullCalcOnLoad=["'][1t]""", xml))
    sheets = reader.wb.worksheets
    loaders = {sheet.title: partial(_read_sheet, sheet, is_uncalculated) for sheet in sheets}
    return Sheets(loaders, [sheet.title for sheet in sheets if sheet.sheet_state != "visible"])


def _read_sheet(sheet: Any, is_uncalculated: bool) -> RowGrid:
    """Use openpyxl's sheet parser directly, since `iter_rows` fills in every empty cell."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    @cache
    def get_unit(style_id: int) -> tuple[str, bool]:
        return _parse_format(ReadOnlyCell(sheet, 1, 1, None, "n", style_id).number_format)

    def parse_cell(element: Any) -> tuple[int, Cell]:
        cell = WorkSheetParser.parse_cell(parser, element)
        value, formula = cell["value"], element.find(FORMULA_TAG)
        is_absent = value is None and element.get("t") != "str"
        if formula is not None and (is_absent or (value == 0 and is_uncalculated)):
            return cell["column"], f"={formula.text or ''}"
        if type(value) not in (int, float):
            return cell["column"], convert_to_cell(value)
        unit, is_percentage = get_unit(cell["style_id"] or 0)
        number = float(Decimal(repr(value)) * 100 if is_percentage else value)
        return cell["column"], Number(number, number, unit) if unit else number

    styles = enumerate(sheet.parent._cell_styles)
    asian_dates = {index for index, style in styles if style.numFmtId in _ASIAN_DATE_FORMAT_IDS}
    rows: list[Row] = []
    line_numbers: list[int] = []
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=sheet.parent.epoch,
            date_formats={*sheet.parent._date_formats, *asian_dates},
            timedelta_formats=sheet.parent._timedelta_formats,
        )
        parser.parse_cell = parse_cell
        for line_number, cells in parser.parse():
            if filled := {column: cell for column, cell in cells if cell != ""}:
                if line_numbers and line_number > line_numbers[-1] + 1:
                    rows.append([])  # one blank row stands for a gap of any size
                    line_numbers.append(line_numbers[-1] + 1)
                validate_size(len(rows), max(filled))
                rows.append([filled.get(column, "") for column in range(1, max(filled) + 1)])
                line_numbers.append(line_number)

    grid = RowGrid(rows, line_numbers)
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else ()
    grid.fill_merged_cells([(r.min_col - 1, r.min_row, r.max_row) for r in ranges])
    hidden = {n for n, row in parser.row_dimensions.items() if row.get("hidden") in ("1", "true")}
    if lines := [n for n, row in zip(line_numbers, rows, strict=True) if row and str(n) in hidden]:
        note = (
            f"Hidden or filtered rows were read too: {len(lines):,}, from line {lines[0]}. "
            "To leave them out, copy the visible rows to a new sheet."
        )
        grid.notes = [*grid.notes, note]
    return grid


def _parse_format(number_format: str) -> tuple[str, bool]:
    """Return the unit symbol that `number_format` shows, and whether it multiplies by 100."""
    # "_%" is a space as wide as %, "*%" a fill, and quoted or escaped text is literal.
    if "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format):
        return "%", True
    # "[$€-407]" shows €, and "[$-407]" only names a locale.
    visible = re.sub(r"\[\$([^]-]*)[^]]*]|[_*].", r"\1", number_format)
    symbol = re.search(rf"(?<![^\W\d])(?:{UNIT_SYMBOL})(?![^\W\d])", visible)
    return symbol[0] if symbol else "", False
