"""Where the Explorer's table comes from: a built-in data set, a Dataset, a file or a data frame."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.frames import is_frame
from slr_widgets.datasets import CATALOGUE
from slr_widgets.errors import DataError
from slr_widgets.io import AmbiguityError, Table, read_table
from slr_widgets.io.columns import Column, ColumnType
from slr_widgets.io.extraction import MAX_GROUPS, get_default_text_columns, order_pair
from slr_widgets.io.grid import ArrayGrid
from slr_widgets.io.options import ReadOptions
from slr_widgets.io.source import open_sheets

DATASET_TITLE = "Data from the notebook"


class DataSource(ABC):
    """Something that can be read as a Table. `title` identifies it in the Data menu."""

    title: str

    @abstractmethod
    def read_table(self, options: ReadOptions, requested: Collection[str]) -> Table: ...

    def get_default_pair(self, table: Table) -> tuple[str, str]:
        """Return the first x and y, preferring columns that can be read as they stand."""
        candidates = sorted(table.get_candidates(), key=_is_unusable)
        numbers = [column for column in candidates if column.type is ColumnType.NUMBER]
        x = next(column for column in candidates if [column] != numbers)
        x, y = order_pair([x, next(column for column in numbers if column is not x)])
        return x.name, y.name

    def get_default_groups(self, table: Table) -> str | None:
        column = get_default_text_columns(table, infer_roles=False).get("groups")
        return column.name if column else None

    def get_names_column(self, table: Table) -> str | None:
        """Return the column that names the rows: the first of text too varied for groups."""
        if column := get_default_text_columns(table, infer_roles=False).get("names"):
            return column.name
        columns = (it for it in table.main_columns if it.type is ColumnType.TEXT and not it.role)
        return next((it.name for it in columns if it.sample and not is_group_column(it)), None)

    def list_sheets(self) -> tuple[str, ...]:
        """Return the sheet names, for when no table could be read."""
        return ()


def is_group_column(column: Column) -> bool:
    """Return whether the sampled cells of `column` repeat, and are few enough to colour."""
    distinct_count = len(set(column.sample))
    return column.role == "groups" or 1 <= distinct_count <= min(MAX_GROUPS, len(column.sample) - 1)


def _is_unusable(column: Column) -> bool:
    try:
        if column.type is not ColumnType.TEXT:
            column.get_values(np.ones(len(column.rows), bool))
    except DataError as error:
        return not isinstance(error, AmbiguityError)
    return False


@dataclass(frozen=True, eq=False)
class FileSource(DataSource):
    """The bytes of a file or of pasted text, or a data frame. It never holds a path."""

    title: str
    content: Any
    is_upload: bool = False

    def read_table(self, options: ReadOptions, requested: Collection[str]) -> Table:
        return replace(read_table(self.content, options, requested), source=self.title)

    def list_sheets(self) -> tuple[str, ...]:
        try:
            sheets = {} if is_frame(self.content) else open_sheets(self.content, ReadOptions())[0]
        except DataError:
            return ()
        return tuple(filter(None, sheets))


@dataclass(frozen=True)
class BuiltinSource(DataSource):
    """An entry of the catalogue."""

    title: str

    def read_table(self, options: ReadOptions, requested: Collection[str]) -> Table:
        data = CATALOGUE[self.title].table()
        columns = {"county": data.names, **data.columns, "species": data.groups}
        table = _create_table([it for it in columns.items() if it[1] is not None], options)
        for column in table.columns:
            column.label, column.unit = column.name, data.units.get(column.name, "")
        return replace(table, source=data.source)

    def get_default_pair(self, table: Table) -> tuple[str, str]:
        data = CATALOGUE[self.title].load()
        return data.x_label, data.y_label

    def get_default_groups(self, table: Table) -> str | None:
        return "species" if "species" in table.header.headings else None


@dataclass(frozen=True, eq=False)
class DatasetSource(DataSource):
    """A Dataset, whose columns are x, y, and any names and groups."""

    data: Dataset
    title: str = DATASET_TITLE

    def read_table(self, options: ReadOptions, requested: Collection[str]) -> Table:
        data = self.data
        table = _create_table(data.get_columns(), options)
        table.grid.level_orders = {0: data.x_levels or ()}
        for column, axis in zip(table.columns, "xy", strict=False):
            column.label, column.unit = (
                getattr(data, f"{axis}_label"),
                getattr(data, f"{axis}_unit"),
            )
            column.role = axis
        return replace(table, source=data.source, is_edited=data.is_edited, notes=data.notes)

    def get_default_pair(self, table: Table) -> tuple[str, str]:
        return table.columns[0].name, table.columns[1].name

    def get_default_groups(self, table: Table) -> str | None:
        return None if self.data.groups is None else table.columns[-1].name

    def get_names_column(self, table: Table) -> str | None:
        return None if self.data.names is None else table.columns[2].name


def _create_table(columns: list[tuple[str, Any]], options: ReadOptions) -> Table:
    """Return a table of (heading, values) pairs, in which no row is taken for a summary."""
    arrays = [it if isinstance(it, np.ndarray) else np.array(it, object) for _, it in columns]
    grid = ArrayGrid([heading for heading, _ in columns], arrays)
    return Table.from_grid(grid, replace(options, summary_rows="keep"))
