"""What a script must say about a Dataset, whatever its language."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.dates import convert_days_to_dates
from slr_widgets.errors import NoLineError
from slr_widgets.io.metadata import escape_formula
from slr_widgets.io.writing import encode_csv
from slr_widgets.stats.transforms import TRANSFORMS, transform_dataset
from slr_widgets.stats.undefined import explain_no_line

MAX_INLINE_POINTS = 1_000  # more are read from the CSV file
CSV_NAME = "regression-data.csv"
CHECKSUM_COMMENT = "# The checksum is that of the file that Download CSV gave for this script."
CHECKSUM_ERROR = f"{CSV_NAME} is not the data of this script. Download both again."
_LINE_WIDTH = 84
_RESERVED_NAMES = "group data if else repeat while function for in next break"


class Script(NamedTuple):
    """The code that defines the data, and the code that fits and plots it."""

    data: str
    analysis: str

    def __str__(self) -> str:
        return f"{self.data}\n\n{self.analysis}\n"


class DerivedColumn(NamedTuple):
    name: str
    source: str
    transform: str


class ScriptPlan:
    """The columns of a script. `x` and `y` name the original ones, `fitted_x` and `fitted_y` those
    in the fit, and `fitted` is the transformed data."""

    def __init__(self, data: Dataset, x_transform: str | None, y_transform: str | None) -> None:
        self.data = data
        self.fitted = transform_dataset(data, TRANSFORMS[x_transform], TRANSFORMS[y_transform])
        if reason := explain_no_line(self.fitted):
            raise NoLineError(reason)
        self.x = _create_identifier(data.x_label, "x")
        self.y = _create_identifier(data.y_label, "y")
        self.x_title, self.date_origin = self.fitted.x_title, ""
        if data.x_origin is not None:
            self.x = "days"
            origin = str(convert_days_to_dates(data.x_origin, 0.0)).replace("T", " ")
            self.date_origin = origin.removesuffix(".000000").removesuffix(" 00:00:00")
        if self.fitted.x_origin is not None:
            self.x_title = f"{data.x_label} (days since {data.format_x(0)})"
        if {self.x, f"{x_transform}_{self.x}"} & {self.y, f"{y_transform}_{self.y}"}:
            self.x, self.y = "x", "y"
        self.fitted_x = f"{x_transform}_{self.x}" if x_transform else self.x
        self.fitted_y = f"{y_transform}_{self.y}" if y_transform else self.y
        columns = (self.fitted_x, self.x, x_transform), (self.fitted_y, self.y, y_transform)
        self.derived_columns = [DerivedColumn(*it[:2], it[2]) for it in columns if it[2]]
        self.groups = set(data.groups or ()) - {""}
        self.has_ungrouped = "" in (data.groups or ())
        self.reads_csv = data.n > MAX_INLINE_POINTS
        self.group_index = 2 if data.names is None else 3  # among the CSV file's columns

    def format_inline_columns(self, quote: Callable[[str], str]) -> dict[str, list[str]]:
        """Return each column's values as wrapped lines of source code."""
        data, levels = self.data, self.data.x_levels
        x = [quote(levels[int(x)]) if levels else format_literal(x) for x in data.x.tolist()]
        columns = {self.x: x, self.y: list(map(format_literal, data.y.tolist()))}
        if self.groups:
            columns["group"] = list(map(quote, data.groups or ()))
        return {name: _wrap_values(values) for name, values in columns.items()}

    def compute_checksum(self) -> str:
        """Return the MD5 digest of the CSV file. Base R has no other before version 4.5."""
        return hashlib.md5(encode_csv(self.data), usedforsecurity=False).hexdigest()


def has_escaped_text(texts: Iterable[str]) -> bool:
    """Return whether the CSV file puts an apostrophe before any of `texts`."""
    return any(escape_formula(text) != text for text in texts)


def format_literal(value: float) -> str:
    """Return the fewest digits that identify the float `value`."""
    return repr(value).removesuffix(".0")


def _create_identifier(label: str, fallback: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label)).lower()
    name = "_".join(re.findall("[a-z0-9]+", unaccented))
    is_valid = name[:1].isalpha() and len(name) <= 30 and name not in _RESERVED_NAMES.split()
    return name if is_valid else fallback


def _wrap_values(values: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for value in values:
        if lines and len(lines[-1]) + len(value) < _LINE_WIDTH:
            lines[-1] += f", {value}"
        else:
            lines.append(value)
    return lines
