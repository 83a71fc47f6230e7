"""A DataSelector's uploads and selection as JSON, for the notebook. Loaded values are untrusted."""

import base64
import zlib
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

from slr_widgets.errors import DataError
from slr_widgets.io.body import RowStatus
from slr_widgets.io.options import ReadOptions
from slr_widgets.state.saved_work import MAX_RECORD_BYTES

from .column_selection import ColumnSelection
from .data_selector import DataSelector
from .sources import DataSource, FileSource
from .transfer import MAX_UPLOAD_BYTES

MAX_SAVED_CONTENT_LENGTH = MAX_RECORD_BYTES * 9 // 10  # the rest is for edits and settings


class SelectionSerializer:
    """Only uploads carry their content. Any other source is named by title, never by path."""

    def __init__(self, selector: DataSelector) -> None:
        self._selector = selector
        self._encoded_contents: WeakKeyDictionary[DataSource, str] = WeakKeyDictionary()

    def dump_selections(self) -> list[dict[str, Any]]:
        """Return the loaded selection, then each other upload that fits, the most recent first.

        Raise DataError if the loaded one does not fit.
        """
        selector, loaded = self._selector, self._selector.loaded.selection
        records = [self._dump_selection(loaded)]
        capacity = MAX_SAVED_CONTENT_LENGTH - len(records[0]["content"] or "")
        if capacity < 0:
            raise DataError(f"{loaded.source.title} is too large to save in the notebook.")
        for title in reversed([*selector.recent]):
            record = self._dump_selection(selector.find_selection(title))
            if title != loaded.source.title and 0 < len(record["content"] or "") <= capacity:
                capacity -= len(record["content"])
                records.append(record)
        return records

    def load_selections(self, records: Any) -> None:
        """Restore the result of `dump_selections`. If it is invalid, raise and change nothing."""
        loaded, *others = [self._parse_selection(record) for record in records]
        self._selector.load_selection(loaded)
        self._selector.pending = None
        for selection in [*reversed(others), loaded]:
            self._selector.remember_selection(selection)

    def _dump_selection(self, selection: ColumnSelection) -> dict[str, Any]:
        source, content = selection.source, None
        if isinstance(source, FileSource) and source.is_upload:
            if source not in self._encoded_contents:
                compressed = zlib.compress(source.content)
                self._encoded_contents[source] = base64.b64encode(compressed).decode()
            content = self._encoded_contents[source]
        options = asdict(selection.options).items()
        return {
            "title": source.title,
            "content": content,
            "options": {
                name: [*it] if isinstance(it, tuple) else it for name, it in options if it != ()
            },
            "columns": [selection.x, selection.y, selection.groups, selection.names],
            "requested": [*selection.requested],
            "rows": [[row, status.name] for row, status in selection.row_statuses.items()],
            "cells": [[*cell, text] for cell, text in selection.corrections.items()],
        }

    def _parse_selection(self, record: Any) -> ColumnSelection:
        selector, title = self._selector, str(record["title"])
        source: DataSource
        if record["content"] is not None:
            decompressor = zlib.decompressobj()
            content = decompressor.decompress(base64.b64decode(record["content"]), MAX_UPLOAD_BYTES)
            if not decompressor.eof:
                raise DataError("The saved upload is truncated, or exceeds the upload limit.")
            source = selector.create_source(title, content, is_upload=True)
        elif title == selector.selection.source.title:  # which may be pending
            source = selector.selection.source
        else:
            source = selector.find_selection(title).source
        x, y, groups, names = record["columns"]
        return ColumnSelection(
            source,
            ReadOptions(**record["options"]),
            x,
            y,
            groups,
            names,
            tuple(map(str, record["requested"])),
            {int(row): RowStatus[name] for row, name in record["rows"]},
            {(int(row), int(position)): str(text) for row, position, text in record["cells"]},
        )
