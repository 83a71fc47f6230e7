"""Reading of submitted files. They are untrusted: parsed as JSON, bounded, and never executed."""

import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any

from slr_widgets.errors import DataError
from slr_widgets.state.saved_work import read_responses

from .notebooks import LABEL_KEY
from .students import validate_student_id

MAX_FILE_BYTES = 20_000_000
_MAX_NESTED_MEMBERS = 50
_IGNORED_NAMES = {"__MACOSX", ".DS_Store", ".ipynb_checkpoints", "Thumbs.db"}

type Opener = Callable[[], IO[Any]]


@dataclass(frozen=True)
class Submission:
    title: str
    student_id: str
    digest: str
    responses: dict[str, list[str]]


def read_submissions(path: Path) -> Iterator[tuple[str, Submission | DataError]]:
    """Yield each file's name in the directory or zip `path`, with its content or its error."""
    if path.is_dir():
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            yield from _read_file(file.relative_to(path).as_posix(), partial(file.open, "rb"))
        return
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise DataError(f"{path} is neither a directory nor a readable zip file: {error}") from None
    with archive:
        for name, open_member in _list_members(archive):
            yield from _read_file(name, open_member)


def _list_members(archive: zipfile.ZipFile) -> list[tuple[str, Opener]]:
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    return [
        (it.filename, partial(archive.open, it)) for it in members if not it.filename.endswith("/")
    ]


def _read_file(
    name: str, open_file: Opener, *, is_nested: bool = False
) -> Iterator[tuple[str, Submission | DataError]]:
    """Read a notebook, or a zip that one student made of their own files."""
    if not _IGNORED_NAMES.isdisjoint(PurePosixPath(name).parts):
        return
    try:
        with open_file() as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise DataError(f"Oversized: it exceeds {MAX_FILE_BYTES // 10**6} MB.")
        if is_nested or not name.lower().endswith(".zip"):
            yield name, _parse_submission(content)
            return
        members = _list_members(zipfile.ZipFile(BytesIO(content)))
        if not 0 < len(members) <= _MAX_NESTED_MEMBERS:
            raise DataError(
                f"Unexpected zip: one student's holds 1 to {_MAX_NESTED_MEMBERS} files. If this is "
                "the whole class, pass its own path."
            )
    except DataError as error:
        yield name, error
    except Exception as error:  # each decompressor has its own exceptions, as has encryption
        yield name, DataError(f"Corrupt: it cannot be read ({error!s:.100}).")
    else:
        for member_name, open_member in members:
            yield from _read_file(f"{name}/{member_name}", open_member, is_nested=True)


def _parse_submission(content: bytes) -> Submission:
    try:
        notebook = json.loads(content)
    except ValueError, RecursionError:
        raise DataError("Corrupt, or not a notebook: it is not valid JSON.") from None
    match notebook:
        case {"metadata": dict(metadata)} if LABEL_KEY in metadata:
            label = metadata[LABEL_KEY]
        case _:
            raise DataError("Foreign: it is not a notebook that an Assignment wrote.")
    try:
        match label:
            case {"title": str(title), "student_id": str(student_id), "digest": str(digest)}:
                responses = read_responses(notebook)
                return Submission(title, validate_student_id(student_id), digest, responses)
        raise DataError("Its label lacks a title, a student id or a digest.")
    except DataError as error:
        raise DataError(f"Corrupt: {error}") from None
