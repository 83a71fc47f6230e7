"""Detection of rows of totals and means, which must not be fitted as points.

A summary has two signs: a label that names a statistic, and numbers that equal that statistic of
the rows above. A row with both is confirmed. A row with one is uncertain at the end of the table,
and is data anywhere else: 1, 2, 3 ends in its own sum, and Total is a company.
"""

from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from .body import RowStatus
from .columns import Column, ColumnType
from .options import AmbiguityError
from .summary_labels import STATISTICS, SummaryLabel, parse_summary_label
from .table import Table

_MAX_BLOCK_SIZE = 12  # rows of statistics under a table
_LONG_ROW_COUNT = 20_000
_MAX_MISMATCH_COUNT = 100  # consecutive ones; each costs a pass over the rows above
_MAX_COINCIDENCE_PROBABILITY = 0.003

type Samples = list[np.ndarray]  # the rows that a summary covers, in each fitted column


def mark_summary_rows(table: Table, pair: Sequence[Column], statuses: np.ndarray) -> list[str]:
    """Set the `statuses` of the summaries of `pair`. Return a note on data labelled as one."""
    grid, rows, option = table.grid, pair[0].rows, table.options.summary_rows
    arrays = [column.values.array for column in pair if column.type is ColumnType.NUMBER]
    is_as_saved = table.metadata and table.metadata.matches_row_count(grid)
    if option == "keep" or is_as_saved or not arrays or len(rows) < 2:
        return []

    def get_undecided_rows(indices: Any) -> list[int]:
        return [r for r in rows[indices].tolist() if not (statuses[r] or r in table.restored_rows)]

    # Subtotals end with one, so a long table is searched only if its ends require it.
    all_indices = range(len(rows))
    ends = [0, *all_indices[-_MAX_BLOCK_SIZE:]]
    with np.errstate(all="ignore"):
        for indices in [ends, all_indices] if len(rows) > _LONG_ROW_COUNT else [all_indices]:
            matcher = _SummaryMatcher(arrays, labels := _read_labels(table, indices))
            if len(confirmed := matcher.find_confirmed_rows()) == len(labels):
                break
        start = matcher.find_uncertain_start(confirmed)
    # A row that lacks x or y is no point, so there is nothing to ask about it.
    confirmed += [i for i in all_indices[start:] if any(np.isnan(array[i]) for array in arrays)]
    statuses[get_undecided_rows(confirmed)] = RowStatus.SUMMARY
    start = min(start, int(np.searchsorted(rows, table.uncertain_start or len(grid))))
    if (uncertain := get_undecided_rows(slice(start, None))) and option is None:
        prefix = "This could be data, or a summary such as a total or a block of results"
        choices = {"a summary: leave it out": "drop", "data: keep it": "keep"}
        raise AmbiguityError(grid.describe_rows(prefix, uncertain)[0], "summary_rows", choices)
    statuses[uncertain] = RowStatus.SUMMARY
    kept = get_undecided_rows([index for index, label in labels.items() if label.is_explicit])
    prefix = "Kept as data, since its numbers do not summarize the rows above"
    return grid.describe_rows(prefix, kept) if len(kept) <= 3 else []  # more are a category


def _read_labels(table: Table, rows: Sequence[int]) -> dict[int, SummaryLabel]:
    """Return the summary labels in `rows`. A text on three consecutive rows is a category."""
    labels: dict[int, SummaryLabel] = {}
    for column in table.main_columns:
        if column.type is ColumnType.NUMBER and not len(column.values.invalid_indices):
            continue
        texts = list(map(str, column.get_cells(rows)))
        triples = zip(texts, texts[1:], texts[2:], strict=False)
        categories = {first for first, second, third in triples if first == second == third}
        parsed = {text: parse_summary_label(text) for text in set(texts) - categories}
        for row, text, above in zip(rows, texts, [texts[0], *texts], strict=False):
            if (label := parsed.get(text)) and (label.is_explicit or row not in labels):
                labels[row] = label._replace(is_subtotal=text.startswith(f"{above} "))
    return dict(sorted(labels.items()))


class _SummaryMatcher:
    def __init__(self, arrays: Sequence[np.ndarray], labels: dict[int, SummaryLabel]) -> None:
        self._arrays, self._labels, self._row_count = arrays, labels, len(arrays[0])
        self._closing_start = self._row_count  # the first of the labelled rows that end the table
        while self._closing_start - 1 in labels:
            self._closing_start -= 1

    def find_confirmed_rows(self) -> list[int]:
        confirmed = self._match_labelled_rows(accept_coincidences=False)
        if set(range(self._closing_start, self._row_count)) <= set(confirmed):
            return confirmed
        # Matches that could each be a coincidence confirm one another if they end the table.
        matches = self._match_labelled_rows(accept_coincidences=True)
        return matches if len(matches) > 1 and matches[-1] == self._row_count - 1 else confirmed

    def _match_labelled_rows(self, accept_coincidences: bool) -> list[int]:
        matches: list[int] = []
        is_data, group, mismatch_count = np.ones(self._row_count, bool), slice(0), 0
        for row, label in self._labels.items():
            if mismatch_count > _MAX_MISMATCH_COUNT and row < self._row_count - _MAX_BLOCK_SIZE:
                continue
            is_closing, follows_summary = row >= self._closing_start, matches[-1:] == [row - 1]
            if not follows_summary:
                group = slice(matches[-1] + 1 if matches else 0, row)
            scopes = [group if row else slice(1, None)]  # a total may also stand above its rows
            scopes += [slice(row)] if matches and is_closing else []
            is_expected = follows_summary or label.is_subtotal or (is_closing and label.is_explicit)
            mismatch_count += 1
            for scope in scopes:
                samples = [array[scope][is_data[scope]] for array in self._arrays]
                is_trusted = (accept_coincidences and row > 0) or (
                    len(samples[0]) > 1
                    and (is_expected or self._is_distinctive(row, samples, label.statistics))
                )
                if is_trusted and self._equals_statistic(row, samples, label.statistics):
                    matches.append(row)
                    is_data[row], mismatch_count = False, 0
                    break
        return matches

    def find_uncertain_start(self, confirmed: list[int]) -> int:
        """Return the first of the last rows that has one sign of a summary, or the row count."""
        is_data = np.ones(self._row_count, bool)
        is_data[confirmed] = False
        upper_rows = [row for row in self._labels if row < self._closing_start and is_data[row]]
        categories = {self._labels[row].text for row in upper_rows}  # as the rating "Average"
        for row in range(max(1, self._row_count - _MAX_BLOCK_SIZE), self._row_count):
            label = self._labels.get(row) if row >= self._closing_start else None
            is_named = label and (label.is_explicit or not is_data[row - 1])
            # Below two statistics, an unknown label probably names a third.
            continues_block = row > 1 and not is_data[row - 2 : row].any() and is_data[row:].all()
            if is_data[row] and (
                continues_block
                or (label and is_named and label.text not in categories)
                or self._starts_statistics(row, is_data, label)
            ):
                return row
        return self._row_count

    def _starts_statistics(self, row: int, is_data: np.ndarray, label: SummaryLabel | None) -> bool:
        """Return whether `row` and all the rows below it equal statistics of those above."""
        if row < 2 or self._row_count > max(row + 2, _LONG_ROW_COUNT):
            return False
        above = slice(row) if is_data.all() else np.flatnonzero(is_data[:row])
        samples = [array[above] for array in self._arrays]
        if label and self._equals_statistic(row, samples, label.statistics):
            return row == self._row_count - 1
        if len(samples[0]) < 3 or not all(np.isfinite(array[row]) for array in self._arrays):
            return False
        is_total = self._equals_statistic(row, samples, ["sum"]) and all(
            np.count_nonzero(sample) > 1 for sample in samples
        )
        is_mean = self._equals_statistic(row, samples, ["mean"])
        return (is_total or (is_mean and self._is_distinctive(row, samples, ["mean"]))) and all(
            below in self._labels or self._equals_statistic(below, samples, STATISTICS)
            for below in range(row + 1, self._row_count)
        )

    def _equals_statistic(self, row: int, samples: Samples, statistics: Collection[str]) -> bool:
        """Return whether one of `statistics` of `samples` gives each number in `row`."""
        pairs = [
            (float(array[row]), sample[~np.isnan(sample)] if np.isnan(sample.sum()) else sample)
            for array, sample in zip(self._arrays, samples, strict=True)
            if np.isfinite(array[row])
        ]
        if not any(value for value, _ in pairs) or not all(len(sample) for _, sample in pairs):
            return False
        return any(all(_is_rounded(name, *pair) for pair in pairs) for name in statistics)

    def _is_distinctive(self, row: int, samples: Samples, statistics: Collection[str]) -> bool:
        """Return whether a row of data would be unlikely to match by chance."""
        probability = 1.0
        for array, sample in zip(self._arrays, samples, strict=True):
            if np.isfinite(value := array[row]):
                resolution, values = _get_resolution(value), np.append(sample, value)
                probability *= resolution / (np.nanmax(values) - np.nanmin(values) + resolution)
        # A maximum or a median is one of the values, which ties make far more probable.
        exponent = 1 if "sum" in statistics or "mean" in statistics else 2
        return probability < _MAX_COINCIDENCE_PROBABILITY**exponent


def _get_resolution(value: float) -> float:
    """Return the value of the last decimal digit of `value`, at most 1."""
    return 10.0 ** min(0, int(Decimal(repr(float(value))).normalize().as_tuple().exponent))


def _is_rounded(statistic: str, value: float, sample: np.ndarray) -> bool:
    """Return whether `value` is `statistic` of `sample`, to the digits that `value` shows."""
    resolution = _get_resolution(value)
    # An exported sheet shows rounded terms beside the sum of the unrounded ones.
    term_count = len(sample) if statistic == "sum" and resolution < 1 else 1
    tolerance = resolution / 2 * term_count**0.5 + 1e-11 * abs(value)
    return bool(abs(STATISTICS[statistic](sample) - value) <= tolerance)
