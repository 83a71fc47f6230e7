import io
import zipfile
from datetime import date, timedelta

import openpyxl
import pytest
import xlsxwriter

from slr_widgets import DataError, read_data
from slr_widgets.io import formats, read_table
from slr_widgets.io.options import ReadOptions

ROWS = [
    ["day", "share"],
    [date(2020, 3, 4), 0.07],
    [date(2020, 3, 9), 0.125],
    [date(2020, 4, 1), 0.5],
]


def create_workbook(style="General", **sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = style
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_dates_and_percentages_are_read_as_displayed():
    data = read_data(create_workbook("0.0%", Data=ROWS))
    assert (data.x.tolist(), data.format_x(0)) == ([0, 5, 28], "2020-03-04")
    assert (data.y.tolist(), data.y_unit) == ([7, 12.5, 50], "%")


def test_default_sheet_is_the_first_with_a_table():
    content = create_workbook(Notes=[["Version", 2]], Data=ROWS, More=[["a", "b"], [1, 2], [5, 3]])
    table = read_table(content, ReadOptions())
    assert (table.sheet, table.sheets) == ("Data", ("Sheet", "Notes", "Data", "More"))
    for choice in {"sheet": "more"}, {"sheet": 3}, {"x": "a", "y": "b"}:
        assert read_data(content, **choice).y.tolist() == [2, 3]
    with pytest.raises(DataError, match="'Notes', 'Data'"):
        read_data(content, sheet="Other")


def test_formula_without_cached_value_is_rejected():
    with pytest.raises(DataError, match="never calculated"):
        read_data(create_workbook(Data=[*ROWS, [date(2020, 5, 1), "=B2*2"]]))


def test_corrupt_and_oversized_archives_are_rejected(monkeypatch):
    with pytest.raises(DataError, match="damaged"):
        read_data(create_workbook(Data=ROWS)[:900])
    monkeypatch.setattr(formats, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(10**6 + 1))
    with pytest.raises(DataError, match="unpacks"):
        read_data(file.getvalue())


def test_merged_label_is_copied_to_each_row():
    book = openpyxl.Workbook()
    rows = [["site", "x", "y"], [None, "cm", "kg"], ["N", 1, 5], [None, 2, 3], [None, 4, 9]]
    for row in [*rows, ["S", 5, 1], [None, 7, 2], [None, 8, 6]]:
        book.active.append(row)
    for cells in ("A1:A2", "A3:A5", "A6:A7"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    data = read_data(file.getvalue(), groups="site")
    assert (data.groups, data.x_unit) == (("N", "N", "N", "S", "S", ""), "cm")


def create_formatted_sheet(rows, merge=(), hide=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merge:
        book.active.merge_cells(cells)
    for line in hide:
        book.active.row_dimensions[line].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_merged_value_is_copied_only_to_rows_with_data():
    rows = [["dose", "y"], [1, 5], [None, 3], [4, 9], [None, None], [6, 2]]
    data = read_data(create_formatted_sheet(rows, merge=["A2:A3", "A4:A5", "B4:B5"]))
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == ([1, 1, 4, 6], [5, 3, 9, 2], 0)
    assert "merged" in data.notes[0]


def test_hidden_rows_get_a_note():
    data = read_data(create_formatted_sheet(ROWS, hide=[3, 4, 9]))
    assert data.n == 3
    assert "filtered rows were read too: 2, from line 3" in data.notes[0]
    assert read_data(create_formatted_sheet(ROWS, hide=[9])).notes == ()


@pytest.mark.parametrize(
    ("style", "unit"),
    [
        ('"$"#,##0.00', "$"),
        ("#,##0.00\\ [$€-407]", "€"),
        ('0.0"%"', "%"),
        ("[$-409]0.00", ""),
        ("_(#,##0_)_%", ""),
        ("#,##0.00\\ _€", ""),
        ('0" kroner"', ""),
    ],
)
def test_number_format_symbol_is_the_unit(style, unit):
    data = read_data(create_workbook(style, Data=ROWS))
    assert (data.y.tolist(), data.y_unit) == ([0.07, 0.125, 0.5], unit)


def write_with_xlsxwriter(write_cells):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 4, 5])
        sheet.write_column("B1", ["y", 3, 0, 8, 9])
        write_cells(book, sheet)
    return file.getvalue()


def test_placeholder_zero_of_uncalculated_formula_is_rejected():
    with pytest.raises(DataError, match=r"=A3\*2.*never calculated"):
        read_data(write_with_xlsxwriter(lambda _, sheet: sheet.write_formula("B3", "=A3*2")))
    content = write_with_xlsxwriter(lambda _, sheet: sheet.write_formula("B3", "=A3*2", None, 4))
    assert read_data(content).y.tolist() == [3, 4, 8, 9]


@pytest.mark.parametrize("address", ["Z1048576", "XFD1", "XFD1048576"])
@pytest.mark.slow
def test_formatted_empty_cell_does_not_extend_the_grid(address):
    content = write_with_xlsxwriter(
        lambda book, sheet: sheet.write_blank(address, None, book.add_format({"bold": True}))
    )
    assert read_table(content, ReadOptions()).grid.widths.tolist() == [2] * 5
    assert read_data(content).y.tolist() == [3, 0, 8, 9]


@pytest.mark.parametrize("format_id", [14, 27, 31, 36, 50, 58])
def test_builtin_date_format_is_read_as_date(format_id):
    def write_dates(book, sheet):
        style = book.add_format({"num_format": format_id})
        sheet.write_column("A2", [43894, 43895, 43899, 43922], style)

    data = read_data(write_with_xlsxwriter(write_dates))
    assert (data.format_x(0), data.x.tolist()) == ("2020-03-04", [0, 1, 5, 28])


def test_durations_are_days_and_booleans_are_ones_and_zeros():
    rows = [[True, timedelta(hours=36)], [False, timedelta(hours=6)], [True, timedelta(hours=3)]]
    data = read_data(create_workbook("[h]:mm:ss", Data=[["fed", "wait"], *rows]))
    assert (data.x.tolist(), data.y.tolist(), data.y_unit) == (
        [1, 0, 1],
        [1.5, 0.25, 0.125],
        "days",
    )
    assert read_data(create_workbook(Data=[["fed", "wait"], *rows]), "wait", "fed").y.sum() == 2


def test_block_of_results_directly_under_the_table_is_excluded():
    rows = [["who", "y", "x", "fitted"], ["A", 5, 1, 4.9], ["B", 7, 2, 7.2], ["C", 12, 4, 11.9]]
    rows += [
        [None, None, "SSE", 0.06],
        [None, "estimate", "error"],
        ["b", 2.4, 0.1],
        ["a", 2.5, 0.3],
    ]
    data = read_data(create_workbook(Data=rows), "x", "y")
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == ([1, 2, 4], [5, 7, 12], 0)
