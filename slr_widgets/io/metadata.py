"""The extra column in which a saved CSV records what its plain columns cannot."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.dates import convert_days_to_dates

from .grid import Grid

METADATA_HEADING = "slr-widgets"
DAYS_HEADING = "days since day 0"
_FORMULA_START = re.compile(r"\s*[-=+@'＝＋－＠]|[\t\r\n]")


def escape_formula(text: str) -> str:
    """Put an apostrophe before `text` if a spreadsheet would evaluate it as a formula."""
    return "'" + text if _FORMULA_START.match(text) else text


def format_dates(origin: np.datetime64, days: np.ndarray) -> list[str]:
    """Format the dates alike, in the coarsest unit that loses nothing."""
    dates = convert_days_to_dates(origin, np.clip(days, -1e7, 1e7))
    unit: Any = next(u for u in ("D", "s", "us") if (dates.astype(f"M8[{u}]") == dates).all())
    return [date.replace("T", " ") for date in np.datetime_as_string(dates, unit).tolist()]


@dataclass(frozen=True)
class Metadata:
    """The column's one cell, as JSON. The field names are a stored format: do not rename them."""

    x_label: str
    y_label: str
    x_unit: str
    y_unit: str
    source: str
    n: int
    day_0: str | None
    texts: Iterable[str]  # "names" and "groups", if the file has them
    names_label: str = "name"
    groups_label: str = "group"
    x_levels: Iterable[str] | None = None
    is_edited: bool = False

    @classmethod
    def from_dataset(cls, data: Dataset) -> Metadata:
        return cls(
            **{field.name: getattr(data, field.name) for field in fields(cls) if field.type is str},
            n=data.n,
            day_0=None if data.x_origin is None else str(data.x_origin),
            texts=[role for role in ("names", "groups") if getattr(data, role) is not None],
            x_levels=data.x_levels,
            is_edited=data.is_edited,
        )

    @classmethod
    def from_grid(cls, grid: Grid) -> Metadata | None:
        """Return the metadata of a saved file, or None if `grid` has none that is valid."""
        if METADATA_HEADING not in (headings := grid.get_row(0)):
            return None
        cells = grid.get_cells(headings.index(METADATA_HEADING), np.arange(1, len(grid)))
        try:
            values = json.loads(str(next(filter(None, cells), "")))
            metadata = cls(**{f.name: values[f.name] for f in fields(cls) if f.name in values})
            np.datetime64(metadata.day_0 or "1970")
            texts = [*metadata.get_headings(), metadata.source, *(metadata.x_levels or ())]
        except ValueError, TypeError, AttributeError, RecursionError:
            return None
        return metadata if all(isinstance(text, str) for text in texts) else None

    def matches_row_count(self, grid: Grid) -> bool:
        """Return whether `grid` still has the rows that were saved, so that all are data."""
        return len(grid) - 1 == (self.n or 1)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def get_headings(self) -> dict[str, str]:
        """Return the role of each column, keyed by the distinct heading that it is saved under."""
        x_unit = "" if self.day_0 else self.x_unit
        titles = {
            "x": f"{self.x_label} ({x_unit})" if x_unit else self.x_label,
            "y": f"{self.y_label} ({self.y_unit})" if self.y_unit else self.y_label,
            **{role: getattr(self, f"{role}_label") for role in self.texts},
            **({"days": DAYS_HEADING} if self.day_0 else {}),
        }
        roles: dict[str, str] = {}
        for role, heading in titles.items():
            while heading in (*roles, METADATA_HEADING):
                heading += "_"
            roles[heading] = role
        return roles
