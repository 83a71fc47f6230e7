"""R, Stata, SPSS, .xls and .ods files, each written by a program other than its reader."""

import gzip
import subprocess
import sys

import pandas as pd
import pyreadstat
import pytest
import xlwt

from slr_widgets import DataError, read_data

pytestmark = pytest.mark.slow

FRAME = pd.DataFrame({"dose": [0.5, 2, 3.25, 4], "growth": [12.5, None, 21.5, 30]})
EXPECTED = ([0.5, 3.25, 4], [12.5, 21.5, 30], 1)
R_SCRIPT = """
trial <- data.frame(dose = c(0.5, 2, 3.25, 4), growth = c(12.5, NA, 21.5, 30))
saveRDS(trial, "gzip.rds")
saveRDS(trial, "plain.rds", compress = FALSE)
saveRDS(as.matrix(trial), "matrix.rds")
saveRDS(as.list(trial), "list.rds")
saveRDS(structure(trial, class = c("tbl_df", "tbl", "data.frame")), "tibble.rds")
save(trial, file = "bzip2.rda", compress = "bzip2")
save(trial, file = "xz.RData", compress = "xz", version = 2)
save(trial, file = "ascii.rda", ascii = TRUE)
dose <- trial$dose; growth <- trial$growth; title <- "Trial"
save(dose, growth, title, file = "vectors.RData")
saveRDS(ts(c(3, 5, 4), 2020, frequency = 4), "ts.rds")
saveRDS(ts(trial, 1990), "mts.rds")
save(title, file = "no_table.RData")
typed <- data.frame(
  day = as.Date(c("2020-03-04", "2020-03-09", NA, "2020-04-01")),
  time = as.POSIXct("2020-03-04 06:00", tz = "UTC") + 43200 * 0:3,
  arm = factor(c("placebo", "drug", "drug", NA), c("placebo", "drug")),
  fed = c(TRUE, NA, FALSE, TRUE), count = c(3L, 5L, 9L, NA), row.names = c("a", "b", "c", "é")
)
save(title, trial, typed, file = "workspace.RData")
"""


def get_values(data):
    return data.x.tolist(), data.y.tolist(), data.dropped


@pytest.fixture(scope="module")
def r_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("r")
    (directory / "write.R").write_text(R_SCRIPT, encoding="utf-8")
    subprocess.run(["Rscript", "--encoding=UTF-8", "write.R"], cwd=directory, check=True)
    return directory


@pytest.mark.parametrize(
    "name",
    [
        "gzip.rds",
        "plain.rds",
        "matrix.rds",
        "list.rds",
        "tibble.rds",
        "bzip2.rda",
        "xz.RData",
        "ascii.rda",
        "vectors.RData",
        "workspace.RData",
    ],
)
def test_r_data_file_gives_its_table(r_directory, name):
    data = read_data((r_directory / name).read_bytes())
    assert (get_values(data), data.y_label) == (EXPECTED, "growth")


def test_r_column_classes_are_converted(r_directory):
    path = r_directory / "workspace.RData"
    data = read_data(path, "day", "count", groups="arm", names="index")
    assert (get_values(data), data.format_x(0)) == (([0, 5], [3, 5], 2), "2020-03-04")
    assert (data.groups, data.names) == (("placebo", "drug"), ("a", "b"))
    assert read_data(path, "time", "count", sheet="typed").x.tolist() == [0, 0.5, 1]
    assert read_data(path, "arm", "count").x_levels == ("placebo", "drug")
    assert get_values(read_data(path, "fed", "count")) == ([1, 0], [3, 9], 2)
    assert read_data(r_directory / "ts.rds").x.tolist() == [2020, 2020.25, 2020.5]
    assert read_data(r_directory / "mts.rds", "time", "growth").x.tolist() == [1990, 1992, 1993]
    with pytest.raises(DataError, match="no data frame"):
        read_data(r_directory / "no_table.RData")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_file_gives_its_table_and_value_labels(tmp_path, version):
    frame = FRAME.assign(arm=pd.Categorical(["drug", "drug", "placebo", "drug"]))
    frame.to_stata(tmp_path / "trial.dta", write_index=False, version=version)
    data = read_data(tmp_path / "trial.dta", "dose", "growth", groups="arm")
    assert (get_values(data), data.groups) == (EXPECTED, ("drug", "placebo", "drug"))


def test_spss_user_missing_code_is_missing(tmp_path):
    path = tmp_path / "trial.sav"
    pyreadstat.write_sav(FRAME.fillna(-9), path, missing_ranges={"growth": [-9]})
    assert get_values(read_data(path)) == EXPECTED


def test_ods_workbook_gives_its_table(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "trial.ods", engine="odf") as writer:
        pd.DataFrame({"About": ["A trial"]}).to_excel(writer, sheet_name="Notes", index=False)
        FRAME.to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
    data = read_data(path)
    assert get_values(data) == EXPECTED
    assert "12% is read as 0.12" in " ".join(data.notes)


def test_xls_workbook_gives_its_table_and_merged_cells(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, values in enumerate([FRAME.columns, *FRAME.astype(object).fillna("").to_numpy()], 1):
        for column, value in enumerate(values, 2):
            sheet.write(row, column, value)
    sheet.write(1, 1, "site")
    sheet.write_merge(2, 5, 1, 1, "North")
    book.save(path := tmp_path / "trial.xls")
    data = read_data(path, groups="site")
    assert (get_values(data), data.groups) == (EXPECTED, ("North",) * 3)


@pytest.mark.parametrize(
    ("platform", "remedy"), [("linux", "pip install rdata"), ("emscripten", "browser.*Save.*CSV")]
)
def test_missing_library_error_names_the_remedy(r_directory, monkeypatch, platform, remedy):
    monkeypatch.setitem(sys.modules, "rdata", None)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(DataError, match=remedy):
        read_data(r_directory / "gzip.rds")


def test_truncated_or_other_compressed_file_is_rejected(r_directory):
    with pytest.raises(DataError, match="damaged"):
        read_data((r_directory / "plain.rds").read_bytes()[:90])
    with pytest.raises(DataError, match="Unpack it"):
        read_data(gzip.compress(b"x,y\n1,2\n3,5\n"))


def test_text_workbooks_and_saving_need_no_pandas_or_threads(tmp_path):
    FRAME.to_excel(tmp_path / "trial.xlsx", index=False)
    script = """
import sys, threading
sys.modules.update(pandas=None, scipy=None)
threading.Thread.start = None
import slr_widgets as slr
slr.read_data("trial.xlsx").to_csv("trial.csv")
print(slr.read_data("trial.csv").y.sum(), slr.read_data("d,y\\n" + "25/3/2020,1\\n" * 50_000).n)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == ["64.0", "50000"]
