"""Copies the course to a learner's directory, and updates it without overwriting their work."""

import hashlib
import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Literal

from slr_widgets.state.saved_work import get_cell_sources, has_saved_work

# Maps each file's name to its digests when it was copied: {"file": ..., "sources": ...}.
MANIFEST_FILENAME = ".slr-course.json"
# Version 0.1 recorded only the file digest. This table gives the sources digest for each of them.
_VERSION_0_1_DIGESTS = Path(__file__).with_name("course_0_1_digests.json")

type Digests = dict[str, str]
# "outdated" is kept, although the course has a newer version than the learner started from.
type Outcome = Literal["copied", "updated", "kept", "outdated"]


def copy_course(course_directory: Path, output_directory: Path) -> dict[Outcome, list[str]]:
    """Update `output_directory` from `course_directory`, and return file names by outcome.

    A notebook is replaced only if its cell sources are as copied and it has no saved work.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    previous_manifest = _read_manifest(output_directory)
    manifest = dict(previous_manifest)
    outcomes: dict[Outcome, list[str]] = defaultdict(list)
    for name in _list_files(course_directory):
        content, target = (course_directory / name).read_bytes(), output_directory / name
        shipped = compute_digests(content)
        copied = previous_manifest.get(name, shipped)
        current = compute_digests(target.read_bytes()) if target.is_file() else {}
        is_unmodified = current.get("sources") in (copied["sources"], shipped["sources"])
        if current == shipped or (is_unmodified and previous_manifest.get(name) == shipped):
            manifest[name] = shipped
        elif not target.is_symlink() and (is_unmodified or not target.exists()):
            _write_atomically(target, content)
            manifest[name] = shipped
            outcomes["updated" if current else "copied"].append(name)
        else:
            outcomes["kept" if copied["sources"] == shipped["sources"] else "outdated"].append(name)
    if manifest != previous_manifest:
        manifest_content = json.dumps(manifest, indent=1).encode()
        _write_atomically(output_directory / MANIFEST_FILENAME, manifest_content)
    return outcomes


def compute_digests(content: bytes) -> Digests:
    """Return the digest of a file, and a "sources" digest that executing a notebook preserves.

    The two are equal for a notebook with saved work, and for any other kind of file.
    """
    file_digest = hashlib.sha256(content).hexdigest()
    try:
        notebook = json.loads(content)
        sources = None if has_saved_work(notebook) else json.dumps(get_cell_sources(notebook))
    except ValueError, RecursionError:
        sources = None
    sources_digest = hashlib.sha256(sources.encode()).hexdigest() if sources else file_digest
    return {"file": file_digest, "sources": sources_digest}


def _list_files(directory: Path) -> list[str]:
    """Return the relative paths of the files under `directory`, except hidden ones."""
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in paths if not any(p[0] == "." for p in path.parts))


def _read_manifest(directory: Path) -> dict[str, Digests]:
    try:
        entries = dict(json.loads((directory / MANIFEST_FILENAME).read_bytes()))
        return {name: _parse_manifest_entry(entry) for name, entry in entries.items()}
    except FileNotFoundError, ValueError, TypeError, KeyError:
        # Without a manifest, every file whose sources differ from the course is kept.
        return {}


def _parse_manifest_entry(entry: str | Digests) -> Digests:
    if isinstance(entry, str):
        sources_digests = json.loads(_VERSION_0_1_DIGESTS.read_bytes())
        return {"file": entry, "sources": sources_digests.get(entry, entry)}
    return {"file": str(entry["file"]), "sources": str(entry["sources"])}


def _write_atomically(path: Path, content: bytes) -> None:
    # A truncated lesson would count as modified, and would never be updated.
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        temporary_path.write_bytes(content)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
