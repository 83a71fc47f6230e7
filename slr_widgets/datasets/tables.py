"""Read a shipped CSV file, whose headings carry the units: ``speed (mph)``."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from slr_widgets.data.columns import find_column
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError

from .sources import SOURCES

# Files that hold several sets of points, and the column that identifies the set.
_PART_COLUMN = {"anscombe": "set", "datasaurus": "shape"}


@dataclass(frozen=True, eq=False)
class Table:
    """Every column of a shipped data set.

    Attributes
    ----------
    columns : dict of str to ndarray
        The columns that can be x or y: float64 with NaN where missing, or dates.
    units : dict of str to str
        Each column's unit, or "".
    names, groups : list of str, or None
        Each row's name (a county) and group (a species), where the set has them.
    source, licence : str
        The citation, and the basis on which the data is shipped.
    """

    columns: dict[str, np.ndarray]
    units: dict[str, str]
    names: list[str] | None
    groups: list[str] | None
    source: str
    licence: str

    def pair(self, x: str, y: str) -> Dataset:
        """Return columns `x` and `y` as a Dataset, without the rows that lack one of them."""
        x, y = (_match_name("column", column, self.columns) for column in (x, y))
        data = Dataset(
            self.columns[x],
            self.columns[y],
            x_label=x,
            y_label=y,
            x_unit=self.units[x],
            y_unit=self.units[y],
            names=self.names,
            groups=self.groups,
            source=self.source,
            names_label="county" if self.names else None,
            groups_label="species" if self.groups else None,
        )
        return data.replace(rows=None)  # number the points from 0, with no gap for a dropped row

    def __repr__(self) -> str:
        return f"Table({', '.join(map(repr, self.columns))})"


def table(name: str, part: str | None = None) -> Table:
    """Load every column of a shipped data set.

    Parameters
    ----------
    name : str
        The name of the set's function, such as "florida".
    part : str, optional
        For "anscombe", one of "I" to "IV"; for "datasaurus", a shape.

    Examples
    --------
    >>> table("florida").pair("Gore votes", "Nader votes").n
    67
    """
    name = _match_name("data set", name, SOURCES)
    text = (files(__package__) / "data" / f"{name}.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    if column := _PART_COLUMN.get(name):
        part = _match_name(column, part, dict.fromkeys(row[column] for row in rows))
        rows = [row for row in rows if row.pop(column) == part]
    elif part is not None:
        raise DataError(f"The {name} data has no parts. Leave out {part!r}.")

    cells = {heading: [row[heading] for row in rows] for heading in rows[0]}
    names, groups = cells.pop("county", None), cells.pop("species", None)
    columns, units = {}, {}
    for heading, values in cells.items():
        label, _, unit = heading.removesuffix(")").partition(" (")
        dtype = "datetime64[D]" if label == "date" else "float64"
        columns[label] = np.array([value or "nan" for value in values], dtype=dtype)
        units[label] = unit
    return Table(columns, units, names, groups, *SOURCES[name])


def _match_name(noun: str, requested: object, choices: Iterable[str]) -> str:
    names = list(choices)
    return names[find_column(requested, names, noun=noun)]
