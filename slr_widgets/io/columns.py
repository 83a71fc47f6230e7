"""One column's type and values. The whole column resolves what a single cell cannot."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from slr_widgets.errors import DataError

from . import cells as cell_parsing
from .cells import Cell, CellType, Number, classify_cell, format_cell, parse_number, quote_cells
from .dates import convert_digits_to_iso, is_season, parse_dates
from .grid import Grid
from .headings import are_digit_dates, is_date_heading
from .options import AmbiguityError, ReadOptions
from .summary_labels import parse_summary_label

_BOOLEANS = {"true": 1.0, "false": 0.0}
_SAMPLE_SIZE = 200
_MAX_MISSING_MARKERS = 12
_FORMULA_ADVICE = " The formula was never calculated: open the file in a spreadsheet and save it."

ColumnType = Enum("ColumnType", "NUMBER DATE BOOLEAN TEXT")
type Numbers = Mapping[Cell, Number]


class ColumnValues(NamedTuple):
    array: np.ndarray  # float64 or datetime64, with NaN or NaT for a missing or invalid cell
    invalid_indices: np.ndarray
    notes: Sequence[str] = ()
    error: DataError | None = None  # raised only if the column is used
    unit: str = ""


@dataclass(eq=False)
class Column:
    """The cells of `grid` at `position` in `rows`, parsed on demand. Indices count `rows`."""

    grid: Grid
    position: int
    rows: np.ndarray
    options: ReadOptions
    table_columns: Sequence[Column] = field(repr=False)
    heading: str
    name: str  # unique in the table
    label: str
    unit: str
    role: str | None = None  # in a file with metadata

    def get_cells(self, indices: Any = slice(None)) -> list[Cell]:
        return self.grid.get_cells(self.position, self.rows[indices])

    def is_present(self, cell: Cell) -> bool:
        return classify_cell(cell, self.options.missing) is not CellType.MISSING

    @cached_property
    def texts(self) -> list[str]:
        cells = self.get_cells()
        if self.role in ("names", "groups"):
            return [str(cell).removeprefix("'") for cell in cells]
        if labels := self.grid.value_labels.get(self.position):
            cells = [labels.get(cell, cell) for cell in cells]
        return ["" if text in self.options.missing else text for text in map(format_cell, cells)]

    @cached_property
    def sample(self) -> list[Cell]:
        """Cells that are neither blank nor missing, from all over the column."""
        step = len(self.rows) // _SAMPLE_SIZE + 1
        cells = list(filter(self.is_present, self.get_cells(slice(None, None, step))))
        if step > 1 and len(cells) < 10:
            cells = list(filter(self.is_present, dict.fromkeys(self.get_cells())))
        return cells[:_SAMPLE_SIZE]

    @cached_property
    def _value_texts(self) -> list[str]:
        return [format_cell(cell) for cell in self.sample if classify_cell(cell) is CellType.VALUE]

    @cached_property
    def type(self) -> ColumnType:
        words = {str(cell).lower() for cell in self.sample if classify_cell(cell) is CellType.TEXT}
        value_count = len(self._value_texts)
        if self.role in ("names", "groups") or not (self.sample or self.role):
            return ColumnType.TEXT
        if words and not value_count and words <= _BOOLEANS.keys():
            return ColumnType.BOOLEAN
        if value_count < len(words) or 4 * value_count < len(self.sample):
            return ColumnType.TEXT
        is_date = 2 * sum(map(bool, map(parse_number, self.sample))) < value_count
        is_date = (is_date and not self._are_seasons) or bool(self._are_digit_dates)
        return ColumnType.DATE if is_date else ColumnType.NUMBER

    @cached_property
    def can_be_x(self) -> bool:
        """Whether the column holds values, or text with two levels that are not quantities."""
        if self.type is not ColumnType.TEXT:
            return True
        texts = set(map(format_cell, self.sample))
        if len(self.sample) < 3 or any(re.match(r"=|[\d.,]+ [^\W\d]{1,3}$", t) for t in texts):
            return False
        return 2 in (len(texts), sum(not parse_summary_label(text) for text in texts))

    @cached_property
    def _are_digit_dates(self) -> bool | None:
        if (option := self.options.should_parse_dates(self.name)) is not None:
            return option and all(map(convert_digits_to_iso, self._value_texts))
        is_typed = self.role or self.grid.has_typed_columns
        return False if is_typed else are_digit_dates(self.name, set(self._value_texts))

    @cached_property
    def _are_seasons(self) -> bool:
        are_seasons = bool(self._value_texts) and all(map(is_season, self._value_texts))
        return are_seasons and not self.options.should_parse_dates(self.name)

    def describe_text(self) -> str:
        """Return why a column of type TEXT is not a column of numbers."""
        example = next((str(c) for c in self.sample if classify_cell(c) is CellType.TEXT), "")
        content = f"text, such as {quote_cells(example)}" if example else "no values"
        return f"{quote_cells(self.name)} holds {content}.{_FORMULA_ADVICE * (example[:1] == '=')}"

    def _locate_cell(self, cell: Cell) -> str:
        index = list(map(format_cell, self.get_cells())).index(format_cell(cell))
        line_number = self.grid.line_numbers[self.rows[index]]
        return f"{quote_cells(cell)} (line {line_number} of {quote_cells(self.name)})"

    def get_values(self, is_kept: np.ndarray) -> np.ndarray:
        """Return the values where `is_kept`. Raise DataError if any is invalid or ambiguous."""
        if self.type is ColumnType.TEXT:
            raise DataError(f"{self.describe_text()} Choose a column of numbers.")
        array, indices, _, error, _ = self.values
        if error:
            raise error.with_traceback(None)
        markers = list(dict.fromkeys(map(format_cell, self.get_cells(indices[is_kept[indices]]))))
        if not markers:
            return array if is_kept.all() else array[is_kept]
        question = f"{self._locate_cell(markers[0])} is not a {self.type.name.lower()}."
        if markers[0].startswith("=") or len(markers) > _MAX_MISSING_MARKERS:
            raise DataError(question + (_FORMULA_ADVICE * (markers[0][0] == "=") or " Correct it."))
        choices = {"leave such pairs out": [*self.options.missing, *markers]}
        raise AmbiguityError(f"{question} Correct it, or call it missing.", "missing", choices)

    @cached_property
    def values(self) -> ColumnValues:
        if self.type is ColumnType.BOOLEAN:
            booleans = [_BOOLEANS.get(text.lower(), np.nan) for text in self.texts]
            return self._create_values(np.array(booleans))
        if self._are_seasons:
            years = [float(text[:4]) if is_season(text) else np.nan for text in self.texts]
            note = f"{quote_cells(self._value_texts[0])} was read as the season's first year"
            return self._create_values(np.array(years), [note])
        if self.type is not ColumnType.DATE:
            return self.numbers
        try:
            return self._create_values(*self._parse_dates())
        except DataError as error:
            return ColumnValues(np.empty(0, "M8[us]"), np.empty(0, int), (), error)

    def _parse_dates(self) -> tuple[np.ndarray, list[str]]:
        texts, example = self.texts, self._value_texts[0]
        option = self.options.should_parse_dates(self.name)
        may_be_code = re.fullmatch(r"\d{4}[-/]\d\d", example) and not option
        if may_be_code and is_date_heading(self.name) is False:
            cell = self._locate_cell(example)
            question = f"{cell} may be a week or a code. If so, remove the dash."
            raise AmbiguityError(question, "parse_dates", {"they are months": True})
        if self._are_digit_dates:
            iso_texts = {text: convert_digits_to_iso(text) or text for text in set(texts)}
            texts = [iso_texts[text] for text in texts]
        return parse_dates(texts, self.options.dayfirst, self._locate_cell)

    def _create_values(self, array: np.ndarray, *details: Any) -> ColumnValues:
        indices = np.flatnonzero(np.isnan(array))
        is_present = np.fromiter(map(self.is_present, self.get_cells(indices)), bool)
        return ColumnValues(array, indices[is_present], *details)

    @cached_property
    def numbers(self) -> ColumnValues:
        """The cells as numbers, whatever the column's `type`."""
        sample = self._parse_distinct_cells(self.sample)
        first_mark = self._infer_decimal_mark(sample) or "."
        array, numbers = self._parse_numbers(first_mark)
        if not (mark := self._infer_decimal_mark(numbers := {**sample, **numbers})):
            mark = self._infer_decimal_mark(numbers := self._parse_distinct_cells(self.get_cells()))
        if mark and mark != first_mark:
            array, _ = self._parse_numbers(mark)
        for code in cell_parsing.parse_missing_codes(self.options.missing):
            array[array == code] = np.nan
        unit = next((number.unit for number in numbers.values() if number.unit), "")
        notes = self._describe_assumptions(numbers, mark or ".")
        return self._create_values(array, notes, self._find_error(array, numbers, mark), unit)

    def _parse_distinct_cells(self, cells: Iterable[Cell]) -> Numbers:
        numbers = ((cell, parse_number(cell)) for cell in dict.fromkeys(cells))
        return {cell: number for cell, number in numbers if number and self.is_present(cell)}

    def _parse_numbers(self, mark: str) -> tuple[np.ndarray, Numbers]:
        """Return the values under `mark`, and the numbers that the bulk parser could not read."""
        array = self.grid.parse_plain_numbers(self.position, self.rows, mark)
        indices = np.flatnonzero(np.isnan(array))
        numbers = self._parse_distinct_cells(cells := self.get_cells(indices))
        array[indices] = [numbers[c].get_value(mark) if c in numbers else np.nan for c in cells]
        return array, numbers

    @cached_property
    def _table_marks(self) -> set[str]:
        """The decimal marks without which some sampled cell of the table is not a number."""
        cells = (c for it in self.table_columns if it._are_digit_dates is False for c in it.sample)
        return {mark for n in map(parse_number, cells) if n and (mark := n.required_mark)}

    def _infer_decimal_mark(self, numbers: Numbers) -> str | None:
        """Return the decimal mark of `numbers`, or None if it is ambiguous."""
        marks = [mark for number in numbers.values() if (mark := number.required_mark)]
        example = next((n for n in numbers.values() if n.with_point != n.with_comma), None)
        if self.options.decimal or marks or not example:
            return self.options.decimal or max(".,", key=marks.count)
        written_mark = "." if abs(example.with_point) < abs(example.with_comma) else ","
        # 950 beside 1.200 suggests a thousands separator.
        has_hundreds = self.grid.separator != "," and any(
            n.with_point == n.with_comma and abs(n.with_point) >= 100 for n in numbers.values()
        )
        if len(self._table_marks) == 1 and not (has_hundreds and written_mark in self._table_marks):
            return min(self._table_marks)
        return None if written_mark == "," or self.grid.separator == ";" or has_hundreds else "."

    def _describe_assumptions(self, numbers: Numbers, mark: str) -> list[str]:
        if all(re.fullmatch(r"\d\d\.\d\d", text) for text in self._value_texts):
            padded = [text for text in self._value_texts if text.startswith("0")]
            return [f"{quote_cells(text)} was read as a number, not a date" for text in padded[:1]]
        if self.options.decimal or any(number.required_mark for number in numbers.values()):
            return []
        cells = [
            cell for cell, n in numbers.items() if abs(n.get_value(mark)) > min(map(abs, n[:2]))
        ]
        return [f"{quote_cells(c)} was read as {numbers[c].get_value(mark):g}" for c in cells[:1]]

    def _find_error(
        self, array: np.ndarray, numbers: Numbers, mark: str | None
    ) -> DataError | None:
        if self._are_digit_dates is None:
            question = f"{self._locate_cell(self._value_texts[0])} could be a date or a number."
            choices = {"they are dates": True, "they are numbers": False}
            return AmbiguityError(question, "parse_dates", choices)
        examples = {number.required_mark: cell for cell, number in reversed([*numbers.items()])}
        if not self.options.decimal and "." in examples and "," in examples:
            return DataError(
                f"{self._locate_cell(examples['.'])} has a decimal point, but "
                f"{self._locate_cell(examples[','])} has a decimal comma. Use one of them."
            )
        if not mark:
            cell = next(cell for cell, n in numbers.items() if n.with_point != n.with_comma)
            readings = " or ".join(map(format_cell, numbers[cell][:2]))
            marks = {"decimal point: 1,234.5": ".", "decimal comma: 1.234,5": ","}
            return AmbiguityError(
                f"{self._locate_cell(cell)} could be {readings}.", "decimal", marks
            )
        name, units = quote_cells(self.name), [*{n.unit: 0 for n in numbers.values() if n.unit}]
        # "$5, 6, 7" has one meaning, but beside "5%", 0.06 may be 6% or 0.06%.
        if units in (["%"], ["days"]) and any(n[0] and not n.unit for n in numbers.values()):
            units.append("bare numbers")
        if len(units) > 1:
            return DataError(f"{name} mixes {units[0]} and {units[1]}. Write it in one unit.")
        low, high = (float(f.reduce(array, initial=np.nan)) for f in (np.fmin, np.fmax))
        if not self.role and len(numbers) > 1 and 2**53 < max(-low, high) > 1e10 * (high - low):
            return DataError(f"{name} has too many digits to keep apart. Subtract a start value.")
        return None
