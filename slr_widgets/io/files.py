"""Atomic file writes."""

import os
import secrets
import shutil
from pathlib import Path

from slr_widgets.errors import DataError


def write_file(path: Path, content: bytes) -> None:
    """Write `content` to `path`. An existing file is replaced only once the new one is complete."""
    target = path.expanduser().resolve()
    temporary_path = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "it is read-only, or not a file")
        try:
            with temporary_path.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, temporary_path)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"Cannot save {target}: {error.strerror}. Choose another path.") from error
