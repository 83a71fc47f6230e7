"""Restores a learner's work from the executing cell's metadata, and sends changes back to it.

A value is saved in the cell whose code last set it, under a fingerprint of what that code
produced. Executing the notebook again therefore replays code and edits in their original order,
and an edit is never applied to a value other than the one on which it was made.
"""

import hashlib
import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from slr_widgets.errors import DataError
from slr_widgets.kernel.cell_execution import (
    CellExecution,
    add_finish_listener,
    get_cell_execution,
    get_shell,
)

from .saved_work import MAX_RECORD_BYTES, METADATA_KEY, Entry, encode_record, parse_record

RECORD_MIME_TYPE = "application/vnd.slr-widgets.record+json"
MAX_SET_ASIDE_ENTRIES = 20

type Event = Literal["restored", "set aside", "unreadable", "saved", "too large"]
type _Key = tuple[str, str]  # an entry's kind and fingerprint


@dataclass(eq=False)
class SavedValue:
    """A value that the learner can change. `get_identity` and `dump` return JSON values.

    `dump` raises DataError if the value is too large, and `load` raises if the state is invalid.
    With `follows_code`, a cell whose code changes the value becomes the cell that stores it.
    With `has_random_initial_state`, the fingerprint omits the initial state.
    """

    kind: str
    get_identity: Callable[[], Any]
    dump: Callable[[], Any]
    load: Callable[[Any], object]
    notify: Callable[[Event], None]
    follows_code: bool = True
    has_random_initial_state: bool = False
    # Assigned by the store.
    cell_id: str | None = field(default=None, init=False)
    key: _Key = field(default=("", ""), init=False)
    initial_state: Any = field(default=None, init=False)
    snapshot: tuple[Any, Any] = field(default=(None, None), init=False)

    def take_snapshot(self) -> tuple[Any, Any]:
        return self.get_identity(), self.dump()


@dataclass
class _CellRecord:
    entries: dict[_Key, Entry]
    is_unreadable: bool = False
    sequence_number: int = 0  # of its last publication to the current client


@dataclass
class _OpenCell:
    """What the store has seen during one execution."""

    execution: CellExecution
    record: _CellRecord
    values: list[SavedValue] = field(default_factory=list)
    values_changed_by_code: dict[SavedValue, None] = field(default_factory=dict)
    digest_counts: Counter[str] = field(default_factory=Counter)


class WorkStore:
    """The kernel's copy of each cell's record."""

    def __init__(self) -> None:
        self.keeps_plot_edits = False
        self._records: dict[str, _CellRecord] = {}
        self._open_cell: _OpenCell | None = None
        self._client_id = ""
        self._sequence_number = 0
        self._lock = threading.RLock()  # JupyterLab can run callbacks beside a running cell
        add_finish_listener(self._finish_cell)

    def attach_values(self, values: Sequence[SavedValue]) -> None:
        """Bind each unbound value to the executing cell, and restore it if the cell has its entry.

        Without the extension, and outside a cell's execution, this does nothing.
        """
        if cell := self._get_open_cell():
            self._bind_values(cell, [value for value in values if value.cell_id is None])
            cell.values += values

    def save_value(self, value: SavedValue) -> None:
        """Store the current state of `value`, unless a cell's code has just changed it."""
        if value.cell_id is None:
            return
        if cell := self._get_open_cell():
            cell.values_changed_by_code[value] = None
            return
        try:
            _, state = snapshot = value.take_snapshot()
            if state != value.snapshot[1]:
                entry = None if state == value.initial_state else Entry(*value.key, state)
                self._update_record(value.cell_id, {value.key: entry})
            value.snapshot = snapshot
        except DataError:
            value.notify("too large")
        else:
            value.notify("saved")

    def _get_open_cell(self) -> _OpenCell | None:
        execution = get_cell_execution()
        if execution is None or execution.client is None:
            return None
        if self._open_cell is None or self._open_cell.execution is not execution:
            with self._lock:
                if execution.client.id != self._client_id:  # the page was reloaded
                    self._client_id = execution.client.id
                    for record in self._records.values():
                        record.sequence_number = 0
                cached = self._records.get(execution.cell_id)
                # The request's metadata is stale if a record was still on its way to the client.
                if cached is None or cached.sequence_number <= execution.client.sequence_number:
                    cached = _read_record(execution.metadata.get(METADATA_KEY))
                self._records[execution.cell_id] = cached
            self._open_cell = _OpenCell(execution, cached)
        return self._open_cell

    def _bind_values(self, cell: _OpenCell, values: Sequence[SavedValue]) -> None:
        # All fingerprints come first, because restoring one value can change another.
        bound_values = []
        for value in values:
            try:
                identity, value.initial_state = value.take_snapshot()
            except DataError:
                value.cell_id = None
                value.notify("too large")
                continue
            initial_state = None if value.has_random_initial_state else value.initial_state
            description = [value.kind, identity, initial_state]
            digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode()).hexdigest()
            value.cell_id = cell.execution.cell_id
            # The suffix distinguishes identical widgets in one cell.
            value.key = (value.kind, f"{digest[:16]}-{cell.digest_counts[digest]}")
            cell.digest_counts[digest] += 1
            bound_values.append(value)
        for value in bound_values:
            if entry := cell.record.entries.get(value.key):
                self._restore_value(cell, value, entry)
        for value in bound_values:
            value.snapshot = value.take_snapshot()

    def _restore_value(self, cell: _OpenCell, value: SavedValue, entry: Entry) -> None:
        try:
            value.load(entry.state)
        except Exception:  # the state is arbitrary JSON, which reaches each widget's validators
            is_restored = False
            if not entry.is_set_aside:
                value.notify("unreadable")
        else:
            is_restored = True
            value.notify("restored")
        if entry.is_set_aside == is_restored:
            updated_entry = replace(entry, is_set_aside=not is_restored)
            self._update_record(cell.execution.cell_id, {value.key: updated_entry})

    def _finish_cell(self, execution: CellExecution) -> None:
        cell = self._open_cell
        if cell is None or cell.execution is not execution:
            return
        changed_values = [
            value
            for value in list(cell.values_changed_by_code)
            if value.follows_code and _has_changed(value)
        ]
        self._bind_values(cell, changed_values)
        self._open_cell = None
        values = [*cell.values, *changed_values]
        if not values:
            return
        if cell.record.is_unreadable:
            values[0].notify("unreadable")
        claimed_keys = {value.key for value in values if value.cell_id == execution.cell_id}
        unclaimed = {
            key: replace(entry, is_set_aside=True)
            for key, entry in list(cell.record.entries.items())
            if key not in claimed_keys and not entry.is_set_aside
        }
        if unclaimed:
            self._update_record(execution.cell_id, unclaimed)
            kinds = {kind for kind, _ in unclaimed}
            candidates = [
                value
                for value in values
                if value.kind in kinds and value.key not in cell.record.entries
            ]
            (candidates or values)[0].notify("set aside")

    def _update_record(self, cell_id: str, changes: Mapping[_Key, Entry | None]) -> None:
        """Apply `changes`, where None deletes, and publish. Raise DataError if it is too large."""
        with self._lock:
            record = self._records[cell_id]
            entries = {key: entry for key, entry in {**record.entries, **changes}.items() if entry}
            set_aside_keys = [key for key, entry in entries.items() if entry.is_set_aside]
            while (
                len(record_json := encode_record(entries.values())) > MAX_RECORD_BYTES
                or len(set_aside_keys) > MAX_SET_ASIDE_ENTRIES
            ):
                if not set_aside_keys:
                    raise DataError(f"The record exceeds {MAX_RECORD_BYTES:,} bytes.")
                del entries[set_aside_keys.pop(0)]
            self._sequence_number += 1
            record.entries, record.is_unreadable = entries, False
            record.sequence_number = self._sequence_number
            update = {
                "cell_id": cell_id,
                "sequence_number": self._sequence_number,
                "record_json": record_json,
            }
            # No output has this display id, so only the extension acts on the message. Unlike a
            # comm, it needs no registration that a page reload would lose.
            get_shell().display_pub.publish(
                {RECORD_MIME_TYPE: update}, {}, transient={"display_id": METADATA_KEY}, update=True
            )


def _has_changed(value: SavedValue) -> bool:
    try:
        return value.take_snapshot() != value.snapshot
    except DataError:
        return True


def _read_record(metadata_value: object) -> _CellRecord:
    try:
        entries = parse_record(metadata_value)
    except DataError:
        # It may come from a later version, so the next write keeps it.
        entry = Entry("unreadable", "", metadata_value, is_set_aside=True)
        return _CellRecord({(entry.kind, entry.fingerprint): entry}, is_unreadable=True)
    return _CellRecord({(entry.kind, entry.fingerprint): entry for entry in entries})


work_store = WorkStore()


def keep_plot_edits() -> None:
    """Save the points, line and settings of every later plot in the notebook file.

    Without this, only responses to questions are saved, and a plot starts from the data that it
    is given. It has an effect in JupyterLab, Notebook 7 and JupyterLite.
    """
    work_store.keeps_plot_edits = True
