"""`read_data` and `read_table`."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from slr_widgets.data.columns import find_column
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.frames import is_frame
from slr_widgets.errors import DataError

from .extraction import extract_dataset
from .frames import convert_frame
from .grid import Sheets
from .options import AmbiguityError, ReadOptions
from .source import load_content, open_sheets
from .table import Table


def read_data(
    source: Any,
    x: str | None = None,
    y: str | None = None,
    *,
    groups: str | None = None,
    names: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    across: bool | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    parse_dates: Any = None,
    missing: Any = (),
    summary_rows: str | None = None,
) -> Dataset:
    """Read x and y from delimited text, a workbook, an R, Stata or SPSS file, or a data frame.

    Pairs with a missing value are counted in the result's ``dropped``. Every other row that is
    left out, such as a title or a total, is named in its ``notes``.

    Parameters
    ----------
    source : path, str, bytes, file object, data frame or mapping
        A string of several lines is the data itself. URLs are not opened.
    x, y : str, optional
        Column names, in any case. Not needed if just two columns hold numbers. x may hold dates,
        or text with two levels.
    groups, names : str, optional
        The columns that colour and name the points.
    sheet : str or int, optional
        The name, or index from 0, of a sheet or of an object in an R data file. By default, the
        first that holds a table.
    encoding : str, optional
        Needed only if the text is not UTF-8, UTF-16 or Windows-1252.
    separator : str, optional
        The character between cells.
    header : int or bool, optional
        The header's line number, from 1; or whether there is a header.
    across : bool, optional
        Whether each variable is a row.
    decimal : {".", ","}, optional
        The decimal mark.
    dayfirst : bool, optional
        Whether 03/04/2020 is 3 April.
    parse_dates : bool, str or list of str, optional
        Whether, or in which columns, digits such as 202003 are dates.
    missing : str or sequence of str, optional
        More markers of a missing value, such as "absent" or -999.
    summary_rows : {"drop", "keep"}, optional
        "drop" also leaves out the last rows if they may be totals or means. "keep" keeps every row.

    Returns
    -------
    Dataset

    Raises
    ------
    DataError
        If the file cannot be read, or can be read in two ways. The message names the fix.

    Examples
    --------
    >>> read_data("hours;score\\n1,5;52\\n2;58\\n4;70")
    Dataset(3 points, score on hours)
    """
    options = ReadOptions(
        sheet, encoding, separator, header, across, decimal, dayfirst, parse_dates, missing,
        summary_rows,
    )  # fmt: skip
    table = read_table(source, options, [str(name) for name in (x, y) if name is not None])
    return extract_dataset(table, x, y, groups=groups, names=names).dataset


def read_table(source: Any, options: ReadOptions, requested: Collection[str] = ()) -> Table:
    """Read the sheet that `options` names, or else the first with two usable columns.

    `requested` holds the headings that the caller will ask for, which help to find the table.
    """
    if is_frame(source):
        return Table.from_grid(convert_frame(source), options)
    content, file_name = load_content(source)
    sheets = open_sheets(content, options)
    names = _select_sheets(sheets, options.sheet)
    all_names = tuple(filter(None, sheets.loaders))
    tables: list[Table] = []
    errors = [DataError("There is no data: the workbook is empty.")]
    for name in names:
        try:
            table = Table.from_grid(sheets.loaders[name](), options, requested)
            notes = (f"The sheet “{name}” was read, of {len(names)}.",) * (len(names) > 1)
            table = replace(table, source=file_name, sheets=all_names, sheet=name, notes=notes)
            tables.append(table)
            # Each call raises DataError if the sheet lacks the columns, and the next is tried.
            if len(names) == 1 or [*map(table.find_column, requested)] or table.get_candidates():
                return table
        except AmbiguityError:
            raise
        except DataError as error:
            errors.append(error)
    if tables:
        return max(tables, key=lambda table: sum(column.can_be_x for column in table.columns) > 1)
    raise next((error for error in errors if "is empty" not in str(error)), errors[-1])


def _select_sheets(sheets: Sheets, sheet: str | int | None) -> list[str]:
    """Return the name of `sheet`, or else every name, with those of hidden sheets last."""
    names = list(sheets.loaders)
    if sheet is None or names == [""]:
        return sorted(names, key=lambda name: name in sheets.hidden)
    is_index = isinstance(sheet, int) and 0 <= sheet < len(names)
    return [names[int(sheet) if is_index else find_column(sheet, names, noun="sheet")]]
