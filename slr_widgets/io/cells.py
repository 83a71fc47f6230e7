"""Classification and parsing of a single cell."""

import math
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from .dates import is_date, is_season

DASHES = ("-", "--", "---", "–", "—", "−")
UNIT_SYMBOL = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢%‰]|kr\.?|zł|Kč|Ft|Rs\.?|CHF|EUR|USD|GBP|SEK|NOK|DKK)"

_MISSING_MARKERS = {
    *("na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "#nv"),
    *("", ".", "..", "...", "…", "?", ":", *DASHES),
}
# Spreadsheet errors in any language, LibreOffice's numbered errors, and Eurostat's ": c".
_ERROR_MARKER = re.compile(
    r"#[¡¿]?[^\W\d][\w/]+[!?]|#N/[ABD]|(?:Err|Fehler) ?:5\d\d|: [a-z]{1,3}|\*+", re.IGNORECASE
)
_TO_ASCII = str.maketrans("−–‐‑－＋．，’\xa0\u202f\u2009", "-----+.,'   ", "\u200b\u200e\u200f")
_SCIENTIFIC = re.compile(r"[-+]?\d\.\d+[eE][-+]?\d+")
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<prefix>{UNIT_SYMBOL}) ?)?(?P<inner>[-+(])?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]{0,400}\d)?\.?)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?P<close>\))?(?: ?(?P<suffix>{UNIT_SYMBOL}))?(?P<end>[-)])?"
)
# A spreadsheet's accounting format writes 0 as a dash beside the currency symbol.
_ACCOUNTING_ZERO = re.compile(rf"({UNIT_SYMBOL}) *-|- +({UNIT_SYMBOL})(?<![%‰])")
_DURATION = re.compile(r"(\d{1,9}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
# Digit groups have three digits, or two and then a last three as in India.
_DIGITS_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"(?:\d*|(?!0)\d{{1,3}}(?:[{group}' ]\d{{3}})+|(?!0)\d\d?(?:{group}\d\d)+{group}\d{{3}})"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, group in ((".", ","), (",", r"\."))
}


class CellType(Enum):
    MISSING = auto()  # blank, or a marker such as NA
    VALUE = auto()  # a number or a date
    TEXT = auto()


class Number(NamedTuple):
    """A cell's value under each decimal mark, NaN where that mark is impossible."""

    with_point: float
    with_comma: float
    unit: str = ""

    def get_value(self, decimal_mark: str) -> float:
        return self.with_point if decimal_mark == "." else self.with_comma

    @property
    def required_mark(self) -> str | None:
        """The only decimal mark under which the cell is a number, or None if both are valid."""
        return "," if math.isnan(self.with_point) else "." if math.isnan(self.with_comma) else None


type Cell = str | float | Number
type Row = list[Cell]


@lru_cache(maxsize=4096)
def parse_number(cell: Cell) -> Number | None:
    """Parse `cell` under both decimal marks. A duration, h:mm:ss, is a number of days."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, Number) else Number(cell, cell)
    if _SCIENTIFIC.fullmatch(cell):
        return Number(float(cell), math.nan)
    text = cell.translate(_TO_ASCII).strip()
    if match := _NUMBER.fullmatch(text):
        return _convert_number_match(match)
    if match := _ACCOUNTING_ZERO.fullmatch(text):
        return Number(0.0, 0.0, match[1] or match[2])
    if match := _DURATION.fullmatch(text):
        days = (3600 * int(match[1]) + 60 * int(match[2]) + float(match[3])) / 86_400
        return Number(days, days, "days")
    return None


def _convert_number_match(match: re.Match[str]) -> Number | None:
    signs = "".join(filter(None, match.group("open", "sign", "inner", "close", "end")))
    values = []
    for mark, pattern in _DIGITS_BY_DECIMAL_MARK.items():
        digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".")
        is_valid = pattern.fullmatch(match["digits"]) and signs in ("", "+", "-", "()")
        value = float(digits + (match["exponent"] or "")) if is_valid else math.nan
        values.append(-value if signs in ("-", "()") else value)
    if all(map(math.isnan, values)):
        return None
    return Number(values[0], values[1], match["prefix"] or match["suffix"] or "")


def parse_missing_codes(missing: tuple[str, ...]) -> list[float]:
    """Return the numbers among the `missing` option's markers, under either decimal mark."""
    numbers = filter(None, map(parse_number, missing))
    return [number.get_value(number.required_mark or ".") for number in numbers]


@lru_cache(maxsize=4096)
def classify_cell(cell: Cell, missing: tuple[str, ...] = ()) -> CellType:
    """Return the type of `cell`. `missing` extends the built-in missing-value markers."""
    text = format_cell(cell)
    if text.casefold() in _MISSING_MARKERS or text in missing or _ERROR_MARKER.fullmatch(text):
        return CellType.MISSING
    if number := parse_number(cell):
        is_code = missing and any(code in number[:2] for code in parse_missing_codes(missing))
        return CellType.MISSING if is_code else CellType.VALUE
    return CellType.VALUE if is_date(text) or is_season(text) else CellType.TEXT


class RowProfile(NamedTuple):
    """A row's cells as text, and the columns in which they are values or words."""

    cells: list[str]
    value_columns: set[int]
    text_columns: set[int]


def profile_row(row: Row, missing: tuple[str, ...]) -> RowProfile:
    """Classify the cells of `row`. A formula that was never calculated is of neither kind."""
    cells, types = list(map(format_cell, row)), [classify_cell(cell, missing) for cell in row]
    values = {c for c, cell_type in enumerate(types) if cell_type is CellType.VALUE}
    texts = {c for c, it in enumerate(types) if it is CellType.TEXT and cells[c][0] != "="}
    return RowProfile(cells, values, texts)


def format_cell(cell: Cell) -> str:
    """Return `cell` as trimmed, NFC-normalized text."""
    if isinstance(cell, str):
        if not cell.isascii():
            cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ")
        return cell.strip().strip("\0")
    if isinstance(cell, Number):
        return format_cell(cell.with_point) + " " * cell.unit.isalpha() + cell.unit
    return "" if math.isnan(cell) else str(cell).removesuffix(".0")


def normalize_text(cell: Cell) -> str:
    """Return a comparison key for `cell` that ignores case and extra whitespace."""
    return " ".join(unicodedata.normalize("NFKC", format_cell(cell)).casefold().split())


def is_blank_row(row: Iterable[Cell]) -> bool:
    """Return whether `row` is empty, or only a horizontal rule or a code fence."""
    return all(re.fullmatch(r"([-=_:+]{3,}|```\w*)?", format_cell(cell)) for cell in row)


def quote_cells(*cells: Cell) -> str:
    """Format `cells` for a message, truncated to 60 characters."""
    text = " ".join(", ".join(filter(None, map(format_cell, cells[:40]))).split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"
