"""Text files as people save them: each gives the clean file's values, or a message."""

import io
import pickle
import re

import pandas as pd
import pytest

from slr_widgets import DataError, read_data
from slr_widgets.io import AmbiguityError, read_table
from slr_widgets.io.options import ReadOptions
from slr_widgets.io.source import MAX_FILE_BYTES

X, Y = [0.5, 2, 3.25, 4, 6.5], [12.5, 18, 21.5, 30, 41.25]
BODY = "0.5,12.5\n2,18\n3.25,21.5\n4,30\n6.5,41.25\n"
CLEAN = "dose,growth\n" + BODY
NAMED = "plant,dose,growth\n" + "".join(f"p{i},{row}\n" for i, row in enumerate(BODY.split()))
NUMBERED = "".join(f"{i + 1},{row}\n" for i, row in enumerate(BODY.split()))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
DIALECTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "space after comma": CLEAN.replace(",", ", "),
    "European": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "sep line": "sep=;\n" + EUROPEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty rows": "\n" + CLEAN.replace("18\n", "18\n,\n\n") + "\n,\n",
    "pandas index": ",dose,growth\n" + NUMBERED,
    "R row names": ("dose,growth\n" + NUMBERED).replace(",", " "),
    "Markdown": "|dose|growth|\n|---|---|\n"
    + "".join(f"|{r}|\n" for r in BODY.replace(",", "|").split()),
    "quoted and padded": "".join(
        '" {} "," {} "\n'.format(*row.split(",")) for row in CLEAN.split()
    ),
    "single-quoted header": "'dose'\t'growth'\n" + BODY.replace(",", "\t"),
    "tabs and spaces": "dose\tgrowth\tpot\tsite\tday\n"
    + BODY.replace(",", "   ").replace("\n", '\t"red clay"\tA\tMon\n'),
    "quoted line break": NAMED.replace("p2", '"p\n2"'),
    "quoted separator among quoted cells": re.sub(r"[^,\n]+", r'"\g<0>"', NAMED)
    .replace("p1", "p, 1 ")
    .replace("p3", 'p ""3"",'),
    "unpaired quote": NAMED.replace("p2", '"p2'),
    "results beside the table": CLEAN.replace("growth", "growth,,,")
    .replace("5\n", "5,,,\n")
    .replace("18\n", "18,,slope,4.9\n")
    .replace("30\n", "30,,intercept,8.6\n"),
    "commented header": "# dose growth\n" + BODY.replace(",", " "),
}
LAYOUTS = {
    "title": ("Trial 3 of 2021\n\n" + CLEAN, "Trial 3"),
    "title with numbers": ("Trial 3 of 2021\n" + CLEAN.replace(",", " "), "Trial"),
    "export details": ("Period,2020,2021\nRows,5\n\n" + CLEAN, "Period"),
    "Windows-1252": (("Données\n" + CLEAN).encode("cp1252"), "Données"),
    "footer": (CLEAN + "\nSource: A, B, and C\n", "Source"),
    "units": (CLEAN.replace("growth\n", "growth\nmg,cm\n"), "units"),
    "header of two rows": ("dose,Results,\n,growth,kind\n" + BODY.replace("\n", ",a\n"), "Results"),
    "repeated header": (CLEAN.replace("18\n", "18\ndose,growth\n"), "repeated"),
    "second table": (CLEAN + "\nslope,intercept\n4.9,8.6\n", "slope"),
    "across": ("dose 0.5 2 3.25 4 6.5\ngrowth 12.5 18 21.5 30 41.25\n", "across"),
    "named lists": ("dose: 0.5, 2, 3.25, 4, 6.5\ngrowth = [12.5, 18, 21.5, 30, 41.25]", "across"),
    "footer with numbers": ((CLEAN + "Collected 3 to 14 May\n").replace(",", " "), "Collected"),
    "key and value footer": (CLEAN + "Rows:,5\n", "Rows:"),
    "subheading": (CLEAN.replace("18\n", "18\nSecond week,\n"), "Second week"),
    "comment with numbers": ("# Run 4 at 20 degrees\n" + CLEAN.replace(",", "\t"), "Run 4"),
}


def get_values(data):
    return data.x.tolist(), data.y.tolist()


@pytest.mark.parametrize("columns", [(), (" Dose", "GROWTH")])
@pytest.mark.parametrize("case", DIALECTS)
def test_read_data_gives_same_values_for_each_dialect(case, columns):
    data = read_data(DIALECTS[case], *columns)
    assert (get_values(data), data.x_label, data.dropped, data.notes) == ((X, Y), "dose", 0, ())


@pytest.mark.parametrize("columns", [(), ("dose", "growth")])
@pytest.mark.parametrize("case", LAYOUTS)
def test_read_data_notes_rows_outside_the_table(case, columns):
    source, expected_text = LAYOUTS[case]
    data = read_data(source, *columns)
    assert (get_values(data), data.x_label, data.dropped) == ((X, Y), "dose", 0)
    assert expected_text in " ".join(data.notes)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,345.5"], [1234, 2345.5]),
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1.234", "2.345,5"], [1234, 2345.5]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["$1,200.50", "($30)", "-$4"], [1200.5, -30, -4]),
        (["−3", "4-", "1e−2"], [-3, -4, 0.01]),
        (["12%", "7.5 %"], [12, 7.5]),
    ],
)
def test_read_data_parses_number_formats(cells, values):
    text = "x\ty\n" + "".join(f"{7 * i}\t{cell}\n" for i, cell in enumerate(cells))
    assert read_data(text).y.tolist() == values


@pytest.mark.parametrize(
    "dates",
    [
        ("2020-03-04", "2020-03-25"),
        ("04/03/2020", "25/03/2020"),
        ("3/4/2020", "3/25/2020"),
        ("4.3.20", "25.3.20"),
        ("04-03-20", "25-03-20"),
        ("4 Mar 2020", "March 25, 2020"),
        ("Wednesday, March 4, 2020", "Wed 25 Mar 2020"),
        ("2020/03/04 5:30:00 AM GMT+5:30", "2020/03/24 4:00:00 PM GMT-8"),
        ("2020-03-04 00:00:00 UTC", "2020-03-25"),
        ("2020-03-04T01:00:00+01:00", "2020-03-25T00:00:00Z"),
    ],
)
def test_read_data_parses_date_formats(dates):
    data = read_data("day;y\n{};1\n{};5\n".format(*dates))
    assert (data.format_x(0), data.x.tolist()) == ("2020-03-04", [0, 21])


@pytest.mark.parametrize(
    ("text", "option", "expected_x"),
    [
        ('x,y\n"1,234",1\n5,2\n', "decimal", [[1234, 5], [1.234, 5]]),
        ("x\ty\n1.200\t1\n950\t2\n", "decimal", [[1.2, 950], [1200, 950]]),
        ("x,y\n03/04/2020,1\n04/04/2020,2\n", "dayfirst", [[0, 1], [0, 31]]),
        ("x,y\n1,1\nabout 2,5\n4,2\n", "missing", [[1, 4]]),
        ("2019,2020\n5,1\n7,4\n", "header", [[5, 7], [2019, 5, 7]]),
        (NAMED + "Total,7,40\n", "summary_rows", [X, [*X, 7]]),
        (CLEAN + "3.25,24.65\n", "summary_rows", [X, [*X, 3.25]]),
        (
            "t,y\n202001,1\n202002,4\n202003,2\n",
            "parse_dates",
            [[0, 31, 60], [202001, 202002, 202003]],
        ),
    ],
)
def test_ambiguity_error_choices_resolve_the_file(text, option, expected_x):
    with pytest.raises(AmbiguityError, match=f"{option}=") as error_info:
        read_data(text)
    error = pickle.loads(pickle.dumps(error_info.value))
    actual_x = [
        read_data(text, **{error.option: value}).x.tolist() for value in error.choices.values()
    ]
    assert actual_x == expected_x


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        ("Trial\nx: 1, 2, 3, 4\ny: 2, 5, 7, 8\n", "“x: 1” holds both"),
        ("x,y\n5 kg,1\n6 kg,2\n7 kg,5\n", "“x” holds text, such as “5 kg”"),
        ("x,y\n1700000000000000001,1\n1700000000000000900,4\n", "too many digits"),
        ("d,y\n21-03-01,1\n21-03-15,2\n21-04-28,4\n", "year first"),
        ("born,y\n01/02/65,1\n21/02/70,2\n", "01/02/65.*either century"),
        ("d,y\nMar-20,1\nMar-27,2\nApr-03,4\n", "Mar-20.*a year or in a day"),
        ("x,y\n1,2,5\n2,3,25\n3,7,5\n", "Line 2.*3 cells"),
        ("dose,growth\n", "two numbers"),
        (CLEAN + "7,5,44\n8,50\n", "Line 7.*3 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 9\n", "Line 3"),
        (NAMED.replace("p2", '"p2').replace("p4", 'p4"'), "quotation mark on line 4"),
        ("data\results.csv", "backslash"),
        ("C:\temp\new data.xlsx", "backslash"),
        ("x~y\n1~2\n3~5\n", "separator="),
        ("week,y\n2020-01,1\n2020-02,4\n2020-03,2\n", "week.*parse_dates="),
        (b"%PDF-1.7", "PDF"),
        ("x;y\n1,5;1\n2.5;2\n", "decimal point.*decimal comma"),
        ("x,y\n$1,1\n€2,2\n", "mixes"),
        ("x,y\n25/03/2020,1\n03/26/2020,2\n", "day first"),
        ("a,b,c\n1,2,3\n4,5,7\n2,2,2\n9,1,1\n", "'a', 'b', 'c'"),
        ("https://example.org/data.csv", "Download"),
        ("no such file.csv", "Cannot open"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), ".xls workbook without a password, or it is damaged"),
        (bytes(range(32)) * 9, "not a text file"),
    ],
)
def test_read_data_error_names_the_cause(source, expected_text):
    with pytest.raises(DataError, match=expected_text):
        read_data(source)


def test_table_without_visible_columns_is_rejected():
    with pytest.raises(DataError, match="two columns"):
        read_data("\nslr-widgets\n2\n1\n", header=2)


@pytest.mark.parametrize("between", [", ", "\n", " and "])
def test_read_data_parses_list_of_pairs(between):
    text = between.join(f"({x}, {y})" for x, y in zip(X, Y, strict=True)) + ".\n"
    assert get_values(read_data(text)) == (X, Y)


def test_read_data_converts_frame_dtypes():
    waits = pd.to_timedelta([12, 36, 6], "h")
    frame = pd.DataFrame({"fed": [True, False, True], "wait": waits}, index=[7, 5, 6])
    data = read_data(frame, "fed", "wait", groups="fed")
    assert list(data.row_labels) == [7, 5, 6]
    assert (get_values(data), data.y_unit) == (([1, 0, 1], [0.5, 1.5, 0.25]), "days")
    assert data.groups == ("True", "False", "True")


def test_read_data_counts_missing_pairs():
    data = read_data(CLEAN + "NA,3\n4,*\n.,.\n,9\n-999,1\n", missing=-999)
    assert (get_values(data), data.dropped) == ((X, Y), 5)


def test_read_data_finds_columns_by_name():
    assert get_values(read_data("land,2019,2020\nA,1,2\nB,4,3\nC,9,9\n", 2019, 2020))[1] == [
        2,
        3,
        9,
    ]
    twins = "x,y,y\n1,2,3\n4,5,7\n9,1,1\n"
    assert read_data(twins, "x", "y (column 3)").y.tolist() == [3, 7, 1]
    with pytest.raises(DataError, match=r"y \(column 2\)"):
        read_data(twins, "x", "y")
    with pytest.raises(DataError, match="'dose', 'growth'"):
        read_data(CLEAN, "dose", "height")


def test_read_data_opens_paths_and_files_within_size_limit(tmp_path):
    path = tmp_path / "trial.csv"
    path.write_bytes(CLEAN.replace("dose", "доза").encode("cp1251"))
    assert read_data(path, "доза", "growth", encoding="cp1251").source == "trial.csv"
    assert get_values(read_data(io.StringIO(BODY))) == (X, Y)
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(DataError, match="100 MB"):
        read_data(path)


@pytest.mark.parametrize(
    "form", [pd.DataFrame, dict, lambda c: pd.DataFrame(c).to_csv(index=False)]
)
def test_read_table_infers_column_types(form):
    days = pd.date_range("2020-01-01", periods=5)
    source = form({"day": days, "a": X, "b": [*Y[:4], None], "kind": list("uvuvu")})
    types = [column.type.name for column in read_table(source, ReadOptions()).columns]
    assert types == ["DATE", "NUMBER", "NUMBER", "TEXT"]
    data = read_data(source, "day", "b", groups="kind")
    assert (data.x.tolist(), data.groups, data.dropped) == ([0, 1, 2, 3], tuple("uvuv"), 1)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_read_data_detects_layout_of_large_file(separator, mark):
    x, y = [i + 0.5 for i in range(4000)], [i * i % 97 + 0.25 for i in range(4000)]
    rows = [f"p{a:.0f},{a},{b}" for a, b in zip(x, y, strict=True)]

    def read_file(middle="", end=""):
        lines = ["Title", "who,x,y", *rows[:3000], middle, *rows[3000:], end]
        return read_data("\n".join(lines).translate({44: separator, 46: mark}), "x", "y")

    for data in read_file(), read_file("who,x,y", f"Total,{sum(x)},{sum(y)}\n\nSource: us"):
        assert (get_values(data), data.dropped) == ((x, y), 0)
    assert read_file("q,NA,NA").dropped == 1
    for invalid_row in "q,1,oops", "q,1,2,3", "q,1,inf":
        with pytest.raises(DataError, match=r"ine 3003|infinite"):
            read_file(invalid_row)


@pytest.mark.parametrize("repeats", [1, 20_000])
@pytest.mark.parametrize(
    "days",
    [
        ("12.2023", "01.2024", "03.2024"),
        ("20231201", "20240101", "20240301"),
        ("202312", "202401", "202403"),
    ],
)
def test_digit_dates_are_parsed_under_date_heading(days, repeats):
    rows = "".join(f"{day};{y}\n" for day, y in zip(days, (5, 7, 3), strict=True))
    data = read_data("when;sales\n" + rows * repeats)
    assert (data.x[:3].tolist(), data.format_x(0)) == ([0, 31, 91], "2023-12-01")


@pytest.mark.parametrize("x", [[10.2015, 10.2031, 11.1999], [20240101, 20240102, 20241301]])
def test_numbers_resembling_dates_stay_numbers(x):
    assert read_data("x,y\n{},5\n{},7\n{},3".format(*x)).x.tolist() == x


def test_month_column_does_not_determine_decimal_mark():
    with pytest.raises(AmbiguityError, match="could be"):
        read_data("month;sales\n01.2024;1.200\n02.2024;1.350\n03.2024;1.100")


@pytest.mark.parametrize(("amount", "zero"), [(" ${}.00 ", " $-   "), (" {},00 € ", " -   € ")])
def test_accounting_dash_is_parsed_as_zero(amount, zero):
    data = read_data(f"x;y\n1;{amount.format(12)}\n2;{zero}\n4;{amount.format(7)}\n5;-")
    assert (data.y.tolist(), data.dropped) == ([12, 0, 7], 1)


@pytest.mark.parametrize(
    "months",
    [
        "Oct-19;Jan-20;Apr-20",
        "October-19;January-20;April-20",
        "2019 OCT;2020 JAN;2020 APR",
        "2019M10;2020M01;2020M04",
        "2019-Q4;2020Q1;Q2 2020",
    ],
)
def test_months_are_dates_in_a_column_and_headings_in_a_header(months):
    data = read_data("when;y\n{};5\n{};7\n{};3".format(*months.split(";")))
    assert (data.format_x(0), data.x.tolist()) == ("2019-10-01", [0, 92, 183])
    table = read_table(f"shop;{months}\nA;1;5;2\nB;4;3;8\nC;9;9;1\nD;2;7;7", ReadOptions())
    assert (table.header.headings[1:], len(table.columns[0].rows)) == (months.split(";"), 4)


def test_month_suffix_above_31_is_parsed_as_year():
    assert read_data("when,y\nMar-98,1\nMar-99,4\nMar-00,2").x.tolist() == [0, 365, 731]


def test_zero_padded_decimal_gets_a_note():
    assert "“01.20” was read as a number" in read_data("x;y\n12.19;1\n01.20;4\n02.20;2").notes[0]


@pytest.mark.parametrize("mark", ["Err:502", "#WERT!", "#¡DIV/0!", "#SPILL!", "#N/D", ": c", "***"])
def test_spreadsheet_errors_are_missing_values(mark):
    data = read_data(CLEAN + f"7,{mark}\n")
    assert (get_values(data), data.dropped) == ((X, Y), 1)


@pytest.mark.parametrize("code", ["-999", "-99.99", "9999"])
def test_suspected_missing_code_is_kept_with_a_note(code):
    data = read_data(CLEAN + f"7,{code}\n")
    assert data.y[-1] == float(code)
    assert f"missing={code}." in data.notes[0]
    assert read_data(CLEAN + f"7,{code}\n", missing=float(code)).notes == ()
    assert read_data(f"x,y\n1,{code}\n2,-8000\n4,8000\n").notes == ()


def test_text_rows_under_header_are_excluded():
    data = read_data("dose,growth\nHow much?,How tall?\nQID1,QID2\n" + BODY, "dose", "growth")
    assert (get_values(data), data.dropped) == ((X, Y), 0)
    assert "QID1" in data.notes[0]


def test_comma_is_detected_despite_spaces_in_cells():
    rows = "3/14/2024 9:01:02,170,7 / 10\n3/14/2024 9:03:02,,8 / 10\n3/15/2024 9:04:02,165,3 / 10"
    table = read_table("Timestamp,Height,Score\n" + rows, ReadOptions())
    assert table.header.headings == ["Timestamp", "Height", "Score"]


@pytest.mark.parametrize("code", [-99.9, "-99,9", "-99.90"])
@pytest.mark.parametrize("text", [CLEAN + "7,-99.9", EUROPEAN + "7;-99,9"])
def test_missing_code_matches_by_value(text, code):
    data = read_data(text, missing=code)
    assert (get_values(data), data.dropped) == ((X, Y), 1)


def test_serial_dates_get_a_note():
    assert "format them as dates" in read_data("Date,y\n43894,1\n43899,4\n43915,2").notes[0]
    assert read_data("Day,y\n1,1\n5,4\n9,2").notes == ()


@pytest.mark.parametrize("heading", ["week", "id", "studentID", "Student number"])
def test_digit_dates_stay_numbers_under_identifier_heading(heading):
    text = f"{heading},y\n" + "".join(f"2020{month:02},{month % 4}\n" for month in range(1, 11))
    assert read_data(text, heading, "y").x.tolist() == list(range(202001, 202011))
    assert read_data(text, heading, "y", parse_dates=heading).x[:2].tolist() == [0, 31]


def test_digit_dates_are_parsed_in_any_century():
    text = "month,y\n179912,1\n180001,4\n180003,2\n"
    assert read_data(text).x.tolist() == [0, 31, 90]
    assert read_data(text, parse_dates=False).x.tolist() == [179912, 180001, 180003]


@pytest.mark.parametrize("seasons", ["2008-09 2009-10 2010-11", "2008/09 2011/12 2014/2015"])
def test_seasons_are_read_as_their_first_year(seasons):
    data = read_data("season,goals\n{},5\n{},9\n{},4\n".format(*seasons.split()))
    assert data.x.tolist() == [int(season[:4]) for season in seasons.split()]
    assert "first year" in data.notes[0]


@pytest.mark.parametrize("first_row", ["1,absent", "absent,7", "Ann,1,absent"])
def test_first_row_with_number_and_text_raises_header_question(first_row):
    text = f"{first_row}\n" + (NAMED if "Ann" in first_row else CLEAN).partition("\n")[2]
    with pytest.raises(AmbiguityError, match="header=False"):
        read_data(text)
    for options in {"header": False, "missing": "absent"}, {"missing": "absent"}:
        data = read_data(text, **options)
        assert (get_values(data), data.dropped) == ((X, Y), 1)


@pytest.mark.parametrize(
    "preamble",
    [
        "Title,Price index\nUnit,Index\nPublished,5 March 2024\nNotes,\n",
        "# Readings\n#  mean daily level\n",
    ],
)
def test_preamble_of_headerless_table_is_not_a_header(preamble):
    data = read_data(preamble + BODY)
    assert (get_values(data), data.x_label, data.dropped) == ((X, Y), "column 1", 0)


@pytest.mark.parametrize(
    "block",
    [
        ",estimate,error\nb,4.9,0.3\na,8.6,1.1\n",
        "\nterm,estimate,error\nb,4.9,0.3\na,8.6,1.1\n",
        "\nOUTPUT\nR Square,0.98,\n\n,df,SS,MS\nRegression,1,500,500\nResidual,3,9,3\n",
    ],
)
def test_table_ends_at_block_of_another_shape(block):
    data = read_data(NAMED + block)
    assert (get_values(data), data.dropped) == ((X, Y), 0)
    assert "another table" in " ".join(data.notes)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "slope,intercept\n4.9,8.6\n",
        NAMED.replace("\n", ",a\n") + "\nb,4.9,0.3,\na,8.6,1.1,\n",
    ],
)
def test_possible_block_of_results_raises_question_whose_answer_excludes_it(text):
    with pytest.raises(AmbiguityError, match="summary_rows='drop'"):
        read_data(text)
    assert get_values(read_data(text, summary_rows="drop")) == (X, Y)


def test_row_of_words_with_a_blank_cell_does_not_end_the_table():
    text = NAMED.replace("\n", ",a\n").replace("p2,", "q,absent,sick,\np2,")
    with pytest.raises(AmbiguityError):
        read_data(text)
    assert get_values(read_data(text, missing=["absent", "sick"])) == (X, Y)


def test_missing_marker_in_group_column_is_no_group():
    data = read_data("x,y,kind\n1,2,a\n2,5,NA\n3,4,#N/A\n5,9,a\n", groups="kind")
    assert data.groups == ("a", "", "", "a")


@pytest.mark.parametrize(
    ("levels", "codes"), [(("yes", "no"), [1, 0]), (("FALSE", "TRUE"), [0, 1])]
)
def test_two_level_text_column_is_coded_as_x(levels, codes):
    data = read_data("smoker,score\n{0},52\n{1},61\nNA,3\n{0},55\n{1},70\n".format(*levels))
    assert (get_values(data), data.dropped) == ((codes * 2, [52, 61, 55, 70]), 1)
    assert data.format_x(codes[0]).lower() == levels[0].lower()


def test_unambiguous_cell_outside_the_sample_determines_decimal_mark():
    rows = [f"{index};1,{index % 900 + 100}" for index in range(3000)]
    rows[1777] = "1777;2,5"
    assert read_data("x;y\n" + "\n".join(rows)).y[:2].tolist() == [1.1, 1.101]
