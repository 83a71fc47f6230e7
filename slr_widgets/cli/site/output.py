"""Copy a built site to the output directory, changing only files that slr-site wrote."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from .programs import BuildError

MANIFEST_FILENAME = ".slr-site.json"


def publish_site(site_directory: Path, output_directory: Path) -> None:
    """Make `output_directory` hold the site, and delete what only an earlier build wrote."""
    paths = _list_paths(site_directory)
    existing_paths = _list_paths(output_directory)
    # The intersection keeps an edited manifest from naming a file outside the directory.
    owned_paths = _read_manifest(output_directory) & existing_paths
    if conflicts := sorted(paths & (existing_paths - owned_paths)):
        raise BuildError(
            f"{output_directory / conflicts[0]} was not written by slr-site, and the site would "
            "replace it. Move it, or name another output directory."
        )

    # The manifest is written first, so that an interrupted copy can be repeated.
    output_directory.mkdir(parents=True, exist_ok=True)
    _write_manifest(output_directory, paths | owned_paths)
    for path in owned_paths - paths:
        (output_directory / path).unlink()
        with suppress(OSError):  # Only empty directories are removed.
            for parent in Path(path).parents[:-1]:
                (output_directory / parent).rmdir()
    # copyfile drops JupyterLite's timestamps of 1985, from which browsers infer years of caching.
    shutil.copytree(
        site_directory, output_directory, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    _write_manifest(output_directory, paths)


def _list_paths(directory: Path) -> set[str]:
    files = (path for path in directory.rglob("*") if not path.is_dir())
    return {path.relative_to(directory).as_posix() for path in files}


def _read_manifest(output_directory: Path) -> set[str]:
    try:
        return set(json.loads((output_directory / MANIFEST_FILENAME).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return set()


def _write_manifest(output_directory: Path, paths: set[str]) -> None:
    (output_directory / MANIFEST_FILENAME).write_text(json.dumps(sorted(paths), indent=0))
