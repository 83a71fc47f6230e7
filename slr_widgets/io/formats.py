"""Binary formats, each identified by its signature and read by a library."""

import bz2
import gzip
import io
import lzma
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .frames import convert_frame
from .grid import Grid, RowGrid, Sheets, convert_to_cell
from .workbook import open_workbook

MAX_UNPACKED_BYTES = 300_000_000
SAVE_AS_ADVICE = "Save the table as CSV or as an .xlsx workbook, and open that."

_UNSUPPORTED_FORMATS = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "a rich-text document",
    b"PAR1\x15": "a Parquet file",
}
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_PERCENTAGE_NOTE = "In this file format, a cell shown as 12% is read as 0.12. In .xlsx it is 12."
_R_SIGNATURE = rb"(RD[XA][23]\r?\n)?(X\n\0\0\0[\2\3]|A\r?\n[23]\r?\n\d{6}\r?\n)"


def open_binary_file(content: bytes) -> Sheets | None:
    """Return the sheets of a workbook or a statistics package's file, or None for other bytes."""
    for signature, description in _UNSUPPORTED_FORMATS.items():
        if content.startswith(signature):
            raise DataError(f"This is {description}, which cannot be read. {SAVE_AS_ADVICE}")
    for signature, open_file, description in (
        (rb"PK\x03\x04", _open_zipped_workbook, "an .xlsx or .ods workbook"),
        (rb"\xd0\xcf\x11\xe0", _open_with_calamine, "an .xls workbook without a password"),
        (b"|".join([_R_SIGNATURE, *_DECOMPRESSORS]), _open_r_data, "an R data file"),
        (rb"<stata_dta>|[f-s][\x01\x02]\x01", partial(_open_with_readstat, "dta"), "a Stata file"),
        (rb"\$FL[23]", partial(_open_with_readstat, "sav"), "an SPSS file"),
    ):
        if re.match(signature, content):
            guard = partial(_translate_errors, description)
            sheets = guard()(open_file)(content)
            loaders = {name: guard()(load) for name, load in sheets.loaders.items()}
            return sheets._replace(loaders=loaders)
    return None


@contextmanager
def _translate_errors(description: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and unknown R classes
            yield
    except DataError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # calamine reports some damage as a Rust panic
        raise DataError(f"This is not {description}, or it is damaged. {SAVE_AS_ADVICE}") from error


def _import_library(module_name: str, formats: str) -> Any:
    try:
        return import_module(module_name)
    except ImportError:
        package_name = module_name.replace("_", "-")
        remedy = f"Run `pip install {package_name}` and restart the kernel. Or: "
        if sys.platform == "emscripten":
            remedy = "It is not available in the browser. "
        raise DataError(
            f"Reading {formats} files needs the package {package_name}. {remedy}{SAVE_AS_ADVICE}"
        ) from None


def _validate_unpacked_size(byte_count: int) -> None:
    if byte_count > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the table that you need as CSV."
        )


def _open_zipped_workbook(content: bytes) -> Sheets:
    # zipfile never unpacks more than the size that a member declares.
    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    _validate_unpacked_size(sum(member.file_size for member in members))
    names = {member.filename for member in members}
    if names & {"content.xml", "xl/workbook.bin"}:
        return _open_with_calamine(content, has_merged_cells="content.xml" not in names)
    return open_workbook(content)


def _open_with_calamine(content: bytes, has_merged_cells: bool = True) -> Sheets:
    """Open an .xls or .ods workbook. calamine reports no number formats, nor .ods merged cells."""
    calamine = _import_library("python_calamine", ".xls and .ods")
    workbook = calamine.load_workbook(io.BytesIO(content))

    def read_sheet(name: str) -> Grid:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merged_cells)
        rows = [list(map(convert_to_cell, row)) for row in sheet.to_python()]
        top, left = sheet.start or (0, 0)
        has_fractions = any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
        notes = [_PERCENTAGE_NOTE] if has_fractions else []
        grid = RowGrid(rows, range(top + 1, top + 1 + len(rows)), notes)
        ranges = sheet.merged_cell_ranges if has_merged_cells else ()
        grid.fill_merged_cells([(c - left, a + 1, b + 1) for (a, c), (b, _) in ranges])
        return grid

    visible = calamine.SheetVisibleEnum.Visible
    hidden = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible != visible]
    return Sheets({name: partial(read_sheet, name) for name in workbook.sheet_names}, hidden)


def _open_with_readstat(extension: str, content: bytes) -> Sheets:
    pyreadstat = _import_library("pyreadstat", "Stata and SPSS")
    read_file = getattr(pyreadstat, f"read_{extension}")
    columns, metadata = read_file(io.BytesIO(content), output_format="dict")
    grid = convert_frame(columns)
    labels = metadata.variable_value_labels
    grid.value_labels = {i: labels[name] for i, name in enumerate(columns) if name in labels}
    return Sheets({"": lambda: grid})


def _open_r_data(content: bytes) -> Sheets:
    """Return each data frame, matrix or list of columns as a sheet, and loose vectors as one."""
    for signature, open_file in _DECOMPRESSORS.items():
        if re.match(signature, content):
            content = open_file(io.BytesIO(content)).read(MAX_UNPACKED_BYTES + 1)
            _validate_unpacked_size(len(content))
    if not (signature_match := re.match(_R_SIGNATURE, content)):
        raise DataError("This is a compressed file. Unpack it, and open the table inside.")
    rdata = _import_library("rdata", "R data")
    constructors = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: _convert_r_times(days, 86_400),
        "POSIXct": lambda seconds, _: _convert_r_times(seconds, 1),
        "ts": _convert_r_series,
    }
    read_file = rdata.read_rda if signature_match[1] else rdata.read_rds
    objects = read_file(io.BytesIO(content), constructor_dict=constructors, default_encoding="utf8")
    objects = objects if signature_match[1] else {"": objects}
    tables = {name: value for name, value in objects.items() if _is_r_table(value)}
    vectors = {name: v for name, v in objects.items() if getattr(v, "ndim", 0) == 1 and len(v) > 1}
    if len(vectors) > 1:
        length = max(map(len, vectors.values()))
        tables["vectors"] = {name: value for name, value in vectors.items() if len(value) == length}
    if not tables:
        raise DataError("The R data file holds no data frame. Save one with save() or saveRDS().")
    return Sheets({str(name): partial(_convert_r_table, table) for name, table in tables.items()})


def _is_r_table(value: Any) -> bool:
    return isinstance(value, dict) or getattr(value, "ndim", 0) == 2


def _convert_r_table(table: Any) -> Grid:
    if hasattr(table, "to_pandas"):  # a matrix with dimnames
        table = table.to_pandas().rename_axis(index=None)
    elif isinstance(table, np.ndarray):
        table = {f"column {number}": values for number, values in enumerate(table.T, 1)}
    return convert_frame(table)


def _convert_r_series(values: Any, attributes: Any) -> dict[str, Any]:
    """Return a time series, of one or several variables, as columns that start with its time."""
    start, _, frequency = attributes["tsp"]
    columns = dict(values.to_pandas().items()) if hasattr(values, "dims") else {"value": values}
    return {"time": start + np.arange(len(values)) / frequency, **columns}


def _convert_r_times(values: Any, seconds_per_unit: int) -> np.ndarray:
    seconds = np.ma.filled(np.ma.asarray(values, float), np.nan) * seconds_per_unit
    return np.round(seconds * 1e6).astype("M8[us]")
