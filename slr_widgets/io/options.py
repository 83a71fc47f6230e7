"""The reading options, and the error that asks for one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from slr_widgets.data.columns import normalize_name
from slr_widgets.errors import DataError

_ALLOWED_VALUES = {
    "across": (True, False),
    "dayfirst": (True, False),
    "decimal": (".", ","),
    "summary_rows": ("drop", "keep"),
}


class AmbiguityError(DataError):
    """The file can be read in more than one way.

    Attributes
    ----------
    question : str
        The cause, without the advice on Python options.
    option : str
        The keyword of `read_data` that resolves it.
    choices : dict
        The option's value for each reading, keyed by a label for a button.
    """

    def __init__(self, question: str, option: str, choices: Mapping[str, Any]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, dict(choices)

    def __str__(self) -> str:
        choices = (f"{self.option}={value!r} ({label})" for label, value in self.choices.items())
        return f"{self.question} Pass {' or '.join(choices)}."


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_data`, which documents them. Lists are stored as tuples of str."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | bool | None = None
    across: bool | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    parse_dates: Any = None
    missing: Any = ()
    summary_rows: str | None = None

    def __post_init__(self) -> None:
        for name, values in _ALLOWED_VALUES.items():
            if (value := getattr(self, name)) not in (None, *values):
                raise DataError(f"{name}= must be {values[0]!r} or {values[1]!r}, not {value!r}.")
        if not (self.header is None or (isinstance(self.header, int) and self.header >= 0)):
            raise DataError("header= must be True, False, or the header's line number, from 1.")
        separator = "," if self.separator is None else self.separator
        if not (isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'):
            raise DataError(f"separator= must be one character, such as ';', not {separator!r}.")
        object.__setattr__(self, "missing", _convert_to_strings(self.missing))
        if not isinstance(self.parse_dates, bool | None):
            object.__setattr__(self, "parse_dates", _convert_to_strings(self.parse_dates))

    def should_parse_dates(self, column_name: str) -> bool | None:
        if isinstance(self.parse_dates, tuple):
            return normalize_name(column_name) in map(normalize_name, self.parse_dates)
        return self.parse_dates


def _convert_to_strings(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        value = [] if value is None else [value]
    return tuple(str(item).strip() for item in value)
