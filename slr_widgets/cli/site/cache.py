"""The user's cache of downloads and build products, which makes a rebuild quick."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

# A build uses up to five entries, each under 20 MB.
MAX_ENTRY_COUNT = 8


def compute_digest(parts: Iterable[str | bytes]) -> str:
    """Return a short hexadecimal hash that identifies the sequence `parts`."""
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:16]


def get_cached_directory(name: str, populate: Callable[[Path], None]) -> Path:
    """Return the cache entry `name`. If it is missing, `populate` fills an empty directory.

    Only the `MAX_ENTRY_COUNT` most recently used entries are kept.
    """
    cache_directory = user_cache_path("slr-widgets", ensure_exists=True)
    entry = cache_directory / name
    if not entry.is_dir():
        # The rename keeps an interrupted entry out of the cache.
        with TemporaryDirectory(dir=cache_directory) as temporary_directory:
            partial = Path(temporary_directory, name)
            partial.mkdir()
            populate(partial)
            with suppress(OSError):  # A concurrent build created the entry first.
                partial.rename(entry)
    os.utime(entry)
    with suppress(OSError):  # A concurrent build is evicting the same entries.
        _evict_entries(cache_directory)
    return entry


def _evict_entries(cache_directory: Path) -> None:
    entries = sorted(cache_directory.iterdir(), key=os.path.getmtime, reverse=True)
    for entry in entries[MAX_ENTRY_COUNT:]:
        # The rename keeps a partly deleted entry out of the cache.
        with TemporaryDirectory(dir=cache_directory) as temporary_directory:
            entry.rename(Path(temporary_directory, entry.name))
