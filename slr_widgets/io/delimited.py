"""Delimited text: separator detection, and a grid that indexes the cells without copying them."""

import re
from collections import Counter
from itertools import chain

import numpy as np

from slr_widgets.errors import DataError

from .cells import Cell, CellType, Row, classify_cell, parse_number
from .decimals import MAX_LENGTH, parse_decimals
from .grid import COMMENT_PREFIXES, Grid, validate_size
from .metadata import METADATA_HEADING

SPACES = " "  # any run of spaces and tabs
WIDE_SPACES = "  "  # a tab, or two or more spaces
_SAMPLE_LENGTH = 20_000
_PADDING = b"\n" * MAX_LENGTH
_SPACE, _TAB, _LINE_FEED, _CARRIAGE_RETURN = b" \t\n\r"
_PAIR = r"\( *([^\s(),;]+) *[,;] *([^\s(),;]+) *\)"
_LIST_OF_PAIRS = re.compile(rf"\s*(?:{_PAIR}[\s,;.]*(?:and\s+)?){{2,}}")
_NAMED_LIST = re.compile(r"([^,;\t:=]+)[:=] *[\[{]?([-+−.\d][^:=\]}]*)[\]}]?")


def parse_text(text: str, separator: str | None) -> DelimitedGrid:
    """Split `text` at `separator`, which is detected if it is None."""
    if directive := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text):
        separator, text = separator or directive[1], text[directive.end() :]
    elif separator is None and len(text) <= _SAMPLE_LENGTH:
        text = _convert_lists_to_rows(text)
    if separator and not separator.isascii():
        separator, text = "\x1f", text.replace(separator, "\x1f")
    if re.search(rf",{METADATA_HEADING}\r?\n", text[:100_000]):  # as `to_csv` wrote it
        return DelimitedGrid(text, separator or ",")
    grid = DelimitedGrid(text, separator or _detect_separator(text))
    grid.validate_quotes()
    return grid


def _convert_lists_to_rows(text: str) -> str:
    """Rewrite "(1, 2), (3, 5)", or lines such as "x: 1, 2, 3", as delimited rows."""
    if _LIST_OF_PAIRS.fullmatch(text):
        return "".join(f"{x}\t{y}\n" for x, y in re.findall(_PAIR, text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lists = [match.groups() for match in map(_NAMED_LIST.fullmatch, lines) if match]
    if len(lines) < 2 or len(lists) < len(lines):
        return text
    separator = _detect_separator("\n".join(values for _, values in lists))
    return "".join(
        f'"{name.strip().replace('"', '""')}"{separator}{values}\n' for name, values in lists
    )


def _detect_separator(text: str) -> str:
    """Return the separator that gives the most rows of one width, each with a number or date."""
    lines = text[:_SAMPLE_LENGTH].splitlines()
    middle = text[len(text) // 2 :][:_SAMPLE_LENGTH].splitlines()[1:-1] if len(lines) > 30 else []
    sample = "\n".join(lines[:30] + middle[:10])

    def score_separator(separator: str) -> tuple[int, ...]:
        grid = DelimitedGrid(sample, separator)
        rows = [grid.get_row(row) for row in range(len(grid)) if not grid.is_comment[row]]
        rows = [row for row in rows if len(row) > 1]
        values = [[str(c) for c in row if classify_cell(c) is CellType.VALUE] for row in rows]
        widths = Counter(len(row) for row, cells in zip(rows, values, strict=True) if cells)
        width, row_count = widths.most_common(1)[0] if widths else (0, 0)
        has_header = any(len(r) == width and not v for r, v in zip(rows, values, strict=True))
        # Commas and spaces also occur inside numbers and names, so they lose a tie.
        is_distinctive = separator in ("\t", ";", "|") or (separator == "," and has_header)
        return row_count + has_header, is_distinctive, len("".join(chain(*values)).replace(" ", ""))

    candidates = [separator for separator in "\t;,| " if separator in sample]
    if SPACES in candidates and re.search(r"  |\t", sample):
        candidates.append(WIDE_SPACES)
    return max(candidates, key=score_separator) if len(candidates) > 1 else [*candidates, ","][0]


class DelimitedGrid(Grid):
    """The byte offsets of every cell in a text. A cell is decoded only when it is requested."""

    def __init__(self, text: str, separator: str) -> None:
        self.separator = separator
        self._is_spaced = separator in (SPACES, WIDE_SPACES)
        self._quotes = b"\"'" if self._is_spaced else b'"'
        ending = b"" if text.endswith("\n") else b"\n"
        self._content = b"".join([_PADDING, text.encode(errors="replace"), ending])
        self._buffer = buffer = np.frombuffer(self._content, np.uint8)
        self._padding_bytes = [byte for byte in b'\r "' if byte in self._content]

        is_newline, is_delimiter = buffer == _LINE_FEED, self._find_separators()
        if b"\r" in self._content:
            is_newline[:-1] |= (buffer[:-1] == _CARRIAGE_RETURN) & ~is_newline[1:]
        validate_size(int(np.count_nonzero(is_newline)) - MAX_LENGTH, 1)
        # The last newline of the padding is the delimiter before the first cell.
        is_delimiter |= is_newline
        delimiters = np.flatnonzero(is_delimiter)[MAX_LENGTH - 1 :].astype(np.int32)
        is_newline = is_newline[delimiters]
        del is_delimiter  # as large as the file
        line_ends = row_ends = np.flatnonzero(is_newline)
        self.line_numbers = range(1, len(line_ends))
        self._multiline_rows: list[int] = []
        if len(quote_bounds := self._find_quoted_cells()):
            is_outside = np.searchsorted(quote_bounds, delimiters, "right") % 2 == 0
            line_counts = np.flatnonzero(is_outside[line_ends])  # above each row, and in all
            self.line_numbers = line_counts[:-1] + 1
            self._multiline_rows = np.flatnonzero(np.diff(line_counts) > 1).tolist()
            delimiters, row_ends = delimiters[is_outside], np.flatnonzero(is_newline[is_outside])

        self._starts, self._ends, self._row_offsets = delimiters[:-1] + 1, delimiters[1:], row_ends
        self.is_comment = np.zeros(len(row_ends) - 1, bool)
        for prefix in map(str.encode, COMMENT_PREFIXES):
            if prefix[:1] in self._content:
                line_starts = self._starts[row_ends[:-1]]
                first, second = (buffer.take(line_starts + i, mode="clip") for i in (0, 1))
                self.is_comment |= (first == prefix[0]) & (second == prefix[1])
        if self._is_spaced:
            is_filled = self._ends > self._starts
            self._row_offsets = np.append(0, np.cumsum(is_filled))[row_ends]
            self._starts, self._ends = self._starts[is_filled], self._ends[is_filled]
        self.widths = np.diff(self._row_offsets)
        self._width = int(self.widths[0]) if (self.widths == self.widths[0]).all() else 0

    def _find_separators(self) -> np.ndarray:
        buffer = self._buffer
        if not self._is_spaced:
            return buffer == ord(self.separator)
        is_blank = (buffer == _SPACE) | (buffer == _TAB) | (buffer == _CARRIAGE_RETURN)
        if self.separator == SPACES:
            return is_blank
        return is_blank & (np.roll(is_blank, 1) | np.roll(is_blank, -1) | (buffer != _SPACE))

    def _find_quoted_cells(self) -> np.ndarray:
        """Return the bounds of the quoted cells that hold a delimiter. A lone quote is literal."""
        delimiters = rb"\r\n" + (rb" \t" if self._is_spaced else re.escape(self.separator.encode()))
        start, end = rb'"(?<![^%b ]")' % delimiters, rb'"(?= *[%b])' % delimiters
        # One match skips a whole run of the other quoted cells, of which a file may have millions.
        plain = rb'%b[^"%b]*+%b' % (start, delimiters, end)
        pattern = rb"""%b(?:[^"']*+%b)*+|%b((?:[^"]++|"")*+)%b""" % (plain, plain, start, end)
        if self._is_spaced:
            pattern += rb"|'(?<!\S')([^'\r\n]*)'(?!\S)"
        has_quotes = any(quote in self._content for quote in self._quotes)
        matches = re.finditer(pattern, self._content) if has_quotes else ()
        return np.fromiter(chain.from_iterable(m.span() for m in matches if m.lastindex), np.int32)

    def validate_quotes(self) -> None:
        """Raise DataError if a cell of several lines holds what look like rows of data."""
        for row in self._multiline_rows:
            for cell in self.get_row(row):
                lines = [line.split(self.separator) for line in str(cell).splitlines()]
                number_counts = [sum(map(bool, map(parse_number, line))) for line in lines]
                if len(lines) > 1 and max(number_counts) >= 2:
                    raise DataError(
                        f"A quotation mark on line {self.line_numbers[row]} encloses the rows "
                        "below it. Close the quotation mark on that line, or remove it."
                    )

    def get_row(self, row: int) -> Row:
        cells = slice(self._row_offsets[row], self._row_offsets[row + 1])
        return self._decode_cells(self._starts[cells], self._ends[cells])

    def get_cells(self, column: int, rows: np.ndarray) -> list[Cell]:
        return self._decode_cells(*self._get_bounds(column, rows))

    def parse_plain_numbers(self, column: int, rows: np.ndarray, decimal_mark: str) -> np.ndarray:
        starts, ends = self._get_bounds(column, rows)
        for byte in self._padding_bytes:
            for _ in range(MAX_LENGTH if byte == _SPACE else 1):
                is_leading = self._buffer.take(starts) == byte
                is_trailing = self._buffer.take(ends - 1) == byte
                if byte == ord('"'):  # 12" is not a quoted number
                    is_leading = is_trailing = is_leading & is_trailing
                if not (is_leading.any() or is_trailing.any()):
                    break
                starts = np.minimum(starts + is_leading, ends)
                ends = np.maximum(ends - is_trailing, starts)
        return parse_decimals(self._buffer, starts, ends, decimal_mark)

    def _get_bounds(self, column: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self._width > column and len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            span = slice(rows[0] * self._width + column, (rows[-1] + 1) * self._width, self._width)
            return self._starts[span], self._ends[span]
        cells = self._row_offsets[rows] + column  # clipped below, for a short last row
        starts, ends = self._starts.take(cells, mode="clip"), self._ends.take(cells, mode="clip")
        return starts, np.where(self.widths[rows] > column, ends, starts)

    def _decode_cells(self, starts: np.ndarray, ends: np.ndarray) -> list[Cell]:
        content, quotes = self._content, self._quotes
        bounds = zip(starts.tolist(), ends.tolist(), strict=True)
        return [
            cell[1:-1].replace(b'""', b'"').decode()
            if len(cell := content[start:end].strip(b" \r")) > 1
            and cell[0] == cell[-1]
            and cell[0] in quotes
            else cell.decode()
            for start, end in bounds
        ]
