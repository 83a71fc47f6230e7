"""Loads selections into the model, or holds one until the user resolves its error."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.frames import is_frame
from slr_widgets.datasets import CATALOGUE
from slr_widgets.datasets.sources import SOURCES
from slr_widgets.errors import DataError
from slr_widgets.io import AmbiguityError, Table
from slr_widgets.io.body import RowStatus
from slr_widgets.io.columns import ColumnType
from slr_widgets.io.extraction import Extraction, extract_dataset
from slr_widgets.io.options import ReadOptions
from slr_widgets.io.source import load_content
from slr_widgets.state.model import RegressionModel
from slr_widgets.state.state import InitialState, State

from .column_selection import ColumnSelection, LoadedSelection
from .plot_edits import PlotEdits
from .sources import BuiltinSource, DatasetSource, DataSource, FileSource
from .table_edits import apply_table_edits
from .upload_cache import UploadCache, create_unique_title

PASTE_TITLE = "Pasted data"
FRAME_TITLE = "Table from the notebook"


class PendingSelection(NamedTuple):
    selection: ColumnSelection
    error: DataError


class DataSelector:
    """Every change that succeeds is one undo step of `model`. One that fails changes nothing."""

    # Shared, because executing a cell again creates a new Explorer.
    uploads: ClassVar[UploadCache] = UploadCache()

    def __init__(self, model: RegressionModel) -> None:
        self.model = model
        self.on_pending_change: Callable[[], None] = lambda: None
        self._pending: PendingSelection | None = None
        self.recent = UploadCache()  # every source that this selector has loaded, but built-in ones
        self.has_set_aside_edits = False
        self._read_table = lru_cache(maxsize=2)(_read_source)
        self._inferred: tuple[InitialState, LoadedSelection] | None = None
        self._edited_table: tuple[Table, ColumnSelection, Table] | None = None
        self._plot_edits: tuple[Dataset, LoadedSelection, PlotEdits] | None = None

    @property
    def pending(self) -> PendingSelection | None:
        """A selection that could not be loaded, and why. The controls edit it until it can be."""
        return self._pending

    @pending.setter
    def pending(self, pending: PendingSelection | None) -> None:
        if pending is not self._pending:
            self._pending = pending
            self.on_pending_change()

    @property
    def loaded(self) -> LoadedSelection:
        """The selection behind the model's data, even if Python assigned that data."""
        initial = self.model.state.initial
        if isinstance(initial.origin, LoadedSelection):
            return initial.origin
        if self._inferred is None or self._inferred[0] is not initial:
            self._inferred = initial, self._infer_selection(initial.data)
        return self._inferred[1]

    @property
    def selection(self) -> ColumnSelection:
        """The selection that the controls show: the pending one, or else the loaded one."""
        return self.pending.selection if self.pending else self.loaded.selection

    @property
    def plot_edits(self) -> PlotEdits:
        state, loaded, cached = self.model.state, self.loaded, self._plot_edits
        if cached is None or cached[0] is not state.data or cached[1] is not loaded:
            cached = self._plot_edits = state.data, loaded, PlotEdits.from_state(state, loaded)
        return cached[2]

    def get_titles(self) -> list[str]:
        """Return the entries of the Data menu, with the user's own first."""
        own_titles = sorted(
            {self.selection.source.title, *self.recent, *self.uploads} - {*CATALOGUE}
        )
        return [*own_titles, *CATALOGUE]

    def get_table(self, selection: ColumnSelection) -> Table:
        """Return the table of `selection`, with its edits. Raise DataError if there is none."""
        table = self._read_table(selection.source, selection.options, selection.requested)
        if isinstance(table, DataError):
            raise table.with_traceback(None)
        cached, edits = self._edited_table, replace(selection, x=None, y=None, groups=None)
        if cached is None or cached[0] is not table or cached[1] != edits:
            cached = self._edited_table = table, edits, apply_table_edits(table, selection)
        return cached[2]

    def create_source(self, name: str, content: Any, *, is_upload: bool = False) -> FileSource:
        """Return a source for bytes or a frame, under a title that no other content has."""
        cache = self.uploads if is_upload else self.recent
        if isinstance(content, bytes) and (source := cache.find_source(name, content)):
            return source
        titles = {*self.recent, *self.uploads, *CATALOGUE}
        return FileSource(create_unique_title(name, titles), content, is_upload)

    def create_selection(
        self, table: Any, x: Any, y: Any, groups: Any, names: Any, options: ReadOptions
    ) -> ColumnSelection:
        """Return the selection for a path, text or frame that is passed from Python."""
        if is_frame(table):
            source = self.create_source(FRAME_TITLE, table)
            if x is not None and y is not None and options.summary_rows is None:
                options = replace(options, summary_rows="keep")  # as every other widget does
        else:
            content, name = load_content(table)
            if isinstance(content, str):
                content, options = content.encode(errors="replace"), replace(options, encoding=None)
            source = self.create_source(name or PASTE_TITLE, content)
        requested = tuple(str(name) for name in (x, y) if name is not None)
        return ColumnSelection(source, options, x, y, groups, names, requested)

    def find_selection(self, title: str) -> ColumnSelection:
        """Return the latest selection from the source `title`. Raise KeyError if there is none."""
        if title == self.loaded.selection.source.title:
            return self.loaded.selection
        if selection := self.recent.get_selection(title) or self.uploads.get_selection(title):
            return selection
        if title not in CATALOGUE:
            raise KeyError(title)
        return ColumnSelection(BuiltinSource(title))

    def choose_columns(self, x: Any = None, y: Any = None, groups: Any = None) -> None:
        """Change the named columns. Choosing the other axis's column swaps the two."""
        current = self.selection
        table = self.get_table(current)
        new_x = current.x if x is None else table.find_column(x).name
        new_y = current.y if y is None else table.find_column(y).name
        if new_x == new_y and new_x is not None and (x is None or y is None):
            new_x, new_y = current.y, current.x
        groups = current.groups if groups is None else groups
        self.submit_selection(replace(current, x=new_x, y=new_y, groups=groups))

    def set_row_included(self, row: int, is_included: bool) -> None:
        """Exclude or restore grid `row`, whatever left it out."""
        selection, edits = self.selection, PlotEdits.from_state(self.model.state, self.loaded)
        statuses = {
            **selection.row_statuses,
            row: RowStatus.DATA if is_included else RowStatus.EXCLUDED,
        }
        previous_status = selection.row_statuses.get(row)
        if row in edits.removed_rows and not self.pending:
            edits.removed_rows.remove(row)
            statuses = {**selection.row_statuses}
        elif previous_status == (RowStatus.EXCLUDED if is_included else RowStatus.DATA):
            del statuses[row]  # back to how it was read
        self.submit_selection(replace(selection, row_statuses=statuses), edits=edits)

    def correct_cell(self, row: int, position: int, text: str) -> None:
        """Replace the cell in grid `row` and column `position`, and any drag of that value."""
        selection, edits = self.selection, PlotEdits.from_state(self.model.state, self.loaded)
        edits.moved.get(row, {}).pop(self.get_table(selection).columns[position].name, None)
        # A total must stay a total, although it no longer equals the corrected sum.
        summaries: Any = (
            [] if self.pending else np.flatnonzero(self.loaded.statuses == RowStatus.SUMMARY)
        )
        statuses = dict.fromkeys(map(int, summaries), RowStatus.SUMMARY) | {
            **selection.row_statuses
        }
        corrections = {**selection.corrections, (row, position): text.strip()}
        selection = replace(selection, corrections=corrections, row_statuses=statuses)
        self.submit_selection(selection, edits=edits)

    def answer_question(self, option: str, value: Any) -> None:
        """Set the `option` that the pending selection's AmbiguityError names."""
        selection = self.selection
        options = replace(selection.options, **{option: value})
        self.submit_selection(replace(selection, options=options))

    def submit_selection(
        self,
        selection: ColumnSelection,
        *,
        hold_errors: bool = False,
        edits: PlotEdits | None = None,
    ) -> None:
        """Load `selection`, or make it `pending` if it is ambiguous.

        Any other DataError is raised, unless `hold_errors` is set or a selection is pending.
        """
        try:
            selection = self._resolve_columns(selection)
            self.load_selection(selection, edits)
        except DataError as error:
            if not (hold_errors or self.pending or isinstance(error, AmbiguityError)):
                raise
            self.pending = PendingSelection(selection, error)
        else:
            self.pending = None

    def load_selection(self, selection: ColumnSelection, edits: PlotEdits | None = None) -> None:
        """Load `selection` or raise DataError. `edits` default to those of the plot."""
        selection, previous = self._resolve_columns(selection), self.loaded.selection
        if selection == previous and edits is None:
            return
        extraction = self._extract_dataset(selection)
        edits = self.plot_edits if edits is None else edits
        keeps_edits = selection.has_same_points(previous)
        loaded = LoadedSelection(selection, extraction.point_rows, extraction.statuses)

        def load_state(state: State) -> State:
            new_state = state.with_dataset(extraction.dataset, loaded)
            if not keeps_edits:
                return new_state
            new_state = edits.apply_to_state(new_state, loaded)
            if state.selected is None or edits.point_rows[state.selected] < 0:
                return new_state
            rows = PlotEdits.from_state(new_state, loaded).point_rows
            indices = np.flatnonzero(rows == edits.point_rows[state.selected]).tolist()
            return new_state.with_selected(indices[0] if indices else None)

        self.remember_selection(previous)
        self.remember_selection(selection)
        self._pending, self.has_set_aside_edits = None, bool(edits) and not keeps_edits
        self.model.edit(load_state)
        self.has_set_aside_edits = False

    def remember_selection(self, selection: ColumnSelection) -> None:
        """Keep the source of `selection` in the Data menu, unless it is there anyway."""
        source = selection.source
        is_placeholder = isinstance(source, DatasetSource) and not source.data.n
        if not (isinstance(source, BuiltinSource) or is_placeholder):
            self.recent.add_selection(selection)
        if isinstance(source, FileSource) and source.is_upload:
            self.uploads.add_selection(selection)

    def clear_history(self) -> None:
        """Make the loaded data the model's first state."""
        initial = self.model.state.initial
        self.model.load_dataset(initial.data, initial.origin)

    def _resolve_columns(self, selection: ColumnSelection) -> ColumnSelection:
        """Return `selection` with the exact names of its columns."""
        table, source = self.get_table(selection), selection.source
        x, y = (
            it if it is None else table.find_column(it).name for it in (selection.x, selection.y)
        )
        if x is None or y is None:
            default_x, default_y = source.get_default_pair(table)
            x = x or (default_y if y == default_x else default_x)
            y = y or (default_x if x == default_y else default_y)
        if x == y:
            raise DataError(f"x and y are both {x!r}. Choose two different columns.")
        groups = selection.groups
        if groups is None or groups is True:
            groups = source.get_default_groups(table) or False
        return replace(selection, x=x, y=y, groups=groups and table.find_column(groups).name)

    def _extract_dataset(self, selection: ColumnSelection) -> Extraction:
        table, source = self.get_table(selection), selection.source
        pair = [table.find_column(selection.x), table.find_column(selection.y)]
        # Dates and levels can only be read as x. As y, they are their numeric codes.
        is_swapped = pair[1].type in (ColumnType.DATE, ColumnType.TEXT) and pair[1].can_be_x
        is_swapped = is_swapped or pair[1].role == "x"
        x, y = (column.name for column in (pair[::-1] if is_swapped else pair))
        names = selection.names or source.get_names_column(table) or False
        data, point_rows, statuses = extract_dataset(
            table, x, y, groups=selection.groups, names=names
        )
        if isinstance(source, DatasetSource) and not selection.has_table_edits:
            original = source.data  # keeps its day 0, row labels and count of dropped pairs
            if (x, y) == source.get_default_pair(table) and data.n == original.n:
                has_own_groups = (selection.groups or None) == source.get_default_groups(table)
                groups = {"groups": data.groups, "groups_label": data.groups_label}
                data = original if has_own_groups else original.replace(**groups)
        return Extraction(data.swapped() if is_swapped else data, point_rows, statuses)

    def _infer_selection(self, data: Dataset) -> LoadedSelection:
        """Return the selection that gives `data`, with all its columns if it is built in."""
        groups = data.groups is not None and data.groups_label
        for title, example in CATALOGUE.items():
            if data.source == SOURCES[example.function.__name__].citation:
                selection = ColumnSelection(
                    BuiltinSource(title), x=data.x_label, y=data.y_label, groups=groups
                )
                try:
                    extraction = self._extract_dataset(selection)
                except DataError:
                    continue
                if extraction.dataset == data:
                    return LoadedSelection(selection, *extraction[1:])
        selection = self._resolve_columns(ColumnSelection(DatasetSource(data)))
        statuses = self.get_table(selection).statuses
        return LoadedSelection(selection, np.arange(1, data.n + 1), statuses)


def _read_source(
    source: DataSource, options: ReadOptions, requested: Collection[str]
) -> Table | DataError:
    """Return the table, or the error, so that a failure is cached too."""
    try:
        return source.read_table(options, requested)
    except DataError as error:
        return error
