"""Rate-limited progress reports for long simulations."""

import sys
from collections.abc import Callable
from time import monotonic

type Progress = Callable[[int, int], object] | bool

_INITIAL_DELAY_SECONDS = 3.0
_INTERVAL_SECONDS = 0.2


class ProgressReporter:
    """Reports to `progress` if it is callable, or to stderr after a delay if it is True."""

    def __init__(self, progress: Progress, unit_name: str, total: int) -> None:
        self._progress, self._unit_name, self._total = progress, unit_name, total
        self._next_report_time = monotonic() + (0 if callable(progress) else _INITIAL_DELAY_SECONDS)
        self._has_printed = False

    def report_count(self, completed: int) -> None:
        is_finished, is_due = completed == self._total, monotonic() >= self._next_report_time
        if is_due:
            self._next_report_time = monotonic() + _INTERVAL_SECONDS
        if callable(self._progress):
            if is_due or is_finished:
                self._progress(completed, self._total)
        elif self._progress and (self._has_printed if is_finished else is_due):
            self._has_printed = True
            line = f"\r{completed:,} of {self._total:,} {self._unit_name}"
            print(line, end="\n" if is_finished else "", file=sys.stderr, flush=True)
