"""The format of a learner's work in a notebook's cell metadata. All input is untrusted."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from slr_widgets.errors import DataError

METADATA_KEY = "slr_widgets"
FORMAT_VERSION = 1
MAX_RECORD_BYTES = 1_000_000
MAX_RESPONSE_LENGTH = 10_000
RESPONSE_KIND = "response"


@dataclass(frozen=True)
class Entry:
    """One piece of work. It applies only to an object with the same `kind` and `fingerprint`.

    `is_set_aside` means that no such object existed when the cell last executed.
    """

    kind: str
    fingerprint: str
    state: Any
    is_set_aside: bool = False


def encode_record(entries: Iterable[Entry]) -> str:
    """Return the JSON for a cell's metadata, which is `null` if there are no `entries`."""
    items = [
        {"kind": entry.kind, "fingerprint": entry.fingerprint, "state": entry.state}
        | ({"set_aside": True} if entry.is_set_aside else {})
        for entry in entries
    ]
    record = {"version": FORMAT_VERSION, "entries": items} if items else None
    return json.dumps(record, allow_nan=False, separators=(",", ":"))


def parse_record(record: object) -> list[Entry]:
    """Return the entries of a cell's record, or none for None. Raise DataError if it is invalid."""
    match record:
        case None:
            return []
        case {"version": version} if version != FORMAT_VERSION:
            raise DataError(
                f"The saved work has format version {str(version)[:20]}, and this slr-widgets "
                f"reads version {FORMAT_VERSION}. Upgrade slr-widgets."
            )
        case {"version": _, "entries": list(items)}:
            entries = [_parse_entry(item) for item in items]
        case _:
            raise DataError("The saved work must be an object with a version and entries.")
    try:
        byte_count = len(encode_record(entries))
    except ValueError, RecursionError:
        raise DataError("The saved work has a non-finite number or too deep a nesting.") from None
    if byte_count > MAX_RECORD_BYTES:
        raise DataError(f"The saved work exceeds the limit of {MAX_RECORD_BYTES:,} bytes a cell.")
    return entries


def _parse_entry(item: object) -> Entry:
    match item:
        case {"kind": str(kind), "fingerprint": str(fingerprint), "state": state}:
            return Entry(kind, fingerprint, state, item.get("set_aside") is True)  # type: ignore[attr-defined]
    raise DataError("Each entry of the saved work must have a kind, a fingerprint and a state.")


def dump_response(text: str, question_id: str | None) -> dict[str, str]:
    """Return the state of an entry of kind `RESPONSE_KIND`."""
    identifier = {} if question_id is None else {"question_id": question_id}
    return {"text": text[:MAX_RESPONSE_LENGTH], **identifier}


def parse_response(state: object) -> tuple[str, str | None]:
    """Return the text and the question id in `state`. Raise DataError if it is invalid."""
    if isinstance(state, dict):
        text, question_id = state.get("text"), state.get("question_id")
        is_valid_text = isinstance(text, str) and len(text) <= MAX_RESPONSE_LENGTH
        if is_valid_text and isinstance(question_id, str | None):
            return str(text), question_id
    raise DataError(f"A saved response must be text of at most {MAX_RESPONSE_LENGTH:,} characters.")


def read_responses(notebook: object) -> dict[str, list[str]]:
    """Return the raw responses in a notebook's parsed JSON, by question id, without executing it.

    A question has several distinct responses only if its cell was duplicated. A response that was
    set aside, because its prompt was edited, counts only if the question has no other.
    Raise DataError if `notebook` or its saved work is malformed.
    """
    current: dict[str, dict[str, None]] = {}
    set_aside: dict[str, dict[str, None]] = {}
    for cell in _get_cells(notebook):
        for entry in parse_record(cell["metadata"].get(METADATA_KEY)):
            if entry.kind == RESPONSE_KIND:
                text, question_id = parse_response(entry.state)
                if question_id is not None:
                    responses = set_aside if entry.is_set_aside else current
                    responses.setdefault(question_id, {})[text] = None
    return {question_id: list(texts) for question_id, texts in (set_aside | current).items()}


def has_saved_work(notebook: object) -> bool:
    """Return whether any cell of a notebook's parsed JSON has a record, valid or not."""
    return any(METADATA_KEY in cell["metadata"] for cell in _get_cells(notebook))


def get_cell_sources(notebook: object) -> list[tuple[str, str]]:
    """Return each cell's type and source, except blank cells, which Shift+Enter appends."""
    sources = [
        (str(cell.get("cell_type")), "".join(map(str, cell["source"])))
        for cell in _get_cells(notebook)
    ]
    return [(cell_type, source) for cell_type, source in sources if source.strip()]


def _get_cells(notebook: object) -> list[dict[str, Any]]:
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if isinstance(cells, list) and all(
        isinstance(cell, dict)
        and isinstance(cell.get("metadata"), dict)
        and isinstance(cell.get("source"), str | list)
        for cell in cells
    ):
        return cells
    raise DataError("A notebook must have a list of cells, each with metadata and a source.")
