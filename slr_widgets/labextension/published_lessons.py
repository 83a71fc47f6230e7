"""Reads the published copy of a lesson from a source that a learner's files cannot change."""

import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from .lesson_merge import DRIVER_COMMAND

INSTALLED_SOURCE = "installed"
_MERGE_ATTRIBUTE = "*.ipynb merge=slr-widgets\n"

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
# A wheel contains the course. In an editable install it is a sibling of the package.
COURSE_DIRECTORY = _PACKAGE_DIRECTORY / "course"
if not COURSE_DIRECTORY.is_dir():
    COURSE_DIRECTORY = _PACKAGE_DIRECTORY.parent / "course"


def read_published_lesson(
    path: str, root_directory: Path, sources: Mapping[str, str]
) -> bytes | None:
    """Return the published copy of the notebook at `path`, or None if there is none.

    `path` and the keys of `sources` are relative to `root_directory`. Each value of `sources` is
    "installed" or the URL of a git repository. Reading from a clone also sets its merge driver.
    """
    notebook_path = PurePosixPath(path)
    if notebook_path.suffix != ".ipynb" or notebook_path.is_absolute():
        return None
    if ".." in notebook_path.parts:
        return None
    for directory, source in sources.items():
        if notebook_path.is_relative_to(directory):
            relative_path = notebook_path.relative_to(directory)
            working_directory = root_directory / directory
            content = (
                _read_installed_file(working_directory, relative_path)
                if source == INSTALLED_SOURCE
                else _read_upstream_file(working_directory, relative_path, source)
            )
            if content is not None:
                return content
    return None


def _read_installed_file(working_directory: Path, relative_path: PurePosixPath) -> bytes | None:
    course_directory = COURSE_DIRECTORY.resolve()
    if working_directory.resolve() == course_directory:
        # An editable install serves the originals, so only committed content counts as published.
        return _run_git(working_directory, "cat-file", "blob", f"HEAD:./{relative_path}")
    file = (course_directory / relative_path).resolve()
    return file.read_bytes() if file.is_relative_to(course_directory) and file.is_file() else None


def _read_upstream_file(
    working_directory: Path, relative_path: PurePosixPath, repository_url: str
) -> bytes | None:
    # An nbgitpuller link can clone any repository into any directory, so check the origin.
    origin_url = _run_git(working_directory, "config", "--get", "remote.origin.url")
    if origin_url is None or _normalize_url(origin_url.decode()) != _normalize_url(repository_url):
        return None
    _register_merge_driver(working_directory)  # the lesson is about to be executed and saved
    # Not HEAD, to which nbgitpuller commits the learner's changes.
    return _run_git(working_directory, "cat-file", "blob", f"@{{upstream}}:./{relative_path}")


def _register_merge_driver(clone_directory: Path) -> None:
    """Make git merge the clone's notebooks with lesson_merge.py."""
    _run_git(clone_directory, "config", "merge.slr-widgets.driver", DRIVER_COMMAND)
    attributes_path = clone_directory / ".git" / "info" / "attributes"
    with suppress(OSError):  # a read-only clone has nothing to merge
        attributes_path.parent.mkdir(exist_ok=True)
        attributes = attributes_path.read_text() if attributes_path.exists() else ""
        if _MERGE_ATTRIBUTE not in attributes:
            attributes_path.write_text(_MERGE_ATTRIBUTE + attributes)


def _normalize_url(url: str) -> str:
    return url.strip().removesuffix("/").removesuffix(".git")


def _run_git(working_directory: Path, *arguments: str) -> bytes | None:
    """Return the command's standard output, or None if git is missing or the command fails."""
    try:
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=working_directory, stderr=subprocess.DEVNULL)
    except OSError, ValueError, subprocess.CalledProcessError:
        return None
